package dev.heddle.it.scatter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.it.support.Cells;
import dev.heddle.it.support.Cpus;
import dev.heddle.it.support.Layout;
import dev.heddle.it.support.OnEveryDevice;
import dev.heddle.it.support.OnTheCpu;
import dev.heddle.runtime.Batch;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import dev.heddle.runtime.Region;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;

/** Filters against streams over their methods. */
class FilterTest {
    private final Random random = new Random(3);

    @OnEveryDevice
    void givesTheIndicesThatPassAscending(Device device) {
        for (int length : new int[] {0, 1, 63, 64, 65, 4096, 9001}) {
            checkLarge(device, length, Layout.WHOLE);
        }
    }

    @OnEveryDevice
    void readsViews(Device device) {
        for (Layout layout : Layout.values()) {
            checkLarge(device, 1200, layout);
        }
    }

    @OnEveryDevice
    void readsNeighboursAndKeepsToTheInterior(Device device) {
        byte[] bytes = new byte[20_011];
        random.nextBytes(bytes);
        Cells.assertHolds(
                SievesKernels.on(device).peak(device.copyOf(bytes)),
                IntStream.range(1, bytes.length - 1)
                        .filter(i -> Sieves.peak(bytes, i))
                        .toArray());
        Cells.assertHolds(
                SievesKernels.on(device).fresh(device.copyOf(new long[] {4, 4, 7, 7, 7, 1, 4})), new int[] {2, 5, 6});
    }

    @OnEveryDevice
    void aRegionKeepsItsOwnIndices(Device device) {
        SievesKernels kernels = SievesKernels.on(device);
        assertThat(kernels.within(Region.between(new int[] {-40}, new int[] {30}))
                        .prime()
                        .toArray())
                .containsExactly(2, 3, 5, 7, 11, 13, 17, 19, 23, 29);
        assertThat(kernels.within(Region.of(10_000)).prime().size()).isEqualTo(1229);
        Region last = Region.between(new int[] {Integer.MAX_VALUE - 70}, new int[] {Integer.MAX_VALUE});
        assertThat(kernels.within(last).prime().toArray()).containsExactly(2_147_483_579, 2_147_483_587, 2_147_483_629);
    }

    @OnEveryDevice
    void aFailureComesFromTheCallItself(Device device) {
        Grid<boolean[]> table = device.copyOf(new boolean[] {true, false});
        assertThatThrownBy(() -> SievesKernels.on(device).chosen(table, device.copyOf(new int[] {0, 1, 0, 0, 0, 2})))
                .isInstanceOf(IndexOutOfBoundsException.class)
                .hasMessageContaining("i=5");
        assertThat(SievesKernels.on(device)
                        .chosen(table, device.copyOf(new int[] {0, 1, 0}))
                        .toArray())
                .containsExactly(0, 2);
    }

    @OnEveryDevice
    @SuppressWarnings("try") // The batch is only opened and closed.
    void seesTheEarlierCallsOfItsBatch(Device device) {
        Grid<int[]> counts = device.copyOf(new int[] {10, 10, 10, 10});
        try (Batch batch = device.batch();
                Grid<float[]> values = device.zeros(float[].class, 3)) {
            values.slice(0, 1, 3).fill(2);
            for (int turn = 0; turn < 2; turn++) {
                try (Grid<int[]> passed = SievesKernels.on(device).large(values, 1)) {
                    DepositsKernels.on(device).countInto(counts, passed);
                }
                values.slice(0, 2, 3).fill(0);
            }
        }
        assertThat(counts.toArray()).containsExactly(10, 12, 11, 10);
    }

    @Tag("large")
    @OnTheCpu
    void threadsDoNotChangeTheResult() {
        try (Cpus cpus = Cpus.withThreadCounts()) {
            cpus.each(device -> checkLarge(device, 400_009, Layout.WHOLE));
        }
    }

    @OnTheCpu
    void gridsMaySpanSeveralArrays() {
        try (Cpus cpus = Cpus.withSmallChunks()) {
            cpus.each(device -> checkLarge(device, 9001, Layout.WHOLE));
        }
    }

    @SuppressWarnings("unchecked") // It was placed from that array.
    private void checkLarge(Device device, int length, Layout layout) {
        float[] values = new float[length];
        IntStream.range(0, length).forEach(i -> values[i] = random.nextFloat());
        try (Layout.Placed placed = layout.place(device, values, new int[] {length})) {
            for (float limit : new float[] {-1, 0.5f, 0.99f, 1}) {
                Cells.assertHolds(
                        SievesKernels.on(device).large((Grid<float[]>) (Grid<?>) placed.view(), limit),
                        IntStream.range(0, length)
                                .filter(i -> Sieves.large(values, limit, i))
                                .toArray(),
                        layout + " above " + limit);
            }
        }
    }
}
