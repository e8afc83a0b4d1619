package dev.heddle.it.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.it.support.Cells;
import dev.heddle.it.support.Primitive;
import dev.heddle.it.support.PromisedOrder;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import dev.heddle.runtime.Region;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Reductions and scans across the cuts, with shares long enough for every level of a device's own tree. */
@Tag(Jobs.TAG)
class Merges {
    private static final int LENGTH = 100_003;

    private final Device device = Jobs.withoutGathering(0);
    private final SpreadKernels kernels = SpreadKernels.on(device);

    @AfterEach
    void closeDevice() {
        device.close();
    }

    @Test
    void aReductionWithHalosKeepsThePromisedOrder() {
        for (int rows : new int[] {1, 3, 64, 211}) {
            float[][] u = Jobs.floats(rows, 7);
            float expected = PromisedOrder.fold(
                    0,
                    rows,
                    y -> PromisedOrder.fold(
                            0, 7, x -> y * (u[(y + 1) % rows][x] - u[Math.floorMod(y - 2, rows)][x]), Float::sum),
                    Float::sum);
            assertThat(kernels.slopes(device.copyOf(u))).isEqualTo(expected);
        }
    }

    @Test
    void aReductionSendsSubtreesAndNotCells() {
        float[] u = Jobs.floats(1, LENGTH)[0];
        Grid<float[]> grid = device.copyOf(u);
        float expected = PromisedOrder.fold(5, LENGTH, i -> u[i], Float::sum);
        SpreadKernels unaligned = kernels.within(Region.between(new int[] {5}, new int[] {LENGTH}));
        long bytes = Jobs.sentDuring(() -> assertThat(unaligned.sum(grid)).isEqualTo(expected))
                .bytes();
        // Two subtrees for each bit of the length.
        assertThat(bytes).isLessThanOrEqualTo((device.processes() - 1L) * 2 * 17 * Float.BYTES);
    }

    @Test
    void aLongScanWithHalosKeepsThePromisedOrder() {
        float[] u = Jobs.floats(1, LENGTH)[0];
        List<Float> expected = PromisedOrder.scan(LENGTH, i -> u[i] + u[Math.min(i + 1, LENGTH - 1)] / 3, Float::sum);
        Cells.assertHolds(
                kernels.running(device.copyOf(u)),
                Cells.filled(Primitive.FLOAT, new int[] {LENGTH}, at -> expected.get(at[0])));
    }

    @Test
    void anExclusiveScanOfIntegersContinuesAtEachCut() {
        int[] u = Jobs.ints(1, LENGTH)[0];
        long[] expected = new long[LENGTH];
        for (int i = 1; i < LENGTH; i++) {
            expected[i] = expected[i - 1] + Spread.offsets(u, i - 1);
        }
        Cells.assertHolds(kernels.offsets(device.copyOf(u)), expected);
    }

    /** A share of few rows leaves a tile room for many columns, each with a carry. */
    @ParameterizedTest
    @CsvSource({"700, 37", "5, 2100", "23, 1100"})
    void narrowComponentsAreCarriedDownTheColumns(int height, int width) {
        int[] shape = {height, width};
        float[][] u = Jobs.floats(shape[0], shape[1]);
        List<List<Spread.Narrow>> columns = IntStream.range(0, shape[1])
                .mapToObj(x -> PromisedOrder.scan(shape[0], y -> Spread.downwards(u, y, x), Spread::join))
                .toList();
        SpreadKernels.DownwardsResult result = kernels.downwards(device.copyOf(u));
        Cells.assertHolds(
                result.low(),
                Cells.filled(Primitive.BYTE, shape, at -> cell(columns, at).low()));
        Cells.assertHolds(
                result.sum(),
                Cells.filled(Primitive.FLOAT, shape, at -> cell(columns, at).sum()));
        Cells.assertHolds(
                result.odd(),
                Cells.filled(Primitive.BOOLEAN, shape, at -> cell(columns, at).odd()));
        Cells.assertHolds(
                result.high(),
                Cells.filled(Primitive.SHORT, shape, at -> cell(columns, at).high()));
    }

    private static Spread.Narrow cell(List<List<Spread.Narrow>> columns, int[] at) {
        return columns.get(at[1]).get(at[0]);
    }
}
