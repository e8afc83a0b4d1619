package dev.heddle.it.batch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.it.support.OnEveryDevice;
import dev.heddle.it.support.Tools;
import dev.heddle.runtime.Batch;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;

/** Batches that repeat themselves, which CUDA and HIP replay as graphs. */
@SuppressWarnings("try") // A batch need only be open.
class ReplayTest {
    private static final long SEED = Long.getLong("heddle.test.seed", 1);

    @OnEveryDevice
    void yeesSolverHasTheBitsOfPlainLoops(Device device) {
        Maxwell solver = new Maxwell(device, Maxwell.LAYER, 150);
        try (Batch batch = device.batch()) {
            solver.run();
        }
        solver.assertRanOnce();
    }

    /** One device takes them all, so each meets the graphs of those before. */
    @OnEveryDevice
    @Tag("large")
    void randomRoundsHaveThemToo(Device device) {
        Rounds rounds = new Rounds(device);
        for (long seed = SEED; seed < SEED + (Tools.LONG ? 1000 : 10); seed++) {
            Random random = new Random(seed * 31);
            int length = 1 + random.nextInt(random.nextInt(4) == 0 ? 200 : 12);
            List<IntConsumer> round =
                    Stream.generate(() -> call(rounds, random)).limit(length).toList();
            try (Batch batch = device.batch()) {
                for (int time = 0; time < 1200 / length; time++) {
                    for (IntConsumer call : round) {
                        call.accept(time);
                    }
                }
            }
            rounds.assertSame("seed " + seed);
        }
    }

    /** The call that fails is like the 300 before it in every argument. */
    @OnEveryDevice
    void aReplayedFailureNamesItsKernelAndSparesWhatWasDoneWith(Device device) {
        RoundsKernels kernels = RoundsKernels.on(device);
        Rounds rounds = new Rounds(device);
        Grid<int[]> done = device.copyOf(new int[] {10});
        Grid<int[]> left = device.copyOf(new int[] {300});
        assertThatThrownBy(() -> {
                    try (Batch batch = device.batch()) {
                        kernels.countDownInto(done, done);
                        for (int time = 0; time < 900; time++) {
                            rounds.mix(0, 1, 3);
                            kernels.countDownInto(left, left);
                            rounds.mix(1, 0, 5);
                        }
                    }
                })
                .isInstanceOf(ArithmeticException.class)
                .hasMessageContaining("Rounds.countDown");
        assertThat(CompletableFuture.supplyAsync(done::toArray).join()).containsExactly(9);
        for (Grid<int[]> spoiled : List.of(left, rounds.grid(0), rounds.grid(1))) {
            assertThatThrownBy(() ->
                            CompletableFuture.supplyAsync(spoiled::toArray).join())
                    .hasRootCauseInstanceOf(ArithmeticException.class);
        }
        Rounds again = new Rounds(device);
        try (Batch batch = device.batch()) {
            IntStream.range(0, 100).forEach(again::step);
        }
        again.assertSame("after the failure");
    }

    /** The batch has handed over the last call on the grid, but perhaps not yet its launch. */
    @OnEveryDevice
    @Tag("large")
    void anotherThreadSeesTheCallsThatWaitForAGraph(Device device) {
        for (int before : new int[] {300, 760}) {
            Rounds rounds = new Rounds(device);
            Rounds others = new Rounds(device);
            try (Batch batch = device.batch()) {
                IntStream.range(0, before).forEach(call -> rounds.mix(0, 1, 3));
                IntStream.range(before, 1030).forEach(call -> others.mix(0, 1, 3));
                CompletableFuture.runAsync(() -> rounds.assertSame("after " + before))
                        .join();
                IntStream.range(0, 100).forEach(others::step);
            }
            others.assertSame("after " + before);
        }
    }

    /** A device may give such a grid its memory only then. */
    @OnEveryDevice
    void aGridThatABatchMakesIsZeroAtItsFirstUseByAnyThread(Device device) {
        try (Grid<int[]> dirt = device.zeros(int[].class, 100)) {
            dirt.fill(7);
        }
        Grid<int[]> late;
        try (Batch batch = device.batch()) {
            device.zeros(int[].class, 100).close();
            late = device.zeros(int[].class, 100);
        }
        assertThat(CompletableFuture.supplyAsync(late::toArray).join()).containsOnly(0);
    }

    private static IntConsumer call(Rounds rounds, Random random) {
        int target = random.nextInt(Rounds.GRIDS);
        int source = random.nextInt(Rounds.GRIDS);
        int number = 1 + random.nextInt(40);
        IntConsumer seldom =
                switch (random.nextInt(4)) {
                    case 0 -> time -> rounds.fillFirstCell(target, time);
                    case 1 -> time -> rounds.copyFirstCell(target, source);
                    case 2 -> time -> rounds.assertTotal(source);
                    default -> time -> rounds.saltInSteps(target, 3);
                };
        return switch (random.nextInt(12)) {
            case 0 -> time -> rounds.salt(target, time);
            case 1 -> time -> rounds.mix(target, source, 1 + time / number);
            case 2 -> time -> rounds.swap(target, source);
            case 3 -> time -> rounds.renew(target);
            case 4 ->
                time -> {
                    if (time % number == 0) {
                        seldom.accept(time);
                    }
                };
            case 5, 6 -> time -> rounds.salt(target, number);
            default -> time -> rounds.mix(target, source, number);
        };
    }
}
