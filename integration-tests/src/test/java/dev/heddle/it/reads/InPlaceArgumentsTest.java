package dev.heddle.it.reads;

import static dev.heddle.it.reads.ComputedReadsTest.box;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.it.support.Cells;
import dev.heddle.it.support.Inputs;
import dev.heddle.it.support.OnEveryDevice;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import dev.heddle.runtime.Region;
import java.util.Random;
import java.util.stream.IntStream;

/** Calls that write the grid that they read, against plain loops. */
class InPlaceArgumentsTest {
    private final Inputs inputs = new Inputs();

    @OnEveryDevice
    void eachRowFollowsFromTheOneBefore(Device device) {
        int[][] g = inputs.ints(17, 150);
        Grid<int[][]> grid = device.copyOf(g);
        for (int y = 1; y < g.length; y++) {
            SweepsKernels.on(device).within(box(y, 0, y + 1, 150)).cheapestInto(grid, grid);
            for (int x = 0; x < 150; x++) {
                g[y][x] = x
                        + Math.min(g[y - 1][x], Math.min(g[y - 1][Math.max(0, x - 1)], g[y - 1][Math.min(149, x + 1)]));
            }
        }
        Cells.assertHolds(grid, g);
    }

    @OnEveryDevice
    void aRowMayReadItsOwnCellsToo(Device device) {
        Random random = new Random(1);
        byte[][] g = new byte[9][700];
        Cells.forEach(
                new int[2],
                new int[] {9, 700},
                at -> g[at[0]][at[1]] = (byte) (random.nextInt(300) == 0 ? 100 : random.nextInt(4)));
        Grid<byte[][]> grid = device.copyOf(g);
        for (int y = 1; y < g.length; y++) {
            SweepsKernels.on(device).within(box(y, 1, y + 1, 699)).runningInto(grid, grid);
            for (int x = 1; x < 699; x++) {
                g[y][x] = Sweeps.running(g, y, x);
            }
        }
        Cells.assertHolds(grid, g);
    }

    @OnEveryDevice
    void anEliminationShrinksItsRegion(Device device) {
        int[][] a = inputs.ints(21, 40);
        Grid<int[][]> grid = device.copyOf(a);
        for (int k = 0; k < a.length; k++) {
            SweepsKernels.on(device).within(box(k + 1, k + 1, 21, 40)).eliminatedInto(grid, grid, k);
            for (int i = k + 1; i < a.length; i++) {
                for (int j = k + 1; j < 40; j++) {
                    a[i][j] = Sweeps.eliminated(a, k, i, j);
                }
            }
        }
        Cells.assertHolds(grid, a);
    }

    /** The CPU trades memory with the stand-in of a whole grid, which its views must not notice. */
    @OnEveryDevice
    void redAndBlackTakeTurns(Device device) {
        int[][] u = inputs.ints(30, 130);
        Grid<int[][]> grid = device.copyOf(u);
        Grid<int[][]> turned = grid.transpose();
        Grid<int[][]> reshaped = device.zeros(int[][].class, 15, 260).reshape(int[][].class, 30, 130);
        reshaped.copyFrom(u);
        for (int sweep = 0; sweep < 5; sweep++) {
            SweepsKernels.on(device).redBlackInto(grid, grid, sweep % 2);
            SweepsKernels.on(device).redBlackInto(reshaped, reshaped, sweep % 2);
            for (int y = 1; y < 29; y++) {
                for (int x = 1; x < 129; x++) {
                    u[y][x] = Sweeps.redBlack(u, sweep % 2, y, x);
                }
            }
        }
        Cells.assertHolds(turned.transpose(), u);
        Cells.assertHolds(reshaped, u);
    }

    @OnEveryDevice
    void aStridedReadMayFallOnOrBetweenTheCellsWritten(Device device) {
        int[][] u = inputs.ints(7, 41);
        for (int first = 0; first < 2; first++) {
            int start = first;
            Grid<int[][]> grid = device.copyOf(u);
            SweepsKernels.on(device).betweenInto(grid.slice(1, first, 40, 2), grid);
            Cells.assertHolds(
                    grid,
                    Shifts.with(
                            u,
                            Region.of(7, 40),
                            (y, x) -> x % 2 != start
                                    ? u[y][x]
                                    : (x < 2 ? 0 : u[y][x / 2 * 2 - 1]) + 3 * u[y][x / 2 * 2 + 1]));
        }
    }

    @OnEveryDevice
    void cellsMayChooseWhatIsRead(Device device) {
        int[][] g = inputs.ints(19, 6);
        Grid<int[][]> grid = device.copyOf(g);
        SweepsKernels.on(device).within(box(7, 1, 12, 5)).chasedInto(grid, grid);
        Cells.assertHolds(grid, Shifts.with(g, box(7, 1, 12, 5), (y, x) -> Sweeps.chased(g, y, x)));
    }

    @OnEveryDevice
    void foldsAndPlacementsMayOverwriteTheirInputs(Device device) {
        SweepsKernels kernels = SweepsKernels.on(device);
        int[][] u = inputs.ints(9, 9);
        Grid<int[][]> square = device.copyOf(u);
        kernels.within(box(2, 0, 5, 9)).rowTotalInto(square.slice(0, 3, 4).reshape(int[].class, 9), square);
        Cells.assertHolds(
                square,
                Shifts.with(
                        u,
                        box(3, 2, 4, 5),
                        (row, y) -> IntStream.range(0, 9)
                                .map(x -> Sweeps.rowTotal(u, y, x))
                                .sum()));

        Grid<int[]> row = device.copyOf(new int[] {10, 11, 12, 13, 14, 15, 16, 17});
        kernels.reversedInto(row, row);
        assertThat(row.toArray()).containsExactly(17, 11, 15, 14, 14, 12, 11, 17);

        Grid<long[]> bins = device.copyOf(new long[] {1, 1, 3, 9, 1});
        kernels.countedInto(bins, bins);
        assertThat(bins.toArray()).containsExactly(0, 3, 0, 1, 0);
    }

    @OnEveryDevice
    void aCoefficientThatIsPartOfTheStateKeepsItsFirstValues(Device device) {
        int[][] first = inputs.ints(12, 6);
        Grid<int[][]> u = device.copyOf(first);
        OffsetsKernels.on(device).correctedSteps(3, u, u);
        int[][] expected = first;
        for (int step = 0; step < 3; step++) {
            int[][] old = expected;
            expected = Shifts.with(
                    old,
                    Region.of(12, 6),
                    (y, x) -> old[Math.max(0, y - 1)][x] + 3 * old[Math.min(11, y + 1)][x] + first[y / 2][x / 2]);
        }
        Cells.assertHolds(u, expected);
    }
}
