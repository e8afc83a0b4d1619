package dev.heddle.it.lanes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.it.support.OnEveryDevice;
import dev.heddle.it.support.PromisedOrder;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import dev.heddle.runtime.Region;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;

/** Sizes and values at which vector code changes its way, and which generated kernels are too small to reach. */
class GangsTest {
    private final Random random = new Random(13);

    @OnEveryDevice
    void aLoopOfThousandsOfTurnsFailsOnlyIfOneLaneLeavesTheArrayInOne(Device device) {
        float[] weights = floats(2500);
        float[] signal = floats(70 + 2 * (weights.length - 1));
        GangsKernels kernels = GangsKernels.on(device);
        Grid<float[]> signals = device.copyOf(signal);
        Grid<float[]> taps = device.copyOf(weights);

        float[] filtered = kernels.within(Region.of(70)).filter(signals, taps).toArray();

        IntStream.range(0, 70).forEach(i -> assertThat(filtered[i]).isEqualTo(Gangs.filter(signal, weights, i)));
        assertThatThrownBy(() ->
                        kernels.within(Region.of(71)).filter(signals, taps).toArray())
                .isInstanceOf(IndexOutOfBoundsException.class)
                .hasMessageContaining("signal");
    }

    @OnEveryDevice
    void aBoundThatOverflowsInSomeLanesEndsTheirLoopsAlone(Device device) {
        int origin = Integer.MAX_VALUE - 100;
        int[] values = random.ints(200).toArray();

        long sum = GangsKernels.on(device)
                .within(Region.between(new int[] {origin}, new int[] {Integer.MAX_VALUE}))
                .window(device.copyOf(values), origin);

        assertThat(sum)
                .isEqualTo(IntStream.range(origin, Integer.MAX_VALUE)
                        .mapToLong(i -> Gangs.window(values, origin, i))
                        .sum());
    }

    @OnEveryDevice
    void aHistogramCountsTheLastRowOfAPartialBlockOnce(Device device) {
        int[][] a = new int[7][];
        int[][] b = new int[5][];
        Arrays.setAll(a, i -> random.ints(b.length).toArray());
        Arrays.setAll(b, k -> random.ints(70).toArray());
        long[] counts = new long[8];
        for (int i = 0; i < a.length; i++) {
            for (int j = 0; j < b[0].length; j++) {
                counts[Gangs.products(a, b, i, j)]++;
            }
        }

        assertThat(GangsKernels.on(device)
                        .products(counts.length, device.copyOf(a), device.copyOf(b))
                        .toArray())
                .isEqualTo(counts);
    }

    @OnEveryDevice
    void eachLaneKeepsTheCounterWithWhichItLeft(Device device) {
        float[] levels = floats(1500);
        Arrays.sort(levels);
        float[] values = floats(100);
        values[37] = 2;

        assertThat(GangsKernels.on(device)
                        .firstAbove(device.copyOf(levels), device.copyOf(values))
                        .toArray())
                .isEqualTo(IntStream.range(0, 100)
                        .map(i -> Gangs.firstAbove(levels, values, i))
                        .toArray());
    }

    @OnEveryDevice
    void rowsOfAnyLengthTakeTheirBoundsFromAnArray(Device device) {
        int[] starts = {0, 0, 3, 2100, 2100, 2101, 1000, 1007};
        int[] columns = random.ints(2101, 0, 50).toArray();
        float[] weights = floats(columns.length);
        float[] vector = floats(50);

        float[] sums = GangsKernels.on(device)
                .within(Region.of(7))
                .sparse(device.copyOf(starts), device.copyOf(columns), device.copyOf(weights), device.copyOf(vector))
                .toArray();

        IntStream.range(0, 7)
                .forEach(row -> assertThat(sums[row]).isEqualTo(Gangs.sparse(starts, columns, weights, vector, row)));
    }

    @OnEveryDevice
    void totalsInLanesKeepThePromisedOrderOverALongAxis(Device device) {
        int length = 8 * 1024 + 13;
        float[][] a = IntStream.range(0, 9).mapToObj(row -> floats(length)).toArray(float[][]::new);
        float[][] b = IntStream.range(0, length).mapToObj(row -> floats(35)).toArray(float[][]::new);

        float[][] product = GangsKernels.on(device)
                .product(device.copyOf(a), device.copyOf(b))
                .toArray();

        for (int cell = 0; cell < 9 * 35; cell++) {
            int i = cell / 35;
            int j = cell % 35;
            assertThat(product[i][j])
                    .isEqualTo(PromisedOrder.fold(0, length, k -> Gangs.product(a, b, i, j, k), Float::sum));
        }
    }

    @OnEveryDevice
    void anOperatorThatCanFailSeesOnlyThePromisedPairs(Device device) {
        GangsKernels kernels = GangsKernels.on(device);
        for (int length : new int[] {1, 2, 33, 4096, 4097, 70_001}) {
            int[] amounts = random.ints(length, -1000, 1000).toArray();
            assertThat(kernels.balance(device.copyOf(amounts)))
                    .isEqualTo(new Gangs.Balance(Arrays.stream(amounts).sum(), 1, length));
        }
        int[] overflowing = new int[5000];
        overflowing[4998] = Integer.MAX_VALUE;
        overflowing[4999] = 1;
        assertThatThrownBy(() -> kernels.balance(device.copyOf(overflowing))).isInstanceOf(ArithmeticException.class);
    }

    @OnEveryDevice
    void aScanOfAFewCostlyElementsKeepsThePromisedOrder(Device device) {
        for (int length : new int[] {1, 32, 33, 200, 9000}) {
            float[] values = floats(length);
            float[] totals = GangsKernels.on(device)
                    .runningRoots(device.copyOf(values), 9)
                    .toArray();
            assertThat(IntStream.range(0, length).mapToObj(i -> totals[i]).toList())
                    .isEqualTo(PromisedOrder.scan(length, i -> Gangs.runningRoots(values, 9, i), Float::sum));
        }
    }

    private float[] floats(int length) {
        float[] values = new float[length];
        for (int i = 0; i < length; i++) {
            values[i] = random.nextFloat();
        }
        return values;
    }
}
