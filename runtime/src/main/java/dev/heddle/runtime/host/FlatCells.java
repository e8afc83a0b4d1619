package dev.heddle.runtime.host;

import dev.heddle.runtime.backend.HostCells;
import dev.heddle.runtime.format.ElementType;
import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Takes a flat array, a buffer or a memory segment as the cells of a new grid, in row-major order. */
public final class FlatCells {
    private FlatCells() {}

    /** Those of a grid of primitives. */
    public static HostCells of(ArrayType type, Object cells, int[] shape) {
        Class<?> given = Objects.requireNonNull(cells, "cells is null").getClass();
        long size = type.sizeOf(shape);
        ElementType element = ElementType.of(type.cell());
        if (given.getComponentType() == element.primitive()) {
            require(Array.getLength(cells), size, "elements", shape);
            return NestedArray.of(cells, element, (int) size);
        } else if (cells instanceof ByteBuffer bytes) {
            require(bytes.remaining(), size * element.bytes(), "bytes remaining", shape);
            return FlatBuffer.of(FlatBuffer.as(element, bytes.slice().order(bytes.order())), element);
        } else if (cells instanceof Buffer buffer
                && FlatBuffer.bufferClass(element).isInstance(buffer)) {
            require(buffer.remaining(), size, "elements remaining", shape);
            return FlatBuffer.of(buffer, element);
        } else if (Segments.isSegment(given)) {
            require(Segments.bytes(cells), size * element.bytes(), "bytes", shape);
            return new FlatSegment(cells, element);
        }
        throw new IllegalArgumentException("cells is a " + nameOf(given) + ", but a grid of " + type + " takes a "
                + element + "[], a " + FlatBuffer.bufferClass(element).getSimpleName()
                + (element.bytes() == 1 ? "" : ", a ByteBuffer") + " or a MemorySegment");
    }

    /** Refuses anything but a flat array with as many records as a grid has. */
    public static void requireRecords(ArrayType type, Object cells, int[] shape) {
        Class<?> given = Objects.requireNonNull(cells, "cells is null").getClass();
        if (given.getComponentType() != type.cell()) {
            throw new IllegalArgumentException("cells is a " + nameOf(given) + ", but a grid of " + type + " takes a "
                    + new ArrayType(type.cell(), 1));
        }
        require(Array.getLength(cells), type.sizeOf(shape), "elements", shape);
    }

    /** Refuses what has no shape of its own, and says how to give it one. */
    public static void requireShaped(@Nullable Object array) {
        if (array instanceof Buffer
                || (array != null && !array.getClass().isArray() && Segments.isSegment(array.getClass()))) {
            ElementType element = Arrays.stream(ElementType.values())
                    .filter(type -> type != ElementType.BOOLEAN
                            && FlatBuffer.bufferClass(type).isInstance(array))
                    .findFirst()
                    .orElse(ElementType.FLOAT);
            throw new IllegalArgumentException(
                    "A " + nameOf(array.getClass()) + " has no shape. Give it one, as in device.copyOf(" + element
                            + "[][].class, cells, rows, columns)");
        }
    }

    private static String nameOf(Class<?> type) {
        Class<?> named = type;
        while (Buffer.class.isAssignableFrom(named) && named.getSuperclass() != Buffer.class) {
            named = named.getSuperclass();
        }
        return Segments.isSegment(type) ? "MemorySegment" : named.getSimpleName();
    }

    private static void require(long has, long needs, String units, int[] shape) {
        if (has != needs) {
            throw new IllegalArgumentException(
                    "cells has " + has + " " + units + ", but shape " + Arrays.toString(shape) + " needs " + needs);
        }
    }
}
