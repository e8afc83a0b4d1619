package dev.heddle.it.runtime;

import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.heddle.it.support.Cells;
import dev.heddle.it.support.Inputs;
import dev.heddle.it.support.OnEveryDevice;
import dev.heddle.it.support.Primitive;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;

/** An output may overlap an input, with the same result as if it did not. */
class OverlappingArgumentsTest {
    private final Inputs inputs = new Inputs();

    /** A schedule that stored one component before it had read for the other, or computed a cell twice, would fail. */
    @OnEveryDevice
    void eitherOutputMayBeEitherInput(Device device) {
        for (int columns : new int[] {1, 17, 101, 4099}) {
            int[][] a = inputs.ints(2, columns);
            int[][] b = inputs.ints(2, columns);
            for (boolean crossed : new boolean[] {false, true}) {
                Grid<int[][]> first = device.copyOf(a);
                Grid<int[][]> second = device.copyOf(b);
                Grid<int[][]> outA = crossed ? second : first;
                Grid<int[][]> outB = crossed ? first : second;
                SamplesKernels.on(device).exchangeInto(outA, outB, first, second);
                assertExchanged(outA, outB, a, b);
            }
        }
    }

    @OnEveryDevice
    void aScanMayOverwriteItsInput(Device device) {
        SamplesKernels kernels = SamplesKernels.on(device);
        for (int[] shape : new int[][] {{1, 1}, {7, 37}, {1031, 68}, {2, 40_004}}) {
            int[][] cells = inputs.ints(shape[0], shape[1]);
            int[][] through = new int[shape[0]][shape[1]];
            int[][] above = new int[shape[0]][shape[1]];
            int[] before = new int[shape[0] * shape[1]];
            for (int y = 0, i = 0, total = 0; y < shape[0]; y++) {
                for (int x = 0; x < shape[1]; x++) {
                    through[y][x] = (x > 0 ? through[y][x - 1] : 0) + cells[y][x];
                    above[y][x] = y > 0 ? above[y - 1][x] + cells[y - 1][x] : 0;
                    before[i++] = total;
                    total += cells[y][x];
                }
            }
            Grid<int[][]> u = device.copyOf(cells);
            kernels.throughInto(u, u);
            Cells.assertHolds(u, through);
            u.copyFrom(cells);
            kernels.aboveInto(u, u);
            Cells.assertHolds(u, above);
            u.copyFrom(cells);
            Grid<int[]> flat = u.reshape(int[].class, before.length);
            kernels.beforeInto(flat, flat);
            Cells.assertHolds(flat, before);
        }
    }

    @OnEveryDevice
    void anOutputMayBeItsInputShiftedOrTransposed(Device device) {
        Grid<int[][]> first = device.copyOf(inputs.ints(70, 71));
        Grid<int[][]> a = first.slice(1, 0, 70);
        Grid<int[][]> b = device.copyOf(inputs.ints(70, 70));
        int[][] oldA = a.toArray();
        int[][] oldB = b.toArray();
        SamplesKernels.on(device).exchangeInto(first.slice(1, 1, 71), b.transpose(), a, b);
        assertExchanged(first.slice(1, 1, 71), b.transpose(), oldA, oldB);
    }

    @OnEveryDevice
    void interleavedViewsOfOneGridCountAsApart(Device device) {
        Grid<int[][]> both = device.copyOf(inputs.ints(3, 40));
        Grid<int[][]> even = both.slice(1, 0, 40, 2);
        Grid<int[][]> odd = both.slice(1, 1, 40, 2);
        int[][] a = even.toArray();
        int[][] b = odd.toArray();
        SamplesKernels.on(device).exchangeSteps(1, even, odd);
        assertExchanged(even, odd, a, b);
    }

    @OnEveryDevice
    void outputsThatOverlapEachOtherAreRefusedAndLeftAsTheyWere(Device device) {
        SamplesKernels kernels = SamplesKernels.on(device);
        int[][] cells = inputs.ints(2, 3);
        Grid<int[][]> both = device.copyOf(cells);
        Grid<int[][]> left = both.slice(1, 0, 2);
        Grid<int[][]> right = both.slice(1, 1, 3);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> kernels.exchangeInto(left, right, left, left))
                .withMessage("Samples.exchange: output a and output b overlap; give each its own cells");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> kernels.exchangeSteps(1, both, both))
                .withMessageContaining("state a and state b overlap");
        Cells.assertHolds(both, cells);
    }

    private static void assertExchanged(Grid<int[][]> newA, Grid<int[][]> newB, int[][] a, int[][] b) {
        Cells.assertHolds(
                newA,
                Cells.filled(
                        Primitive.INT,
                        newA.shape(),
                        at -> Samples.exchange(a, b, at[0], at[1]).a()));
        Cells.assertHolds(
                newB,
                Cells.filled(
                        Primitive.INT,
                        newB.shape(),
                        at -> Samples.exchange(a, b, at[0], at[1]).b()));
    }
}
