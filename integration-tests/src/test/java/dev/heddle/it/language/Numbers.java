package dev.heddle.it.language;

import dev.heddle.annotations.Index;
import dev.heddle.annotations.Stencil;

/** Arithmetic that C leaves undefined or defines otherwise. No body branches, so that each also runs on vectors. */
@SuppressWarnings({
    "lossy-conversions",
    "NarrowingCompoundAssignment",
    "NarrowCalculation",
    "IntLongMath",
    "LongFloatConversion",
    "BadShiftAmount",
    "ComparisonOutOfRange"
})
final class Numbers {
    record Ints(
            int wrapped,
            boolean grows,
            int quotient,
            int remainder,
            int left,
            int right,
            int unsigned,
            int constantShifts,
            int magnitude) {}

    record Longs(
            long wrapped,
            boolean grows,
            long quotient,
            long remainder,
            long left,
            long right,
            long unsigned,
            int byLong,
            float rounded) {}

    record Narrow(
            byte sum,
            char difference,
            short product,
            byte shifted,
            char scaled,
            int widened,
            byte ofFloat,
            char ofDouble,
            short ofLong,
            int mixed) {}

    record Floats(
            int comparisons,
            float min,
            float max,
            int round,
            int toInt,
            long toLong,
            float plusZero,
            float negated,
            float unfused,
            float quotient,
            float root,
            float floor) {}

    record Doubles(
            int comparisons,
            double min,
            double max,
            long round,
            int toInt,
            long toLong,
            float toFloat,
            double unfused,
            double quotient,
            double remainder,
            double root,
            double rint) {}

    record Literals(long whole, float single, double real) {}

    private Numbers() {}

    @Stencil
    static Ints ints(int[] as, int[] bs, @Index int i) {
        int a = as[i];
        int b = bs[i];
        return new Ints(
                a * b + (a - b),
                a + 1 > a,
                a / (b | 1) + a / -1,
                a % (b | 1),
                a << b,
                a >> b,
                a >>> b,
                (a << 33) + (a >> -1) + (a >>> 32),
                Math.abs(a) + -b);
    }

    @Stencil
    static Longs longs(long[] as, long[] bs, int[] counts, @Index int i) {
        long a = as[i];
        long b = bs[i];
        int count = counts[i];
        return new Longs(
                a * b + (a - b) + count * count,
                a + 1 > a,
                a / (b | 1),
                a % (b | 1),
                a << count,
                a >> count,
                a >>> b,
                count << a,
                a);
    }

    @Stencil
    static Narrow narrow(
            byte[] bytes, char[] chars, short[] shorts, float[] floats, double[] doubles, long[] longs, @Index int i) {
        byte sum = bytes[i];
        sum += shorts[i];
        sum++;
        char difference = chars[i];
        difference -= bytes[i];
        byte shifted = bytes[i];
        shifted >>>= 3;
        char scaled = chars[i];
        scaled *= floats[i];
        return new Narrow(
                sum,
                difference,
                (short) (shorts[i] * chars[i]),
                shifted,
                scaled,
                (char) bytes[i] + (short) chars[i] + ~bytes[i],
                (byte) floats[i],
                (char) doubles[i],
                (short) longs[i],
                bytes[i] < chars[i] ? bytes[i] : chars[i]);
    }

    @Stencil
    static Floats floats(float[] as, float[] bs, @Index int i) {
        float a = as[i];
        float b = bs[i];
        int comparisons =
                bit(a < b, 0) | bit(a <= b, 1) | bit(a == b, 2) | bit(a != b, 3) | bit(!(a > b), 4) | bit(!(a >= b), 5);
        return new Floats(
                comparisons,
                Math.min(a, b),
                Math.max(a, b),
                Math.round(a),
                (int) a,
                (long) a,
                a + 0f,
                -a - (0f - b) * 0f,
                a * b + 0.1f,
                a / b,
                (float) Math.sqrt(a),
                (float) Math.floor(a));
    }

    @Stencil
    static Doubles doubles(double[] as, double[] bs, @Index int i) {
        double a = as[i];
        double b = bs[i];
        int comparisons =
                bit(a < b, 0) | bit(a <= b, 1) | bit(a == b, 2) | bit(a != b, 3) | bit(!(a > b), 4) | bit(!(a >= b), 5);
        return new Doubles(
                comparisons,
                Math.min(a, b),
                Math.max(a, b),
                Math.round(a),
                (int) a,
                (long) a,
                (float) a,
                a * b + 0.1,
                a / b,
                a % b,
                Math.sqrt(a),
                Math.rint(a));
    }

    private static int bit(boolean set, int position) {
        return set ? 1 << position : 0;
    }

    private static final long[] WHOLE = {Long.MIN_VALUE, Long.MAX_VALUE, Integer.MIN_VALUE, 0xFFFF_FFFFL, -1};
    private static final float[] SINGLE = {
        Float.MIN_VALUE, -0f, Float.NEGATIVE_INFINITY, Float.NaN, 0x1.fffffcp-127f, Float.MAX_VALUE
    };
    private static final double[] REAL = {
        -Double.MIN_VALUE, -0.0, Double.POSITIVE_INFINITY, Double.NaN, 0.1, Double.MAX_VALUE
    };

    /** Literals in tables and as operands, where the sign of a negative one must stay its own. */
    @Stencil
    static Literals literals(int[] ints, @Index int i) {
        int n = ints[i];
        return switch (i % 8) {
            case 0 -> new Literals(Long.MIN_VALUE, Float.MIN_VALUE, Double.MIN_VALUE);
            case 1 -> new Literals(Integer.MIN_VALUE, -0f, -0.0);
            case 2 -> new Literals('\uffff', Float.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY);
            case 3 -> new Literals(0x8000_0000L, Float.NaN, Double.NaN);
            case 4 -> new Literals(n / Integer.MIN_VALUE - -1, n * -Float.MIN_VALUE, n - -0x0.0000000000003p-1022);
            case 5 -> new Literals(n > Integer.MIN_VALUE ? n + Long.MIN_VALUE : 017, n / 0f, n * (double) 0.1f);
            default -> new Literals(WHOLE[i % WHOLE.length], SINGLE[i / 8 % SINGLE.length], REAL[i / 8 % REAL.length]);
        };
    }
}
