package dev.heddle.it.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.it.support.DriverDouble;
import dev.heddle.it.support.DriverDouble.Traffic;
import dev.heddle.it.support.Forcing;
import dev.heddle.it.support.Inputs;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Counts, on the driver doubles, how often each schedule moves its data, and how well it fills 32-byte sectors. */
@Tag("device")
@ParameterizedClass(name = "{0}", allowZeroInvocations = true)
@MethodSource("doubles")
class TrafficTest {
    private static final int CELLS = 1 << 16;
    private static final double BYTES = CELLS * Float.BYTES;
    private static final int SECTOR = 32;

    /** The benchmarks' sizes for fused steps, which take minutes. */
    private static final boolean FULL_SIZE = Boolean.getBoolean("heddle.test.long");

    /** For partial results. */
    private static final double SLACK = 1.05;

    private final Device device;
    private final ProbesKernels kernels;

    TrafficTest(Device device) {
        this.device = device;
        this.kernels = ProbesKernels.on(device);
    }

    static Stream<Device> doubles() {
        return DriverDouble.countsTraffic() ? Forcing.gpus() : Stream.empty();
    }

    @Test
    void aSumReadsItsInputOnceInVectors() {
        for (int[] shape : new int[][] {{1, 1, CELLS}, {16, 64, 64}, {2, CELLS / 8, 4}}) {
            Grid<float[][][]> v = device.zeros(float[][][].class, shape);
            List<Traffic> traffic = count("", () -> kernels.total(v));
            assertReads(traffic, 1);
            assertThat(traffic.get(0).reads().bytes() / traffic.get(0).reads().requests())
                    .isGreaterThanOrEqualTo((long) (32 * 16 / SLACK));
        }
    }

    /** The double finishes a launch only when the host waits. */
    @Test
    void aSumIntoAGridIsNotWaitedFor() {
        Grid<float[][][]> v = device.zeros(float[][][].class, 1, 1, CELLS);
        v.fill(2);
        Grid<float[]> total = device.zeros(float[].class, 1);
        assertThat(count("", () -> kernels.totalInto(total, v))).isNotEmpty();

        v.fill(3);
        assertThat(DriverDouble.traffic(() -> kernels.totalInto(total, v))).isEmpty();
        assertThat(total.toArray()).containsExactly(3f * CELLS);
    }

    @Test
    void anOuterAxisIsReadOnceAlongItsRows() {
        Grid<float[][]> v = device.zeros(float[][].class, 256, 256);
        assertReads(count("atomic", () -> kernels.greatest(v)), 1);
    }

    @Test
    void aScanReadsItsInputOnceOrInTwoPassesTwice() {
        Grid<float[][]> v = device.zeros(float[][].class, 1, CELLS);
        List<Traffic> onePass = count("", () -> kernels.running(v));
        assertReads(onePass, 1);
        assertThat(sum(onePass, launch -> SECTOR * launch.writes().sectors())).isBetween(BYTES, SLACK * BYTES);
        assertReads(count("two-pass", () -> kernels.running(v)), 2);
    }

    @Test
    void aHistogramReadsItsInputOnceAndKeepsItsAtomicsInSharedMemory() {
        Grid<int[]> v = device.copyOf(new Inputs().ints(CELLS, 0, 256));
        List<Traffic> traffic = count("", () -> kernels.count(256, v));
        assertReads(traffic, 1);
        assertThat(sum(traffic, launch -> launch.atomics().bytes() / Long.BYTES))
                .isLessThan(CELLS / 8.0);
    }

    @Test
    void aStencilIsOneLaunchThatWritesEachSectorOnce() {
        Grid<float[][]> u = device.zeros(float[][].class, 256, 256);
        List<Traffic> traffic = count("direct", () -> kernels.drift(u, u, 0));
        assertThat(traffic).extracting(Traffic::function).containsExactly("Probes_drift_direct");
        assertThat(sum(traffic, launch -> SECTOR * launch.writes().sectors())).isEqualTo(BYTES);
    }

    @Test
    void fusedStepsMoveAtMostTwoBytesForAnUpdateInTwoDimensions() {
        Grid<float[][]> u = device.zeros(float[][].class, FULL_SIZE ? new int[] {8192, 8192} : new int[] {256, 1024});
        List<Traffic> traffic =
                count("temporal", () -> SteppersKernels.on(device).plateSteps(8, u));
        assertThat(traffic).extracting(Traffic::function).containsOnly("Steppers_plate_temporal");
        assertThat(movedPerUpdate(traffic, u, 8)).isBetween(1.0, 2.0);
    }

    @Test
    void fusedStepsMoveAtMostFourAndAHalfBytesForAnUpdateInThreeDimensions() {
        Grid<float[][][]> u =
                device.zeros(float[][][].class, FULL_SIZE ? new int[] {512, 512, 512} : new int[] {48, 128, 128});
        List<Traffic> traffic =
                count("temporal", () -> SteppersKernels.on(device).blockSteps(4, u));
        assertThat(traffic).extracting(Traffic::function).containsOnly("Steppers_block_temporal");
        assertThat(movedPerUpdate(traffic, u, 4)).isBetween(2.0, 4.5);
    }

    @Test
    void anOddWidthTakesOneLaunchAndFewMoreRequests() {
        double[] requests = new double[2];
        for (int less = 0; less < 2; less++) {
            int side = (FULL_SIZE ? 512 : 16) - less;
            Grid<float[][][]> u = device.zeros(float[][][].class, side, side, 512 - less);
            Grid<float[][][]> before = device.copyOf(u);
            Grid<float[][][]> speed = device.copyOf(u);
            List<Traffic> traffic =
                    count("stream", () -> SteppersKernels.on(device).acousticSteps(1, u, before, speed));
            assertThat(traffic).extracting(Traffic::function).containsExactly("Steppers_acoustic_stream");
            requests[less] = sum(
                            traffic,
                            launch ->
                                    launch.reads().requests() + launch.writes().requests())
                    / (double) u.size();
        }
        System.out.printf(Locale.ROOT, "An odd width takes %.2f times the requests%n", requests[1] / requests[0]);
        assertThat(requests[1]).isBetween(requests[0], 1.15 * requests[0]);
    }

    @Test
    void aStateThatOnlyPassesAnotherOnIsNotWritten() {
        Grid<double[][]> before = device.zeros(double[][].class, 34, 68);
        Grid<double[][]> now = device.zeros(double[][].class, 34, 68);
        Grid<float[][]> speed = device.zeros(float[][].class, 34, 68);
        List<Traffic> traffic = count("direct", () -> SteppersKernels.on(device).waveSteps(5, before, now, speed));
        assertThat(sum(traffic, launch -> launch.writes().bytes())).isEqualTo(5 * 32 * 64 * Double.BYTES);
    }

    @Test
    void aMatrixProductReadsAtMostASixteenthOfTheNaiveKernelsBytes() {
        int side = FULL_SIZE ? 768 : 128;
        double naive = 2.0 * side * side * side * Float.BYTES;
        Grid<float[][]> a = device.zeros(float[][].class, side, side);
        ProductsKernels products = ProductsKernels.on(device);
        for (Grid<float[][]> operand : List.of(a, a.transpose())) {
            for (Runnable call : List.<Runnable>of(
                    () -> products.looped(operand, operand), () -> products.folded(operand, operand))) {
                List<Traffic> traffic = count("", call);
                double read = SECTOR * sum(traffic, launch -> launch.reads().sectors());
                System.out.printf(
                        Locale.ROOT,
                        "%s reads 1/%.1f of the naive bytes%n",
                        traffic.get(0).function(),
                        naive / read);
                assertThat(read).isBetween(naive / side, naive / 16);
            }
        }
    }

    @Test
    void bodiesAreReadOnceForABlock() {
        Grid<double[]> x = device.zeros(double[].class, 512);
        List<Traffic> traffic = count("", () -> ProductsKernels.on(device).pull(x, x));
        assertThat(sum(traffic, launch -> launch.reads().bytes())).isLessThan(2.0 * 512 * 512 * Double.BYTES / 64);
    }

    @Test
    void anInterleavedBlurTouchesAboutAsManySectorsAsAFlatOne() {
        int rows = FULL_SIZE ? 1080 : 48;
        Grid<byte[][][]> image = device.zeros(byte[][][].class, rows, 1920, Pixels.COLOURS);
        Grid<byte[][]> bytes = image.reshape(byte[][].class, rows, 1920 * Pixels.COLOURS);
        List<Traffic> interleaved = count("", () -> PixelsKernels.on(device).blur(image));
        List<Traffic> flat = count("", () -> PixelsKernels.on(device).flatBlur(bytes));
        System.out.printf(
                Locale.ROOT, "A blur touches %.0f sectors, and a flat one %.0f%n", sectors(interleaved), sectors(flat));
        assertThat(sectors(interleaved)).isBetween(2.0 * image.size() / SECTOR, 1.2 * sectors(flat));
        assertThat(sum(interleaved, launch -> launch.writes().bytes())
                        / sum(interleaved, launch -> launch.writes().requests()))
                .as("lanes that store in a warp")
                .isGreaterThanOrEqualTo(32);
    }

    @Test
    void aThinSlabFillsItsBlocks() {
        for (int width : new int[] {3, 10, 33}) {
            Grid<float[][]> u = device.zeros(float[][].class, 4096, 40).slice(1, 1, 1 + width);
            Traffic launch = count("general", () -> kernels.drift(u, u, 0)).get(0);
            assertThat((double) u.size() / launch.blocks() / launch.threads()).isGreaterThan(0.89);
        }
    }

    @Test
    void aWarpFollowsTheMemoryOfTransposedViews() {
        Grid<float[][]> u = device.zeros(float[][].class, 256, 256);
        Grid<float[][]> out = device.zeros(float[][].class, 256, 256);
        List<Traffic> plain = count("general", () -> kernels.driftInto(out, u, u, 0));
        List<Traffic> transposed = count("", () -> kernels.driftInto(out.transpose(), u.transpose(), u.transpose(), 0));
        assertThat(sum(transposed, launch -> SECTOR * launch.writes().sectors()))
                .isEqualTo(BYTES);
        assertThat(sectors(transposed)).isLessThan(1.2 * sectors(plain));
    }

    private static double sectors(List<Traffic> traffic) {
        return sum(traffic, launch -> launch.reads().sectors() + launch.writes().sectors());
    }

    /** In whole sectors, with no help from any cache. */
    private static double movedPerUpdate(List<Traffic> traffic, Grid<?> grid, int steps) {
        double updates = (double) steps * grid.size();
        double read = SECTOR * sum(traffic, launch -> launch.reads().sectors()) / updates;
        double written = SECTOR * sum(traffic, launch -> launch.writes().sectors()) / updates;
        System.out.printf(
                Locale.ROOT,
                "%d steps of %s: %.2f bytes read and %.2f written for an update%n",
                steps,
                Arrays.toString(grid.shape()),
                read,
                written);
        return read + written;
    }

    private List<Traffic> count(String forced, Runnable call) {
        device.synchronize();
        return DriverDouble.traffic(() -> {
            Forcing.used(forced, call);
            device.synchronize();
        });
    }

    private static void assertReads(List<Traffic> traffic, int times) {
        assertThat(sum(traffic, launch -> launch.reads().bytes())).isBetween(times * BYTES, SLACK * times * BYTES);
        assertThat(sum(traffic, launch -> SECTOR * launch.reads().sectors()))
                .isBetween(times * BYTES, SLACK * times * BYTES);
    }

    private static double sum(List<Traffic> traffic, ToLongFunction<Traffic> measure) {
        return (double) traffic.stream().mapToLong(measure).sum();
    }
}
