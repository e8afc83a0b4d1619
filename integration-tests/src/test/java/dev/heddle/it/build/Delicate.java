package dev.heddle.it.build;

import dev.heddle.annotations.Index;
import dev.heddle.annotations.Scatter;
import dev.heddle.annotations.Stencil;

/** Kernels whose results hang on instructions that no double executes. */
final class Delicate {
    record Pair(int first, int second) {}

    record Placed(int position, Pair pair) {}

    private Delicate() {}

    @Stencil
    static double root(double[] a, @Index int i) {
        return Math.sqrt(a[i]);
    }

    @Stencil
    static double wave(double[] a, @Index int i) {
        return Math.sin(a[i]);
    }

    @Scatter
    static Placed place(int[] positions, @Index int i) {
        return new Placed(positions[i], new Pair(i, -i));
    }
}
