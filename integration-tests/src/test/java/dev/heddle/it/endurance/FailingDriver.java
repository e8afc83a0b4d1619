package dev.heddle.it.endurance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.it.support.DriverDouble;
import dev.heddle.it.support.Tools;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Fails the driver calls of a small program in turn: the first and last to each function, or in a long run all. */
class FailingDriver {
    private static final int ERROR = 999;
    private static final byte[][][] CELLS = Chores.random(1, 2, 3, 4);

    /** A cached program that the platform refuses is built from its source. */
    private static final String RECOVERED = "clCreateProgramWithBinary|clBuildProgram";

    /** Only what the failed call itself was to release may be left. */
    private static final String RELEASES = ".*(Free|Destroy|Unload|Release).*";

    @Test
    void eachFailureIsThrownLeaksNothingAndLeavesTheDeviceUsable() {
        // CUDA frees everything with its last device, which would hide a leak.
        try (Device witness = Device.open()) {
            work(witness);
            DriverDouble.calls();
            assertThat(failuresOfProgram()).isEmpty();
            Map<String, Integer> calls = DriverDouble.calls();
            assertThat(calls).hasSizeGreaterThan(20);
            calls.forEach((call, count) -> IntStream.rangeClosed(1, count)
                    .filter(nth -> Tools.LONG || nth == 1 || nth == count)
                    .forEach(nth -> checkFailing(call, nth)));
            work(witness);
        }
    }

    private static void checkFailing(String call, int nth) {
        String injection = call + ":" + nth + ":" + ERROR;
        int live = DriverDouble.liveObjects();
        DriverDouble.set("FAIL", injection);
        List<IllegalStateException> failures = failuresOfProgram();
        DriverDouble.set("FAIL", "");

        assertThat(failures)
                .as(injection)
                .hasSizeBetween(call.matches(RECOVERED) ? 0 : 1, 1)
                .allSatisfy(failure ->
                        assertThat(failure).hasMessageContainingAll(call.replace("_v2", ""), "error " + ERROR));
        assertThat(DriverDouble.liveObjects() - live).as(injection).isBetween(0, call.matches(RELEASES) ? 1 : 0);
    }

    /** Work that fails is done again on the same device, and must then be right. */
    private static List<IllegalStateException> failuresOfProgram() {
        List<IllegalStateException> failures = new ArrayList<>();
        try (Device device = Device.open()) {
            try {
                work(device);
            } catch (IllegalStateException e) {
                failures.add(e);
                work(device);
            }
        } catch (IllegalStateException e) {
            failures.add(e);
        }
        return failures;
    }

    private static void work(Device device) {
        try (Grid<byte[][][]> u = device.copyOf(CELLS);
                Grid<byte[][][]> copy = device.zeros(byte[][][].class, 2, 3, 8)) {
            copy.slice(2, 1, 5).copyFrom(u);
            assertThat(ChoresKernels.on(device).total(copy)).isEqualTo(Chores.totalByLoop(CELLS));
            assertThat(device.copyOf(u).toArray()).isEqualTo(CELLS);
            device.synchronize();
        }
    }
}
