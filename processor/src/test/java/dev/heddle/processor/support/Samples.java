package dev.heddle.processor.support;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Arguments for primitive parameters: the values at which arithmetic goes wrong, then seeded random ones. */
public final class Samples {
    private static final long[] INTEGERS = {
        0,
        1,
        -1,
        2,
        -2,
        3,
        4,
        5,
        7,
        -7,
        31,
        32,
        33,
        63,
        64,
        127,
        -128,
        255,
        256,
        -149,
        -1022,
        -1074,
        -1075,
        1023,
        2098,
        0x3c00,
        0x7c00,
        32767,
        -32768,
        46341,
        65535,
        Integer.MAX_VALUE,
        Integer.MIN_VALUE,
        0xffff_ffffL,
        1L << 32,
        3_037_000_500L,
        Long.MAX_VALUE,
        Long.MIN_VALUE
    };
    private static final double[] REALS = {
        0,
        -0.0,
        1,
        -1,
        0.5,
        -0.5,
        1.5,
        2.5,
        -2.5,
        0.1,
        3,
        Math.nextDown(0.5),
        Math.nextDown(0.5f),
        0x1p23 + 1,
        0x1p52 + 1,
        0x1p31,
        -0x1p63,
        65504,
        65520,
        0x1p-14,
        0x1p-25,
        0x3p-25,
        Float.MIN_VALUE,
        -Float.MIN_VALUE,
        Float.MIN_NORMAL,
        Float.MAX_VALUE,
        Double.MIN_VALUE,
        -Double.MIN_VALUE,
        Double.MIN_NORMAL,
        Double.MAX_VALUE,
        Double.POSITIVE_INFINITY,
        Double.NEGATIVE_INFINITY,
        Double.NaN
    };

    private Samples() {}

    /** Up to {@code edgeCases} combinations of edge values, and {@code randomCases} others. */
    public static List<Object[]> arguments(List<Class<?>> types, int edgeCases, int randomCases) {
        Random random = new Random(1);
        List<Object[]> cases = new ArrayList<>();
        List<List<Object>> edges = types.stream().map(Samples::edges).toList();
        long combinations = edges.stream().mapToLong(List::size).reduce(1, Math::multiplyExact);
        for (long n = 0; n < Math.min(combinations, edgeCases); n++) {
            long rest = combinations <= edgeCases ? n : random.nextLong(combinations);
            Object[] arguments = new Object[types.size()];
            for (int i = 0; i < arguments.length; rest /= edges.get(i++).size()) {
                arguments[i] = edges.get(i).get((int) (rest % edges.get(i).size()));
            }
            cases.add(arguments);
        }
        for (int n = 0; n < randomCases; n++) {
            cases.add(types.stream().map(type -> any(type, random)).toArray());
        }
        return cases;
    }

    private static List<Object> edges(Class<?> type) {
        Stream<Object> values = type == float.class || type == double.class
                ? Arrays.stream(REALS).mapToObj(value -> real(type, value))
                : Arrays.stream(INTEGERS).mapToObj(value -> integer(type, value));
        return values.distinct().toList();
    }

    private static Object any(Class<?> type, Random random) {
        if (type != float.class && type != double.class) {
            return integer(type, random.nextLong() >> random.nextInt(Long.SIZE));
        }
        int range = random.nextBoolean() ? 30 : type == float.class ? 150 : 1075;
        return real(type, Math.scalb(random.nextDouble(-1, 1), random.nextInt(-range, range)));
    }

    private static Object real(Class<?> type, double value) {
        if (type == float.class) {
            return (float) value;
        }
        return value;
    }

    private static Object integer(Class<?> type, long value) {
        return switch (type.getName()) {
            case "boolean" -> (value & 1) == 1;
            case "byte" -> (byte) value;
            case "short" -> (short) value;
            case "char" -> (char) value;
            case "int" -> (int) value;
            default -> value;
        };
    }
}
