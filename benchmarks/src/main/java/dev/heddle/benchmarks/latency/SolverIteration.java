package dev.heddle.benchmarks.latency;

import dev.heddle.annotations.Boundary;
import dev.heddle.annotations.Edge;
import dev.heddle.annotations.Index;
import dev.heddle.annotations.Op;
import dev.heddle.annotations.Reduce;
import dev.heddle.annotations.Stencil;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;

/**
 * Prints the microseconds of a conjugate-gradient iteration on 2²⁰ unknowns: four maps and two dot products. On a driver that
 * does nothing, that is Java's share. Such a driver computes no result, so none is checked.
 */
public final class SolverIteration {
    private static final int UNKNOWNS = 1 << 20;
    private static final int ITERATIONS = 10_000;

    private SolverIteration() {}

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

    public static void main(String[] arguments) {
        try (Device device = Device.open()) {
            SolverIterationKernels kernels = SolverIterationKernels.on(device);
            Grid<double[]> x = device.zeros(double[].class, UNKNOWNS);
            Grid<double[]> r = device.copyOf(x);
            Grid<double[]> p = device.copyOf(x);
            Grid<double[]> q = device.copyOf(x);
            double[] millis = Timings.millis(15, () -> {
                r.fill(1);
                p.fill(1);
                double squares = UNKNOWNS;
                for (int i = 0; i < ITERATIONS; i++) {
                    kernels.applyInto(q, p);
                    double alpha = squares / kernels.dot(p, q);
                    kernels.addInto(x, x, alpha, p);
                    kernels.addInto(r, r, -alpha, q);
                    double next = kernels.dot(r, r);
                    kernels.addInto(p, r, next / squares, p);
                    squares = next;
                }
                device.synchronize();
            });
            System.out.println(Timings.lateMedian(millis) * 1e3 / ITERATIONS);
        }
    }
}
