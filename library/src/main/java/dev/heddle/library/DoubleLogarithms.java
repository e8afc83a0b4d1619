package dev.heddle.library;

import static dev.heddle.library.DoubleConstants.FOURTH_ROOT_OF_HALF;
import static dev.heddle.library.DoubleConstants.LN2_1;
import static dev.heddle.library.DoubleConstants.LN2_2;
import static dev.heddle.library.DoubleConstants.SHORT_SQRT2;
import static dev.heddle.library.DoubleConstants.SHORT_SQRT2_LOG_REST;
import static dev.heddle.library.DoubleConstants.SQRT_HALF;
import static dev.heddle.library.DoubleConstants.TWO_THIRDS_LOG2_E_HIGH;
import static dev.heddle.library.DoubleConstants.TWO_THIRDS_LOG2_E_LOW;
import static java.lang.Double.doubleToRawLongBits;
import static java.lang.Double.longBitsToDouble;

import dev.heddle.annotations.KernelLibrary;

/**
 * With x = 2^k m and m near 1, log(x) is k log(2) + 2 atanh(s), where s = (m - 1) / (m + 1).
 */
@KernelLibrary
final class DoubleLogarithms {
    /** Subnormal numbers are scaled up by 2 to this. */
    private static final int BOOST = 52;

    /** Any greater power of a number other than 1 is 0 or infinite. */
    private static final double SATURATING_POWER = 0x1p70;

    private DoubleLogarithms() {}

    static double log(double x) {
        double normal = normal(x);
        return withSpecialCases(
                x, log(exponent(normal, SQRT_HALF) - boost(x), significand(normal, SQRT_HALF) - 1, -0.0));
    }

    /** What rounding takes from 1 + x comes back through the logarithm's slope. */
    static double log1p(double x) {
        double sum = 1 + x, lost = x - (sum - 1);
        double log = log(exponent(sum, SQRT_HALF), significand(sum, SQRT_HALF) - 1, lost / sum);
        return x == 0 ? x : withSpecialCases(sum, log);
    }

    /** For a positive normal number. */
    static double logOfNormal(double x) {
        return log(exponent(x, SQRT_HALF), significand(x, SQRT_HALF) - 1, -0.0);
    }

    static double pow(double x, double y) {
        double size = Math.abs(x);
        SplitDouble log = log2(size);
        double bounded = DoubleExponentials.atMost(DoubleExponentials.atLeast(y, -SATURATING_POWER), SATURATING_POWER);
        double high = SplitDouble.upperHalf(bounded);
        double power = DoubleExponentials.exp2(high * log.high(), (bounded - high) * log.high() + bounded * log.low());
        return powWithSpecialCases(x, y, power);
    }

    private static double powWithSpecialCases(double x, double y, double powerOfSize) {
        double size = Math.abs(x), infinity = Double.POSITIVE_INFINITY;
        boolean extreme = size == 0 || size == infinity;
        boolean whole = Math.rint(y) == y, odd = whole && Math.rint(y / 2) != y / 2;
        boolean undefined = Double.isNaN(x) || Double.isNaN(y);
        undefined |= size == 1 && Double.isInfinite(y);
        undefined |= x < 0 && !extreme && !whole;
        double power = !extreme ? powerOfSize : (size == 0) == (y < 0) ? infinity : 0;
        return y == 0 ? 1 : undefined ? Double.NaN : odd ? Math.copySign(power, x) : power;
    }

    /** k log(2) + log(1 + f) + extra. Since 2s = f - s f, the leading terms are exact. */
    private static double log(double k, double f, double extra) {
        double s = f / (2 + f), square = s * s;
        return (k * LN2_1 + f) + ((k * LN2_2 + extra) - s * (f - square * DoublePolynomials.log(square)));
    }

    /**
     * A power multiplies the error by up to the greatest exponent, so this has that many more digits. It takes the
     * significand relative to the nearer of 1 and sqrt(2), which halves s.
     */
    private static SplitDouble log2(double x) {
        double normal = normal(x), m = significand(normal, FOURTH_ROOT_OF_HALF);
        boolean upper = m > FOURTH_ROOT_OF_HALF * SHORT_SQRT2;
        double halves = (exponent(normal, FOURTH_ROOT_OF_HALF) - boost(x)) + (upper ? 0.5 : 0);
        SplitDouble log = log2OfRatio(m, upper ? SHORT_SQRT2 : 1);
        double high = SplitDouble.upperHalf(halves + log.high());
        double low = log.low() + (upper ? SHORT_SQRT2_LOG_REST : 0);
        return new SplitDouble(high, ((halves - high) + log.high()) + low);
    }

    /** As s (3 + s^2 + ...) times 2 / (3 log(2)). */
    private static SplitDouble log2OfRatio(double m, double centre) {
        double f = m - centre, fHigh = SplitDouble.upperHalf(f), inverse = 1 / (m + centre);
        double sHigh = SplitDouble.upperHalf(f * inverse);
        double sLow = (((f - 2 * centre * sHigh) - sHigh * fHigh) - sHigh * (f - fHigh)) * inverse;
        double s = sHigh + sLow, square = s * s;
        double rest = sLow * (sHigh + s) + square * square * DoublePolynomials.pow(square);
        double seriesHigh = SplitDouble.upperHalf(3 + square + rest);
        return new SplitDouble(sHigh, sLow)
                .times(seriesHigh, ((3 - seriesHigh) + sHigh * sHigh) + rest)
                .times(TWO_THIRDS_LOG2_E_HIGH, TWO_THIRDS_LOG2_E_LOW);
    }

    private static double withSpecialCases(double x, double log) {
        double special = x == 0 ? Double.NEGATIVE_INFINITY : Double.NaN;
        return x == Double.POSITIVE_INFINITY ? x : x > 0 ? log : special;
    }

    private static double normal(double x) {
        return x < Double.MIN_NORMAL ? x * (1L << BOOST) : x;
    }

    private static double boost(double x) {
        return x < Double.MIN_NORMAL ? (double) BOOST : 0;
    }

    /** The k for which x / 2^k lies from {@code least}, which is under 1, up to twice that. */
    private static double exponent(double x, double least) {
        long biased = (doubleToRawLongBits(x) + (doubleToRawLongBits(1) - doubleToRawLongBits(least))) >>> 52;
        // Few processors convert vectors of longs.
        return longBitsToDouble(biased | doubleToRawLongBits(0x1p52)) - (0x1p52 + Double.MAX_EXPONENT);
    }

    private static double significand(double x, double least) {
        long start = doubleToRawLongBits(least);
        return longBitsToDouble(((doubleToRawLongBits(x) - start) & ((1L << 52) - 1)) + start);
    }
}
