package jdk;

import dev.heddle.library.PortableMath;

/** For {@code @FastMath}, the functions of {@code Math} that {@link PortableMath} lacks, from those that it has. */
final class DerivedFunctions {
    /** Above this, e^x may overflow where half of it does not, and e^-x no longer counts. */
    private static final double LARGE_POWER = 700;

    private static final double LOG10_E = 0.43429448190325182765;

    private DerivedFunctions() {}

    static double tan(double x) {
        return PortableMath.sin(x) / PortableMath.cos(x);
    }

    static double asin(double x) {
        return PortableMath.atan2(x, Math.sqrt((1 - x) * (1 + x)));
    }

    static double acos(double x) {
        return PortableMath.atan2(Math.sqrt((1 - x) * (1 + x)), x);
    }

    static double atan(double x) {
        return PortableMath.atan2(x, 1);
    }

    static double sinh(double x) {
        double size = Math.abs(x);
        double grown = PortableMath.expm1(size > LARGE_POWER ? size / 2 : size);
        return Math.copySign(size > LARGE_POWER ? grown / 2 * grown : (grown + grown / (grown + 1)) / 2, x);
    }

    static double cosh(double x) {
        double size = Math.abs(x);
        double grown = PortableMath.exp(size > LARGE_POWER ? size / 2 : size);
        return size > LARGE_POWER ? grown / 2 * grown : (grown + 1 / grown) / 2;
    }

    static double log10(double x) {
        return PortableMath.log(x) * LOG10_E;
    }

    /** One step of Newton's method removes what the logarithm's rounding has cost. */
    static double cbrt(double x) {
        double size = Math.abs(x);
        double guess = PortableMath.exp(PortableMath.log(size) / 3);
        double root = Math.copySign(guess - (guess - size / (guess * guess)) / 3, x);
        return size == 0 || size == Double.POSITIVE_INFINITY ? x : root;
    }

    static double hypot(double x, double y) {
        double larger = Math.max(Math.abs(x), Math.abs(y));
        double ratio = Math.min(Math.abs(x), Math.abs(y)) / larger;
        double finite = larger == 0 ? 0 : larger * Math.sqrt(1 + ratio * ratio);
        return Double.isInfinite(x) | Double.isInfinite(y) ? Double.POSITIVE_INFINITY : finite;
    }
}
