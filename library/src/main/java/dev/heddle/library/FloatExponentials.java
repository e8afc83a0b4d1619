package dev.heddle.library;

import static dev.heddle.library.FloatConstants.LN2_1;
import static dev.heddle.library.FloatConstants.LN2_2;
import static dev.heddle.library.FloatConstants.LN2_HIGH;
import static dev.heddle.library.FloatConstants.LN2_LOW;
import static dev.heddle.library.FloatConstants.LOG2_E;
import static java.lang.Float.floatToRawIntBits;
import static java.lang.Float.intBitsToFloat;

import dev.heddle.annotations.KernelLibrary;

/**
 * {@link DoubleExponentials} in {@code float}.
 */
@KernelLibrary
final class FloatExponentials {
    /** Added to a number, it rounds that to a whole k, and leaves k and twice the exponent's bias in the sum's low bits. */
    private static final float SHIFT = 0x1.8p23f + 2 * Float.MAX_EXPONENT;

    /** Beyond these, exp is 0 or infinite, and expm1 is -1. */
    private static final float UNDERFLOW = -104, OVERFLOW = 89, VANISHING = -20;

    /** Beyond this, 2 to a power is 0 or infinite. */
    private static final float GREATEST_POWER = 160;

    private FloatExponentials() {}

    static float exp(float x) {
        float bounded = atMost(atLeast(x, UNDERFLOW), OVERFLOW);
        float shifted = bounded * LOG2_E + SHIFT;
        return scaled(expOfRest(bounded, shifted - SHIFT), shifted);
    }

    /** As 2^k (1 - 2^-k + r + ...), where the terms that cancel are exact. */
    static float expm1(float x) {
        float bounded = atMost(atLeast(x, VANISHING), OVERFLOW);
        float shifted = bounded * LOG2_E + SHIFT;
        float k = shifted - SHIFT;
        float head = bounded - k * LN2_1, tail = k * LN2_2, r = head - tail;
        float inverse =
                intBitsToFloat((3 * Float.MAX_EXPONENT - floatToRawIntBits(atMost(shifted, SHIFT + 100))) << 23);
        float sum = ((1 - inverse) + head) + (r * r * FloatPolynomials.expm1(r) - tail);
        return x == 0 ? x : scaled(sum, shifted);
    }

    static float tanh(float x) {
        float size = atMost(Math.abs(x), 10), square = size * size;
        float near = size + size * square * FloatPolynomials.tanh(square);
        float far = 1 - 2 / (moderateExp(2 * size) + 1);
        return Math.copySign(size < 0.7f ? near : far, x);
    }

    static float erf(float x) {
        float size = atMost(Math.abs(x), 4);
        float near = size + size * FloatPolynomials.erf(size * size);
        float far = 1 - moderateExp(FloatPolynomials.logErfc(size - 1));
        return Math.copySign(size < 1 ? near : far, x);
    }

    /** 2 to a sum whose second term is much the smaller. It is within half an ulp before its last rounding. */
    static float exp2(float large, float small) {
        float shifted = (large + small) + SHIFT;
        SplitFloat rest = SplitFloat.of(large - (shifted - SHIFT), small).times(LN2_HIGH, LN2_LOW);
        float r = rest.rounded(), head = 1 + rest.high();
        float tail = ((1 - head) + rest.high()) + rest.low();
        float power = scaled(head + (tail + r * r * FloatPolynomials.exp(r)), shifted);
        return large > GREATEST_POWER ? Float.POSITIVE_INFINITY : large < -GREATEST_POWER ? 0 : power;
    }

    /** For a result that is a normal number. */
    private static float moderateExp(float x) {
        float shifted = x * LOG2_E + SHIFT;
        return expOfRest(x, shifted - SHIFT) * intBitsToFloat((floatToRawIntBits(shifted) - Float.MAX_EXPONENT) << 23);
    }

    private static float expOfRest(float x, float k) {
        float r = (x - k * LN2_1) - k * LN2_2;
        return 1 + (r + r * r * FloatPolynomials.exp(r));
    }

    /** Times 2^k in two halves, since 2^k itself may be out of range. Only the second can round. */
    private static float scaled(float x, float shifted) {
        int both = floatToRawIntBits(shifted), half = both >>> 1;
        return x * intBitsToFloat(half << 23) * intBitsToFloat((both - half) << 23);
    }

    /** One instruction, where {@code Math.min} takes several. It passes a NaN on. */
    static float atMost(float x, float limit) {
        return limit < x ? limit : x;
    }

    static float atLeast(float x, float limit) {
        return limit > x ? limit : x;
    }
}
