package dev.heddle.examples;

import static dev.heddle.examples.Console.print;
import static dev.heddle.examples.Console.printRate;

import dev.heddle.annotations.Boundary;
import dev.heddle.annotations.Carry;
import dev.heddle.annotations.Edge;
import dev.heddle.annotations.Index;
import dev.heddle.annotations.Op;
import dev.heddle.annotations.Reduce;
import dev.heddle.annotations.Sweep;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.io.IOException;
import java.nio.file.Path;

/**
 * A hot square cools through a rim that is kept at 0, around blocks that are slow to warm. The alternating-direction
 * implicit (ADI) method of Peaceman and Rachford takes steps far beyond an explicit method's limit: each half of a step
 * solves a tridiagonal system along one axis, by two sweeps. Writes cooling.png.
 */
public final class ImplicitHeat {
    /** An equation after elimination: its cell, plus {@code ratio} times the next, is {@code rest}. */
    record Reduced(double ratio, double rest) {}

    private static final Reduced RIM = new Reduced(0, 0);

    /** An explicit step is stable up to 1/8. */
    private static final double STIFFNESS = 10;

    private ImplicitHeat() {}

    /** Eliminates the cell before from {@code (1 + 2r) u - r (before + next) = known}. */
    private static Reduced reduce(Reduced before, double r, double known) {
        double scale = 1 / (1 + 2 * r + r * before.ratio());
        return new Reduced(-r * scale, (known + r * before.rest()) * scale);
    }

    @Sweep(along = "x")
    static Reduced across(
            @Carry Reduced left, @Boundary(Edge.CONSTANT) double[][] u, double[][] r, @Index int y, @Index int x) {
        return reduce(left, r[y][x], u[y][x] + r[y][x] * (u[y - 1][x] - 2 * u[y][x] + u[y + 1][x]));
    }

    @Sweep(along = "x", reverse = true)
    static double back(@Carry double right, Reduced[][] equation, @Index int y, @Index int x) {
        return equation[y][x].rest() - equation[y][x].ratio() * right;
    }

    @Sweep(along = "y")
    static Reduced down(
            @Carry Reduced above, @Boundary(Edge.CONSTANT) double[][] u, double[][] r, @Index int y, @Index int x) {
        return reduce(above, r[y][x], u[y][x] + r[y][x] * (u[y][x - 1] - 2 * u[y][x] + u[y][x + 1]));
    }

    @Sweep(along = "y", reverse = true)
    static double up(@Carry double below, Reduced[][] equation, @Index int y, @Index int x) {
        return equation[y][x].rest() - equation[y][x].ratio() * below;
    }

    @Reduce(Op.MAX)
    static double hottest(double[][] u, @Index int y, @Index int x) {
        return u[y][x];
    }

    /**
     * Advances the cells inside the rim.
     *
     * @param r each cell's diffusivity times half a step, over the square of the spacing
     */
    static void advance(Device device, Grid<double[][]> u, Grid<double[][]> r, int steps) {
        ImplicitHeatKernels kernels = ImplicitHeatKernels.on(device);
        try (Grid<Reduced[][]> equations = device.zeros(Reduced[][].class, u.shape())) {
            for (int step = 0; step < steps; step++) {
                kernels.acrossInto(equations, RIM, u, r);
                kernels.backInto(u, 0, equations);
                kernels.downInto(equations, RIM, u, r);
                kernels.upInto(u, 0, equations);
            }
        }
    }

    public static void main(String[] arguments) throws IOException {
        try (Device device = Device.open()) {
            run(device, 1024, 200, Path.of("cooling.png"));
        }
    }

    static void run(Device device, int size, int steps, Path picture) throws IOException {
        print(
                "Cooling %d x %d cells in %d steps, each as long as %.0f explicit ones, on %s",
                size, size, steps, 8 * STIFFNESS, device.name());
        Grid<double[][]> u = device.zeros(double[][].class, size, size);
        u.fill(100);
        Grid<double[][]> r = device.zeros(double[][].class, size, size);
        r.fill(STIFFNESS);
        for (int y = 1; y < 16; y += 3) {
            for (int x = 1; x < 16; x += 3) {
                r.slice(0, y * size / 16, (y + 2) * size / 16)
                        .slice(1, x * size / 16, (x + 2) * size / 16)
                        .fill(STIFFNESS / (2 + x * y));
            }
        }

        long start = System.nanoTime();
        advance(device, u, r, steps);
        double hottest = ImplicitHeatKernels.on(device).hottest(u);
        printRate(start, (double) size * size * steps, "cell updates");
        print("The hottest cell is at %.2f", hottest);
        double[][] degrees = u.toArray();
        Pictures.write(picture, size, size, (y, x) -> Pictures.glow(degrees[y][x] / hottest));
    }
}
