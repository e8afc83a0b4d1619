package dev.heddle.it.endurance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.it.support.Tools;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.Test;

/** Memory stays flat. The heap is small and touched in advance, so only native memory can make the process grow. */
class Soak {
    static final Object[] JVM_OPTIONS = {"-Xms128m", "-Xmx128m", "-XX:+AlwaysPreTouch", "-XX:MarkSweepDeadRatio=0"};

    private static final int MIB = 1 << 20;
    private static final int SAMPLES = 100;

    /** No launch is waited for, so only the device's queue holds the loop back. */
    @Test
    void overLaunches() throws IOException {
        try (Device device = Device.open()) {
            ChoresKernels kernels = ChoresKernels.on(device);
            Grid<byte[][][]> u = device.copyOf(new byte[][][] {{{5}}});
            Grid<byte[][][]> next = device.copyOf(u);
            assertFlat("launches", Tools.LONG ? 1_000_000 : 30_000, round -> kernels.spreadInto(next, u));
            assertThat(next.toArray()[0][0]).containsExactly(15);
        }
    }

    /** Each is closed with its grid still open. Loading a kernel is slow on OpenCL, so one in twenty does. */
    @Test
    void overDevicesOpenedAndClosed() throws IOException {
        assertFlat("devices", Tools.LONG ? 10_000 : 100, round -> {
            try (Device device = Device.open()) {
                Grid<byte[][][]> u = device.copyOf(new byte[][][] {{{1, 2}}});
                assertThat(round % 20 == 0 ? ChoresKernels.on(device).total(u) : Chores.totalByLoop(u.toArray()))
                        .isEqualTo(3);
            }
        });
    }

    @Test
    void overTemporariesThatAreNeverClosed() throws IOException {
        try (Device device = Device.open()) {
            Grid<int[]> kept = device.copyOf(new int[] {7});
            assertFlat("unclosed 4 MB grids", Tools.LONG ? 20_000 : 400, round -> {
                device.zeros(int[].class, MIB);
                // Memory becomes resident only once the device has written it.
                device.synchronize();
            });
            assertThat(kept.toArray()).containsExactly(7);
        }
    }

    /** A quarter as many rounds come first, for caches and pools to fill. */
    private static void assertFlat(String what, int rounds, IntConsumer round) throws IOException {
        double residentBefore = peakResidentMib(rounds / 4, round);
        double heapBefore = liveHeapMib();
        double resident = peakResidentMib(rounds, round);
        double heap = liveHeapMib();
        String report = String.format(
                Locale.ROOT,
                "%d %s on %s: resident %.0f to %.0f MiB, live heap %.1f to %.1f MiB",
                rounds,
                what,
                System.getProperty("heddle.device"),
                residentBefore,
                resident,
                heapBefore,
                heap);
        System.out.println(report);
        assertThat(resident - residentBefore).as(report).isLessThan(16);
        assertThat(heap - heapBefore).as(report).isLessThan(1);
    }

    private static double peakResidentMib(int rounds, IntConsumer round) throws IOException {
        double peak = 0;
        for (int i = 0; i < rounds; i++) {
            round.accept(i);
            if (i % Math.max(1, rounds / SAMPLES) == 0) {
                String status = Files.readString(Path.of("/proc/self/status"));
                peak = Math.max(peak, Long.parseLong(status.replaceFirst("(?s).*VmRSS:\\s*(\\d+).*", "$1")) / 1024.0);
            }
        }
        return peak;
    }

    private static double liveHeapMib() {
        System.gc();
        return (double) (Runtime.getRuntime().totalMemory()
                        - Runtime.getRuntime().freeMemory())
                / MIB;
    }
}
