package dev.heddle.library;

import static dev.heddle.library.DoubleConstants.HALF_PI;
import static dev.heddle.library.DoubleConstants.HALF_PI_1;
import static dev.heddle.library.DoubleConstants.HALF_PI_2;
import static dev.heddle.library.DoubleConstants.HALF_PI_3;
import static dev.heddle.library.DoubleConstants.HALF_PI_4;
import static dev.heddle.library.DoubleConstants.HALF_PI_HIGH;
import static dev.heddle.library.DoubleConstants.HALF_PI_LOW;
import static dev.heddle.library.DoubleConstants.HALF_PI_REST;
import static dev.heddle.library.DoubleConstants.LARGE_ANGLE;
import static dev.heddle.library.DoubleConstants.TURNS_PER_RADIAN;
import static dev.heddle.library.DoubleConstants.TWO_OVER_PI;
import static java.lang.Double.doubleToRawLongBits;
import static java.lang.Double.longBitsToDouble;

import dev.heddle.annotations.KernelLibrary;

/**
 * A sine or cosine is plus or minus that of the angle less its nearest multiple of pi/2.
 */
@KernelLibrary
final class DoubleAngles {
    /** Added to a number, it rounds that to a whole one, which it leaves in the sum's low bits. */
    private static final double SHIFT = 0x1.8p52;

    /** So many quarter turns, of which only the last two bits count, and the radians that are left. */
    private record Reduced(long quarters, double rest) {}

    private DoubleAngles() {}

    static double sin(double x) {
        return flipped(sinAhead(Math.abs(x), 0), doubleToRawLongBits(x));
    }

    static double cos(double x) {
        return sinAhead(Math.abs(x), 1);
    }

    /** The angle is a diagonal's, or an axis's plus or minus the arc tangent of a ratio under 1. */
    static double atan2(double y, double x) {
        double across = Math.abs(x), up = Math.abs(y);
        boolean steep = up > across, left = doubleToRawLongBits(x) < 0;
        double quotient = (steep ? across : up) / (steep ? up : across);
        // Two zeros or two infinities have no quotient.
        double ratio = up == across ? 0 : quotient;
        double t = steep == left ? ratio : -ratio, square = t * t;
        double diagonal = up == across && up != 0 ? 0.5 : 0;
        double quarters = steep ? 1 : left ? 2 - diagonal : diagonal;
        double rest = quarters * HALF_PI_REST + t * square * DoublePolynomials.atan(square);
        return Math.copySign((quarters * HALF_PI + t) + rest, y);
    }

    /** The sine at so many quarter turns past an angle that is not negative. */
    private static double sinAhead(double angle, int ahead) {
        double shifted = angle * TWO_OVER_PI + SHIFT;
        long quarters = doubleToRawLongBits(shifted);
        double r = less(angle, shifted - SHIFT);
        if (angle >= LARGE_ANGLE) {
            Reduced reduced = reducedByTable(angle);
            quarters = reduced.quarters();
            r = reduced.rest();
        }
        quarters += ahead;
        boolean even = (quarters & 1) == 0;
        double square = r * r, first = even ? r : 1;
        double ofSin = DoublePolynomials.sin(square), ofCos = DoublePolynomials.cos(square);
        return flipped(first + first * square * (even ? ofSin : ofCos), quarters << 62);
    }

    /** The angle less k quarter turns. The first two subtractions are exact, and what the third loses is added back. */
    private static double less(double angle, double k) {
        double exact = (angle - k * HALF_PI_1) - k * HALF_PI_2;
        double third = k * HALF_PI_3, head = exact - third;
        return head + (((exact - head) - third) - k * HALF_PI_4);
    }

    /**
     * Payne and Hanek's method. The angle is a whole number times 2^e, so the first e bits of 1 / (2 pi) give only whole
     * turns. The next 192 give 128 bits of a turn, of which no double cancels more than 64.
     */
    private static Reduced reducedByTable(double angle) {
        long bits = doubleToRawLongBits(angle), whole = (bits & ((1L << 52) - 1)) | 1L << 52;
        int place = Math.max(((int) (bits >>> 52) & 0x7ff) - Double.MAX_EXPONENT - 52 + 64, 0), word = place >> 6;
        long second = window(word + 1, place), partial = whole * second;
        long low = partial + highProduct(whole, window(word + 2, place));
        long carry = Long.compareUnsigned(low, partial) < 0 ? 1 : 0;
        long high = whole * window(word, place) + highProduct(whole, second) + carry;
        // An infinite angle gives NaN.
        return new Reduced((high + (1L << 61)) >>> 62, radians(high << 2 | low >>> 62, low << 2) + angle * 0);
    }

    /** Of a signed fraction of a quarter turn, in 128 bits. */
    private static double radians(long high, long low) {
        double first = (int) (high >> 32) * 0x1p-32, second = (double) (high & 0xffffffffL) * 0x1p-64;
        double head = first + second, tail = ((first - head) + second) + (double) (low >>> 11) * 0x1p-117;
        return SplitDouble.of(head, tail).times(HALF_PI_HIGH, HALF_PI_LOW).rounded();
    }

    private static long highProduct(long positive, long unsigned) {
        return Math.multiplyHigh(positive, unsigned) + (positive & unsigned >> 63);
    }

    /** The 64 bits of 1 / (2 pi) from a place in one of its words. */
    private static long window(int word, int place) {
        return TURNS_PER_RADIAN[word] << place | TURNS_PER_RADIAN[word + 1] >>> 1 >>> ~place;
    }

    /** Negated if the other is negative. */
    private static double flipped(double x, long other) {
        return longBitsToDouble(doubleToRawLongBits(x) ^ (other & Long.MIN_VALUE));
    }
}
