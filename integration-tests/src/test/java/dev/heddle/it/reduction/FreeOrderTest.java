package dev.heddle.it.reduction;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.annotations.FastMath;
import dev.heddle.annotations.Index;
import dev.heddle.annotations.Op;
import dev.heddle.annotations.Reduce;
import dev.heddle.annotations.Scan;
import dev.heddle.it.support.Cells;
import dev.heddle.it.support.Forcing;
import dev.heddle.it.support.OnEveryDevice;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** {@code @FastMath} frees the order of floats. No order rounds these data, so each must give a plain loop's bits. */
class FreeOrderTest {
    private static final int[] LENGTHS = {0, 1, 31, 64, 257, 4096, 40_009};

    record Sums(float plain, double squares) {}

    @FastMath
    @Reduce(Op.SUM)
    static Sums sums(float[] u, @Index int i) {
        return new Sums(u[i], u[i] * u[i]);
    }

    @FastMath
    @Reduce(value = Op.PRODUCT, along = "y")
    static float products(float[][] u, @Index int y, @Index int x) {
        return u[y][x];
    }

    @FastMath
    @Scan(Op.SUM)
    static float running(float[] u, @Index int i) {
        return u[i];
    }

    @Scan(value = Op.SUM, exclusive = true)
    static int offsets(int[] u, @Index int i) {
        return u[i];
    }

    @OnEveryDevice
    void sumsCountEveryElementOnce(Device device) {
        FreeOrderTestKernels kernels = FreeOrderTestKernels.on(device);
        Forcing.each(device, List.of("atomic", "tree"), () -> {
            for (int length : LENGTHS) {
                float[] u = negativeWholeNumbers(length);
                Sums expected = new Sums(0, 0);
                for (float cell : u) {
                    expected = new Sums(expected.plain() + cell, expected.squares() + cell * cell);
                }
                assertThat(kernels.sums(device.copyOf(u))).as("of %d", length).isEqualTo(expected);
            }
            float[] u = negativeWholeNumbers(40_009);
            u[20_000] = Float.NaN;
            assertThat(kernels.sums(device.copyOf(u))).isEqualTo(new Sums(Float.NaN, Double.NaN));
        });
    }

    /** No device has an atomic product. One column turns NaN, which a loop that compares floats would never store. */
    @OnEveryDevice
    void productsMergeByCompareAndSwap(Device device) {
        Random random = new Random(1);
        float[][] u = new float[9001][3];
        float[] expected = {1, 1, Float.NaN};
        for (float[] row : u) {
            for (int x = 0; x < row.length; x++) {
                row[x] = (random.nextBoolean() ? 1 : -1) * (random.nextInt(200) == 0 ? 2 : 1);
                expected[x] *= row[x];
            }
        }
        u[4500][2] = Float.NaN;
        Forcing.each(
                device,
                List.of("atomic", "tree"),
                () -> Cells.assertHolds(FreeOrderTestKernels.on(device).products(device.copyOf(u)), expected));
    }

    @OnEveryDevice
    void runningSumsCountEveryElementOnce(Device device) {
        for (int length : LENGTHS) {
            float[] u = negativeWholeNumbers(length);
            float[] expected = Arrays.copyOf(u, length);
            for (int i = 1; i < length; i++) {
                expected[i] += expected[i - 1];
            }
            Cells.assertHolds(FreeOrderTestKernels.on(device).running(device.copyOf(u)), expected);
        }
    }

    @OnEveryDevice
    void aLongScanMayWriteBesideItsInputOrOverIt(Device device) {
        for (int length : new int[] {32_768, 32_769, 100_003}) {
            int[] u = new Random(length).ints(length).toArray();
            int[] expected = new int[length];
            for (int i = 1; i < length; i++) {
                expected[i] = expected[i - 1] + u[i - 1];
            }
            Grid<int[]> grid = device.copyOf(u);
            Cells.assertHolds(FreeOrderTestKernels.on(device).offsets(grid), expected);
            FreeOrderTestKernels.on(device).offsetsInto(grid, grid);
            Cells.assertHolds(grid, expected);
        }
    }

    private static float[] negativeWholeNumbers(int length) {
        Random random = new Random(length);
        float[] cells = new float[length];
        for (int i = 0; i < length; i++) {
            cells[i] = -1 - random.nextInt(99);
        }
        return cells;
    }
}
