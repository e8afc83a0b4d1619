package dev.heddle.library;

import static dev.heddle.library.FloatConstants.FOURTH_ROOT_OF_HALF;
import static dev.heddle.library.FloatConstants.LN2_1;
import static dev.heddle.library.FloatConstants.LN2_2;
import static dev.heddle.library.FloatConstants.SHORT_SQRT2;
import static dev.heddle.library.FloatConstants.SHORT_SQRT2_LOG_REST;
import static dev.heddle.library.FloatConstants.SQRT_HALF;
import static dev.heddle.library.FloatConstants.TWO_THIRDS_LOG2_E_HIGH;
import static dev.heddle.library.FloatConstants.TWO_THIRDS_LOG2_E_LOW;
import static java.lang.Float.floatToRawIntBits;
import static java.lang.Float.intBitsToFloat;

import dev.heddle.annotations.KernelLibrary;

/**
 * {@link DoubleLogarithms} in {@code float}.
 */
@KernelLibrary
final class FloatLogarithms {
    /** Subnormal numbers are scaled up by 2 to this. */
    private static final int BOOST = 23;

    /** Any greater power of a number other than 1 is 0 or infinite. */
    private static final float SATURATING_POWER = 0x1p35f;

    private FloatLogarithms() {}

    static float log(float x) {
        float normal = normal(x);
        return withSpecialCases(
                x, log(exponent(normal, SQRT_HALF) - boost(x), significand(normal, SQRT_HALF) - 1, -0.0f));
    }

    /** What rounding takes from 1 + x comes back through the logarithm's slope. */
    static float log1p(float x) {
        float sum = 1 + x, lost = x - (sum - 1);
        float log = log(exponent(sum, SQRT_HALF), significand(sum, SQRT_HALF) - 1, lost / sum);
        return x == 0 ? x : withSpecialCases(sum, log);
    }

    static float pow(float x, float y) {
        float size = Math.abs(x);
        SplitFloat log = log2(size);
        float bounded = FloatExponentials.atMost(FloatExponentials.atLeast(y, -SATURATING_POWER), SATURATING_POWER);
        float high = SplitFloat.upperHalf(bounded);
        float power = FloatExponentials.exp2(high * log.high(), (bounded - high) * log.high() + bounded * log.low());
        return powWithSpecialCases(x, y, power);
    }

    private static float powWithSpecialCases(float x, float y, float powerOfSize) {
        float size = Math.abs(x), infinity = Float.POSITIVE_INFINITY;
        boolean extreme = size == 0 || size == infinity;
        boolean whole = (float) Math.rint(y) == y, odd = whole && (float) Math.rint(y / 2) != y / 2;
        boolean undefined = Float.isNaN(x) || Float.isNaN(y);
        undefined |= size == 1 && Float.isInfinite(y);
        undefined |= x < 0 && !extreme && !whole;
        float power = !extreme ? powerOfSize : (size == 0) == (y < 0) ? infinity : 0;
        return y == 0 ? 1 : undefined ? Float.NaN : odd ? Math.copySign(power, x) : power;
    }

    /** k log(2) + log(1 + f) + extra. Since 2s = f - s f, the leading terms are exact. */
    private static float log(float k, float f, float extra) {
        float s = f / (2 + f), square = s * s;
        return (k * LN2_1 + f) + ((k * LN2_2 + extra) - s * (f - square * FloatPolynomials.log(square)));
    }

    /**
     * A power multiplies the error by up to the greatest exponent, so this has that many more digits. It takes the
     * significand relative to the nearer of 1 and sqrt(2), which halves s.
     */
    private static SplitFloat log2(float x) {
        float normal = normal(x), m = significand(normal, FOURTH_ROOT_OF_HALF);
        boolean upper = m > FOURTH_ROOT_OF_HALF * SHORT_SQRT2;
        float halves = (exponent(normal, FOURTH_ROOT_OF_HALF) - boost(x)) + (upper ? 0.5f : 0);
        SplitFloat log = log2OfRatio(m, upper ? SHORT_SQRT2 : 1);
        float high = SplitFloat.upperHalf(halves + log.high());
        float low = log.low() + (upper ? SHORT_SQRT2_LOG_REST : 0);
        return new SplitFloat(high, ((halves - high) + log.high()) + low);
    }

    /** As s (3 + s^2 + ...) times 2 / (3 log(2)). */
    private static SplitFloat log2OfRatio(float m, float centre) {
        float f = m - centre, fHigh = SplitFloat.upperHalf(f), inverse = 1 / (m + centre);
        float sHigh = SplitFloat.upperHalf(f * inverse);
        float sLow = (((f - 2 * centre * sHigh) - sHigh * fHigh) - sHigh * (f - fHigh)) * inverse;
        float s = sHigh + sLow, square = s * s;
        float rest = sLow * (sHigh + s) + square * square * FloatPolynomials.pow(square);
        float seriesHigh = SplitFloat.upperHalf(3 + square + rest);
        return new SplitFloat(sHigh, sLow)
                .times(seriesHigh, ((3 - seriesHigh) + sHigh * sHigh) + rest)
                .times(TWO_THIRDS_LOG2_E_HIGH, TWO_THIRDS_LOG2_E_LOW);
    }

    private static float withSpecialCases(float x, float log) {
        float special = x == 0 ? Float.NEGATIVE_INFINITY : Float.NaN;
        return x == Float.POSITIVE_INFINITY ? x : x > 0 ? log : special;
    }

    private static float normal(float x) {
        return x < Float.MIN_NORMAL ? x * (1 << BOOST) : x;
    }

    private static float boost(float x) {
        return x < Float.MIN_NORMAL ? (float) BOOST : 0;
    }

    /** The k for which x / 2^k lies from {@code least}, which is under 1, up to twice that. */
    private static float exponent(float x, float least) {
        return (float) ((floatToRawIntBits(x) - floatToRawIntBits(least)) >> 23);
    }

    private static float significand(float x, float least) {
        int start = floatToRawIntBits(least);
        return intBitsToFloat(((floatToRawIntBits(x) - start) & ((1 << 23) - 1)) + start);
    }
}
