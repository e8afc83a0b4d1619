package dev.heddle.it.gpu;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.it.support.Forcing;
import dev.heddle.it.support.Layout;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Region;
import java.util.Arrays;
import java.util.List;

class FusedStepsTest {
    private static final String[] FUSED = {"temporal", "resident"};

    /** One tile and several, rows that end in part of a patch, and runs that are shorter than their queues. */
    @OnEveryGpu
    void rowsOfAnyLengthMeetTheirEdges(Device gpu) {
        for (String kernel : List.of("plate", "swirl", "torus", "wave")) {
            for (int[] shape : new int[][] {{37, 36}, {11, 71}, {9, 512}, {10, 1030}}) {
                new StepsCase(kernel, shape).steps(9).check(gpu, FUSED);
            }
        }
    }

    @OnEveryGpu
    void planesOfAnyShapeMeetTheirEdges(Device gpu) {
        for (String kernel : List.of("block", "cube", "slab")) {
            for (int[] shape : new int[][] {{13, 8, 8}, {5, 17, 19}, {4, 35, 68}, {3, 61, 122}}) {
                new StepsCase(kernel, shape).steps(5).check(gpu, FUSED);
            }
        }
    }

    /** Only long runs store from the steady loop. Their lengths leave it each number of single turns. */
    @OnEveryGpu
    void longRunsPassFromSingleTurnsToSteadyOnesAndBack(Device gpu) {
        for (String kernel : List.of("plate", "swirl", "torus", "wave")) {
            new StepsCase(kernel, 150, 72).steps(8).check(gpu, "temporal");
            new StepsCase(kernel, 85, 531).steps(8).inAlignedSlice().check(gpu, "temporal");
            new StepsCase(kernel, 170, 72).steps(8).inset(9, 2).check(gpu, "temporal");
        }
        for (String kernel : List.of("block", "cube", "slab")) {
            new StepsCase(kernel, 23, 70, 67).steps(4).inAlignedSlice().check(gpu, "temporal");
        }
    }

    @OnEveryGpu
    void anyNumberOfStepsKeepsCountingThem(Device gpu) {
        for (int steps : new int[] {1, 2, 3, 7, 8, 16, 21}) {
            new StepsCase("swirl", 12, 132).steps(steps).check(gpu, FUSED);
        }
        new StepsCase("swirl", 3, 4).steps(4100).check(gpu, "resident");
    }

    @OnEveryGpu
    void cellsOutsideARegionKeepTheirValues(Device gpu) {
        for (int[] inset : new int[][] {{0, 3}, {2, 0}, {19, 17}}) {
            for (String kernel : List.of("swirl", "torus", "wave")) {
                new StepsCase(kernel, 41, 150)
                        .inset(inset[0], inset[1])
                        .steps(7)
                        .check(gpu, FUSED);
            }
        }
        new StepsCase("cube", 9, 37, 70).inset(1, 2).steps(4).check(gpu, FUSED);
    }

    @OnEveryGpu
    void viewsAreSteppedWithinTheirOwnEdges(Device gpu) {
        for (Layout layout : Layout.values()) {
            new StepsCase("wave", 9, 40).in(layout).steps(3).check(gpu, "temporal", "resident", "strided");
            new StepsCase("wave", 9, 40).in(layout).steps(5).check(gpu, "temporal", "strided");
        }
        new StepsCase("cube", 5, 12, 16).in(Layout.TRANSPOSED).steps(3).check(gpu, FUSED);
    }

    @OnEveryGpu
    void aLineOfStatesThatHandValuesDownEndsInTheRightGrids(Device gpu) {
        for (int steps = 1; steps <= 5; steps++) {
            new StepsCase("line", 40).steps(steps).check(gpu, "direct", "resident");
            new StepsCase("line", 40).steps(steps).inset(3, 1).check(gpu, "direct");
            new StepsCase("line", 41).steps(steps).in(Layout.WINDOW).check(gpu, "strided");
            new StepsCase("wave", 5, 8).steps(steps).check(gpu, "direct", "general");
        }
        new StepsCase("line", 9001).steps(70).check(gpu, "resident");
    }

    /** The cells of a tile that nothing needs hold zeros, and must not fail. */
    @OnEveryGpu
    void onlyElementsOfTheIndexSpaceFail(Device gpu) {
        new StepsCase("guarded", 21, 600).steps(6).inset(0, 0).check(gpu, FUSED);
        int[][] cells = new int[21][600];
        Arrays.stream(cells).forEach(row -> Arrays.fill(row, 1));
        cells[20][599] = 0;
        Forcing.each(List.of(FUSED), () -> {
            SteppersKernels.on(gpu).within(Region.of(21, 599)).guardedSteps(3, gpu.copyOf(cells));
            gpu.synchronize();
            SteppersKernels.on(gpu).guardedSteps(3, gpu.copyOf(cells));
            assertThatThrownBy(gpu::synchronize)
                    .isInstanceOf(ArithmeticException.class)
                    .hasMessageContaining("Steppers.guarded");
        });
    }
}
