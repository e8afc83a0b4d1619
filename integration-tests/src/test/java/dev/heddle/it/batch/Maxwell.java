package dev.heddle.it.batch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.annotations.Index;
import dev.heddle.annotations.Interior;
import dev.heddle.annotations.Stencil;
import dev.heddle.library.Points;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Yee's solver in two dimensions, with a source, a row of probes and an absorbing layer, beside plain loops. */
final class Maxwell {
    private static final int ROWS = 12;
    private static final int COLUMNS = 16;
    private static final int SOURCE_Y = 5;
    private static final int SOURCE_X = 6;
    private static final int PROBED_Y = 8;
    private static final float COURANT = 0.5f;
    private static final float KEPT = 0.9f;

    static final List<Slab> LAYER = List.of(
            new Slab(0, 2, 0, COLUMNS),
            new Slab(ROWS - 2, ROWS, 0, COLUMNS),
            new Slab(2, ROWS - 2, 0, 2),
            new Slab(2, ROWS - 2, COLUMNS - 2, COLUMNS));

    record Magnetic(float alongX, float alongY) {}

    record Slab(int top, int bottom, int left, int right) {
        Grid<float[][]> of(Grid<float[][]> field) {
            return field.slice(0, top, bottom).slice(1, left, right);
        }
    }

    private interface Cell {
        void at(int y, int x);
    }

    private final MaxwellKernels kernels;
    private final List<Slab> layer;
    private final Points source;
    private final Points probes;
    private final float[][] pulse;
    private final Grid<float[][]> wavelet;
    private final Grid<float[][]> ez;
    private final Grid<float[][]> hx;
    private final Grid<float[][]> hy;
    private final Grid<float[][]> traces;

    Maxwell(Device device, List<Slab> layer, int steps) {
        this.kernels = MaxwellKernels.on(device);
        this.layer = layer;
        this.source = Points.on(device, new double[][] {{SOURCE_Y, SOURCE_X}});
        this.probes = Points.on(
                device,
                IntStream.range(0, COLUMNS)
                        .mapToObj(x -> new double[] {PROBED_Y, x})
                        .toArray(double[][]::new));
        this.pulse = new float[steps][1];
        for (int t = 0; t < steps; t++) {
            pulse[t][0] = (float) Math.sin(0.3 * t);
        }
        this.wavelet = device.copyOf(pulse);
        this.ez = device.zeros(float[][].class, ROWS, COLUMNS);
        this.hx = device.copyOf(ez);
        this.hy = device.copyOf(ez);
        this.traces = device.zeros(float[][].class, steps, COLUMNS);
    }

    @Stencil
    @Interior(1)
    static Magnetic magnetic(float[][] hx, float[][] hy, float[][] ez, @Index int y, @Index int x) {
        return new Magnetic(
                hx[y][x] - COURANT * (ez[y + 1][x] - ez[y][x]), hy[y][x] + COURANT * (ez[y][x + 1] - ez[y][x]));
    }

    @Stencil
    @Interior(1)
    static float electric(float[][] ez, float[][] hx, float[][] hy, @Index int y, @Index int x) {
        return ez[y][x] + COURANT * (hy[y][x] - hy[y][x - 1] - (hx[y][x] - hx[y - 1][x]));
    }

    @Stencil
    static Magnetic absorbMagnetic(float[][] hx, float[][] hy, @Index int y, @Index int x) {
        return new Magnetic(KEPT * hx[y][x], KEPT * hy[y][x]);
    }

    @Stencil
    static float absorbElectric(float[][] ez, @Index int y, @Index int x) {
        return KEPT * ez[y][x];
    }

    void run() {

        for (int t = 0; t < pulse.length; t++) {
            kernels.magneticInto(hx, hy, hx, hy, ez);
            layer.forEach(slab -> kernels.absorbMagneticInto(slab.of(hx), slab.of(hy), slab.of(hx), slab.of(hy)));
            kernels.electricInto(ez, ez, hx, hy);
            layer.forEach(slab -> kernels.absorbElectricInto(slab.of(ez), slab.of(ez)));
            source.addInto(ez, wavelet, t);
            probes.sampleInto(traces, t, ez);
        }
    }

    void assertRanOnce() {
        float[][] e = new float[ROWS][COLUMNS];
        float[][] alongX = new float[ROWS][COLUMNS];
        float[][] alongY = new float[ROWS][COLUMNS];
        float[][] probed = new float[pulse.length][];
        List<Slab> interior = List.of(new Slab(1, ROWS - 1, 1, COLUMNS - 1));
        for (int t = 0; t < pulse.length; t++) {
            each(interior, (y, x) -> set(alongX, alongY, y, x, magnetic(alongX, alongY, e, y, x)));
            each(layer, (y, x) -> set(alongX, alongY, y, x, absorbMagnetic(alongX, alongY, y, x)));
            each(interior, (y, x) -> e[y][x] = electric(e, alongX, alongY, y, x));
            each(layer, (y, x) -> e[y][x] = absorbElectric(e, y, x));
            e[SOURCE_Y][SOURCE_X] += pulse[t][0];
            probed[t] = Arrays.copyOf(e[PROBED_Y], COLUMNS);
        }
        assertThat(traces.toArray()).isDeepEqualTo(probed);
        assertThat(ez.toArray()).isDeepEqualTo(e);
    }

    private static void set(float[][] hx, float[][] hy, int y, int x, Magnetic field) {
        hx[y][x] = field.alongX();
        hy[y][x] = field.alongY();
    }

    private static void each(List<Slab> slabs, Cell cell) {
        for (Slab slab : slabs) {
            for (int y = slab.top(); y < slab.bottom(); y++) {
                for (int x = slab.left(); x < slab.right(); x++) {
                    cell.at(y, x);
                }
            }
        }
    }
}
