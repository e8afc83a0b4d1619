package dev.heddle.it.drivers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.it.support.DriverDouble;
import dev.heddle.runtime.backend.DeviceUnavailableException;
import dev.heddle.runtime.driver.Arguments;
import dev.heddle.runtime.driver.Buffer;
import dev.heddle.runtime.driver.CommandQueue;
import dev.heddle.runtime.driver.Context;
import dev.heddle.runtime.driver.Dim3;
import dev.heddle.runtime.driver.DriverException;
import dev.heddle.runtime.driver.EntryPoint;
import dev.heddle.runtime.driver.GraphQueue;
import dev.heddle.runtime.driver.KernelLaunch;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What the runtime makes of a driver that fails. */
class InjectedFailures {
    private static final int UNKNOWN_ERROR = 999;

    private final Vendor vendor = Vendor.underTest();

    @AfterEach
    void restore() {
        Stream.of("FAIL", "DEVICES", "DRIVER").forEach(setting -> DriverDouble.set(setting, ""));
    }

    @Test
    void everyCallsFailureIsThrownAndLeaksNothing() {
        // CUDA frees everything with its last context, which would hide a leak.
        Context witness = vendor.driver().open(0);
        DriverDouble.calls();
        int before = DriverDouble.liveObjects();
        useEverything();
        assertThat(DriverDouble.liveObjects()).isEqualTo(before);
        Set<String> calls = DriverDouble.calls().keySet();
        assertThat(calls).hasSizeGreaterThan(25);
        for (String call : calls) {
            int live = DriverDouble.liveObjects();
            DriverDouble.set("FAIL", call + ":1:" + UNKNOWN_ERROR);
            assertThatThrownBy(this::useEverything, call)
                    .isInstanceOfAny(DriverException.class, DeviceUnavailableException.class)
                    .hasMessageContainingAll(call.replace("_v2", ""), "error " + UNKNOWN_ERROR);
            // Only what the failed call itself was to release may be left.
            assertThat(DriverDouble.liveObjects() - live)
                    .as(call)
                    .isLessThanOrEqualTo(call.matches(".*(Free|Destroy|Unload).*") ? 1 : 0);
            if (call.contains("PrimaryCtxRelease")) {
                assertThat(org.bytedeco.cuda.global.cudart.cuDevicePrimaryCtxRelease(0))
                        .isZero();
            }
        }
        witness.close();
    }

    @Test
    void noDeviceIsNoCauseForAWarning() {
        vendor.driver().devices();
        DriverDouble.set("DEVICES", "0");
        assertUnavailable(false, "reports no device");
    }

    @Test
    void aDriverThatCannotServeIs() {
        vendor.driver().devices();
        DriverDouble.set("FAIL", (vendor == Vendor.CUDA ? "cuInit" : "hipInit") + ":1:" + UNKNOWN_ERROR);
        assertUnavailable(true, "does not start");
        if (vendor == Vendor.CUDA) {
            DriverDouble.set("DRIVER", "11080");
            assertUnavailable(true, "supports CUDA 11.8, and Heddle needs 12.0");
        }
    }

    @Test
    void oneThreadAlternatesBetweenTwoGpus() {
        vendor.driver().devices();
        DriverDouble.set("DEVICES", "2");
        try (Context first = vendor.driver().open(0);
                Context second = vendor.driver().open(1)) {
            CommandQueue firsts = first.openQueue();
            CommandQueue seconds = second.openQueue();
            Buffer one = Transfers.upload(first, firsts, new byte[] {1});
            Buffer two = Transfers.upload(second, seconds, new byte[] {2});
            firsts.synchronize();
            assertThat(Transfers.bytes(firsts, one)).containsExactly(1);
            assertThat(Transfers.bytes(seconds, two)).containsExactly(2);
        }
    }

    private void assertUnavailable(boolean present, String reason) {
        assertThatThrownBy(vendor.driver()::devices)
                .hasMessageContaining(reason)
                .isInstanceOfSatisfying(
                        DeviceUnavailableException.class,
                        e -> assertThat(e.isPresent()).isEqualTo(present));
    }

    private void useEverything() {
        try (Context context = vendor.driver().open(0)) {
            GraphQueue queue = (GraphQueue) context.openQueue();
            Buffer first = Transfers.upload(context, queue, new byte[64]);
            Buffer second = context.allocate(64);
            IntStream.of(1, 2, 4).forEach(width -> queue.fill(second, 0, 64, width, 1));
            queue.copy(first, 0, second, 0, 8);
            queue.copyRows(new CommandQueue.Rows(first, 0, 8), new CommandQueue.Rows(second, 0, 16), 4, 2);
            EntryPoint write =
                    context.load(HandWritten.kernel(vendor, "faults")).entryPoint("write_at");
            queue.launch(
                    write,
                    Dim3.of(write.residentBlocks(1)),
                    Dim3.of(1),
                    new Arguments().addBuffer(first).addInt(0));
            KernelLaunch node = new KernelLaunch(
                    write,
                    Dim3.of(1),
                    Dim3.of(1),
                    new Arguments().addBuffer(first).addInt(0));
            GraphQueue.Graph graph = queue.instantiate(List.of(node, node));
            graph.update(1, node);
            graph.launch();
            Transfers.download(queue, first);
            context.free(first);
        }
    }
}
