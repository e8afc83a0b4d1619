package dev.heddle.it.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.it.support.DriverDouble;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;

/** Threads that hand grids to each other and never wait. A double runs only the work that something waits for. */
class StreamsTest {
    private final List<ExecutorService> threads =
            Stream.generate(Executors::newSingleThreadExecutor).limit(3).toList();

    @AfterEach
    void stopThreads() {
        threads.forEach(ExecutorService::shutdownNow);
    }

    @OnEveryGpu
    void callsOnOneGridKeepTheirOrderWhicheverThreadMakesThem(Device device) {
        SolverKernels kernels = SolverKernels.on(device);
        Random random = new Random(1);
        double[][] expected =
                Stream.generate(() -> random.doubles(40).toArray()).limit(4).toArray(double[][]::new);
        List<Grid<double[]>> grids =
                new ArrayList<>(Stream.of(expected).map(device::copyOf).toList());
        for (int call = 0; call < 300; call++) {
            int target = random.nextInt(grids.size());
            int first = random.nextInt(grids.size());
            int second = random.nextInt(grids.size());
            int kind = random.nextInt(4);
            on(random.nextInt(threads.size()), () -> {
                switch (kind) {
                    case 0 -> grids.get(target).copyFrom(grids.get(first));
                    case 1 ->
                        grids.set(target, kernels.add(grids.get(first), -0.5, grids.get(second)))
                                .close();
                    default -> kernels.addInto(grids.get(target), grids.get(first), -0.5, grids.get(second));
                }
            });
            expected[target] = IntStream.range(0, 40)
                    .mapToDouble(i ->
                            kind == 0 ? expected[first][i] : Solver.add(expected[first], -0.5, expected[second], i))
                    .toArray();
        }
        assertThat(grids.stream().map(Grid::toArray).toArray(double[][]::new)).isDeepEqualTo(expected);
    }

    @OnEveryGpu
    void aThreadWaitsForTheCallThatWroteItsGridAndNotForTheLongOneAfterIt(Device device) {
        DriverCallsTest.requireDouble(device);
        SolverKernels kernels = SolverKernels.on(device);
        Grid<int[]> seeds = device.zeros(int[].class, 8);
        Grid<int[]> small = kernels.quotient(device.copyOf(new int[] {4, 5}));
        kernels.churnInto(seeds, seeds, 1000);

        List<String> finished =
                functions(() -> on(0, () -> assertThat(kernels.quotients(small)).isEqualTo(9)));
        assertThat(finished).hasSize(2).noneMatch(function -> function.contains("churn"));
        assertThat(functions(device::synchronize)).singleElement().asString().contains("churn");
    }

    @OnEveryGpu
    void moreThreadsThanStreamsEachGetTheirOwnFailure(Device device) throws Exception {
        SolverKernels kernels = SolverKernels.on(device);
        int count = 48;
        CountDownLatch queued = new CountDownLatch(count);
        Object turn = new Object();
        ExecutorService many = Executors.newFixedThreadPool(count);
        List<Future<Grid<int[]>>> outcomes = IntStream.range(0, count)
                .mapToObj(thread -> many.submit(() -> {
                    Grid<int[]> out;
                    synchronized (turn) {
                        out = kernels.quotient(device.copyOf(new int[] {thread % 3}));
                    }
                    queued.countDown();
                    queued.await();
                    device.synchronize();
                    return out;
                }))
                .toList();
        many.shutdown();
        for (int thread = 0; thread < count; thread++) {
            if (thread % 3 == 0) {
                assertThatThrownBy(outcomes.get(thread)::get).hasCauseInstanceOf(ArithmeticException.class);
            } else {
                assertThat(outcomes.get(thread).get().toArray()).containsExactly(100 / (thread % 3));
            }
        }
    }

    @OnEveryGpu
    void aFailureSpoilsWhatItsThreadComputedAfterItAndNothingElse(Device device) {
        SolverKernels kernels = SolverKernels.on(device);
        List<Grid<int[]>> grids = new ArrayList<>();
        on(0, () -> {
            grids.add(kernels.quotient(device.copyOf(new int[] {4})));
            grids.add(kernels.quotient(device.copyOf(new int[] {0})));
            grids.add(device.copyOf(grids.get(1)));
            grids.add(device.copyOf(new int[] {7}));
        });
        assertThat(grids.get(0).toArray()).containsExactly(25);
        assertThat(grids.get(3).toArray()).containsExactly(7);
        on(0, () -> grids.add(kernels.churn(grids.get(1), 1)));
        for (int spoiled : new int[] {1, 2, 4}) {
            assertThatThrownBy(grids.get(spoiled)::toArray).hasCauseInstanceOf(ArithmeticException.class);
        }
        assertThatThrownBy(() -> on(0, device::synchronize)).hasCauseInstanceOf(ArithmeticException.class);
    }

    @OnEveryGpu
    void closingThrowsTheFailureOfAThreadThatNeverWaited(Device device) {
        on(0, () -> SolverKernels.on(device).quotient(device.copyOf(new int[] {0})));
        device.synchronize();
        assertThatThrownBy(device::close).isInstanceOf(ArithmeticException.class);
    }

    private void on(int thread, Runnable calls) {
        CompletableFuture.runAsync(calls, threads.get(thread)).join();
    }

    private static List<String> functions(Runnable work) {
        return DriverDouble.traffic(work).stream()
                .map(DriverDouble.Traffic::function)
                .toList();
    }
}
