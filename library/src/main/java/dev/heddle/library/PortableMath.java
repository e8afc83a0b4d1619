package dev.heddle.library;

import dev.heddle.annotations.KernelLibrary;

/**
 * Elementary functions that have the same bits on the JVM, on every device and in every release, and that run in vectors.
 *
 * <p>Each is within 2 ulp of the true value for all arguments, and has the special cases of its namesake in {@link Math}.
 * Java picks the {@code float} overload for an {@code int} or {@code long} argument, so cast those to {@code double}.
 */
@KernelLibrary
public final class PortableMath {
    private PortableMath() {}

    /** e to the power of {@code x}. */
    public static double exp(double x) {
        return DoubleExponentials.exp(x);
    }

    /** e to the power of {@code x}. */
    public static float exp(float x) {
        return FloatExponentials.exp(x);
    }

    /** {@code exp(x) - 1}, accurate near 0 too. */
    public static double expm1(double x) {
        return DoubleExponentials.expm1(x);
    }

    /** {@code exp(x) - 1}, accurate near 0 too. */
    public static float expm1(float x) {
        return FloatExponentials.expm1(x);
    }

    /** The natural logarithm. */
    public static double log(double x) {
        return DoubleLogarithms.log(x);
    }

    /** The natural logarithm. */
    public static float log(float x) {
        return FloatLogarithms.log(x);
    }

    /** {@code log(1 + x)}, accurate near 0 too. */
    public static double log1p(double x) {
        return DoubleLogarithms.log1p(x);
    }

    /** {@code log(1 + x)}, accurate near 0 too. */
    public static float log1p(float x) {
        return FloatLogarithms.log1p(x);
    }

    /** {@code x} to the power of {@code y}. It is exact wherever the true value is a {@code double}. */
    public static double pow(double x, double y) {
        return DoubleLogarithms.pow(x, y);
    }

    /** {@code x} to the power of {@code y}. It is exact wherever the true value is a {@code float}. */
    public static float pow(float x, float y) {
        return FloatLogarithms.pow(x, y);
    }

    /** The sine of an angle in radians, however large. */
    public static double sin(double x) {
        return DoubleAngles.sin(x);
    }

    /** The sine of an angle in radians, however large. */
    public static float sin(float x) {
        return FloatAngles.sin(x);
    }

    /** The cosine of an angle in radians, however large. */
    public static double cos(double x) {
        return DoubleAngles.cos(x);
    }

    /** The cosine of an angle in radians, however large. */
    public static float cos(float x) {
        return FloatAngles.cos(x);
    }

    /** The hyperbolic tangent. */
    public static double tanh(double x) {
        return DoubleExponentials.tanh(x);
    }

    /** The hyperbolic tangent. */
    public static float tanh(float x) {
        return FloatExponentials.tanh(x);
    }

    /** The angle of the point ({@code x}, {@code y}), from -pi to pi. */
    public static double atan2(double y, double x) {
        return DoubleAngles.atan2(y, x);
    }

    /** The angle of the point ({@code x}, {@code y}), from -pi to pi. */
    public static float atan2(float y, float x) {
        return FloatAngles.atan2(y, x);
    }

    /** The error function, which is odd and goes to 1 at infinity. */
    public static double erf(double x) {
        return DoubleExponentials.erf(x);
    }

    /** The error function, which is odd and goes to 1 at infinity. */
    public static float erf(float x) {
        return FloatExponentials.erf(x);
    }
}
