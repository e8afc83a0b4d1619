package dev.heddle.it.serving;

import dev.heddle.it.support.Cells;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.util.Arrays;
import java.util.Random;
import java.util.function.IntBinaryOperator;
import java.util.stream.IntStream;

/** One call on two grids of one shape, with what plain loops make of them. */
enum Workload {
    STEPS,
    STEPS_OF_A_VIEW,
    STEPS_WITH_A_FOLLOWER,
    STEPS_THAT_READ_ANYWHERE,
    STEPS_WITH_THE_STATE_AS_AN_ARGUMENT,
    OVER_ITS_OWN_CELL,
    OVER_ITS_NEIGHBOURS,
    OVER_BOTH_ITS_ARRAYS,
    SCAN_DOWN_IN_PLACE,
    SCAN_ACROSS_IN_PLACE,
    OVERLAPPING_COPY,
    NEW_GRID,
    TOTAL,
    COLUMN_TOTALS,
    HISTOGRAM,
    SCATTER,
    TO_ARRAY,
    COPY_OF;

    private static final int STEP_COUNT = 9;

    /** The two grids' cells, and what the call returns, if anything. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared whole.
    record Contents(int[][] a, int[][] b, Object result) {
        static Contents random(int rows, int columns) {
            Random random = new Random(rows);
            return new Contents(
                    cells(rows, columns, (y, x) -> random.nextInt()),
                    cells(rows, columns, (y, x) -> random.nextInt()),
                    "");
        }

        void assertHeldBy(Grid<int[][]> first, Grid<int[][]> second, String when) {
            Cells.assertHolds(first, a, when);
            Cells.assertHolds(second, b, when);
        }

        void assertResult(Object actual, String when) {
            Cells.difference(result, actual instanceof Grid<?> grid ? grid.toArray() : actual)
                    .ifPresent(difference -> {
                        throw new AssertionError(when + ", the result" + difference);
                    });
        }
    }

    Object call(Device device, Grid<int[][]> a, Grid<int[][]> b) {
        WorkloadsKernels kernels = WorkloadsKernels.on(device);
        int rows = a.shape()[0];
        switch (this) {
            case STEPS -> kernels.blurSteps(STEP_COUNT, a);
            case STEPS_OF_A_VIEW -> kernels.blurSteps(STEP_COUNT, a.slice(0, 3, rows));
            case STEPS_WITH_A_FOLLOWER -> kernels.waveSteps(STEP_COUNT, a, b);
            case STEPS_THAT_READ_ANYWHERE -> kernels.shuffledSteps(3, a, b);
            case STEPS_WITH_THE_STATE_AS_AN_ARGUMENT -> kernels.shuffledSteps(2, a, a);
            case OVER_ITS_OWN_CELL -> kernels.talliedInto(a, a);
            case OVER_ITS_NEIGHBOURS -> kernels.blurInto(a, a);
            case OVER_BOTH_ITS_ARRAYS -> kernels.turnedInto(a, b, a, b);
            case SCAN_DOWN_IN_PLACE -> kernels.downInto(a, a);
            case SCAN_ACROSS_IN_PLACE -> kernels.acrossInto(a, a);
            case OVERLAPPING_COPY -> a.slice(0, 5, rows).copyFrom(a.slice(0, 0, rows - 5));
            default -> {
                return switch (this) {
                    case NEW_GRID -> kernels.blur(a);
                    case TOTAL -> kernels.total(a);
                    case COLUMN_TOTALS -> kernels.columns(a);
                    case HISTOGRAM -> kernels.lowBits(256, a);
                    case SCATTER -> kernels.diagonal(8, a);
                    case TO_ARRAY -> a.toArray();
                    default -> device.copyOf(a.transpose()).transpose();
                };
            }
        }
        return "";
    }

    Contents byLoops(Contents start) {
        int[][] a = start.a;
        int[][] b = start.b;
        int rows = a.length;
        Contents now = start;
        switch (this) {
            case STEPS, STEPS_OF_A_VIEW, OVER_ITS_NEIGHBOURS -> {
                for (int step = 0; step < (this == OVER_ITS_NEIGHBOURS ? 1 : STEP_COUNT); step++) {
                    now = new Contents(blurred(now.a, this == STEPS_OF_A_VIEW ? 3 : 0), b, "");
                }
            }
            case STEPS_WITH_A_FOLLOWER -> {
                for (int step = 0; step < STEP_COUNT; step++) {
                    now = waved(now.a, now.b);
                }
            }
            case STEPS_THAT_READ_ANYWHERE, STEPS_WITH_THE_STATE_AS_AN_ARGUMENT -> {
                int[][] keys = this == STEPS_THAT_READ_ANYWHERE ? b : a;
                for (int step = 0; step < (keys == b ? 3 : 2); step++) {
                    int[][] u = now.a;
                    now = new Contents(like(a, (y, x) -> Workloads.shuffled(u, keys, y, x)), b, "");
                }
            }
            case OVER_ITS_OWN_CELL -> now = new Contents(like(a, (y, x) -> Workloads.tallied(a, y, x)), b, "");
            case OVER_BOTH_ITS_ARRAYS ->
                now = new Contents(
                        like(a, (y, x) -> Workloads.turned(a, b, y, x).u()),
                        like(a, (y, x) -> Workloads.turned(a, b, y, x).before()),
                        "");
            case SCAN_DOWN_IN_PLACE -> now = new Contents(running(a, 1, 0), b, "");
            case SCAN_ACROSS_IN_PLACE -> now = new Contents(running(a, 0, 1), b, "");
            case OVERLAPPING_COPY -> now = new Contents(like(a, (y, x) -> a[y < 5 ? y : y - 5][x]), b, "");
            case NEW_GRID -> now = new Contents(a, b, blurred(a, 0));
            case TOTAL -> now = new Contents(a, b, all(a).asLongStream().sum());
            case COLUMN_TOTALS -> now = new Contents(a, b, running(a, 1, 0)[rows - 1]);
            case HISTOGRAM -> {
                long[] counts = new long[256];
                all(a).forEach(cell -> counts[cell & 255]++);
                now = new Contents(a, b, counts);
            }
            case SCATTER ->
                now = new Contents(a, b, IntStream.range(0, 8).map(i -> a[i][i]).toArray());
            case TO_ARRAY, COPY_OF -> now = new Contents(a, b, a);
        }
        return now;
    }

    private static int[][] blurred(int[][] u, int firstRow) {
        return like(
                u,
                (y, x) -> y < firstRow
                        ? u[y][x]
                        : 3 * u[Math.max(y - 1, firstRow)][x]
                                + 5 * u[Math.min(y + 1, u.length - 1)][x]
                                + u[y][Math.min(x + 1, u[0].length - 1)]);
    }

    private static Contents waved(int[][] u, int[][] before) {
        int[][] next = like(u, (y, x) -> u[y][x]);
        int[][] last = like(u, (y, x) -> before[y][x]);
        for (int y = 1; y < u.length - 1; y++) {
            for (int x = 1; x < u[0].length - 1; x++) {
                next[y][x] = Workloads.wave(u, before, y, x).u();
                last[y][x] = u[y][x];
            }
        }
        return new Contents(next, last, "");
    }

    private static int[][] running(int[][] u, int dy, int dx) {
        int[][] sums = like(u, (y, x) -> u[y][x]);
        for (int y = dy; y < u.length; y++) {
            for (int x = dx; x < u[0].length; x++) {
                sums[y][x] += sums[y - dy][x - dx];
            }
        }
        return sums;
    }

    private static IntStream all(int[][] u) {
        return Arrays.stream(u).flatMapToInt(Arrays::stream);
    }

    private static int[][] like(int[][] u, IntBinaryOperator cell) {
        return cells(u.length, u[0].length, cell);
    }

    private static int[][] cells(int rows, int columns, IntBinaryOperator cell) {
        int[][] cells = new int[rows][columns];
        for (int y = 0; y < rows; y++) {
            for (int x = 0; x < columns; x++) {
                cells[y][x] = cell.applyAsInt(y, x);
            }
        }
        return cells;
    }
}
