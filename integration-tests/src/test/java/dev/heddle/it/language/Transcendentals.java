package dev.heddle.it.language;

import dev.heddle.annotations.FastMath;
import dev.heddle.annotations.Index;
import dev.heddle.annotations.Interior;
import dev.heddle.annotations.Stencil;
import java.util.List;

/** The functions on which devices may differ from the JVM, numbered as in {@link #NAMES}. */
final class Transcendentals {
    static final List<String> NAMES = List.of(
            "sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh", "exp", "expm1", "log",
            "log10", "log1p", "pow", "cbrt", "hypot");

    record Doubles(
            double sin,
            double cos,
            double tan,
            double asin,
            double acos,
            double atan,
            double atan2,
            double sinh,
            double cosh,
            double tanh,
            double exp,
            double expm1,
            double log,
            double log10,
            double log1p,
            double pow,
            double cbrt,
            double hypot) {}

    record Floats(
            float sin,
            float cos,
            float tan,
            float asin,
            float acos,
            float atan,
            float atan2,
            float sinh,
            float cosh,
            float tanh,
            float exp,
            float expm1,
            float log,
            float log10,
            float log1p,
            float pow,
            float cbrt,
            float hypot) {}

    private Transcendentals() {}

    @Stencil
    static Doubles doubles(double[] xs, double[] ys, @Index int i) {
        return all(xs[i], ys[i]);
    }

    @Stencil
    @FastMath
    static Doubles fastDoubles(double[] xs, double[] ys, @Index int i) {
        return all(xs[i], ys[i]);
    }

    @Stencil
    @FastMath
    static Floats fastFloats(float[] xs, float[] ys, @Index int i) {
        Doubles all = all(xs[i], ys[i]);
        return new Floats(
                (float) all.sin,
                (float) all.cos,
                (float) all.tan,
                (float) all.asin,
                (float) all.acos,
                (float) all.atan,
                (float) all.atan2,
                (float) all.sinh,
                (float) all.cosh,
                (float) all.tanh,
                (float) all.exp,
                (float) all.expm1,
                (float) all.log,
                (float) all.log10,
                (float) all.log1p,
                (float) all.pow,
                (float) all.cbrt,
                (float) all.hypot);
    }

    private static Doubles all(double x, double y) {
        return new Doubles(
                Math.sin(x),
                Math.cos(x),
                Math.tan(x),
                Math.asin(x),
                Math.acos(x),
                Math.atan(x),
                Math.atan2(x, y),
                Math.sinh(x),
                Math.cosh(x),
                Math.tanh(x),
                Math.exp(x),
                Math.expm1(x),
                Math.log(x),
                Math.log10(x),
                Math.log1p(x),
                Math.pow(x, y),
                Math.cbrt(x),
                Math.hypot(x, y));
    }

    /** Nine products, eight sums and a division, all of positive numbers. */
    @Stencil
    @FastMath
    @Interior(4)
    static float fastSmooth(float[] u, @Index int i) {
        float sum = 0;
        for (int d = -4; d <= 4; d++) {
            sum += (1.1f + (float) (d * d)) * u[i + d];
        }
        return sum / 69.9f;
    }
}
