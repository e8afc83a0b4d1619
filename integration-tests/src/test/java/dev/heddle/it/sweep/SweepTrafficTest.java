package dev.heddle.it.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.it.support.DriverDouble;
import dev.heddle.it.support.DriverDouble.Traffic;
import dev.heddle.it.support.Forcing;
import dev.heddle.it.sweep.Recurrences.Pivot;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Counts, on the driver doubles, how well a sweep's accesses fill 32-byte sectors. */
@Tag("device")
@ParameterizedClass(name = "{0}", allowZeroInvocations = true)
@MethodSource("doubles")
class SweepTrafficTest {
    private static final int SECTOR = 32;

    private final Device device;
    private final RecurrencesKernels kernels;

    SweepTrafficTest(Device device) {
        this.device = device;
        this.kernels = RecurrencesKernels.on(device);
    }

    static Stream<Device> doubles() {
        return DriverDouble.countsTraffic() ? Forcing.gpus() : Stream.empty();
    }

    /** The rows end inside a tile, where the second sweep starts. */
    @Test
    void aSolveAlongRowsMovesEachSectorOnce() {
        Grid<double[][]> b = device.zeros(double[][].class, 70, 100);
        Grid<double[][]> c = device.copyOf(b);
        Grid<double[][]> d = device.copyOf(b);
        long bytes = b.size() * Double.BYTES;
        Runnable eliminate = () -> kernels.eliminateInto(c, d, new Pivot(0, 0), b, d);
        assertMoves(count("", eliminate), 2 * bytes, 2 * bytes);
        assertMoves(count("", () -> kernels.substituteInto(d, 0, c, d)), 2 * bytes, bytes);
        // A thread for each row uses a quarter of each sector.
        assertMoves(count("general", eliminate), 8 * bytes, 8 * bytes);
    }

    @Test
    void aSolveDownColumnsMovesEachSectorOnce() {
        Grid<double[][]> c = device.zeros(double[][].class, 70, 96);
        Grid<double[][]> d = device.copyOf(c);
        long bytes = c.size() * Double.BYTES;
        for (String forced : List.of("", "general")) {
            assertMoves(count(forced, () -> kernels.substituteUpInto(d, 0, c, d)), 2 * bytes, bytes);
        }
        // Rows that are columns in memory need no staging.
        assertMoves(
                count("", () -> kernels.substituteInto(d.transpose(), 0, c.transpose(), d.transpose())),
                2 * bytes,
                bytes);
    }

    private Traffic count(String forced, Runnable call) {
        device.synchronize();
        List<Traffic> launches = DriverDouble.traffic(() -> {
            Forcing.used(forced, call);
            device.synchronize();
        });
        assertThat(launches).hasSize(1);
        return launches.get(0);
    }

    private static void assertMoves(Traffic traffic, long read, long written) {
        assertThat(SECTOR * traffic.reads().sectors())
                .as("read by " + traffic.function())
                .isEqualTo(read);
        assertThat(SECTOR * traffic.writes().sectors())
                .as("written by " + traffic.function())
                .isEqualTo(written);
    }
}
