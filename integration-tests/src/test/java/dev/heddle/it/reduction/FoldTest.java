package dev.heddle.it.reduction;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.it.support.Cells;
import dev.heddle.it.support.Cpus;
import dev.heddle.it.support.Forcing;
import dev.heddle.it.support.Inputs;
import dev.heddle.it.support.Layout;
import dev.heddle.it.support.OnEveryDevice;
import dev.heddle.it.support.OnTheCpu;
import dev.heddle.it.support.Primitive;
import dev.heddle.it.support.PromisedOrder;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.util.List;
import java.util.Random;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Tag;

/** Reductions and scans against their methods, combined in the promised order. */
class FoldTest {
    private static final int NO_COMPONENT = -1;
    private static final int[][] ORDINARY = {{301}, {13, 70}, {6, 7, 21}, {5, 4, 6, 9}};

    @OnEveryDevice
    void theOrderIsThePromisedOneOnAwkwardShapes(Device device) {
        int[][] shapes = {
            {0},
            {1},
            {2},
            {3},
            {1009},
            {0, 0},
            {0, 5},
            {5, 0},
            {1, 1},
            {1, 2},
            {3, 1},
            {7, 3},
            {1, 1031},
            {1031, 1},
            {37, 131},
            {0, 3, 4},
            {3, 0, 4},
            {3, 4, 0},
            {1, 1, 1},
            {2, 5, 2},
            {3, 3, 3},
            {7, 13, 23},
            {67, 3, 5},
            {0, 2, 3, 2},
            {2, 0, 3, 2},
            {1, 1, 1, 1},
            {7, 2, 11, 3},
            {3, 3, 5, 37}
        };
        Subject.each(shapes, run -> {
            run.check(device, Layout.WHOLE);
            run.checkInto(device, Layout.WHOLE, NO_COMPONENT);
        });
    }

    @OnEveryDevice
    void theTreeStartsAtARegionsCornerAndCellsOutsideAreSkipped(Device device) {
        Subject.each(ORDINARY, whole -> {
            for (Run run :
                    List.of(whole.trimmed(1, 2), whole.trimmed(3, 0), whole.trimmed(0, 6), whole.trimmed(999, 0))) {
                run.check(device, Layout.WHOLE);
                run.checkInto(device, Layout.WHOLE, NO_COMPONENT);
            }
        });
    }

    @OnEveryDevice
    void viewsServeAsInputsAndOutputs(Device device) {
        Subject.each(ORDINARY, run -> {
            for (Layout layout : Layout.values()) {
                run.check(device, layout);
                run.checkInto(device, layout, NO_COMPONENT);
            }
        });
    }

    /** The CPU takes these in blocks of rows, of which there are several. */
    @OnEveryDevice
    void manyShortRowsKeepTheOrder(Device device) {
        Subject.each(new int[][] {{1400, 3}, {90, 47}, {2, 41, 7}}, whole -> {
            for (Run run : List.of(whole, whole.trimmed(1, 0))) {
                for (Layout layout : List.of(Layout.WHOLE, Layout.WINDOW, Layout.TRANSPOSED)) {
                    run.checkInto(device, layout, NO_COMPONENT);
                }
            }
        });
    }

    @OnEveryDevice
    void aComponentMayBeDiscarded(Device device) {
        Subject.each(ORDINARY, run -> {
            run.checkInto(device, Layout.TRANSPOSED, 0);
            run.checkInto(device, Layout.WHOLE, 2);
        });
    }

    /** Adding the identity, 0, to it would give 0. */
    @OnEveryDevice
    void negativeZeroSurvivesBecauseTheIdentityIsNoPadding(Device device) {
        for (int[] shape : new int[][] {{1, 1}, {3, 5}, {19, 301}}) {
            for (Subject subject : List.of(Subject.TOTAL, Subject.COLUMN_SUMS, Subject.RUNNING)) {
                new Run(subject, Cells.filled(Primitive.FLOAT, shape, at -> -0f)).check(device, Layout.WHOLE);
            }
        }
        new Run(Subject.ABOVE, Cells.filled(Primitive.DOUBLE, new int[] {2, 5, 33}, at -> -0.0))
                .check(device, Layout.WHOLE);
    }

    @OnEveryDevice
    void argmaxFindsTheFirstOfEqualNegativeValues(Device device) {
        float[][] u = (float[][]) Cells.filled(Primitive.FLOAT, new int[] {41, 307}, at -> -9f);
        u[17][300] = u[17][301] = u[18][0] = u[40][306] = -2;
        assertThat(FoldsKernels.on(device).argmax(device.copyOf(u))).isEqualTo(new Folds.Best(-2, 17, 300));
    }

    /** A NaN makes {@code better} depend on the grouping, and so shows the tree. */
    @OnEveryDevice
    void notANumberGoesWhereTheTreeTakesIt(Device device) {
        Random random = new Random(8);
        Object u = Cells.filled(
                Primitive.FLOAT, new int[] {23, 150}, at -> random.nextInt(99) == 0 ? Float.NaN : random.nextFloat());
        for (Subject subject : List.of(Subject.ARGMAX, Subject.ROW_NORMS, Subject.COLUMN_SUMS, Subject.RUNNING)) {
            new Run(subject, u).check(device, Layout.WHOLE);
        }
    }

    @OnEveryDevice
    void eachStrategyTakesNoElementsNegativeOnesAndNotANumber(Device device) {
        Random random = new Random(9);
        Object negative = Cells.filled(Primitive.FLOAT, new int[] {2, 8201}, at -> -1 - random.nextFloat());
        Object spoilt = Cells.copy(negative);
        Cells.set(spoilt, new int[] {0, 2048}, Float.NaN);
        BiConsumer<Subject, List<String>> check = (subject, strategies) -> {
            List<Run> runs = List.of(Run.random(subject, 2, 0), new Run(subject, negative), new Run(subject, spoilt));
            Forcing.each(device, strategies, () -> runs.forEach(run -> run.check(device, Layout.WHOLE)));
        };
        check.accept(Subject.ARGMAX, List.of("general", "small-segments", "large-segments", "tree"));
        check.accept(Subject.RUNNING, List.of("general", "small-segments", "large-segments", "two-pass"));
    }

    @OnEveryDevice
    void anOutputMayLieInItsInput(Device device) {
        FoldsKernels folds = FoldsKernels.on(device);
        Grid<float[][]> u = device.copyOf(new float[][] {{1, 2, 3}, {4, 5, 6}});
        Grid<float[]> flat = u.reshape(float[].class, 6);
        folds.runningInto(u, u);
        Cells.assertHolds(flat, new float[] {1, 3, 6, 4, 9, 15});
        folds.columnSumsInto(flat.slice(0, 1, 4), u);
        Cells.assertHolds(flat, new float[] {1, 5, 12, 21, 9, 15});
        folds.totalInto(flat.slice(0, 0, 1), u);
        Cells.assertHolds(flat, new float[] {63, 5, 12, 21, 9, 15});
    }

    @OnEveryDevice
    @Tag("large")
    void threeMillionByThreeEitherWayRound(Device device) {
        float[][] wide = new Inputs().floats(3, 3_000_000);
        int length = wide[0].length;
        float[] sums = new float[length];
        float[] norms = new float[length];
        for (int i = 0; i < length; i++) {
            sums[i] = (wide[0][i] + wide[1][i]) + wide[2][i];
            norms[i] = (wide[0][i] * wide[0][i] + wide[1][i] * wide[1][i]) + wide[2][i] * wide[2][i];
        }
        float[] longSums = new float[3];
        float[] longNorms = new float[3];
        for (int i = 0; i < 3; i++) {
            float[] row = wide[i];
            longSums[i] = PromisedOrder.fold(0, length, x -> row[x], Float::sum);
            longNorms[i] = PromisedOrder.fold(0, length, x -> row[x] * row[x], Float::sum);
        }
        FoldsKernels folds = FoldsKernels.on(device);
        try (Grid<float[][]> rows = device.copyOf(wide);
                Grid<float[][]> columns = device.copyOf(rows.transpose())) {
            Cells.assertHolds(folds.columnSums(rows), sums);
            Cells.assertHolds(folds.rowNorms(rows), longNorms);
            Cells.assertHolds(folds.columnSums(columns), longSums);
            Cells.assertHolds(folds.rowNorms(columns), norms);
            assertThat(folds.total(rows)).isEqualTo((longSums[0] + longSums[1]) + longSums[2]);
            assertThat(folds.total(columns)).isEqualTo(PromisedOrder.fold(0, length, y -> sums[y], Float::sum));
        }
    }

    @OnTheCpu
    void everyThreadCountKeepsTheOrder() {
        int[][] shapes = {
            {240_007}, {1, 240_007}, {80_021, 3}, {401, 599}, {5, 11, 4999}, {4999, 11, 5}, {53, 3, 41, 37}
        };
        try (Cpus cpus = Cpus.withThreadCounts()) {
            Subject.each(shapes, run -> cpus.each(device -> run.check(device, Layout.WHOLE)));
        }
    }

    @OnTheCpu
    void lengthsAroundEveryVectorRunAndTaskSizeKeepTheOrder() {
        try (Cpus cpus = new Cpus("threads=3")) {
            for (int size : new int[] {8, 16, 32, 48, 96, 256, 2048, 4096, 32_768}) {
                for (int length = size - 1; length <= size + 1; length++) {
                    int[][] shapes = size <= 4096
                            ? new int[][] {{length}, {3, length}, {length, 3}, {2, 3, length}}
                            : new int[][] {{length}, {2, length}};
                    Subject.each(shapes, run -> cpus.each(device -> run.check(device, Layout.WHOLE)));
                }
            }
        }
    }

    @OnTheCpu
    void gridsThatSpanSeveralArraysKeepTheOrder() {
        try (Cpus cpus = Cpus.withSmallChunks()) {
            Subject.each(ORDINARY, run -> {
                for (Layout layout : Layout.values()) {
                    cpus.each(device -> run.checkInto(device, layout, NO_COMPONENT));
                }
            });
        }
    }
}
