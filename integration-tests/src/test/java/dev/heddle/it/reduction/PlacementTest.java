package dev.heddle.it.reduction;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.it.support.Cells;
import dev.heddle.it.support.Cpus;
import dev.heddle.it.support.Layout;
import dev.heddle.it.support.OnEveryDevice;
import dev.heddle.it.support.OnTheCpu;
import dev.heddle.it.support.Primitive;
import dev.heddle.it.support.Reflection;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import dev.heddle.runtime.Region;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;

/** Histograms and scatter against plain loops over their methods. */
class PlacementTest {
    private static final int STALE = -5;

    private final Random random = new Random(6);

    @OnEveryDevice
    void keysOutsideTheOutputContributeNothingHoweverLongItIs(Device device) {
        for (int length : new int[] {0, 1, 2, 255, 256, 257, 4097, 20_011}) {
            int[][] keys = keys(7, 301, length);
            keys[0][0] = Integer.MIN_VALUE;
            keys[6][300] = Integer.MAX_VALUE;
            new Loops(keys, length).checkNewGrids(device);
        }
    }

    @OnEveryDevice
    void emptyBinsHoldTheIdentityEvenWithNoElements(Device device) {
        for (int[][] keys : List.of(new int[0][0], new int[3][0], new int[][] {{2}})) {
            Loops loops = new Loops(keys, 5);
            loops.checkNewGrids(device);
            loops.checkInto(device, Layout.WHOLE);
        }
    }

    @OnEveryDevice
    void everyElementMayFallInOneBin(Device device) {
        new Loops(new int[5][2003], 1).checkNewGrids(device);
        // Too many bins for shared memory. The doubles take quadratic time over one lock.
        new Loops(new int[5][419], 20_011).checkNewGrids(device);
    }

    @OnEveryDevice
    void viewsServeAsInputsAndOutputs(Device device) {
        Loops loops = new Loops(keys(6, 70, 300), 300);
        for (Layout layout : Layout.values()) {
            loops.checkInto(device, layout);
        }
    }

    @OnEveryDevice
    void aRegionChoosesTheElementsAndAComponentMayBeDiscarded(Device device) {
        PlacementsKernels corner =
                PlacementsKernels.on(device).within(Region.between(new int[] {1, 1}, new int[] {2, 3}));
        Grid<int[][]> keys = device.copyOf(new int[][] {{0, 0, 0}, {0, 2, 1}});
        assertThat(corner.count(3, keys).toArray()).containsExactly(0, 1, 1);
        assertThat(corner.store(3, keys).toArray()).containsExactly(0, 6, 5);
        Grid<long[]> latest = device.zeros(long[].class, 3);
        corner.spanInto(null, latest, keys);
        assertThat(latest.toArray()).containsExactly(-1, (1L << 32) + 2, (1L << 32) + 1);
    }

    @OnEveryDevice
    void aScatterMayStoreOverItsOwnKeys(Device device) {
        int length = 1009;
        Grid<int[][]> keys = device.copyOf(
                new int[][] {IntStream.range(0, length).map(x -> length - 1 - x).toArray()});
        PlacementsKernels.on(device).storeInto(keys.reshape(int[].class, length), keys);
        Cells.assertHolds(
                keys,
                new int[][] {IntStream.range(0, length).map(x -> length - x).toArray()});
    }

    @OnEveryDevice
    @Tag("large")
    void thereMayBeMillionsOfBins(Device device) {
        new Loops(keys(3, 30_011, 2_000_003), 2_000_003).checkNewGrids(device);
    }

    @OnTheCpu
    void everyThreadCountGivesTheSameBins() {
        try (Cpus cpus = Cpus.withThreadCounts()) {
            for (int length : new int[] {1, 256, 70_001}) {
                Loops loops = new Loops(keys(3, 80_021, length), length);
                cpus.each(loops::checkNewGrids);
            }
        }
    }

    @OnTheCpu
    void keysAndBinsMaySpanSeveralArrays() {
        try (Cpus cpus = Cpus.withSmallChunks()) {
            Loops loops = new Loops(keys(6, 70, 300), 300);
            cpus.each(device -> loops.checkInto(device, Layout.RESHAPED));
            cpus.each(device -> loops.checkInto(device, Layout.REFOLDED));
        }
    }

    /** Some lie just outside the output. */
    private int[][] keys(int rows, int columns, int length) {
        return Stream.generate(() -> random.ints(columns, -2, length + 2).toArray())
                .limit(rows)
                .toArray(int[][]::new);
    }

    private static final class Loops {
        private final int[][] keys;
        private final int length;
        private final long[] counts;
        private final double[] weights;
        private final short[] least;
        private final long[] latest;

        Loops(int[][] keys, int length) {
            this.keys = keys;
            this.length = length;
            counts = new long[length];
            weights = new double[length];
            least = new short[length];
            latest = new long[length];
            Arrays.fill(least, Placements.NONE.least());
            Arrays.fill(latest, Placements.NONE.latest());
            Cells.forEach(new int[2], Cells.shape(keys), at -> add(at[0], at[1]));
        }

        private void add(int y, int x) {
            int bin = Placements.count(keys, y, x);
            if (bin >= 0 && bin < length) {
                counts[bin]++;
                weights[bin] += Placements.weigh(keys, y, x).weight();
                Placements.Span span = Placements.join(
                        new Placements.Span(least[bin], latest[bin]),
                        Placements.span(keys, y, x).span());
                least[bin] = span.least();
                latest[bin] = span.latest();
            }
        }

        void checkNewGrids(Device device) {
            PlacementsKernels kernels = PlacementsKernels.on(device);
            Grid<int[][]> grid = device.copyOf(keys);
            Cells.assertHolds(kernels.count(length, grid), counts);
            Cells.assertHolds(kernels.weigh(length, grid), weights);
            try (PlacementsKernels.SpanResult spans = kernels.span(length, grid)) {
                Cells.assertHolds(spans.least(), least);
                Cells.assertHolds(spans.latest(), latest);
            }
            assertStored(kernels.store(length, grid).toArray(), 0);
        }

        void checkInto(Device device, Layout layout) {
            PlacementsKernels kernels = PlacementsKernels.on(device);
            Grid<Object> grid = layout.place(device, keys, Cells.shape(keys)).view();
            for (Map.Entry<String, List<Object>> kernel : List.of(
                    Map.entry("countInto", List.<Object>of(counts)),
                    Map.entry("weighInto", List.<Object>of(weights)),
                    Map.entry("spanInto", List.<Object>of(least, latest)))) {
                List<Layout.Placed> outputs = kernel.getValue().stream()
                        .map(bins -> stale(device, layout, Cells.type(bins)))
                        .toList();
                Reflection.call(
                        kernels,
                        kernel.getKey(),
                        Stream.concat(outputs.stream().map(Layout.Placed::view), Stream.of(grid))
                                .toList());
                for (int i = 0; i < outputs.size(); i++) {
                    outputs.get(i).assertHolds(kernel.getValue().get(i), kernel.getKey() + " from " + layout);
                }
            }
            Layout.Placed serials = stale(device, layout, Primitive.INT);
            Reflection.call(kernels, "storeInto", List.of(serials.view(), grid));
            int[] stored = (int[]) serials.view().toArray();
            assertStored(stored, STALE);
            serials.assertHolds(stored, "storeInto from " + layout);
        }

        private Layout.Placed stale(Device device, Layout layout, Primitive type) {
            return layout.next().place(device, type.array(length, i -> type.cast(STALE)), new int[] {length});
        }

        /** A cell holds the serial number of any one element that names it. */
        private void assertStored(int[] serials, int untouched) {
            assertThat(serials).hasSize(length);
            assertThat(IntStream.range(0, length)
                            .filter(position -> counts[position] == 0
                                    ? serials[position] != untouched
                                    : keyOf(serials[position]) != position)
                            .findFirst())
                    .as("the first wrong position")
                    .isEmpty();
        }

        private int keyOf(int serial) {
            return serial < 1 ? -1 : keys[(serial - 1) / keys[0].length][(serial - 1) % keys[0].length];
        }
    }
}
