package dev.heddle.it.tuning;

import dev.heddle.annotations.Boundary;
import dev.heddle.annotations.Edge;
import dev.heddle.annotations.Index;
import dev.heddle.annotations.State;
import dev.heddle.annotations.Stencil;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import dev.heddle.runtime.Region;

/** A program that takes each kind of slow path, and makes calls much like those that take none. */
final class Marsh {
    private static final int SIZE = 96;

    private Marsh() {}

    @Stencil
    static float decay(float[][] u, @Index int y, @Index int x) {
        float half = u[y][x] / 2;
        return half + damped(half);
    }

    private static float damped(float value) {
        return (float) Math.exp(-value);
    }

    @Stencil
    static float sweep(@Boundary(Edge.CLAMP) float[][] u, @Index int y, @Index int x) {
        float own = u[y][x];
        float above = u[y - 1][x];
        return own + above;
    }

    @Stencil
    static float drift(@State @Boundary(Edge.CLAMP) float[][] u, int[][] wind, @Index int y, @Index int x) {
        float near = u[y][x + 1];
        float far = u[y][x + wind[y][x]];
        return near + far;
    }

    @Stencil
    static float smooth(@State @Boundary(Edge.CLAMP) float[][] u, @Index int y, @Index int x) {
        return (u[y - 1][x] + u[y + 1][x] + u[y][x - 1] + u[y][x + 1]) / 4;
    }

    @Stencil
    static float shrink(float[][] u, @Index int y, @Index int x) {
        int row = 2 * y;
        return u[row][2 * x];
    }

    @Stencil
    static int tally(int[][] wind, @Index int y, @Index int x) {
        int bits = wind[y][x];
        int[] counts = new int[64];
        counts[bits & 63]++;
        counts[(bits >> 6) & 63]++;
        return counts[x & 63];
    }

    public static void main(String[] arguments) {
        try (Device device = Device.open()) {
            MarshKernels kernels = MarshKernels.on(device);
            Grid<float[][]> u = device.zeros(float[][].class, SIZE, SIZE);
            Grid<int[][]> wind = device.zeros(int[][].class, SIZE, SIZE);
            kernels.decay(u);
            kernels.sweepInto(u, u);
            kernels.sweepInto(u, u);
            kernels.within(Region.between(new int[] {1, 0}, new int[] {2, SIZE}))
                    .sweepInto(u, u);
            kernels.sweep(u.slice(1, 0, SIZE, 2));
            kernels.driftSteps(8, u, wind);
            kernels.drift(u, wind);
            kernels.smoothSteps(8, u);
            kernels.shrinkInto(device.zeros(float[][].class, SIZE / 2, SIZE / 2), u);
            kernels.tally(wind);
        }
    }
}
