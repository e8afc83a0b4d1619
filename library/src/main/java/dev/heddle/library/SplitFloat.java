package dev.heddle.library;

import static java.lang.Float.floatToRawIntBits;
import static java.lang.Float.intBitsToFloat;

import dev.heddle.annotations.KernelLibrary;

/**
 * A number of about one and a half times a {@code float}'s digits. The high part has only half of them, so that the product
 * of two is exact.
 */
@KernelLibrary
record SplitFloat(float high, float low) {
    /** The sum of a term and a much smaller one. */
    static SplitFloat of(float large, float small) {
        float high = upperHalf(large + small);
        return new SplitFloat(high, (large - high) + small);
    }

    static float upperHalf(float x) {
        return intBitsToFloat(floatToRawIntBits(x) & -1 << 12);
    }

    SplitFloat times(float otherHigh, float otherLow) {
        return of(high * otherHigh, high * otherLow + low * (otherHigh + otherLow));
    }

    float rounded() {
        return high + low;
    }
}
