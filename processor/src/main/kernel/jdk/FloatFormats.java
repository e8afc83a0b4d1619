package jdk;

/** Scaling, angles and half floats. Each method stands for that of {@code Math} or {@code Float} of its name. */
final class FloatFormats {
    private FloatFormats() {}

    static double toRadians(double degrees) {
        return degrees * (Math.PI / 180);
    }

    static double toDegrees(double radians) {
        return radians * (180 / Math.PI);
    }

    /** A double holds any scaled float exactly. */
    static float scalb(float a, int exponent) {
        return (float) (a * powerOfTwo(Math.min(Math.max(exponent, -300), 300)));
    }

    /**
     * In three steps. Those downwards leave over 53 halvings to do, so that a step which rounds is followed by one that
     * gives zero, and nothing is rounded twice.
     */
    static double scalb(double a, int exponent) {
        int first = step(exponent);
        int second = step(exponent - first);
        int last = Math.min(Math.max(exponent - first - second, Double.MIN_EXPONENT), Double.MAX_EXPONENT);
        return a * powerOfTwo(first) * powerOfTwo(second) * powerOfTwo(last);
    }

    private static int step(int rest) {
        return rest > Double.MAX_EXPONENT
                ? Double.MAX_EXPONENT
                : rest < Double.MIN_EXPONENT ? Double.MIN_EXPONENT + 53 : 0;
    }

    private static double powerOfTwo(int exponent) {
        return Double.longBitsToDouble((long) (exponent + Double.MAX_EXPONENT) << 52);
    }

    static float float16ToFloat(short half) {
        int magnitude = half & 0x7fff;
        int subnormal = Float.floatToRawIntBits(magnitude * 0x1p-24f);
        int normal = (magnitude << 13) + (magnitude < 0x7c00 ? 112 << 23 : 224 << 23);
        return Float.intBitsToFloat((magnitude < 0x400 ? subnormal : normal) | (half & Integer.MIN_VALUE));
    }

    static short floatToFloat16(float a) {
        float size = Math.abs(a);
        int bits = Float.floatToRawIntBits(size);
        int subnormal = (int) Math.rint(size * 0x1p24f);
        // Rounds to even: a carry out of the 13 dropped bits moves into the exponent by itself.
        int normal = Math.min((bits + 0xfff - (112 << 23) + ((bits >> 13) & 1)) >> 13, 0x7c00);
        int signed = (size < 0x1p-14f ? subnormal : normal) | ((Float.floatToRawIntBits(a) >> 16) & 0x8000);
        return (short) (Float.isNaN(a) ? 0x7e00 : signed);
    }
}
