package dev.heddle.it.library;

import dev.heddle.annotations.FastMath;
import dev.heddle.annotations.Index;
import dev.heddle.annotations.Stencil;
import dev.heddle.library.Philox;
import dev.heddle.library.PortableMath;

/** Kernels that call the library. */
final class Formulas {
    /** In the order of {@link Elementary}. */
    record Doubles(
            double exp,
            double expm1,
            double log,
            double log1p,
            double pow,
            double sin,
            double cos,
            double tanh,
            double atan2,
            double erf) {}

    record Floats(
            float exp,
            float expm1,
            float log,
            float log1p,
            float pow,
            float sin,
            float cos,
            float tanh,
            float atan2,
            float erf) {}

    record Draws(long bits, double uniform, double normal) {}

    private Formulas() {}

    @Stencil
    static Doubles doubles(double[] x, double[] y, @Index int i) {
        return new Doubles(
                PortableMath.exp(x[i]),
                PortableMath.expm1(x[i]),
                PortableMath.log(x[i]),
                PortableMath.log1p(x[i]),
                PortableMath.pow(x[i], y[i]),
                PortableMath.sin(x[i]),
                PortableMath.cos(x[i]),
                PortableMath.tanh(x[i]),
                PortableMath.atan2(x[i], y[i]),
                PortableMath.erf(x[i]));
    }

    @Stencil
    static Floats floats(float[] x, float[] y, @Index int i) {
        return new Floats(
                PortableMath.exp(x[i]),
                PortableMath.expm1(x[i]),
                PortableMath.log(x[i]),
                PortableMath.log1p(x[i]),
                PortableMath.pow(x[i], y[i]),
                PortableMath.sin(x[i]),
                PortableMath.cos(x[i]),
                PortableMath.tanh(x[i]),
                PortableMath.atan2(x[i], y[i]),
                PortableMath.erf(x[i]));
    }

    @Stencil
    @FastMath
    static Floats fused(float[] x, float[] y, @Index int i) {
        return floats(x, y, i);
    }

    /** With no branch, so that it takes the schedules for straight lines. */
    @Stencil
    static double straight(double[] x, double[] y, @Index int i) {
        return PortableMath.pow(x[i], y[i]);
    }

    @Stencil
    static Draws draws(long[] numbers, long seed, @Index int i) {
        return new Draws(
                Philox.bits(numbers[i], seed, i),
                Philox.uniform(seed, numbers[i], i),
                Philox.normal(seed, i, numbers[i]));
    }
}
