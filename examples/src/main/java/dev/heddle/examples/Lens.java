package dev.heddle.examples;

import static dev.heddle.examples.Console.print;
import static dev.heddle.examples.Console.printRate;

import dev.heddle.annotations.Boundary;
import dev.heddle.annotations.Edge;
import dev.heddle.annotations.Index;
import dev.heddle.annotations.Interior;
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
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Shines a line source through a glass lens by the finite-difference time-domain method on Yee's grid, inside a perfectly
 * matched layer. Writes lens.png.
 */
public final class Lens {
    /** The speed of light, in cells per step. */
    static final float COURANT = 0.5f;

    /** Of the light, in steps. */
    static final int PERIOD = 40;

    /** The cells at each side that absorb. */
    static final int LAYER = 16;

    /** Half a cell below and to the right of the electric field. */
    record Magnetic(float hx, float hy) {}

    record Absorbed(float field, float memory) {}

    /** The electric field at the end, and its amplitude at each probe over the last period. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Light(float[][] field, double[] amplitudes) {}

    private Lens() {}

    @Stencil
    static Magnetic magnetic(
            float[][] hx, float[][] hy, @Boundary(Edge.CONSTANT) float[][] ez, @Index int y, @Index int x) {
        return new Magnetic(
                hx[y][x] - COURANT * (ez[y + 1][x] - ez[y][x]), hy[y][x] + COURANT * (ez[y][x + 1] - ez[y][x]));
    }

    /** The outermost cells are a conductor. */
    @Stencil
    @Interior(1)
    static float electric(
            float[][] ez, float[][] hx, float[][] hy, float[][] permittivity, @Index int y, @Index int x) {
        return ez[y][x] + COURANT / permittivity[y][x] * (hy[y][x] - hy[y][x - 1] - hx[y][x] + hx[y - 1][x]);
    }

    /** In the layer, a fading memory of the difference across it cancels part of what a step has added. */
    @Stencil
    static Absorbed absorb(
            float[][] field,
            float[][] memory,
            float[][] fading,
            float[][] ahead,
            float[][] behind,
            float gain,
            @Index int y,
            @Index int x) {
        float remembered = fading[y][x] * memory[y][x] + (fading[y][x] - 1) * (ahead[y][x] - behind[y][x]);
        return new Absorbed(field[y][x] + gain * remembered, remembered);
    }

    /** For a slab whose first cell lies at {@code start} along an axis of the whole grid. */
    @Stencil
    static float fading(int axis, double start, int extent, @Index int y, @Index int x) {
        double position = start + (axis == 0 ? y : x);
        double depth = (LAYER - Math.min(position, extent - 1 - position)) / LAYER;
        return (float) PortableMath.exp(-3.2 * COURANT * depth * depth * depth);
    }

    /** A sine that swells over its first periods. */
    @Stencil
    static float current(@Index int step, @Index int point) {
        double periods = step / (double) PERIOD;
        return (float) ((1 - PortableMath.exp(-periods * periods / 4)) * PortableMath.sin(2 * Math.PI * periods));
    }

    /** Glass of index 1.5 where two circles overlap, in the middle of the grid. */
    @Stencil
    static float glass(int rows, int columns, @Index int y, @Index int x) {
        float radius = 0.55f * rows, up = y - rows / 2f, along = Math.abs(x - columns / 2f) + 0.85f * radius;
        return up * up + along * along < radius * radius ? 2.25f : 1;
    }

    /**
     * The calls that absorb a field in the two slabs at the ends of an axis.
     *
     * @param offset of the field from the other one, whose difference drives it: half a cell, up or down
     */
    private static List<Runnable> slabs(
            Device device, int axis, Grid<float[][]> field, Grid<float[][]> other, double offset, float gain) {
        LensKernels kernels = LensKernels.on(device);
        int extent = field.shape()[axis];
        int shift = offset < 0 ? 1 : 0;
        List<Runnable> slabs = new ArrayList<>();
        for (int from : new int[] {shift, extent - 1 - LAYER + shift}) {
            int to = from + LAYER - shift;
            Grid<float[][]> cells = field.slice(axis, from, to);
            Grid<float[][]> behind = other.slice(axis, from - shift, to - shift);
            Grid<float[][]> ahead = other.slice(axis, from - shift + 1, to - shift + 1);
            Grid<float[][]> memory = device.zeros(float[][].class, cells.shape());
            Grid<float[][]> fading =
                    kernels.within(Region.of(cells.shape())).fading(axis, from + Math.max(0, offset), extent);
            slabs.add(() -> kernels.absorbInto(cells, memory, cells, memory, fading, ahead, behind, gain));
        }
        return slabs;
    }

    /** The permittivity must be 1 in the layer. */
    @SuppressWarnings("try") // A batch need only be open.
    static Light shine(Device device, Grid<float[][]> permittivity, double[] lamp, double[][] places, int steps) {
        LensKernels kernels = LensKernels.on(device);
        Grid<float[][]> ez = device.zeros(float[][].class, permittivity.shape());
        Grid<float[][]> hx = device.copyOf(ez);
        Grid<float[][]> hy = device.copyOf(ez);
        List<Runnable> magneticLayer = slabs(device, 0, hx, ez, 0.5, -COURANT);
        magneticLayer.addAll(slabs(device, 1, hy, ez, 0.5, COURANT));
        List<Runnable> electricLayer = slabs(device, 0, ez, hx, -0.5, -COURANT);
        electricLayer.addAll(slabs(device, 1, ez, hy, -0.5, COURANT));
        Grid<float[][]> current = kernels.within(Region.of(steps, 1)).current();
        Grid<float[][]> traces = device.zeros(float[][].class, steps, places.length);
        long start = System.nanoTime();
        try (Points source = Points.on(device, new double[][] {lamp}, Interpolation.SINC);
                Points probes = Points.on(device, places, Interpolation.SINC);
                Batch batch = device.batch()) {
            for (int step = 0; step < steps; step++) {
                kernels.magneticInto(hx, hy, hx, hy, ez);
                magneticLayer.forEach(Runnable::run);
                kernels.electricInto(ez, ez, hx, hy, permittivity);
                electricLayer.forEach(Runnable::run);
                source.addInto(ez, current, step);
                probes.sampleInto(traces, step, ez);
            }
        }
        printRate(start, (double) ez.size() * steps, "cell updates");
        float[][] last = traces.slice(0, steps - PERIOD, steps).toArray();
        double[] amplitudes = new double[places.length];
        for (int probe = 0; probe < places.length; probe++) {
            for (float[] samples : last) {
                amplitudes[probe] = Math.hypot(amplitudes[probe], samples[probe] * Math.sqrt(2.0 / PERIOD));
            }
        }
        return new Light(ez.toArray(), amplitudes);
    }

    static void run(Device device, int rows, Path picture) throws IOException {
        int columns = 3 * rows;
        print("Shining through %d x %d cells on %s", rows, columns, device.name());
        Grid<float[][]> glass =
                LensKernels.on(device).within(Region.of(rows, columns)).glass(rows, columns);
        // The probes lie along the axis, behind the lens.
        double[][] axis = IntStream.range(7 * rows / 4, columns - 2 * LAYER)
                .mapToObj(x -> new double[] {rows / 2.0, x})
                .toArray(double[][]::new);
        Light light = shine(device, glass, new double[] {rows / 2.0, 0.2 * rows}, axis, 7 * rows);
        int focus = IntStream.range(0, axis.length)
                .reduce((a, b) -> light.amplitudes[a] > light.amplitudes[b] ? a : b)
                .orElseThrow();
        print("The focus is %.0f cells behind the middle of the lens", axis[focus][1] - columns / 2.0);
        float[][] medium = glass.toArray();
        Pictures.write(
                picture,
                rows,
                columns,
                (y, x) -> Pictures.signed(light.field[y][x] / light.amplitudes[focus])
                        & (medium[y][x] > 1 ? 0xDFDFDF : 0xFFFFFF));
    }

    public static void main(String[] arguments) throws IOException {
        try (Device device = Device.open()) {
            run(device, 800, Path.of("lens.png"));
        }
    }
}
