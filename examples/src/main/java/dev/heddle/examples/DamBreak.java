package dev.heddle.examples;

import static dev.heddle.examples.Console.print;
import static dev.heddle.examples.Console.printRate;

import dev.heddle.annotations.Boundary;
import dev.heddle.annotations.Edge;
import dev.heddle.annotations.Index;
import dev.heddle.annotations.Op;
import dev.heddle.annotations.Reduce;
import dev.heddle.annotations.Stencil;
import dev.heddle.library.Npy;
import dev.heddle.library.Vtk;
import dev.heddle.runtime.Batch;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/**
 * Lets a reservoir burst into a tank by the shallow-water equations: finite volumes with WENO5 along each axis, Rusanov's
 * flux and three Runge-Kutta stages. Cells are a metre wide, and none may run dry. Writes dam-break.png, and in
 * the directory dam-break a film for ParaView and a checkpoint. Delete that directory to start anew.
 */
public final class DamBreak {
    static final double GRAVITY = 9.81;

    /** The cells that the fastest wave crosses in a step, along both axes together. */
    private static final double COURANT = 0.8;

    /** What each stage keeps of the step's start, in Shu and Osher's method. */
    private static final double[] KEPT = {0, 3 / 4.0, 1 / 3.0};

    /** A depth with its momenta along x and y, or the fluxes of those. */
    record Water(double h, double hu, double hv) {
        Water plus(double factor, Water other) {
            return new Water(h + factor * other.h, hu + factor * other.hu, hv + factor * other.hv);
        }

        Water transposed() {
            return new Water(h, hv, hu);
        }

        /** Along x. */
        Water flux() {
            double u = hu / h;
            return new Water(hu, hu * u + GRAVITY / 2 * h * h, hv * u);
        }

        /** Of the faster wave along x. */
        double speed() {
            return Math.abs(hu / h) + Math.sqrt(GRAVITY * h);
        }
    }

    private DamBreak() {}

    /** The value at the face between c and d, as seen from c, with the weights of Borges and others. */
    static double weno(double a, double b, double c, double d, double e) {
        double left = roughness(a - 2 * b + c, a - 4 * b + 3 * c);
        double middle = roughness(b - 2 * c + d, b - d);
        double right = roughness(c - 2 * d + e, 3 * c - 4 * d + e);
        double gap = Math.abs(left - right);
        // Each is a multiple of 1 + gap / roughness, over a common denominator that cancels.
        double w0 = (left + gap) * middle * right;
        double w1 = 6 * (middle + gap) * left * right;
        double w2 = 3 * (right + gap) * left * middle;
        return (w0 * (2 * a - 7 * b + 11 * c) + w1 * (5 * c + 2 * d - b) + w2 * (2 * c + 5 * d - e))
                / (6 * (w0 + w1 + w2));
    }

    private static double roughness(double curvature, double slope) {
        return 13 / 12.0 * curvature * curvature + slope * slope / 4 + 1e-20;
    }

    /** At the face between cells -1 and 0 of a line, as seen from the side of 1 or of -1. */
    private static double atFace(IntToDoubleFunction line, int side) {
        int near = side > 0 ? 0 : -1;
        return weno(
                line.applyAsDouble(near + 2 * side),
                line.applyAsDouble(near + side),
                line.applyAsDouble(near),
                line.applyAsDouble(near - side),
                line.applyAsDouble(near - 2 * side));
    }

    /** Through that face, given the depth and the momenta across and along it. */
    private static Water flux(IntToDoubleFunction h, IntToDoubleFunction across, IntToDoubleFunction along) {
        Water before = new Water(atFace(h, -1), atFace(across, -1), atFace(along, -1));
        Water after = new Water(atFace(h, 1), atFace(across, 1), atFace(along, 1));
        double speed = Math.max(before.speed(), after.speed());
        Water twice = before.flux().plus(1, after.flux()).plus(speed, before.plus(-1, after));
        return new Water(twice.h / 2, twice.hu / 2, twice.hv / 2);
    }

    /** Into cell x from the left. A wall mirrors the water but reverses its momentum, which so comes a second time. */
    @Stencil
    static Water fluxAlongX(
            @Boundary(Edge.REFLECT) Water[][] q,
            @Boundary(Edge.REFLECT_ODD) double[][] hu,
            @Index int y,
            @Index int x) {
        return flux(d -> q[y][x + d].h, d -> hu[y][x + d], d -> q[y][x + d].hv);
    }

    @Stencil
    static Water fluxAlongY(
            @Boundary(Edge.REFLECT) Water[][] q,
            @Boundary(Edge.REFLECT_ODD) double[][] hv,
            @Index int y,
            @Index int x) {
        return flux(d -> q[y + d][x].h, d -> hv[y + d][x], d -> q[y + d][x].hu).transposed();
    }

    @Stencil
    static Water stage(
            Water[][] start,
            Water[][] q,
            Water[][] fx,
            Water[][] fy,
            double kept,
            double dt,
            @Index int y,
            @Index int x) {
        Water inflow = fx[y][x].plus(-1, fx[y][x + 1]).plus(1, fy[y][x].plus(-1, fy[y + 1][x]));
        Water moved = q[y][x].plus(dt, inflow);
        return moved.plus(kept, start[y][x].plus(-1, moved));
    }

    @Reduce(Op.MAX)
    static double fastest(Water[][] q, @Index int y, @Index int x) {
        return q[y][x].speed() + q[y][x].transposed().speed();
    }

    /** Advances the water between its four walls, and gives the number of steps. */
    @SuppressWarnings("try") // A batch need only be open.
    static int flow(Device device, Grid<Water[][]> q, double seconds) {
        DamBreakKernels kernels = DamBreakKernels.on(device);
        int rows = q.shape()[0], columns = q.shape()[1], steps = 0;
        try (Grid<Water[][]> between = device.copyOf(q);
                Grid<Water[][]> fx = device.zeros(Water[][].class, rows, columns + 1);
                Grid<Water[][]> fy = device.zeros(Water[][].class, rows + 1, columns);
                Batch batch = device.batch()) {
            for (double left = seconds; left > 0; steps++) {
                double dt = Math.min(left, COURANT / kernels.fastest(q));
                for (int stage = 0; stage < KEPT.length; stage++) {
                    Grid<Water[][]> from = stage == 0 ? q : between;
                    kernels.fluxAlongXInto(fx, from, from.component(double[][].class, "hu"));
                    kernels.fluxAlongYInto(fy, from, from.component(double[][].class, "hv"));
                    kernels.stageInto(stage == KEPT.length - 1 ? q : between, q, from, fx, fy, KEPT[stage], dt);
                }
                left -= dt;
            }
        }
        return steps;
    }

    private static Water[][] reservoir(int rows, int columns) {
        Water[][] still = new Water[rows][columns];
        for (int row = 0; row < rows; row++) {
            double up = row - 0.35 * rows;
            Arrays.setAll(still[row], x -> new Water(Math.hypot(up, x - 0.45 * rows) < 0.2 * rows ? 3 : 1, 0, 0));
        }
        return still;
    }

    /** Goes on from the last checkpoint in the directory, if there is one. Each has its frame's number in its name. */
    static Grid<Water[][]> run(Device device, int rows, int frames, Path directory) throws IOException {
        IntFunction<Path> checkpoint = frame -> directory.resolve("checkpoint-" + frame + ".npy");
        int saved = IntStream.rangeClosed(1, frames)
                .filter(frame -> Files.exists(checkpoint.apply(frame)))
                .max()
                .orElse(0);
        Grid<Water[][]> q = saved > 0
                ? Npy.read(device, Water[][].class, checkpoint.apply(saved))
                : device.copyOf(reservoir(rows, 3 * rows / 2));
        print("A reservoir bursts into %d cells on %s, from frame %d of %d", q.size(), device.name(), saved, frames);
        long start = System.nanoTime();
        int steps = 0;
        for (int frame = saved + 1; frame <= frames; frame++) {
            steps += flow(device, q, 0.0125 * rows);
            Vtk.write(directory.resolve("water-" + frame + ".vti"), 1, Map.of("water", q));
            Npy.write(checkpoint.apply(frame), q);
            Files.deleteIfExists(checkpoint.apply(frame - 1));
        }
        printRate(start, (double) q.size() * steps, "cell updates");
        return q;
    }

    public static void main(String[] arguments) throws IOException {
        try (Device device = Device.open()) {
            Grid<Water[][]> q = run(device, 320, 12, Files.createDirectories(Path.of("dam-break")));
            double[][] depth = q.component(double[][].class, "h").toArray();
            Pictures.write(
                    Path.of("dam-break.png"),
                    depth.length,
                    depth[0].length,
                    (y, x) -> Pictures.signed(2 * (1.1 - depth[y][x])));
        }
    }
}
