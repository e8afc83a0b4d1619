package dev.heddle.examples;

import static dev.heddle.examples.Console.print;
import static dev.heddle.examples.Console.printRate;

import dev.heddle.annotations.Boundary;
import dev.heddle.annotations.Edge;
import dev.heddle.annotations.Index;
import dev.heddle.annotations.State;
import dev.heddle.annotations.Stencil;
import dev.heddle.annotations.Step;
import dev.heddle.library.PortableMath;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import dev.heddle.runtime.Region;
import java.io.IOException;
import java.nio.file.Path;

/** Fires a source above layered rock with a buried dome, and records the echoes along a line. Writes shot.png. */
public final class SeismicShot {
    /** Cells at each side that soak up the waves. */
    static final int SPONGE = 20;

    static final int STEPS_PER_SAMPLE = 2;

    /** Of the source's peak frequency, in steps. */
    private static final int PERIOD = 40;

    record Point(int z, int y, int x) {}

    record Pressure(float now, float before) {}

    private SeismicShot() {}

    /**
     * The acoustic wave equation, to 8th order in space.
     *
     * @param speed in cells per step, below 0.45
     */
    @Stencil
    static Pressure advance(
            @State @Boundary(Edge.CONSTANT) float[][][] now,
            @State float[][][] before,
            float[][][] speed,
            float[][][] damping,
            Point source,
            float[] wavelet,
            @Step int step,
            @Index int z,
            @Index int y,
            @Index int x) {
        float laplacian = -205 / 24f * now[z][y][x]
                + 8 / 5f * shell(now, 1, z, y, x)
                - 1 / 5f * shell(now, 2, z, y, x)
                + 8 / 315f * shell(now, 3, z, y, x)
                - 1 / 560f * shell(now, 4, z, y, x);
        float push = wavelet[step] * (z == source.z() && y == source.y() && x == source.x() ? 1 : 0);
        float c = speed[z][y][x];
        float d = damping[z][y][x];
        float next = (2 * now[z][y][x] - (1 - d) * before[z][y][x] + c * c * (laplacian + push)) / (1 + d);
        return new Pressure(next, now[z][y][x]);
    }

    private static float shell(float[][][] u, int d, int z, int y, int x) {
        return u[z - d][y][x] + u[z + d][y][x] + u[z][y - d][x] + u[z][y + d][x] + u[z][y][x - d] + u[z][y][x + d];
    }

    /** The source's strength at each step. */
    @Stencil
    static float ricker(double delay, @Index int step) {
        double phase = Math.PI * ((step - delay) / PERIOD - 1.2);
        return (float) ((1 - 2 * phase * phase) * PortableMath.exp(-phase * phase));
    }

    @Stencil
    static float sponge(int size, @Index int z, @Index int y, @Index int x) {
        int margin = Math.min(Math.min(z, Math.min(y, x)), size - 1 - Math.max(z, Math.max(y, x)));
        float depth = Math.max(0, 1 - margin / (float) SPONGE);
        return 0.12f * depth * depth;
    }

    /** Two layers, of which the lower dips, and a dome of fast rock that rises into it. */
    @Stencil
    static float rock(int size, @Index int z, @Index int y, @Index int x) {
        float down = z / (float) size, north = y / (float) size - 0.5f, east = x / (float) size - 0.5f;
        if (down > 0.6f + 3 * (north * north + (east - 0.1f) * (east - 0.1f))) {
            return 0.42f;
        }
        return down > 0.4f + 0.1f * east ? 0.31f : 0.24f;
    }

    /** The pressure by sample and receiver. There is a receiver in each cell of the source's row. */
    static float[][] shoot(Device device, Grid<float[][][]> speed, Point source, int samples) {
        int size = speed.shape()[0];
        SeismicShotKernels kernels = SeismicShotKernels.on(device);
        Grid<float[][][]> damping = kernels.within(Region.of(size, size, size)).sponge(size);
        Grid<float[]> wavelet =
                kernels.within(Region.of(samples * STEPS_PER_SAMPLE)).ricker(0);
        Grid<float[][][]> now = device.zeros(float[][][].class, size, size, size);
        Grid<float[][][]> before = device.zeros(float[][][].class, size, size, size);
        Grid<float[][][]> receivers = now.slice(0, source.z(), source.z() + 1).slice(1, source.y(), source.y() + 1);
        Grid<float[][][]> traces = device.zeros(float[][][].class, 1, samples, size);
        long start = System.nanoTime();
        for (int sample = 1; sample < samples; sample++) {
            kernels.advanceSteps(
                    STEPS_PER_SAMPLE, now, before, speed, damping, source, wavelet, (sample - 1) * STEPS_PER_SAMPLE);
            // A copy between views stays on the device, and does not wait.
            traces.slice(1, sample, sample + 1).copyFrom(receivers);
            if (sample % 50 == 0) {
                device.synchronize();
                print("  sample %d of %d", sample, samples);
            }
        }
        float[][] recorded = traces.toArray()[0];
        printRate(start, (double) speed.size() * samples * STEPS_PER_SAMPLE, "cell updates");
        return recorded;
    }

    static void run(Device device, int size, Path picture) throws IOException {
        print("Shooting into %d x %d x %d cells on %s", size, size, size, device.name());
        Grid<float[][][]> speed = SeismicShotKernels.on(device)
                .within(Region.of(size, size, size))
                .rock(size);
        float[][] traces = shoot(device, speed, new Point(SPONGE + 4, size / 2, size / 2), 9 * size / 4);
        // Time runs down. Later echoes have spread further, so they are amplified.
        Pictures.write(
                picture,
                traces.length,
                3 * (size - 2 * SPONGE),
                (sample, x) -> Pictures.signed(20.0 * sample * traces[sample][SPONGE + x / 3]));
    }

    public static void main(String[] arguments) throws IOException {
        try (Device device = Device.open()) {
            run(device, 176, Path.of("shot.png"));
        }
    }
}
