package dev.heddle.it.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.it.support.Cells;
import dev.heddle.it.support.OnEveryDevice;
import dev.heddle.it.support.Primitive;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;

class ThreadsTest {
    private static final int THREADS = 6;

    private final ExecutorService threads = Executors.newFixedThreadPool(THREADS);

    @AfterEach
    void stopThreads() {
        threads.shutdownNow();
    }

    /** A step that another came between would leave the shared pair off its sequence. */
    @OnEveryDevice
    @Tag("racing")
    void callsOnTheSameGridsRunOneAtATime(Device device) throws InterruptedException, ExecutionException {
        int rounds = 25;
        SamplesKernels kernels = SamplesKernels.on(device);
        Grid<int[][]> a = device.zeros(int[][].class, 3, 50);
        Grid<int[][]> b = device.zeros(int[][].class, 3, 50);
        b.fill(1);
        Callable<Long> work = () -> {
            long total = 0;
            for (int round = 0; round < rounds; round++) {
                kernels.exchangeSteps(1, a, b);
                try (Grid<int[]> own = device.copyOf(new int[] {round, 1})) {
                    total += kernels.sum(own);
                }
            }
            return total;
        };
        for (Future<Long> total : threads.invokeAll(Collections.nCopies(THREADS, work))) {
            assertThat(total.get()).isEqualTo(rounds * (rounds + 1) / 2);
        }
        Samples.Pair pair = new Samples.Pair(0, 1);
        for (int step = 0; step < THREADS * rounds; step++) {
            pair = Samples.exchange(new int[][] {{pair.a()}}, new int[][] {{pair.b()}}, 0, 0);
        }
        int last = pair.b();
        Cells.assertHolds(b, Cells.filled(Primitive.INT, b.shape(), at -> last));
    }

    @OnEveryDevice
    @Tag("racing")
    void aGridClosedUnderOtherThreadsGivesThemTheRightSumOrSaysSo(Device device) throws InterruptedException {
        Grid<int[]> ones = ones(device, 5000);
        closeUnderReaders(device, ones, ones::close);
    }

    @OnEveryDevice
    @Tag("racing")
    void soDoesADevice(Device device) throws InterruptedException {
        closeUnderReaders(device, ones(device, 5000), device::close);
    }

    @OnEveryDevice
    void anInterruptNeitherCutsACallShortNorIsLost(Device device) {
        Grid<int[]> ones = ones(device, 100_000);
        SamplesKernels kernels = SamplesKernels.on(device);
        assertThat(kernels.sum(ones)).isEqualTo(100_000);
        Thread.currentThread().interrupt();
        try {
            assertThat(kernels.sum(ones)).isEqualTo(100_000);
        } finally {
            assertThat(Thread.interrupted()).isTrue();
        }
    }

    private void closeUnderReaders(Device device, Grid<int[]> ones, Runnable close) throws InterruptedException {
        SamplesKernels kernels = SamplesKernels.on(device);
        long size = ones.size();
        CountDownLatch started = new CountDownLatch(THREADS);
        Callable<Long> reader = () -> {
            started.countDown();
            long sum = size;
            while (sum == size) {
                sum = kernels.sum(ones);
            }
            return sum;
        };
        assertThat(kernels.sum(ones)).isEqualTo(size);
        List<Future<Long>> readers =
                Stream.generate(() -> threads.submit(reader)).limit(THREADS).toList();
        started.await();
        close.run();
        for (Future<Long> ended : readers) {
            assertThatThrownBy(ended::get)
                    .cause()
                    .isInstanceOf(IllegalStateException.class)
                    .hasMessageEndingWith("is closed");
        }
    }

    private static Grid<int[]> ones(Device device, int length) {
        Grid<int[]> ones = device.zeros(int[].class, length);
        ones.fill(1);
        return ones;
    }
}
