package dev.heddle.library;

import static dev.heddle.library.FloatConstants.HALF_PI;
import static dev.heddle.library.FloatConstants.HALF_PI_1;
import static dev.heddle.library.FloatConstants.HALF_PI_2;
import static dev.heddle.library.FloatConstants.HALF_PI_3;
import static dev.heddle.library.FloatConstants.HALF_PI_4;
import static dev.heddle.library.FloatConstants.HALF_PI_REST;
import static dev.heddle.library.FloatConstants.LARGE_ANGLE;
import static dev.heddle.library.FloatConstants.QUARTER_PI_FIXED;
import static dev.heddle.library.FloatConstants.TURNS_PER_RADIAN;
import static dev.heddle.library.FloatConstants.TWO_OVER_PI;
import static java.lang.Float.floatToRawIntBits;
import static java.lang.Float.intBitsToFloat;

import dev.heddle.annotations.KernelLibrary;

/**
 * {@link DoubleAngles} in {@code float}.
 */
@KernelLibrary
final class FloatAngles {
    /** Added to a number, it rounds that to a whole one, which it leaves in the sum's low bits. */
    private static final float SHIFT = 0x1.8p23f;

    /** So many quarter turns, of which only the last two bits count, and the radians that are left. */
    private record Reduced(int quarters, float rest) {}

    private FloatAngles() {}

    static float sin(float x) {
        return flipped(sinAhead(Math.abs(x), 0), floatToRawIntBits(x));
    }

    static float cos(float x) {
        return sinAhead(Math.abs(x), 1);
    }

    /** The angle is a diagonal's, or an axis's plus or minus the arc tangent of a ratio under 1. */
    static float atan2(float y, float x) {
        float across = Math.abs(x), up = Math.abs(y);
        boolean steep = up > across, left = floatToRawIntBits(x) < 0;
        float quotient = (steep ? across : up) / (steep ? up : across);
        // Two zeros or two infinities have no quotient.
        float ratio = up == across ? 0 : quotient;
        float t = steep == left ? ratio : -ratio, square = t * t;
        float diagonal = up == across && up != 0 ? 0.5f : 0;
        float quarters = steep ? 1 : left ? 2 - diagonal : diagonal;
        float rest = quarters * HALF_PI_REST + t * square * FloatPolynomials.atan(square);
        return Math.copySign((quarters * HALF_PI + t) + rest, y);
    }

    /** The sine at so many quarter turns past an angle that is not negative. */
    private static float sinAhead(float angle, int ahead) {
        float shifted = angle * TWO_OVER_PI + SHIFT;
        int quarters = floatToRawIntBits(shifted);
        float r = less(angle, shifted - SHIFT);
        if (angle >= LARGE_ANGLE) {
            Reduced reduced = reducedByTable(angle);
            quarters = reduced.quarters();
            r = reduced.rest();
        }
        quarters += ahead;
        boolean even = (quarters & 1) == 0;
        float square = r * r, first = even ? r : 1;
        float ofSin = FloatPolynomials.sin(square), ofCos = FloatPolynomials.cos(square);
        return flipped(first + first * square * (even ? ofSin : ofCos), quarters << 30);
    }

    /** The angle less k quarter turns. The first two subtractions are exact, and what the third loses is added back. */
    private static float less(float angle, float k) {
        float exact = (angle - k * HALF_PI_1) - k * HALF_PI_2;
        float third = k * HALF_PI_3, head = exact - third;
        return head + (((exact - head) - third) - k * HALF_PI_4);
    }

    /** 96 bits of 1 / (2 pi) give 64 of a turn, of which no float cancels more than 32. */
    private static Reduced reducedByTable(float angle) {
        int bits = floatToRawIntBits(angle);
        long whole = (bits & ((1 << 23) - 1)) | 1 << 23;
        int place = Math.max((bits >>> 23 & 0xff) - Float.MAX_EXPONENT - 23 + 64, 0), word = place >> 6;
        long turn = whole * window(word, place) + ((whole * (window(word + 1, place) >>> 32)) >>> 32);
        float rest = (float) Math.multiplyHigh(turn << 2, QUARTER_PI_FIXED) * 0x1p-62f;
        // An infinite angle gives NaN.
        return new Reduced((int) ((turn + (1L << 61)) >>> 62), rest + angle * 0);
    }

    /** The 64 bits of 1 / (2 pi) from a place in one of its words. */
    private static long window(int word, int place) {
        return TURNS_PER_RADIAN[word] << place | TURNS_PER_RADIAN[word + 1] >>> 1 >>> ~place;
    }

    /** Negated if the other is negative. */
    private static float flipped(float x, int other) {
        return intBitsToFloat(floatToRawIntBits(x) ^ (other & Integer.MIN_VALUE));
    }
}
