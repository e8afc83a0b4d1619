package dev.heddle.runtime.spi.cpu;

import dev.heddle.runtime.format.ElementType;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.Base64;

/** Operations on primitive arrays of any type. Values are bits, as {@link ElementType} defines them. */
public final class Primitives {
    private Primitives() {}

    public static Object newArray(ElementType type, int length) {
        return Array.newInstance(type.primitive(), length);
    }

    public static long get(ElementType type, Object array, int at) {
        return switch (type) {
            case BOOLEAN -> ((boolean[]) array)[at] ? 1 : 0;
            case BYTE -> ((byte[]) array)[at];
            case SHORT -> ((short[]) array)[at];
            case CHAR -> ((char[]) array)[at];
            case INT -> ((int[]) array)[at];
            case LONG -> ((long[]) array)[at];
            case FLOAT -> Float.floatToRawIntBits(((float[]) array)[at]);
            case DOUBLE -> Double.doubleToRawLongBits(((double[]) array)[at]);
        };
    }

    public static void set(ElementType type, Object array, int at, long bits) {
        switch (type) {
            case BOOLEAN -> ((boolean[]) array)[at] = bits != 0;
            case BYTE -> ((byte[]) array)[at] = (byte) bits;
            case SHORT -> ((short[]) array)[at] = (short) bits;
            case CHAR -> ((char[]) array)[at] = (char) bits;
            case INT -> ((int[]) array)[at] = (int) bits;
            case LONG -> ((long[]) array)[at] = bits;
            case FLOAT -> ((float[]) array)[at] = Float.intBitsToFloat((int) bits);
            case DOUBLE -> ((double[]) array)[at] = Double.longBitsToDouble(bits);
        }
    }

    public static void fill(ElementType type, Object array, int at, int count, long bits) {
        int end = at + count;
        switch (type) {
            case BOOLEAN -> Arrays.fill((boolean[]) array, at, end, bits != 0);
            case BYTE -> Arrays.fill((byte[]) array, at, end, (byte) bits);
            case SHORT -> Arrays.fill((short[]) array, at, end, (short) bits);
            case CHAR -> Arrays.fill((char[]) array, at, end, (char) bits);
            case INT -> Arrays.fill((int[]) array, at, end, (int) bits);
            case LONG -> Arrays.fill((long[]) array, at, end, bits);
            case FLOAT -> Arrays.fill((float[]) array, at, end, Float.intBitsToFloat((int) bits));
            case DOUBLE -> Arrays.fill((double[]) array, at, end, Double.longBitsToDouble(bits));
        }
    }

    /** The text form of a table, which a class file holds far more compactly than an array initialiser. */
    public static String encode(long[] bits) {
        ByteBuffer bytes = ByteBuffer.allocate(bits.length * Long.BYTES);
        bytes.asLongBuffer().put(bits);
        return Base64.getEncoder().encodeToString(bytes.array());
    }

    /** The array that {@link #encode} stood for, from its text in pieces. */
    public static Object decode(ElementType type, String... pieces) {
        LongBuffer bits = ByteBuffer.wrap(Base64.getDecoder().decode(String.join("", pieces)))
                .asLongBuffer();
        Object array = newArray(type, bits.remaining());
        for (int i = 0; i < bits.remaining(); i++) {
            set(type, array, i, bits.get(i));
        }
        return array;
    }

    /** Copies within an array. Where the JIT compiler sees the type, a short copy costs half as much. */
    public static void move(Object array, int from, int to, int count) {
        if (array instanceof float[] floats) {
            System.arraycopy(floats, from, floats, to, count);
        } else if (array instanceof double[] doubles) {
            System.arraycopy(doubles, from, doubles, to, count);
        } else {
            System.arraycopy(array, from, array, to, count);
        }
    }

    /** Copies cells that lie {@code fromStep} apart to places that lie {@code toStep} apart. */
    public static void copy(
            ElementType type, Object source, int from, int fromStep, Object target, int to, int toStep, int count) {
        switch (type) {
            case BOOLEAN -> {
                for (int i = 0, s = from, t = to; i < count; i++, s += fromStep, t += toStep) {
                    ((boolean[]) target)[t] = ((boolean[]) source)[s];
                }
            }
            case BYTE -> {
                for (int i = 0, s = from, t = to; i < count; i++, s += fromStep, t += toStep) {
                    ((byte[]) target)[t] = ((byte[]) source)[s];
                }
            }
            case SHORT -> {
                for (int i = 0, s = from, t = to; i < count; i++, s += fromStep, t += toStep) {
                    ((short[]) target)[t] = ((short[]) source)[s];
                }
            }
            case CHAR -> {
                for (int i = 0, s = from, t = to; i < count; i++, s += fromStep, t += toStep) {
                    ((char[]) target)[t] = ((char[]) source)[s];
                }
            }
            case INT -> {
                for (int i = 0, s = from, t = to; i < count; i++, s += fromStep, t += toStep) {
                    ((int[]) target)[t] = ((int[]) source)[s];
                }
            }
            case LONG -> {
                for (int i = 0, s = from, t = to; i < count; i++, s += fromStep, t += toStep) {
                    ((long[]) target)[t] = ((long[]) source)[s];
                }
            }
            case FLOAT -> {
                for (int i = 0, s = from, t = to; i < count; i++, s += fromStep, t += toStep) {
                    ((float[]) target)[t] = ((float[]) source)[s];
                }
            }
            case DOUBLE -> {
                for (int i = 0, s = from, t = to; i < count; i++, s += fromStep, t += toStep) {
                    ((double[]) target)[t] = ((double[]) source)[s];
                }
            }
        }
    }
}
