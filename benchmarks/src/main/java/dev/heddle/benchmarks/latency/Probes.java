package dev.heddle.benchmarks.latency;

import dev.heddle.annotations.Boundary;
import dev.heddle.annotations.Edge;
import dev.heddle.annotations.Index;
import dev.heddle.annotations.Op;
import dev.heddle.annotations.Reduce;
import dev.heddle.annotations.State;
import dev.heddle.annotations.Stencil;

/** The small kernels whose delays are measured. */
final class Probes {
    private Probes() {}

    @Stencil
    static float heat(@State @Boundary(Edge.CLAMP) float[][] u, @Index int y, @Index int x) {
        return u[y][x] + 0.2f * (u[y - 1][x] + u[y + 1][x] + u[y][x - 1] + u[y][x + 1] - 4 * u[y][x]);
    }

    @Reduce(Op.SUM)
    static float total(float[][] u, @Index int y, @Index int x) {
        return u[y][x];
    }

    /** The logistic map, which soon settles. Each turn waits for the one before. */
    @Stencil
    static double settle(double[] start, int turns, @Index int i) {
        double x = start[i];
        for (int turn = 0; turn < turns; turn++) {
            x = 2 * x * (1 - x);
        }
        return x;
    }

    static void expect(double actual, double expected) {
        if (actual != expected) {
            throw new IllegalStateException("The kernel gave " + actual + " where plain Java gives " + expected);
        }
    }
}
