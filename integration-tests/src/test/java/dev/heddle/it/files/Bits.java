package dev.heddle.it.files;

import dev.heddle.it.support.Primitive;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.stream.IntStream;

/** Cells that use every bit, NaNs' payloads too, and that follow from their row-major number. */
final class Bits {
    private Bits() {}

    static long of(Primitive type, long number) {
        return ((number + 1) * 0x9E3779B97F4A7C15L) >>> (type == Primitive.BOOLEAN ? 63 : 64 - 8 * width(type));
    }

    /** The first cells, little-endian. */
    static byte[] bytes(Primitive type, int... shape) {
        int width = width(type);
        byte[] bytes = new byte[IntStream.of(shape).reduce(width, Math::multiplyExact)];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) (of(type, i / width) >>> (8 * (i % width)));
        }
        return bytes;
    }

    static Grid<Object> grid(Device device, Primitive type, int... shape) {
        return device.copyOf(arrayClass(type, shape.length), littleEndian(bytes(type, shape)), shape);
    }

    /** What a grid holds, little-endian. */
    static byte[] held(Grid<?> grid, Primitive type) {
        byte[] held = new byte[(int) grid.size() * width(type)];
        ByteBuffer bytes = littleEndian(held);
        Buffer cells =
                switch (type) {
                    case BOOLEAN, BYTE -> bytes;
                    case SHORT -> bytes.asShortBuffer();
                    case CHAR -> bytes.asCharBuffer();
                    case INT -> bytes.asIntBuffer();
                    case LONG -> bytes.asLongBuffer();
                    case FLOAT -> bytes.asFloatBuffer();
                    case DOUBLE -> bytes.asDoubleBuffer();
                };
        grid.copyTo(cells);
        return held;
    }

    @SuppressWarnings("unchecked") // Any array is an object.
    static Class<Object> arrayClass(Primitive type, int rank) {
        return (Class<Object>) Array.newInstance(type.type(), new int[rank]).getClass();
    }

    static ByteBuffer littleEndian(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    private static int width(Primitive type) {
        return switch (type) {
            case BOOLEAN, BYTE -> 1;
            case SHORT, CHAR -> 2;
            case INT, FLOAT -> 4;
            case LONG, DOUBLE -> 8;
        };
    }
}
