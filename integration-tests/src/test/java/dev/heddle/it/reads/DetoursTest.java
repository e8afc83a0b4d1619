package dev.heddle.it.reads;

import static dev.heddle.it.reads.ComputedReadsTest.box;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.heddle.it.support.TunedDevice;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What footprints save, as the profiler's events tell. */
class DetoursTest {
    private static final int SIDE = 64;
    private static final long ROW_BYTES = 4L * SIDE;

    @TempDir
    Path directory;

    @Test
    void nothingIsCopiedWhereNoElementReadsAnothersCell() throws IOException {
        assertThat(copied(device -> {
                    Grid<int[][]> g = device.zeros(int[][].class, SIDE, SIDE);
                    SweepsKernels sweeps = SweepsKernels.on(device);
                    sweeps.within(box(9, 0, 10, SIDE)).cheapestInto(g, g);
                    sweeps.within(box(4, 4, SIDE, SIDE)).eliminatedInto(g, g, 3);
                    sweeps.betweenInto(g.slice(1, 0, SIDE, 2), g);
                    OffsetsKernels top = OffsetsKernels.on(device).within(box(0, 0, 10, SIDE));
                    top.wrappedInto(g, g, -10, 7);
                    top.wrappedInto(g, g, 10 + 3 * SIDE, 7);
                    top.mirroredInto(g.slice(0, 30, SIDE), g, 5, 0);
                    OffsetsKernels.on(device).within(box(8, 0, 15, SIDE)).resampledInto(g, g, 0.5f, 6.1);
                    top.paddedInto(g, g, -10, 0);
                    top.restrictedInto(g.slice(0, 20, 30), g);
                    OffsetsKernels.on(device).within(box(20, 0, 22, SIDE)).windowInto(g.slice(0, 5, SIDE), g, 3, 9);
                    OffsetsKernels.on(device).correctedSteps(2, g.slice(0, 30, SIDE), g);
                }))
                .isEmpty();
    }

    @Test
    void otherwiseOnlyTheRegionIsCopied() throws IOException {
        assertThat(copied(device -> {
                    Grid<int[][]> g = device.zeros(int[][].class, SIDE, SIDE);
                    SweepsKernels.on(device).within(box(9, 0, 11, SIDE)).cheapestInto(g, g);
                    OffsetsKernels top = OffsetsKernels.on(device).within(box(0, 0, 10, SIDE));
                    top.wrappedInto(g, g, -9, 7);
                    top.restrictedInto(g.slice(0, 19, 29), g);
                    OffsetsKernels.on(device).within(box(20, 0, 22, SIDE)).windowInto(g.slice(0, 4, SIDE), g, 3, 9);
                    SweepsKernels.on(device).within(box(5, 2, 6, 5)).chasedInto(g, g);
                }))
                .containsExactly(2 * ROW_BYTES, 10 * ROW_BYTES, 10 * ROW_BYTES, 2 * ROW_BYTES, 12L);
    }

    @Test
    void theMemoryOfADetourServesTheNextCall() {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        try (Device device = Device.open("cpu")) {
            Grid<int[][]> u = device.zeros(int[][].class, 2048, 2048);
            SweepsKernels.on(device).redBlackInto(u, u, 0);
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int sweep = 0; sweep < 4; sweep++) {
                SweepsKernels.on(device).redBlackInto(u, u, sweep % 2);
            }
            assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(u.size() * Integer.BYTES);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"best", "jvm"})
    void stepsTakeTimeTilesWhileTheirReachIsShort(String code) throws IOException {
        Consumer<Device> calls = device -> {
            Grid<int[][]> u = device.zeros(int[][].class, 2000, SIDE);
            OffsetsKernels.on(device).wrappedSteps(8, u, 2, -100);
            OffsetsKernels.on(device).windowSteps(8, u, 2, 1);
            OffsetsKernels.on(device).wrappedSteps(8, u, 100, 0);
        };
        assertThat(events("dev.heddle.Launch", calls, "cpu.code=" + code))
                .extracting(event -> event.getString("schedule").split(" ", -1)[0])
                .containsExactly("temporal", "temporal", "direct");
    }

    private List<Long> copied(Consumer<Device> calls) throws IOException {
        return events("dev.heddle.Copy", calls, "cpu.threads=1").stream()
                .map(event -> event.getLong("bytes"))
                .toList();
    }

    private List<RecordedEvent> events(String name, Consumer<Device> calls, String setting) throws IOException {
        Path file = directory.resolve("calls.jfr");
        try (Recording recording = new Recording()) {
            recording.start();
            TunedDevice.run("cpu", calls, "profile=true", setting);
            recording.stop();
            recording.dump(file);
        }
        return RecordingFile.readAllEvents(file).stream()
                .filter(event -> event.getEventType().getName().equals(name))
                .toList();
    }
}
