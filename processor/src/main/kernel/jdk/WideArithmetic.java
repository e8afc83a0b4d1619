package jdk;

import java.util.function.LongBinaryOperator;

/**
 * The integer methods of {@code Math}, {@code Integer} and {@code Long} that need more than a word or a loop. Each
 * stands for the JDK's method of its name and types. An {@code ArithmeticException} is reported as an overflow.
 */
final class WideArithmetic {
    private WideArithmetic() {}

    static long multiplyFull(int a, int b) {
        return (long) a * b;
    }

    /** Long multiplication with two 32-bit digits. */
    static long unsignedMultiplyHigh(long a, long b) {
        long across = (a >>> 32) * low(b);
        long back = low(a) * (b >>> 32);
        long carry = (((low(a) * low(b)) >>> 32) + low(across) + low(back)) >>> 32;
        return (a >>> 32) * (b >>> 32) + (across >>> 32) + (back >>> 32) + carry;
    }

    /** Read as unsigned, a negative factor is 2^64 too large, which adds the other factor to the high half. */
    static long multiplyHigh(long a, long b) {
        return unsignedMultiplyHigh(a, b) - ((a >> 63) & b) - ((b >> 63) & a);
    }

    static int toIntExact(long a) {
        return (int) exact(a, (int) a == a);
    }

    static int multiplyExact(int a, int b) {
        return toIntExact((long) a * b);
    }

    static long multiplyExact(long a, int b) {
        return multiplyExact(a, (long) b);
    }

    static long multiplyExact(long a, long b) {
        return exact(a * b, multiplyHigh(a, b) == (a * b) >> 63);
    }

    static int unsignedMultiplyExact(int a, int b) {
        return toUnsignedIntExact(low(a) * low(b));
    }

    static long unsignedMultiplyExact(long a, int b) {
        return unsignedMultiplyExact(a, low(b));
    }

    static long unsignedMultiplyExact(long a, long b) {
        return exact(a * b, unsignedMultiplyHigh(a, b) == 0);
    }

    static int powExact(int base, int exponent) {
        return toIntExact(powExact((long) base, exponent));
    }

    static long powExact(long base, int exponent) {
        return power(base, exponent, WideArithmetic::multiplyExact);
    }

    static int unsignedPowExact(int base, int exponent) {
        return toUnsignedIntExact(unsignedPowExact(low(base), exponent));
    }

    static long unsignedPowExact(long base, int exponent) {
        return power(base, exponent, WideArithmetic::unsignedMultiplyExact);
    }

    /** By repeated squaring. A square is only taken if the result needs it, so no overflow is a false one. */
    private static long power(long base, int exponent, LongBinaryOperator times) {
        long result = exact(1, exponent >= 0);
        long square = base;
        for (int rest = exponent; rest > 0; rest >>= 1) {
            result = (rest & 1) == 0 ? result : times.applyAsLong(result, square);
            square = rest == 1 ? square : times.applyAsLong(square, square);
        }
        return result;
    }

    static int divideUnsigned(int a, int b) {
        return (int) (low(a) / low(b));
    }

    /** Half of the dividend is positive. Twice its quotient, or 0 for a huge divisor, is at most 1 too small. */
    static long divideUnsigned(long a, long b) {
        long half = (a >>> 1) / b;
        long estimate = b < 0 ? 0 : half << 1;
        return ((a - estimate * b) ^ Long.MIN_VALUE) < (b ^ Long.MIN_VALUE) ? estimate : estimate + 1;
    }

    static int remainderUnsigned(int a, int b) {
        return a - divideUnsigned(a, b) * b;
    }

    static long remainderUnsigned(long a, long b) {
        return a - divideUnsigned(a, b) * b;
    }

    private static int toUnsignedIntExact(long a) {
        return (int) exact(a, a >>> 32 == 0);
    }

    private static long exact(long result, boolean fits) {
        if (!fits) {
            throw new ArithmeticException();
        }
        return result;
    }

    private static long low(long a) {
        return a & 0xffff_ffffL;
    }
}
