package dev.heddle.library;

import static dev.heddle.library.DoubleConstants.LN2_1;
import static dev.heddle.library.DoubleConstants.LN2_2;
import static dev.heddle.library.DoubleConstants.LN2_HIGH;
import static dev.heddle.library.DoubleConstants.LN2_LOW;
import static dev.heddle.library.DoubleConstants.LOG2_E;
import static java.lang.Double.doubleToRawLongBits;
import static java.lang.Double.longBitsToDouble;

import dev.heddle.annotations.KernelLibrary;

/**
 * exp(x) is 2^k exp(r), where r = x - k log(2) is at most log(2) / 2 in size.
 */
@KernelLibrary
final class DoubleExponentials {
    /** Added to a number, it rounds that to a whole k, and leaves k and twice the exponent's bias in the sum's low bits. */
    private static final double SHIFT = 0x1.8p52 + 2 * Double.MAX_EXPONENT;

    /** Beyond these, exp is 0 or infinite, and expm1 is -1. */
    private static final double UNDERFLOW = -746, OVERFLOW = 710, VANISHING = -40;

    /** Beyond this, 2 to a power is 0 or infinite. */
    private static final double GREATEST_POWER = 1100;

    private DoubleExponentials() {}

    static double exp(double x) {
        double bounded = atMost(atLeast(x, UNDERFLOW), OVERFLOW);
        double shifted = bounded * LOG2_E + SHIFT;
        return scaled(expOfRest(bounded, shifted - SHIFT), shifted);
    }

    /** As 2^k (1 - 2^-k + r + ...), where the terms that cancel are exact. */
    static double expm1(double x) {
        double bounded = atMost(atLeast(x, VANISHING), OVERFLOW);
        double shifted = bounded * LOG2_E + SHIFT;
        double k = shifted - SHIFT;
        double head = bounded - k * LN2_1, tail = k * LN2_2, r = head - tail;
        double inverse =
                longBitsToDouble((3 * Double.MAX_EXPONENT - doubleToRawLongBits(atMost(shifted, SHIFT + 100))) << 52);
        double sum = ((1 - inverse) + head) + (r * r * DoublePolynomials.expm1(r) - tail);
        return x == 0 ? x : scaled(sum, shifted);
    }

    static double tanh(double x) {
        double size = atMost(Math.abs(x), 20), square = size * size;
        double near = size + size * square * DoublePolynomials.tanh(square);
        double far = 1 - 2 / (moderateExp(2 * size) + 1);
        return Math.copySign(size < 0.7 ? near : far, x);
    }

    static double erf(double x) {
        double size = atMost(Math.abs(x), 6);
        double near = size + size * DoublePolynomials.erf(size * size);
        double far = 1 - moderateExp(DoublePolynomials.logErfc(size - 1));
        return Math.copySign(size < 1 ? near : far, x);
    }

    /** 2 to a sum whose second term is much the smaller. It is within half an ulp before its last rounding. */
    static double exp2(double large, double small) {
        double shifted = (large + small) + SHIFT;
        SplitDouble rest = SplitDouble.of(large - (shifted - SHIFT), small).times(LN2_HIGH, LN2_LOW);
        double r = rest.rounded(), head = 1 + rest.high();
        double tail = ((1 - head) + rest.high()) + rest.low();
        double power = scaled(head + (tail + r * r * DoublePolynomials.exp(r)), shifted);
        return large > GREATEST_POWER ? Double.POSITIVE_INFINITY : large < -GREATEST_POWER ? 0 : power;
    }

    /** For a result that is a normal number. */
    private static double moderateExp(double x) {
        double shifted = x * LOG2_E + SHIFT;
        return expOfRest(x, shifted - SHIFT)
                * longBitsToDouble((doubleToRawLongBits(shifted) - Double.MAX_EXPONENT) << 52);
    }

    private static double expOfRest(double x, double k) {
        double r = (x - k * LN2_1) - k * LN2_2;
        return 1 + (r + r * r * DoublePolynomials.exp(r));
    }

    /** Times 2^k in two halves, since 2^k itself may be out of range. Only the second can round. */
    private static double scaled(double x, double shifted) {
        long both = doubleToRawLongBits(shifted), half = both >>> 1;
        return x * longBitsToDouble(half << 52) * longBitsToDouble((both - half) << 52);
    }

    /** One instruction, where {@code Math.min} takes several. It passes a NaN on. */
    static double atMost(double x, double limit) {
        return limit < x ? limit : x;
    }

    static double atLeast(double x, double limit) {
        return limit > x ? limit : x;
    }
}
