package dev.heddle.it.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.it.gpu.Probes.Binned;
import dev.heddle.it.gpu.Probes.Pair;
import dev.heddle.it.gpu.Probes.Range;
import dev.heddle.it.support.Forcing;
import dev.heddle.it.support.Inputs;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;

class PlacementStrategiesTest {
    private static final List<String> STRATEGIES = List.of("general", "shared-bins", "global-bins");

    private final Inputs inputs = new Inputs();

    @OnEveryGpu
    void countsAreRightAroundEveryNumberOfCopiesAndRanges(Device device) {
        Forcing.each(STRATEGIES, () -> {
            for (int bins : new int[] {1, 256, 257, 4096, 8192, 8193}) {
                checkCounts(device, inputs.ints(4099, -2, bins + 2), bins);
            }
            checkCounts(device, new int[] {3}, 5);
            checkCounts(device, inputs.ints(9000, 6, 7), 7);
        });
    }

    @OnEveryGpu
    @Tag("large")
    void countsAreRightWithMillionsOfBins(Device device) {
        int[] v = inputs.ints(300_007, 0, 3_000_000);
        assertThat(Forcing.used("", () -> checkCounts(device, v, 3_000_000))).contains("global-bins");
        assertThat(Forcing.used("", () -> checkCounts(device, inputs.ints(300_007, 0, 20_000), 20_000)))
                .contains("shared-bins");
    }

    @OnEveryGpu
    void aUsersOperatorOnRecordsMergesUnderLocks(Device device) {
        Forcing.each(STRATEGIES, () -> {
            for (int bins : new int[] {1, 7, 2049}) {
                int[] v = inputs.ints(2053, -1, bins + 1);
                Range[] expected = new Range[bins];
                Arrays.fill(expected, Probes.EMPTY);
                for (int i = 0; i < v.length; i++) {
                    Binned element = Probes.ranges(v, i);
                    if (element.bin() >= 0 && element.bin() < bins) {
                        expected[element.bin()] = Probes.widen(expected[element.bin()], element.range());
                    }
                }
                Grid<double[]> low = device.zeros(double[].class, bins);
                Grid<byte[]> mask = device.zeros(byte[].class, bins);
                ProbesKernels.on(device).rangesInto(low, null, device.copyOf(v));
                ProbesKernels.on(device).rangesInto(null, mask, device.copyOf(v));
                double[] lows = low.toArray();
                byte[] masks = mask.toArray();
                assertThat(IntStream.range(0, bins).mapToObj(bin -> new Range(lows[bin], masks[bin])))
                        .containsExactly(expected);
            }
        });
    }

    @OnEveryGpu
    void collidingRecordsAreStoredWhole(Device device) {
        int[] v = inputs.ints(4099, -1, 12);
        Forcing.each(List.of("general", "large-segments"), () -> {
            ProbesKernels.PlaceResult result = ProbesKernels.on(device).place(11, device.copyOf(v));
            long[] serials = result.serial().toArray();
            short[] checks = result.check().toArray();
            for (int position = 0; position < serials.length; position++) {
                assertThat(new Probes.Placed(position, new Pair(serials[position], checks[position])))
                        .isEqualTo(Probes.place(v, (int) serials[position] - 1));
            }
        });
    }

    private static void checkCounts(Device device, int[] v, int bins) {
        long[] expected = new long[bins];
        Arrays.stream(v).filter(bin -> bin >= 0 && bin < bins).forEach(bin -> expected[bin]++);
        assertThat(Arrays.mismatch(
                        ProbesKernels.on(device).count(bins, device.copyOf(v)).toArray(), expected))
                .as("first wrong of %d bins", bins)
                .isEqualTo(-1);
    }
}
