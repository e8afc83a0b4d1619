package dev.heddle.examples;

import static dev.heddle.examples.Console.print;
import static dev.heddle.examples.Console.printRate;

import dev.heddle.annotations.Boundary;
import dev.heddle.annotations.Edge;
import dev.heddle.annotations.Index;
import dev.heddle.annotations.Op;
import dev.heddle.annotations.Reduce;
import dev.heddle.annotations.Stencil;
import dev.heddle.library.Interpolation;
import dev.heddle.library.Points;
import dev.heddle.library.PortableMath;
import dev.heddle.runtime.Batch;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import dev.heddle.runtime.Region;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;

/**
 * Fires a source above layered rock with a buried dome, and records the echoes along a line. Then it finds the dome from the
 * echoes, as the gradient of the misfit of a model that lacks it. Writes shot.png and gradient.png.
 */
public final class SeismicShot implements AutoCloseable {
    /** Cells at each side that soak up the waves. */
    static final int SPONGE = 20;

    /** The speed of sound around the source and the receivers, in cells per step. */
    static final float WATER = 0.24f;

    /** Of the source's peak frequency, in steps. */
    private static final int PERIOD = 40;

    /** Of the Laplacian. */
    private static final int REACH = 4;

    private final Device device;
    private final SeismicShotKernels kernels;
    private final int size;
    private final int steps;
    private final int receiverCount;
    private final Points source;
    private final Points receivers;
    private final Grid<float[][][]> damping;
    private final Grid<float[][]> wavelet;

    /** The receivers must keep 4 cells clear of the sponge, and of anything but water. */
    SeismicShot(Device device, int size, int steps, double[] shot, double[][] line) {
        this.device = device;
        this.size = size;
        this.steps = steps;
        kernels = SeismicShotKernels.on(device);
        receiverCount = line.length;
        source = Points.on(device, new double[][] {shot}, Interpolation.SINC);
        receivers = Points.on(device, line, Interpolation.SINC);
        damping = kernels.within(Region.of(size, size, size)).sponge(size);
        wavelet = kernels.within(Region.of(steps, 1)).ricker(0);
    }

    /**
     * The acoustic wave equation, to 8th order in space.
     *
     * @param speed in cells per step, below 0.45
     */
    @Stencil
    static float advance(
            @Boundary(Edge.CONSTANT) float[][][] now,
            float[][][] before,
            float[][][] speed,
            float[][][] damping,
            @Index int z,
            @Index int y,
            @Index int x) {
        float c = speed[z][y][x];
        float d = damping[z][y][x];
        return (2 * now[z][y][x] - (1 - d) * before[z][y][x] + c * c * laplacian(now, z, y, x)) / (1 + d);
    }

    private static float laplacian(float[][][] u, int z, int y, int x) {
        return -205 / 24f * u[z][y][x]
                + 8 / 5f * shell(u, 1, z, y, x)
                - 1 / 5f * shell(u, 2, z, y, x)
                + 8 / 315f * shell(u, 3, z, y, x)
                - 1 / 560f * shell(u, 4, z, y, x);
    }

    private static float shell(float[][][] u, int d, int z, int y, int x) {
        return u[z - d][y][x] + u[z + d][y][x] + u[z][y - d][x] + u[z][y + d][x] + u[z][y][x - d] + u[z][y][x + d];
    }

    /** The source's strength at each step. */
    @Stencil
    static float ricker(double delay, @Index int step, @Index int point) {
        double phase = Math.PI * ((step - delay) / PERIOD - 1.2);
        return (float) ((1 - 2 * phase * phase) * PortableMath.exp(-phase * phase));
    }

    @Stencil
    static float sponge(int size, @Index int z, @Index int y, @Index int x) {
        int margin = Math.min(Math.min(z, Math.min(y, x)), size - 1 - Math.max(z, Math.max(y, x)));
        float depth = Math.max(0, 1 - margin / (float) SPONGE);
        return 0.12f * depth * depth;
    }

    /** Water over a dipping layer, and perhaps a dome of fast rock that rises into that. */
    @Stencil
    static float rock(int size, boolean dome, @Index int z, @Index int y, @Index int x) {
        float down = z / (float) size, north = y / (float) size - 0.5f, east = x / (float) size - 0.5f;
        if (dome && down > 0.6f + 3 * (north * north + (east - 0.1f) * (east - 0.1f))) {
            return 0.42f;
        }
        return down > 0.4f + 0.1f * east ? 0.31f : WATER;
    }

    @Reduce(Op.SUM)
    static double misfit(float[][] traces, float[][] observed, @Index int step, @Index int receiver) {
        double error = traces[step][receiver] - observed[step][receiver];
        return error * error / 2;
    }

    /** With this factor, the adjoint of a step is that same step. */
    @Stencil
    static float residual(float[][] traces, float[][] observed, @Index int step, @Index int receiver) {
        return WATER * WATER * (traces[step][receiver] - observed[step][receiver]);
    }

    /** The Laplacian in the middle of a slab that is just thick enough. */
    @Stencil
    static float curvature(@Boundary(Edge.CONSTANT) float[][][] slab, @Index int z, @Index int y, @Index int x) {
        return laplacian(slab, z, y + REACH, x);
    }

    @Stencil
    static float correlate(
            float[][][] sum,
            float[][][] adjoint,
            float[][][] curvature,
            float[][][] speed,
            @Index int z,
            @Index int y,
            @Index int x) {
        return sum[z][y][x] + 2 * adjoint[z][y][x] * curvature[z][y][x] / speed[z][y][x];
    }

    /** The pressure by step and receiver. */
    Grid<float[][]> shoot(Grid<float[][][]> speed) {
        return shoot(speed, (now, step) -> {});
    }

    private Grid<float[][]> shoot(Grid<float[][][]> speed, ObjIntConsumer<Grid<float[][][]>> afterStep) {
        Grid<float[][]> traces = device.zeros(float[][].class, steps, receiverCount);
        propagate(speed, (now, step) -> {
            source.addInto(now, wavelet, step);
            receivers.sampleInto(traces, step, now);
            afterStep.accept(now, step);
        });
        return traces;
    }

    /**
     * How the misfit changes with the speed in each cell of the upright plane at y, by depth and x. The errors are played
     * backwards from the receivers, and meet the shot's wave wherever the model is wrong.
     */
    float[][] gradient(Grid<float[][][]> speed, Grid<float[][]> observed, int y) {
        try (Grid<float[][][]> history = device.zeros(float[][][].class, size, steps + 1, size);
                Grid<float[][][]> sum = device.zeros(float[][][].class, size, 1, size);
                Grid<float[][]> traces = shoot(
                        speed,
                        (now, step) -> kernels.curvatureInto(
                                plane(history, step + 1), now.slice(1, y - REACH, y + REACH + 1)));
                Grid<float[][]> errors = kernels.residual(traces, observed)) {
            print("The misfit is %.4g", kernels.misfit(traces, observed));
            propagate(speed, (now, done) -> {
                int step = steps - 1 - done;
                receivers.addInto(now, errors, step);
                kernels.correlateInto(sum, sum, plane(now, y), plane(history, step), plane(speed, y));
            });
            return sum.reshape(float[][].class, size, size).toArray();
        }
    }

    /** Steps a wave from rest. The batch lets the device take each step together with what follows it. */
    @SuppressWarnings("try") // A batch need only be open.
    private void propagate(Grid<float[][][]> speed, ObjIntConsumer<Grid<float[][][]>> afterStep) {
        long start = System.nanoTime();
        try (Grid<float[][][]> even = device.zeros(float[][][].class, size, size, size);
                Grid<float[][][]> odd = device.zeros(float[][][].class, size, size, size);
                Batch batch = device.batch()) {
            for (int step = 0; step < steps; step++) {
                Grid<float[][][]> next = step % 2 == 0 ? even : odd;
                kernels.advanceInto(next, step % 2 == 0 ? odd : even, next, speed, damping);
                afterStep.accept(next, step);
            }
        }
        printRate(start, (double) speed.size() * steps, "cell updates");
    }

    private static Grid<float[][][]> plane(Grid<float[][][]> cube, int y) {
        return cube.slice(1, y, y + 1);
    }

    @Override
    public void close() {
        source.close();
        receivers.close();
        damping.close();
        wavelet.close();
    }

    static void run(Device device, int size, Path directory) throws IOException {
        print("Shooting into %d x %d x %d cells on %s", size, size, size, device.name());
        int first = SPONGE + REACH, inner = size - 2 * first, y = size / 2;
        double[][] line = IntStream.range(0, inner)
                .mapToObj(i -> new double[] {first, y, first + i + 0.5})
                .toArray(double[][]::new);
        SeismicShotKernels cube = SeismicShotKernels.on(device).within(Region.of(size, size, size));
        try (SeismicShot survey = new SeismicShot(device, size, 9 * size / 2, new double[] {first + 0.3, y, y}, line)) {
            Grid<float[][]> observed = survey.shoot(cube.rock(size, true));
            float[][] traces = observed.toArray();
            // Time runs down. Later echoes have spread further, so they are amplified.
            Pictures.write(
                    directory.resolve("shot.png"),
                    traces.length / 2,
                    3 * inner,
                    (row, x) -> Pictures.signed(1.2 * row * traces[2 * row][x / 3]));

            print("Looking for the dome");
            float[][] gradient = survey.gradient(cube.rock(size, false), observed, y);
            double strongest = IntStream.range(inner * inner / 4, inner * inner)
                    .mapToDouble(i -> Math.abs(gradient[first + i / inner][first + i % inner]))
                    .max()
                    .orElseThrow();
            // The model should be faster where it is red.
            Pictures.write(
                    directory.resolve("gradient.png"),
                    3 * inner,
                    3 * inner,
                    (z, x) -> Pictures.signed(-gradient[first + z / 3][first + x / 3] / strongest));
        }
    }

    public static void main(String[] arguments) throws IOException {
        try (Device device = Device.open()) {
            run(device, 176, Path.of(""));
        }
    }
}
