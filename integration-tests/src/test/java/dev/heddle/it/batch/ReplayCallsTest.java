package dev.heddle.it.batch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.heddle.it.support.ChildJvm;
import dev.heddle.it.support.ChildProcess;
import dev.heddle.it.support.DriverDouble;
import dev.heddle.it.support.OnEveryDevice;
import dev.heddle.runtime.Batch;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;

/** What a batch asks of the driver, as a double counts it. */
@SuppressWarnings("try") // A batch need only be open.
class ReplayCallsTest {
    private static final int STEPS = 1000;
    private static final int ERROR = 999;

    /** How often each function was called. */
    private record Calls(Map<String, Integer> counts) {
        int of(String pattern) {
            return counts.entrySet().stream()
                    .filter(call -> call.getKey().matches(".*(" + pattern + ").*"))
                    .mapToInt(Map.Entry::getValue)
                    .sum();
        }

        int all() {
            return of("");
        }
    }

    @OnEveryDevice
    @Tag("large")
    void yeesSolverTakesAQuarterOfTheCallsAndWaitsOnce(Device device) {
        requireDouble(device);
        Calls batched = yee(device, Maxwell.LAYER, true);
        Calls single = yee(device, Maxwell.LAYER, false);
        assertThat(4 * batched.all()).as("%s against %s", batched, single).isLessThanOrEqualTo(single.all());
        assertThat(batched.of("StreamSynchronize")).isOne();
    }

    /** Two of a step's four launches change, and each of those takes an update. */
    @OnEveryDevice
    @Tag("large")
    void withoutItsLayerItTakesLittleMoreThanItsUpdates(Device device) {
        requireDouble(device);
        Calls batched = yee(device, List.of(), true);
        assertThat(batched.all()).as("%s", batched).isLessThan(2 * STEPS + 350);
    }

    @OnEveryDevice
    @Tag("large")
    void stepsOfOtherShapesAreReplayedToo(Device device) {
        requireDouble(device);
        assertReplayed(device, "rotating grids", 3, (rounds, time) -> {
            rounds.mix(0, 1, 2);
            rounds.mix(1, 2, 3);
            rounds.mix(2, 3, 4);
            rounds.swap(0, 1);
            rounds.swap(1, 2);
        });
        assertReplayed(
                device, "new grids", 4, (rounds, time) -> IntStream.range(0, 4).forEach(rounds::renew));
        for (int apart : new int[] {5, 45, 85}) {
            assertReplayed(device, "a total every " + apart, 4, (rounds, time) -> {
                mixAll(rounds, 4);
                if (time % apart == apart - 1) {
                    rounds.assertTotal(0);
                }
            });
        }
        assertReplayed(device, "another kernel now and then", 4, (rounds, time) -> {
            mixAll(rounds, 4);
            if (time % 101 == 0) {
                rounds.salt(0, time);
            }
        });
        assertReplayed(device, "a copy in each", 12, (rounds, time) -> {
            mixAll(rounds, 12);
            rounds.copyFirstCell(0, 1);
        });
        assertReplayed(device, "more than a graph holds", 150, (rounds, time) -> {
            mixAll(rounds, 149);
            rounds.salt(0, time);
        });
    }

    @OnEveryDevice
    void launchesThatAllChangeGetNoGraph(Device device) {
        requireDouble(device);
        assertThat(calls(device, STEPS, (rounds, time) -> rounds.salt(0, time)).of("Graph"))
                .isZero();
    }

    @OnEveryDevice
    void graphsAreBoundedAndGoWithTheirDevice(Device device) {
        requireDouble(device);
        int before = DriverDouble.liveObjects();
        try (Device other = reopened(device)) {
            Rounds rounds = new Rounds(other);
            DriverDouble.calls();
            try (Batch batch = other.batch()) {
                for (int round = 0; round < 80; round++) {
                    mixAll(rounds, 4 + round / 2);
                    rounds.fillFirstCell(0, round);
                }
            }
            rounds.assertSame("with many graphs");
            Calls calls = new Calls(DriverDouble.calls());
            assertThat(calls.of("GraphInstantiate")).isGreaterThan(35);
            assertThat(calls.of("GraphInstantiate") - calls.of("GraphExecDestroy"))
                    .isLessThanOrEqualTo(20);
        }
        assertThat(DriverDouble.liveObjects()).isEqualTo(before);
    }

    @OnEveryDevice
    @Tag("large")
    void aGraphIsRenewedAfterManyUpdates(Device device) {
        requireDouble(device);
        Calls calls = calls(device, 4500, (rounds, time) -> {
            rounds.mix(0, 1, 2);
            rounds.salt(1, time);
            rounds.salt(2, time);
        });
        assertThat(calls.of("GraphInstantiate")).isEqualTo(2);
    }

    @OnEveryDevice
    void aRefusedGraphCostsOnlyTimeAndARefusedLaunchIsThrown(Device device) {
        requireDouble(device);
        List<String> functions = calls(device, 200, Rounds::step).counts().keySet().stream()
                .filter(function -> function.matches(".*Graph.*|.*LaunchKernel"))
                .toList();
        assertThat(functions).hasSize(6);
        for (String function : functions) {
            int before = DriverDouble.liveObjects();
            try (Device other = reopened(device)) {
                Rounds rounds = new Rounds(other);
                Runnable steps = () -> inBatch(other, 200, rounds::step);
                DriverDouble.calls();
                DriverDouble.set("FAIL", function + (function.contains("Kernel") ? ":9:" : ":1:") + ERROR);
                if (function.contains("Launch")) {
                    assertThatThrownBy(steps::run).hasMessageContainingAll(function, "error " + ERROR);
                } else {
                    steps.run();
                    rounds.assertSame(function);
                    assertThat(new Calls(DriverDouble.calls()).of("LaunchKernel"))
                            .as(function)
                            .isGreaterThan(600);
                }
                Rounds again = new Rounds(other);
                inBatch(other, 100, again::step);
                again.assertSame("after " + function);
            } finally {
                DriverDouble.set("FAIL", "");
            }
            assertThat(DriverDouble.liveObjects()).as(function).isEqualTo(before);
        }
    }

    @OnEveryDevice
    void underAWatchdogOnlyBriefLaunchesJoinAGraph(Device device) {
        requireDouble(device);
        DriverDouble.set("WATCHDOG", "2000");
        try (Device watched = reopened(device)) {
            assertThat(calls(watched, 100, Rounds::step).of("GraphLaunch")).isPositive();
            Grid<int[][]> cells = watched.zeros(int[][].class, 2, 2);
            Grid<int[][]> blurred = watched.copyOf(cells);
            DriverDouble.calls();
            inBatch(watched, 300, time -> StagesKernels.on(watched).blurInto(blurred, cells, 1));
            assertThat(new Calls(DriverDouble.calls()).of("Graph")).isZero();
        } finally {
            DriverDouble.set("WATCHDOG", "");
        }
    }

    @OnEveryDevice
    @Tag("large")
    void theProfilerSaysWhatWasReplayed(Device device) {
        requireDouble(device);
        assertThat(profile(device, "true"))
                .containsPattern("Rounds.stir +576 ")
                .containsPattern("Queued Rounds.stir, Rounds.turn: 3232 calls, .* ms, with 3\\d{3} launches replayed");
        assertThat(profile(device, "false"))
                .containsPattern("Rounds.stir +3000 ")
                .doesNotContain("replayed");
    }

    private static String profile(Device like, String graphs) {
        return ChildProcess.of(ChildProcess.jdkTool("java"), "-XX:TieredStopAtLevel=1", "-Dheddle.profile")
                .with("-Dheddle.device=" + name(like), "-Dheddle.gpu.graphs=" + graphs, "-Dheddle.cache=off")
                .with("-cp", ChildJvm.CLASS_PATH, Rounds.class.getName())
                .run()
                .success();
    }

    /** On a device that has no graph yet, with the kernels loaded. */
    private static Calls yee(Device like, List<Maxwell.Slab> layer, boolean inBatch) {
        try (Device device = reopened(like)) {
            new Maxwell(device, layer, 1).run();
            Maxwell solver = new Maxwell(device, layer, STEPS);
            device.synchronize();
            DriverDouble.calls();
            if (inBatch) {
                inBatch(device, 1, once -> solver.run());
            } else {
                solver.run();
                device.synchronize();
            }
            Calls calls = new Calls(DriverDouble.calls());
            solver.assertRanOnce();
            return calls;
        }
    }

    private static void assertReplayed(Device like, String what, int launches, ObjIntConsumer<Rounds> step) {
        try (Device device = reopened(like)) {
            int steps = 3000 / launches;
            Calls calls = calls(device, steps, step);
            assertThat(calls.all()).as("%s: %s", what, calls).isLessThan(steps * launches / 3);
        }
    }

    private static Calls calls(Device device, int steps, ObjIntConsumer<Rounds> step) {
        Rounds rounds = new Rounds(device);
        DriverDouble.calls();
        inBatch(device, steps, time -> step.accept(rounds, time));
        Calls calls = new Calls(DriverDouble.calls());
        rounds.assertSame("counted");
        return calls;
    }

    private static void mixAll(Rounds rounds, int launches) {
        IntStream.range(0, launches).forEach(i -> rounds.mix(i % Rounds.GRIDS, (i + 1) % Rounds.GRIDS, 2 + i));
    }

    private static void inBatch(Device device, int steps, IntConsumer step) {
        try (Batch batch = device.batch()) {
            IntStream.range(0, steps).forEach(step);
        }
    }

    private static void requireDouble(Device device) {
        assumeTrue(DriverDouble.countsTraffic() && device.name().matches("(cuda|hip).*double.*"), "needs a double");
    }

    private static Device reopened(Device like) {
        return Device.open(name(like));
    }

    private static String name(Device device) {
        return device.name().split(" ", -1)[0];
    }
}
