package dev.heddle.runtime.host;

import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.ElementType;
import java.util.Arrays;

/** A primitive array class that a grid can mirror, such as {@code float[][]}. */
public record ArrayType(ElementType element, int rank) {
    public static final int MAX_RANK = 4;

    /**
     * Takes a class apart.
     *
     * @param argument how the message names what had this class
     */
    public static ArrayType of(Class<?> type, String argument) {
        Class<?> component = type;
        int rank = 0;
        for (; component.isArray(); rank++) {
            component = component.getComponentType();
        }
        for (ElementType element : ElementType.values()) {
            if (element.primitive() == component && rank >= 1 && rank <= MAX_RANK) {
                return new ArrayType(element, rank);
            }
        }
        throw new IllegalArgumentException(argument + " is a " + type.getTypeName()
                + ", but a grid holds an array of primitives with 1 to " + MAX_RANK + " dimensions");
    }

    public static ArrayType of(View view) {
        return new ArrayType(view.type(), view.rank());
    }

    /** Checks a shape for this type, and returns its number of cells. */
    public long sizeOf(int[] shape) {
        if (shape.length != rank) {
            throw new IllegalArgumentException("shape " + Arrays.toString(shape) + " has " + shape.length
                    + " extents, but " + this + " needs " + rank);
        }
        return checkedSize(shape);
    }

    /** The number of cells in a shape, after checking that a grid can have it. */
    public static long checkedSize(int[] shape) {
        double cells = 1;
        for (int extent : shape) {
            if (extent < 0) {
                throw new IllegalArgumentException("shape " + Arrays.toString(shape) + " has a negative extent");
            }
            cells *= extent;
        }
        if (cells > 0x1p48) {
            throw new IllegalArgumentException(
                    "shape " + Arrays.toString(shape) + " is too large; the limit is 2^48 cells");
        }
        return (long) cells;
    }

    public boolean matches(View view) {
        return view.type() == element && view.rank() == rank;
    }

    @Override
    public String toString() {
        return element + "[]".repeat(rank);
    }
}
