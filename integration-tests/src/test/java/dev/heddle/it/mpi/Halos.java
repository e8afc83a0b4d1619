package dev.heddle.it.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.it.support.Cells;
import dev.heddle.it.support.DriverDouble;
import dev.heddle.it.support.Primitive;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import dev.heddle.runtime.Region;
import dev.heddle.runtime.mpi.link.World;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.IntBinaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;

/** Stencils against plain loops, on devices that may gather nothing. */
@Tag(Jobs.TAG)
class Halos {
    private static final int COLUMNS = 5;
    private static final int STEPS = 7;

    private interface Rule {
        int next(int[][] u, int step, int y, int x);
    }

    private interface Stepper {
        void advance(SpreadKernels kernels, Grid<int[][]> u, Grid<int[][]> coefficients);
    }

    @Test
    void aKernelKnowsItsTrueRowAndLengthInAHaloThatWraps() {
        checkSteps(
                (kernels, u, c) -> kernels.forcedSteps(STEPS, u, c, 0),
                (u, step, y, x) -> 3 * wrapped(u, y - 2)[x]
                        + 5 * wrapped(u, y + 1)[x]
                        + coefficient(y, x) * (y + 7 * u.length)
                        + step);
    }

    @Test
    void clampsWrittenByHandAndLoopsHaveHalosToo() {
        checkSteps(
                (kernels, u, c) -> kernels.clampedByHandSteps(STEPS, u),
                (u, step, y, x) -> Spread.clampedByHand(u, y, x));
        checkSteps((kernels, u, c) -> kernels.loopingSteps(STEPS, u), (u, step, y, x) -> {
            int sum = y;
            for (int dy = -3; dy <= (u[y][x] & 3); dy++) {
                sum = 31 * sum + u[PlainCubes.mirrored(y + dy, u.length)][x];
            }
            return sum;
        });
    }

    @Test
    void aHaloIsAsDeepAsTheCallsArgumentsMakeIt() {
        for (int radius : new int[] {-1, 0, 2, 20}) {
            checkSteps((kernels, u, c) -> kernels.windowSteps(STEPS, u, radius), (u, step, y, x) -> {
                int sum = y;
                for (int dy = -radius; dy <= radius; dy++) {
                    sum = 31 * sum + wrapped(u, y + dy)[x];
                }
                return sum;
            });
        }
        checkSteps(
                (kernels, u, c) -> kernels.driftingSteps(STEPS, u, c, -4),
                (u, step, y, x) ->
                        3 * u[reflected(y + step - 4, u.length)][x] + u[y][x] + coefficient(u.length - 1 - y, x));
        try (Device device = Jobs.withoutGathering(2)) {
            Grid<int[][]> u = device.zeros(int[][].class, 200, 16);
            long halos = device.processes() > 1 ? 2 : 0;
            assertThat(Jobs.sentDuring(() -> SpreadKernels.on(device).windowSteps(6, u, 5)))
                    .isEqualTo(new World.Traffic(
                            3L * Math.min(2, device.processes() - 1), 3 * halos * 2 * 5 * 16 * Integer.BYTES));
        }
    }

    /** Only the two components that move across the cuts are sent, a row each. A deep halo has all of them. */
    @Test
    void aProcessHoldsAllTheComponentsOfItsRows() {
        try (Device device = Jobs.withoutGathering(1)) {
            SpreadKernels kernels = SpreadKernels.on(device);
            int[][][] start = {Jobs.ints(60, COLUMNS), cells(60, Halos::coefficient), cells(60, (y, x) -> y)};
            Grid<int[][][]> f = device.copyOf(start);
            kernels.streamedSteps(1, f);
            long row = device.processes() > 1 ? (long) COLUMNS * Integer.BYTES : 0;
            assertThat(Jobs.sentDuring(() -> kernels.streamedInto(f, f)).bytes())
                    .isEqualTo(2 * row);
            assertThat(Jobs.sentDuring(() -> kernels.streamed(f).close()).bytes())
                    .isEqualTo(2 * row);
            assertThat(Jobs.sentDuring(() -> kernels.streamedSteps(1, f)).bytes())
                    .isEqualTo(6 * row);
            Cells.assertHolds(f, new int[][][] {
                cells(
                        60,
                        (y, x) -> wrapped(start[0], y - 3)[x]
                                + wrapped(start[1], y - 2)[x]
                                + wrapped(start[1], y - 1)[x]
                                + start[1][y][x]),
                start[1],
                cells(60, (y, x) -> (y + 3) % 60)
            });
        }
    }

    /** The shares of the two grids end at matching rows, so each process sends one row each way. */
    @Test
    void gridsOfTwoSizesExchangeOnlyTheRowsAtTheCuts() {
        try (Device device = Jobs.withoutGathering(0)) {
            int[][] fine = Jobs.ints(240, COLUMNS);
            int[][] coarse =
                    cells(120, (y, x) -> wrapped(fine, 2 * y - 1)[x] + 2 * fine[2 * y][x] + 3 * fine[2 * y + 1][x]);
            Grid<int[][]> u = device.copyOf(fine);
            Grid<int[][]> half = device.zeros(int[][].class, 120, COLUMNS);
            long row = (long) COLUMNS * Integer.BYTES;
            assertThat(Jobs.sentDuring(() -> SpreadKernels.on(device).restrictedInto(half, u))
                            .bytes())
                    .isEqualTo(device.processes() > 1 ? row : 0);
            assertThat(Jobs.sentDuring(() -> SpreadKernels.on(device).prolongedInto(u, half))
                            .bytes())
                    .isEqualTo(device.process() > 0 ? row : 0);
            Cells.assertHolds(half, coarse);
            Cells.assertHolds(u, cells(240, (y, x) -> Spread.prolonged(coarse, y, x)));
        }
    }

    @Test
    void theRowsAroundAnInteriorStayAsTheyAre() {
        checkSteps(
                (kernels, u, c) -> kernels.framedSteps(STEPS, u),
                (u, step, y, x) -> y == 0 || y == u.length - 1 ? u[y][x] : Spread.framed(u, y, x));
    }

    @Test
    void oneArrayMayWrapWhereAnotherEnds() {
        checkSteps(
                (kernels, u, c) -> kernels.mixedSteps(STEPS, u, c),
                (u, step, y, x) -> 3 * wrapped(u, y - 1)[x]
                        + 5 * wrapped(u, y + 2)[x]
                        + coefficient(reflected(y - 3, u.length), x) * coefficient(reflected(y + 2, u.length), x));
    }

    @Test
    void staleRowsOfAHaloRaiseNoFailure() {
        try (Device device = Jobs.withoutGathering(4)) {
            Grid<int[][]> u = device.zeros(int[][].class, 90, COLUMNS);
            SpreadKernels.on(device).fragileSteps(9, u);
            SpreadKernels.on(device).fragileAtEdgesSteps(9, u);
            Cells.assertHolds(u, cells(90, (y, x) -> 18));
        }
    }

    @Test
    void aRegionMayRunFarPastShortArrays() {
        try (Device device = Jobs.withoutGathering(0)) {
            for (int rows : new int[] {1, 4, 23, 39}) {
                int[][] a = Jobs.ints(rows, COLUMNS);
                Grid<int[][]> in = device.copyOf(a);
                Grid<int[][]> out = device.zeros(int[][].class, 40, COLUMNS);
                SpreadKernels.on(device).within(Region.of(40, COLUMNS)).beyondInto(out, in, in, in, in);
                Cells.assertHolds(
                        out,
                        cells(
                                40,
                                (y, x) -> wrapped(a, y - 1)[x]
                                        + 3 * a[PlainCubes.mirrored(y - 2, rows)][x]
                                        + 5 * a[Math.min(y + 1, rows - 1)][x]
                                        + 7 * (y >= 1 && y <= rows ? a[y - 1][x] : 9)
                                        + rows));
            }
        }
    }

    /** Some of these blocks are longer than one message. */
    @Test
    void aLargeGridIsTransposedWithoutBeingGathered() {
        int side = Jobs.isOnTheDouble() ? 150 : 2200;
        try (Device device = Jobs.withoutGathering(0)) {
            int[][] u = new int[side + 3][side];
            int[][] expected = new int[side][side + 3];
            for (int x = 0; x < u.length; x++) {
                for (int y = 0; y < side; y++) {
                    u[x][y] = 7919 * x + y;
                    expected[y][x] = Spread.transposed(u, y, x);
                }
            }
            Cells.assertHolds(SpreadKernels.on(device).transposed(device.copyOf(u)), expected);
        }
    }

    @Test
    void stepsSendOneDeepHaloToEachNeighbourForEachTile() {
        try (Device device = Jobs.withoutGathering(8)) {
            Grid<int[][]> u = device.zeros(int[][].class, 200, 16);
            Grid<int[][]> out = device.copyOf(u);
            int neighbours = (device.process() > 0 ? 1 : 0) + (device.process() < device.processes() - 1 ? 1 : 0);
            assertThat(Jobs.sentDuring(() -> SpreadKernels.on(device).blurSteps(24, u)))
                    .isEqualTo(new World.Traffic(3L * neighbours, 3L * neighbours * 8 * 16 * Integer.BYTES));
            assertThat(Jobs.sentDuring(() -> SpreadKernels.on(device).blurInto(out, u)))
                    .isEqualTo(new World.Traffic(neighbours, (long) neighbours * 16 * Integer.BYTES));
        }
    }

    /** The others hold their halos back until the first process has launched a kernel. */
    @Test
    @EnabledIf("dev.heddle.it.mpi.Jobs#isOnTheDouble")
    void theInteriorIsLaunchedBeforeTheHalosArrive() {
        Path launched = Path.of(System.getProperty("heddle.test.shared"), "launched");
        try (Device device = Jobs.withoutGathering(4)) {
            Grid<int[][]> u = device.zeros(int[][].class, 200, 16);
            Grid<int[][]> out = device.zeros(int[][].class, 200, 16);
            CompletableFuture<Boolean> overlapped;
            if (device.process() == 0) {
                DriverDouble.calls();
                overlapped = CompletableFuture.supplyAsync(
                        () -> comesTrue(() -> DriverDouble.calls().containsKey("cuLaunchKernel"))
                                && launched.toFile().mkdir());
            } else {
                overlapped = CompletableFuture.completedFuture(comesTrue(() -> Files.exists(launched)));
            }
            SpreadKernels.on(device).blurInto(out, u);
            assertThat(overlapped.join()).isTrue();
        }
    }

    private static boolean comesTrue(BooleanSupplier condition) {
        for (int attempt = 0; attempt < 30_000; attempt++) {
            if (condition.getAsBoolean()) {
                return true;
            }
            LockSupport.parkNanos(10_000_000);
        }
        return false;
    }

    /** With fewer rows than processes, shares thinner than a halo, and uneven shares that have an interior. */
    private static void checkSteps(Stepper stepper, Rule rule) {
        for (int depth : new int[] {1, 3}) {
            try (Device device = Jobs.withoutGathering(depth)) {
                for (int rows : new int[] {1, 2, 4, 13, 151}) {
                    int[][] expected = Jobs.ints(rows, COLUMNS);
                    Grid<int[][]> u = device.copyOf(expected);
                    stepper.advance(SpreadKernels.on(device), u, device.copyOf(cells(rows, Halos::coefficient)));
                    for (int done = 0; done < STEPS; done++) {
                        int step = done;
                        int[][] before = expected;
                        expected = cells(rows, (y, x) -> rule.next(before, step, y, x));
                    }
                    Cells.assertHolds(u, expected, "At depth " + depth);
                }
            }
        }
    }

    private static int[][] cells(int rows, IntBinaryOperator cell) {
        return (int[][]) Cells.filled(Primitive.INT, new int[] {rows, COLUMNS}, at -> cell.applyAsInt(at[0], at[1]));
    }

    private static int coefficient(int y, int x) {
        return 17 * y * y + x + 1;
    }

    private static int[] wrapped(int[][] u, int y) {
        return u[Math.floorMod(y, u.length)];
    }

    private static int reflected(int y, int rows) {
        return y < 0 ? reflected(-1 - y, rows) : y >= rows ? reflected(2 * rows - 1 - y, rows) : y;
    }
}
