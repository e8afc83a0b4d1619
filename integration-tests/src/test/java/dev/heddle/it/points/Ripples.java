package dev.heddle.it.points;

import dev.heddle.annotations.Boundary;
import dev.heddle.annotations.Edge;
import dev.heddle.annotations.Index;
import dev.heddle.annotations.Stencil;
import dev.heddle.library.Interpolation;
import dev.heddle.library.Points;
import dev.heddle.runtime.Batch;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.util.stream.IntStream;

/** Kernels to stand between calls of points. As a program, it takes steps with a source and a line of probes. */
@SuppressWarnings("try") // A batch need only be open.
final class Ripples {
    static final int STEPS = 6;

    private Ripples() {}

    @Stencil
    static float flat(@Boundary(Edge.WRAP) float[][] u, @Index int y, @Index int x) {
        return 0.3f * (u[y - 1][x] + u[y + 2][x - 1] - u[y][x + 1]);
    }

    @Stencil
    static double deep(@Boundary(Edge.CONSTANT) double[][][] u, @Index int z, @Index int y, @Index int x) {
        return 0.3 * (u[z - 1][y][x] + u[z + 1][y - 1][x] - u[z][y + 1][x + 1]);
    }

    public static void main(String[] args) {
        double[][] line = IntStream.range(0, 50)
                .mapToObj(i -> new double[] {3.9 * i, 7.5, 2.25})
                .toArray(double[][]::new);
        try (Device device = Device.open("cpu");
                Points source = Points.on(device, new double[][] {{100.5, 9.1, 3.3}}, Interpolation.SINC);
                Points probes = Points.on(device, line)) {
            Grid<double[][][]> u = device.zeros(double[][][].class, 200, 20, 8);
            Grid<double[][]> wavelet = device.zeros(double[][].class, STEPS, 1);
            Grid<double[][]> traces = device.zeros(double[][].class, STEPS, line.length);
            try (Batch batch = device.batch()) {
                for (int t = 0; t < STEPS; t++) {
                    RipplesKernels.on(device).deepInto(u, u);
                    source.addInto(u, wavelet, t);
                    probes.sampleInto(traces, t, u);
                }
            }
        }
    }
}
