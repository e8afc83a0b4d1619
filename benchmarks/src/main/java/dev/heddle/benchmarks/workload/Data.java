package dev.heddle.benchmarks.workload;

import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Inputs and digests as functions of a cell's row-major position, so that peer.h can compute the same ones. */
public final class Data {
    private Data() {}

    public static int noise(int position) {
        int h = (position + 1) * 0x9E3779B1;
        h = (h ^ (h >>> 15)) * 0x85EBCA77;
        h = (h ^ (h >>> 13)) * 0xC2B2AE3D;
        return h ^ (h >>> 16);
    }

    /** A value in [0, 1). */
    public static double fraction(int position) {
        return (noise(position) >>> 8) * 0x1p-24;
    }

    static double bit(int position) {
        return noise(position) >>> 31;
    }

    /** Small enough for the wave equation to be stable. */
    public static double speed(int position) {
        return ((noise(position) & 63) + 32) * 0x1p-10;
    }

    /** An odd number from -15 to 15. Float sums of these stay far below 2^24, so every order gives the same bits. */
    public static double smallWhole(int position) {
        return (noise(position) >>> 28) * 2 - 15;
    }

    public static long cells(List<Integer> shape) {
        return shape.stream().mapToLong(extent -> extent).reduce(1, Math::multiplyExact);
    }

    public static int[] extents(List<Integer> shape) {
        return shape.stream().mapToInt(extent -> extent).toArray();
    }

    public static <A> A create(Class<A> type, List<Integer> shape, IntToDoubleFunction value) {
        A array = type.cast(Array.newInstance(cellType(type), extents(shape)));
        fill(array, value);
        return array;
    }

    public static void fill(Object array, IntToDoubleFunction value) {
        List<Object> rows = rows(array).toList();
        IntStream.range(0, rows.size()).parallel().forEach(i -> fillRow(rows.get(i), i, value));
    }

    private static void fillRow(Object row, int number, IntToDoubleFunction value) {
        int position = number * Array.getLength(row);
        if (row instanceof float[] floats) {
            for (int x = 0; x < floats.length; x++) {
                floats[x] = (float) value.applyAsDouble(position++);
            }
        } else if (row instanceof double[] doubles) {
            for (int x = 0; x < doubles.length; x++) {
                doubles[x] = value.applyAsDouble(position++);
            }
        } else if (row instanceof byte[] bytes) {
            for (int x = 0; x < bytes.length; x++) {
                bytes[x] = (byte) value.applyAsDouble(position++);
            }
        } else if (row instanceof boolean[] booleans) {
            for (int x = 0; x < booleans.length; x++) {
                booleans[x] = value.applyAsDouble(position++) != 0;
            }
        } else if (row instanceof int[] ints) {
            for (int x = 0; x < ints.length; x++) {
                ints[x] = (int) value.applyAsDouble(position++);
            }
        } else {
            long[] longs = (long[]) row;
            for (int x = 0; x < longs.length; x++) {
                longs[x] = (long) value.applyAsDouble(position++);
            }
        }
    }

    /** The sum of each cell's bits times an odd weight for its position: a change to any one cell changes it. */
    public static long digest(Object array) {
        List<Object> rows = rows(array).toList();
        return IntStream.range(0, rows.size())
                .parallel()
                .mapToLong(i -> digestRow(rows.get(i), i))
                .sum();
    }

    private static long digestRow(Object row, int number) {
        long sum = 0;
        int position = number * Array.getLength(row);
        if (row instanceof float[] floats) {
            for (float cell : floats) {
                sum += Float.floatToRawIntBits(cell) * weight(position++);
            }
        } else if (row instanceof double[] doubles) {
            for (double cell : doubles) {
                sum += Double.doubleToRawLongBits(cell) * weight(position++);
            }
        } else if (row instanceof byte[] bytes) {
            for (byte cell : bytes) {
                sum += cell * weight(position++);
            }
        } else if (row instanceof int[] ints) {
            for (int cell : ints) {
                sum += cell * weight(position++);
            }
        } else {
            for (long cell : (long[]) row) {
                sum += cell * weight(position++);
            }
        }
        return sum;
    }

    public static int cellBytes(Class<?> arrayType) {
        Class<?> type = cellType(arrayType);
        return type == byte.class || type == boolean.class
                ? 1
                : type == long.class || type == double.class ? Long.BYTES : Integer.BYTES;
    }

    private static long weight(int position) {
        return Integer.toUnsignedLong(noise(position) | 1);
    }

    private static Stream<Object> rows(Object array) {
        return array instanceof Object[] nested ? Arrays.stream(nested).flatMap(Data::rows) : Stream.of(array);
    }

    private static Class<?> cellType(Class<?> type) {
        return type.isArray() ? cellType(type.getComponentType()) : type;
    }
}
