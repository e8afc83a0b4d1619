package dev.heddle.it.language;

import dev.heddle.annotations.Index;
import dev.heddle.annotations.Stencil;

/** Every numeric method of Java 17 whose result is promised bit for bit, by number. */
final class ExactMethods {
    static final int UNKNOWN = 123_456_789;

    static final int WHOLE_COUNT = 96;
    static final int REAL_COUNT = 37;

    private ExactMethods() {}

    @Stencil
    static long whole(int method, int[][] ints, long[][] longs, float[][] floats, double[][] doubles, @Index int row) {
        int i0 = ints[0][row];
        int i1 = ints[1][row];
        long l0 = longs[0][row];
        long l1 = longs[1][row];
        float f0 = floats[0][row];
        float f1 = floats[1][row];
        double d0 = doubles[0][row];
        double d1 = doubles[1][row];
        return switch (method) {
            case 0 -> Math.abs(i0);
            case 1 -> Math.abs(l0);
            case 2 -> Math.absExact(i0);
            case 3 -> Math.absExact(l0);
            case 4 -> Math.addExact(i0, i1);
            case 5 -> Math.addExact(l0, l1);
            case 6 -> Math.decrementExact(i0);
            case 7 -> Math.decrementExact(l0);
            case 8 -> Math.floorDiv(i0, i1);
            case 9 -> Math.floorDiv(l0, i1);
            case 10 -> Math.floorDiv(l0, l1);
            case 11 -> Math.floorMod(i0, i1);
            case 12 -> Math.floorMod(l0, i1);
            case 13 -> Math.floorMod(l0, l1);
            case 14 -> Math.getExponent(d0);
            case 15 -> Math.getExponent(f0);
            case 16 -> Math.incrementExact(i0);
            case 17 -> Math.incrementExact(l0);
            case 18 -> Math.max(i0, i1);
            case 19 -> Math.max(l0, l1);
            case 20 -> Math.min(i0, i1);
            case 21 -> Math.min(l0, l1);
            case 22 -> Math.multiplyExact(i0, i1);
            case 23 -> Math.multiplyExact(l0, i1);
            case 24 -> Math.multiplyExact(l0, l1);
            case 25 -> Math.multiplyFull(i0, i1);
            case 26 -> Math.multiplyHigh(l0, l1);
            case 27 -> Math.negateExact(i0);
            case 28 -> Math.negateExact(l0);
            case 29 -> Math.round(d0);
            case 30 -> Math.round(f0);
            case 31 -> Math.subtractExact(i0, i1);
            case 32 -> Math.subtractExact(l0, l1);
            case 33 -> Math.toIntExact(l0);
            case 34 -> Integer.bitCount(i0);
            case 35 -> Integer.compare(i0, i1);
            case 36 -> Integer.compareUnsigned(i0, i1);
            case 37 -> Integer.divideUnsigned(i0, i1);
            case 38 -> Integer.hashCode(i0);
            case 39 -> Integer.highestOneBit(i0);
            case 40 -> Integer.lowestOneBit(i0);
            case 41 -> Integer.max(i0, i1);
            case 42 -> Integer.min(i0, i1);
            case 43 -> Integer.numberOfLeadingZeros(i0);
            case 44 -> Integer.numberOfTrailingZeros(i0);
            case 45 -> Integer.remainderUnsigned(i0, i1);
            case 46 -> Integer.reverse(i0);
            case 47 -> Integer.reverseBytes(i0);
            case 48 -> Integer.rotateLeft(i0, i1);
            case 49 -> Integer.rotateRight(i0, i1);
            case 50 -> Integer.signum(i0);
            case 51 -> Integer.sum(i0, i1);
            case 52 -> Integer.toUnsignedLong(i0);
            case 53 -> Long.bitCount(l0);
            case 54 -> Long.compare(l0, l1);
            case 55 -> Long.compareUnsigned(l0, l1);
            case 56 -> Long.divideUnsigned(l0, l1);
            case 57 -> Long.hashCode(l0);
            case 58 -> Long.highestOneBit(l0);
            case 59 -> Long.lowestOneBit(l0);
            case 60 -> Long.max(l0, l1);
            case 61 -> Long.min(l0, l1);
            case 62 -> Long.numberOfLeadingZeros(l0);
            case 63 -> Long.numberOfTrailingZeros(l0);
            case 64 -> Long.remainderUnsigned(l0, l1);
            case 65 -> Long.reverse(l0);
            case 66 -> Long.reverseBytes(l0);
            case 67 -> Long.rotateLeft(l0, i1);
            case 68 -> Long.rotateRight(l0, i1);
            case 69 -> Long.signum(l0);
            case 70 -> Long.sum(l0, l1);
            case 71 -> Float.compare(f0, f1);
            case 72 -> Float.floatToIntBits(f0);
            case 73 -> Float.floatToRawIntBits(f0);
            case 74 -> Float.hashCode(f0);
            case 75 -> Float.isFinite(f0) ? 1 : 0;
            case 76 -> Float.isInfinite(f0) ? 1 : 0;
            case 77 -> Float.isNaN(f0) ? 1 : 0;
            case 78 -> Double.compare(d0, d1);
            case 79 -> Double.doubleToLongBits(d0);
            case 80 -> Double.doubleToRawLongBits(d0);
            case 81 -> Double.hashCode(d0);
            case 82 -> Double.isFinite(d0) ? 1 : 0;
            case 83 -> Double.isInfinite(d0) ? 1 : 0;
            case 84 -> Double.isNaN(d0) ? 1 : 0;
            case 85 -> Byte.compare((byte) i0, (byte) i1);
            case 86 -> Byte.compareUnsigned((byte) i0, (byte) i1);
            case 87 -> Byte.hashCode((byte) i0);
            case 88 -> Byte.toUnsignedInt((byte) i0);
            case 89 -> Byte.toUnsignedLong((byte) i0);
            case 90 -> Short.compare((short) i0, (short) i1);
            case 91 -> Short.compareUnsigned((short) i0, (short) i1);
            case 92 -> Short.hashCode((short) i0);
            case 93 -> Short.reverseBytes((short) i0);
            case 94 -> Short.toUnsignedInt((short) i0);
            case 95 -> Short.toUnsignedLong((short) i0);
            default -> UNKNOWN;
        };
    }

    @Stencil
    static double real(int method, int[][] ints, long[][] longs, float[][] floats, double[][] doubles, @Index int row) {
        int i0 = ints[0][row];
        int i1 = ints[1][row];
        long l0 = longs[0][row];
        float f0 = floats[0][row];
        float f1 = floats[1][row];
        float f2 = floats[2][row];
        double d0 = doubles[0][row];
        double d1 = doubles[1][row];
        double d2 = doubles[2][row];
        return switch (method) {
            case 0 -> Math.abs(d0);
            case 1 -> Math.abs(f0);
            case 2 -> Math.ceil(d0);
            case 3 -> Math.copySign(d0, d1);
            case 4 -> Math.copySign(f0, f1);
            case 5 -> Math.floor(d0);
            case 6 -> Math.fma(d0, d1, d2);
            case 7 -> Math.fma(f0, f1, f2);
            case 8 -> Math.IEEEremainder(d0, d1);
            case 9 -> Math.max(d0, d1);
            case 10 -> Math.max(f0, f1);
            case 11 -> Math.min(d0, d1);
            case 12 -> Math.min(f0, f1);
            case 13 -> Math.nextAfter(d0, d1);
            case 14 -> Math.nextAfter(f0, d1);
            case 15 -> Math.nextDown(d0);
            case 16 -> Math.nextDown(f0);
            case 17 -> Math.nextUp(d0);
            case 18 -> Math.nextUp(f0);
            case 19 -> Math.rint(d0);
            case 20 -> Math.scalb(d0, i1);
            case 21 -> Math.scalb(f0, i1);
            case 22 -> Math.signum(d0);
            case 23 -> Math.signum(f0);
            case 24 -> Math.sqrt(d0);
            case 25 -> Math.toDegrees(d0);
            case 26 -> Math.toRadians(d0);
            case 27 -> Math.ulp(d0);
            case 28 -> Math.ulp(f0);
            case 29 -> Float.intBitsToFloat(i0);
            case 30 -> Float.max(f0, f1);
            case 31 -> Float.min(f0, f1);
            case 32 -> Float.sum(f0, f1);
            case 33 -> Double.longBitsToDouble(l0);
            case 34 -> Double.max(d0, d1);
            case 35 -> Double.min(d0, d1);
            case 36 -> Double.sum(d0, d1);
            default -> UNKNOWN;
        };
    }
}
