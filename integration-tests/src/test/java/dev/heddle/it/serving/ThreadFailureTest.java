package dev.heddle.it.serving;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.it.support.OnEveryDevice;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import dev.heddle.runtime.Region;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;

/** Who hears of a kernel's failure. */
class ThreadFailureTest {
    private static final int THREADS = 16;

    private final ExecutorService caller = Executors.newSingleThreadExecutor();

    @AfterEach
    void stopCaller() {
        caller.shutdownNow();
    }

    @OnEveryDevice
    void theCallerGetsTheFailureABystanderNothingAndAReaderOfTheOutputAnException(Device device) {
        RequestsKernels kernels = RequestsKernels.on(device);
        Grid<int[]> divisors = device.copyOf(new int[] {5, 0, 4});
        Grid<int[]> out = device.zeros(int[].class, 3);
        Grid<int[]> unrelated = device.copyOf(new int[] {1, 2, 3});
        CompletableFuture<Void> call = onCaller(() -> kernels.hundredOverInto(out, divisors));

        assertThat(unrelated.toArray()).containsExactly(1, 2, 3);
        assertThat(kernels.dot(unrelated, divisors)).isEqualTo(17);
        device.synchronize();
        assertSpoiled(out::toArray);
        assertSpoiled(() -> kernels.dot(out, unrelated));
        assertSpoiled(() -> device.copyOf(out).toArray());
        assertSpoiled(() -> kernels.lookUp(out, device.zeros(int[].class, 1)).toArray());

        assertFailsOnce(device, call);
        assertSpoiled(out::toArray);
        kernels.hundredOverInto(out, unrelated);
        assertThat(out.toArray()).containsExactly(100, 50, 33);
    }

    @OnEveryDevice
    void aFailedStateIsSpoiledUntilItIsOverwritten(Device device) {
        Grid<int[]> state = device.copyOf(new int[] {5, 200, 4});
        assertFailsOnce(device, onCaller(() -> RequestsKernels.on(device).hundredOverSteps(2, state)));
        assertSpoiled(state::toArray);
        state.slice(0, 0, 1).fill(1);
        assertSpoiled(state::toArray);
        state.copyFrom(new int[] {7, 8, 9});
        assertThat(state.toArray()).containsExactly(7, 8, 9);
    }

    @OnEveryDevice
    void aKernelsOwnCheckSpoilsItsOutputAndARefusedCallDoesNot(Device device) {
        RequestsKernels kernels = RequestsKernels.on(device);
        Grid<int[]> out = device.copyOf(new int[] {1, 2});
        Grid<int[]> tooLong = device.copyOf(new int[] {1, 2, 3});
        assertThatThrownBy(onCaller(() -> kernels.checkedInto(out, tooLong))::join)
                .hasCauseExactlyInstanceOf(IllegalArgumentException.class);
        assertThat(out.toArray()).containsExactly(1, 2);

        for (int cell : new int[] {-1, 0}) {
            Class<? extends Exception> type = cell < 0 ? IllegalArgumentException.class : IllegalStateException.class;
            Grid<int[]> cells = device.copyOf(new int[] {1, cell});
            Runnable call = () -> {
                kernels.checkedInto(out, cells);
                device.synchronize();
            };
            assertThatThrownBy(onCaller(call)::join).hasCauseExactlyInstanceOf(type);
            assertThatThrownBy(out::toArray)
                    .hasMessageContaining("another thread's call")
                    .hasCauseExactlyInstanceOf(type);
            out.fill(0);
        }
    }

    @OnEveryDevice
    void cellsThatTheFailedCallWasNotToWriteStaySound(Device device) {
        RequestsKernels upper = RequestsKernels.on(device).within(Region.between(new int[] {2}, new int[] {4}));
        Grid<int[]> out = device.copyOf(new int[] {1, 2, 3, 4});
        Grid<int[]> zeros = device.zeros(int[].class, 4);
        assertFailsOnce(device, onCaller(() -> upper.hundredOverInto(out, zeros)));
        assertThat(out.slice(0, 0, 2).toArray()).containsExactly(1, 2);
        assertSpoiled(out.slice(0, 1, 3)::toArray);
        upper.hundredOverInto(out, device.copyOf(new int[] {0, 0, 10, 20}));
        assertThat(out.toArray()).containsExactly(1, 2, 10, 5);
    }

    @OnEveryDevice
    @Tag("racing")
    void amongManyThreadsEachFailureReachesItsCallerAndNoOther(Device device) throws Exception {
        Grid<int[]> squares =
                device.copyOf(IntStream.range(0, 50).map(i -> i * i).toArray());
        ExecutorService threads = Executors.newFixedThreadPool(THREADS);
        try {
            List<Future<?>> all = new ArrayList<>();
            for (int thread = 0; thread < THREADS; thread++) {
                Random random = new Random(thread);
                all.add(threads.submit(() -> IntStream.range(0, 12).forEach(round -> serve(device, squares, random))));
            }
            for (Future<?> thread : all) {
                thread.get();
            }
        } finally {
            threads.shutdownNow();
        }
    }

    /** One request, which fails in one of two ways a third of the time. */
    @SuppressWarnings("ThreadPriorityCheck") // Lets another thread wait between this one's launch and its wait.
    private static void serve(Device device, Grid<int[]> squares, Random random) {
        RequestsKernels kernels = RequestsKernels.on(device);
        int[] keys = random.ints(40, 1, 50).toArray();
        boolean divides = random.nextBoolean();
        boolean fails = random.nextInt(3) == 0;
        if (fails) {
            keys[random.nextInt(keys.length)] = divides ? 0 : 50;
        }
        try (Grid<int[]> in = device.copyOf(keys);
                Grid<int[]> out = device.zeros(int[].class, keys.length)) {
            int[] result = new int[keys.length];
            Runnable request = () -> {
                if (divides) {
                    kernels.hundredOverInto(out, in);
                } else {
                    kernels.lookUpInto(out, squares, in);
                }
                Thread.yield();
                out.copyTo(result);
            };
            if (fails) {
                assertThatThrownBy(request::run)
                        .isInstanceOf(divides ? ArithmeticException.class : IndexOutOfBoundsException.class)
                        .hasMessageContaining(divides ? "hundredOver" : "lookUp");
                device.synchronize();
            } else {
                request.run();
                assertThat(result)
                        .isEqualTo(IntStream.of(keys)
                                .map(key -> divides ? 100 / key : key * key)
                                .toArray());
            }
        }
    }

    /** Makes a call on the other thread, and gives its outcome once it has returned or thrown. */
    private CompletableFuture<Void> onCaller(Runnable call) {
        CompletableFuture<Void> outcome = CompletableFuture.runAsync(call, caller);
        outcome.exceptionally(thrown -> null).join();
        return outcome;
    }

    private void assertFailsOnce(Device device, CompletableFuture<Void> call) {
        assertThatThrownBy((call.isCompletedExceptionally() ? call : onCaller(device::synchronize))::join)
                .hasCauseExactlyInstanceOf(ArithmeticException.class);
        onCaller(device::synchronize).join();
    }

    private static void assertSpoiled(ThrowingCallable read) {
        assertThatThrownBy(read)
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining("another thread's call")
                .hasCauseExactlyInstanceOf(ArithmeticException.class);
    }
}
