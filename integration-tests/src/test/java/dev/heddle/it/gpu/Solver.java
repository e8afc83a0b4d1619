package dev.heddle.it.gpu;

import dev.heddle.annotations.Boundary;
import dev.heddle.annotations.Edge;
import dev.heddle.annotations.Histogram;
import dev.heddle.annotations.Index;
import dev.heddle.annotations.Op;
import dev.heddle.annotations.Reduce;
import dev.heddle.annotations.Scan;
import dev.heddle.annotations.State;
import dev.heddle.annotations.Stencil;

/** The kernels of a conjugate-gradient iteration, and others that take a chosen time. */
final class Solver {
    private Solver() {}

    @Stencil
    static double apply(@Boundary(Edge.CONSTANT) double[] p, @Index int i) {
        return 2 * p[i] - p[i - 1] - p[i + 1];
    }

    @Stencil
    static double add(double[] x, double factor, double[] y, @Index int i) {
        return x[i] + factor * y[i];
    }

    @Reduce(Op.SUM)
    static double dot(double[] x, double[] y, @Index int i) {
        return x[i] * y[i];
    }

    @Reduce(Op.SUM)
    static int quotients(int[] divisors, @Index int i) {
        return 100 / divisors[i];
    }

    @Stencil
    static int quotient(int[] divisors, @Index int i) {
        return 100 / divisors[i];
    }

    @Stencil
    static int churn(@State int[] seeds, int turns, @Index int i) {
        int state = seeds[i];
        for (int turn = 0; turn < turns; turn++) {
            state = state * 1_664_525 + (state >>> 13);
        }
        return state;
    }

    @Reduce(Op.SUM)
    static int churned(int[] seeds, int turns, @Index int i) {
        return churn(seeds, turns, i);
    }

    @Scan(Op.SUM)
    static int churnedSoFar(int[] seeds, int turns, @Index int i) {
        return churn(seeds, turns, i);
    }

    @Histogram
    static int lowBits(int[] seeds, int turns, @Index int i) {
        return churn(seeds, turns, i) & 7;
    }
}
