package dev.heddle.it.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.heddle.it.support.Cells;
import dev.heddle.it.support.Forcing;
import dev.heddle.it.support.Inputs;
import dev.heddle.it.support.Layout;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.util.Arrays;
import java.util.List;

/** The schedules that save loads within one step. */
class WideStencilsTest {
    private static final String[] ALIGNED = {"shuffle", "stream", "bricks"};
    private static final String[] MASKING = {"direct", "shuffle", "stream", "bricks"};

    private final Inputs inputs = new Inputs();

    @OnEveryGpu
    void everyBoundaryHoldsAcrossLanesRunsAndBricks(Device gpu) {
        for (String kernel : List.of("swirl", "torus", "wave")) {
            for (int[] shape : new int[][] {{5, 16}, {43, 48}, {9, 592}}) {
                new StepsCase(kernel, shape).steps(3).check(gpu, ALIGNED);
            }
        }
        for (String kernel : List.of("cube", "slab", "box")) {
            for (int[] shape : new int[][] {{2, 3, 4}, {19, 9, 20}, {3, 18, 132}}) {
                new StepsCase(kernel, shape).steps(2).check(gpu, ALIGNED);
            }
        }
        new StepsCase("line", 2052).steps(2).check(gpu, "shuffle");
    }

    /** The rest of the last vector belongs to the grid around the slice, and the rules must show other cells there. */
    @OnEveryGpu
    void rowsMayEndAnywhereInAVector(Device gpu) {
        for (int width : new int[] {23, 33, 34, 47, 132}) {
            for (String kernel : List.of("swirl", "torus", "wave", "far")) {
                new StepsCase(kernel, 7, width).steps(2).inAlignedSlice().check(gpu, MASKING);
            }
        }
        for (int width : new int[] {17, 18, 67}) {
            for (String kernel : List.of("block", "cube", "box")) {
                new StepsCase(kernel, 5, 3, width).steps(2).inAlignedSlice().check(gpu, MASKING);
            }
            new StepsCase("line", width).steps(1).check(gpu, "direct", "shuffle");
        }
        new StepsCase("far", 9, 35).steps(3).inset(1, 1).inAlignedSlice().check(gpu, MASKING);
        new StepsCase("far", 9, 511).steps(3).check(gpu, MASKING);
    }

    @OnEveryGpu
    void cellsOutsideARegionKeepTheirValues(Device gpu) {
        new StepsCase("wave", 21, 44).inset(3, 5).steps(4).check(gpu, ALIGNED);
        new StepsCase("torus", 9, 64).inset(3, 5).steps(2).check(gpu, ALIGNED);
        new StepsCase("box", 11, 12, 24).inset(1, 2).steps(5).check(gpu, ALIGNED);
    }

    @OnEveryGpu
    void bricksTakeAnyShapeAndView(Device gpu) {
        for (Layout layout : Layout.values()) {
            new StepsCase("box", 9, 7, 19).in(layout).steps(3).check(gpu, "bricks");
            new StepsCase("wave", 9, 17).in(layout).steps(2).check(gpu, "bricks");
        }
        new StepsCase("torus", 17, 21).steps(6).check(gpu, "bricks");
    }

    /** The stated bound: twice the operations, times the unit roundoff, times the sum of the terms' magnitudes. */
    @OnEveryGpu
    void vectorScatterStaysWithinItsStatedError(Device gpu) {
        float[][][] u = inputs.floats(41, 12, 72);
        float[][][] scale = inputs.floats(41, 12, 72);
        float h = 0.7f;
        int operations = 38;
        Forcing.each(List.of("vector-scatter", "stream"), () -> {
            float[][][] actual = SteppersKernels.on(gpu)
                    .star(gpu.copyOf(u), gpu.copyOf(scale), h)
                    .toArray();
            Cells.forEach(new int[] {4, 4, 4}, new int[] {37, 8, 68}, at -> {
                int z = at[0];
                int y = at[1];
                int x = at[2];
                double terms = 0;
                for (int r = 1; r <= 4; r++) {
                    terms += h
                            / r
                            * magnitude(
                                    u[z - r][y][x],
                                    2 * u[z + r][y][x],
                                    u[z][y - r][x],
                                    3 * u[z][y + r][x],
                                    u[z][y][x - r]);
                }
                double bound = 2 * operations * 0x1p-24 * (Math.abs(u[z][y][x]) + Math.abs(scale[z][y][x]) * terms);
                assertThat((double) actual[z][y][x]).isCloseTo(Steppers.star(u, scale, h, z, y, x), within(bound));
            });
        });
    }

    /** One turn's loads must not meet another thread's stores. */
    @OnEveryGpu
    void aStreamMayOverwriteWhatItReadsAtItsOwnCell(Device gpu) {
        float[][][] u = inputs.floats(41, 10, 16);
        float[][][] scale = inputs.floats(41, 10, 16);
        Forcing.each(List.of("vector-scatter", "stream", "shuffle"), () -> {
            Grid<float[][][]> apart = gpu.copyOf(scale);
            Grid<float[][][]> inPlace = gpu.copyOf(scale);
            SteppersKernels.on(gpu).starInto(apart, gpu.copyOf(u), gpu.copyOf(scale), 0.7f);
            SteppersKernels.on(gpu).starInto(inPlace, gpu.copyOf(u), inPlace, 0.7f);
            Cells.assertHolds(inPlace, apart.toArray());
        });
    }

    private static double magnitude(double... terms) {
        return Arrays.stream(terms).map(Math::abs).sum();
    }
}
