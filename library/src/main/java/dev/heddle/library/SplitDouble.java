package dev.heddle.library;

import static java.lang.Double.doubleToRawLongBits;
import static java.lang.Double.longBitsToDouble;

import dev.heddle.annotations.KernelLibrary;

/**
 * A number of about one and a half times a {@code double}'s digits. The high part has only half of them, so that the product
 * of two is exact.
 */
@KernelLibrary
record SplitDouble(double high, double low) {
    /** The sum of a term and a much smaller one. */
    static SplitDouble of(double large, double small) {
        double high = upperHalf(large + small);
        return new SplitDouble(high, (large - high) + small);
    }

    static double upperHalf(double x) {
        return longBitsToDouble(doubleToRawLongBits(x) & -1L << 27);
    }

    SplitDouble times(double otherHigh, double otherLow) {
        return of(high * otherHigh, high * otherLow + low * (otherHigh + otherLow));
    }

    double rounded() {
        return high + low;
    }
}
