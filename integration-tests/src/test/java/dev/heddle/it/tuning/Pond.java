package dev.heddle.it.tuning;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.annotations.Boundary;
import dev.heddle.annotations.Edge;
import dev.heddle.annotations.Histogram;
import dev.heddle.annotations.Index;
import dev.heddle.annotations.Op;
import dev.heddle.annotations.Reduce;
import dev.heddle.annotations.State;
import dev.heddle.annotations.Stencil;
import dev.heddle.annotations.Step;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.util.Arrays;
import java.util.Random;

/** A program whose results would all change if a call ran twice, and which checks them against plain loops. */
final class Pond {
    static final String RIPPLE = Pond.class.getName() + "/ripple-0";
    static final int ROWS = 24;
    static final int COLUMNS = 160;
    static final int STEPS = 12;
    static final int BINS = 16;

    private Pond() {}

    @Stencil
    static int ripple(@State @Boundary(Edge.CLAMP) int[][] u, @Step int step, @Index int y, @Index int x) {
        return 3 * u[y][x] + u[y - 1][x] - 5 * u[y][x + 1] + step;
    }

    @Stencil
    static int scale(int[] v, int divisor, @Index int i) {
        return v[i] / divisor + 1;
    }

    @Histogram
    static int tally(int[] v, @Index int i) {
        return v[i] & (BINS - 1);
    }

    @Reduce(Op.SUM)
    static int total(int[] v, @Index int i) {
        return v[i];
    }

    public static void main(String[] arguments) {
        try (Device device = Device.open()) {
            steps(device, ROWS, COLUMNS);
            steps(device, ROWS, COLUMNS);
            passes(device);
        }
    }

    static void steps(Device device, int rows, int columns) {
        Random random = new Random(1);
        int[][] expected = new int[rows][];
        Arrays.setAll(expected, y -> random.ints(columns).toArray());
        Grid<int[][]> u = device.copyOf(expected);
        PondKernels.on(device).rippleSteps(STEPS, u, 5);
        for (int step = 5; step < 5 + STEPS; step++) {
            int[][] next = new int[rows][columns];
            for (int y = 0; y < rows; y++) {
                for (int x = 0; x < columns; x++) {
                    int[][] around = {
                        {expected[Math.max(0, y - 1)][x]}, {expected[y][x], expected[y][Math.min(columns - 1, x + 1)]}
                    };
                    next[y][x] = ripple(around, step, 1, 0);
                }
            }
            expected = next;
        }
        assertThat(u.toArray()).isDeepEqualTo(expected);
    }

    static void passes(Device device) {
        PondKernels kernels = PondKernels.on(device);
        int[] start = new Random(2).ints(5000).toArray();
        int[] scaled = new int[start.length];
        Arrays.setAll(scaled, i -> scale(start, 3, i));
        long[] counts = new long[BINS];
        for (int i = 0; i < scaled.length; i++) {
            counts[tally(scaled, i)]++;
        }

        Grid<int[]> v = device.copyOf(start);
        kernels.scaleInto(v, v, 3);
        assertThat(kernels.tally(BINS, v).toArray()).isEqualTo(counts);
        assertThat(kernels.total(v)).isEqualTo(Arrays.stream(scaled).sum());
        assertThat(v.toArray()).isEqualTo(scaled);
    }
}
