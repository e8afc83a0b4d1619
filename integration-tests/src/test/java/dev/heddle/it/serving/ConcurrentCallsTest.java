package dev.heddle.it.serving;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.it.support.Cpus;
import dev.heddle.it.support.OnEveryDevice;
import dev.heddle.it.support.OnTheCpu;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;

/** A call waits for those on its own grids, and for no others. */
@Tag("racing")
class ConcurrentCallsTest {
    private static final int[] TABLE = IntStream.range(0, 256).toArray();
    private static final long SQUARES = 255 * 256 * 511 / 6;

    private final ExecutorService threads = Executors.newCachedThreadPool();

    @AfterEach
    void stopThreads() {
        threads.shutdownNow();
    }

    @OnTheCpu
    void callsEndWhileALongKernelHasAllThreadsAndReadsTheirTable() {
        try (Cpus cpus = new Cpus("threads=2", "threads=2 code=jvm")) {
            cpus.each(device -> {
                RequestsKernels kernels = RequestsKernels.on(device);
                Consumer<Grid<int[]>> otherCalls = table -> {
                    assertThat(kernels.dot(table, table)).isEqualTo(SQUARES);
                    try (Grid<int[][]> worthTwoThreads = device.zeros(int[][].class, 400, 400)) {
                        worthTwoThreads.fill(3);
                        device.synchronize();
                        assertThat(kernels.total(worthTwoThreads)).isEqualTo(3 * 400 * 400);
                    }
                };
                otherCalls.accept(device.copyOf(TABLE));
                assertThat(IntStream.range(17, 24).anyMatch(bits -> outlasts(device, 1L << bits, otherCalls)))
                        .as("the other calls ended first")
                        .isTrue();
            });
        }
    }

    @OnTheCpu
    void aWriteWaitsForTheKernelThatReadsItsGrid() {
        try (Device device = Device.open("cpu")) {
            assertThat(outlasts(device, 1 << 18, table -> table.fill(7))).isFalse();
            assertThat(outlasts(device, 1 << 18, Grid::close)).isFalse();
        }
    }

    /** On the CPU a reshaped view takes the padding out of its grid, and a collection has the grid moved back. */
    @OnEveryDevice
    void readersShareAGridWhateverTheirViews(Device device) throws Exception {
        int rows = 60;
        int columns = 301;
        int[][] cells = new int[rows][columns];
        Arrays.setAll(
                cells, y -> IntStream.range(y * columns, (y + 1) * columns).toArray());
        long last = (long) rows * columns - 1;
        RequestsKernels kernels = RequestsKernels.on(device);
        for (int round = 0; round < 8; round++) {
            Grid<int[][]> grid = device.copyOf(cells);
            List<Grid<int[][]>> views = List.of(grid, grid.transpose(), grid.reshape(int[][].class, columns, rows));
            CyclicBarrier together = new CyclicBarrier(views.size(), round % 4 == 0 ? System::gc : () -> {});
            List<Future<?>> readers = new ArrayList<>();
            for (Grid<int[][]> view : views) {
                readers.add(threads.submit(() -> {
                    together.await();
                    for (int call = 0; call < 4; call++) {
                        assertThat(kernels.total(view)).isEqualTo(last * (last + 1) / 2);
                    }
                    return null;
                }));
            }
            for (Future<?> reader : readers) {
                reader.get();
            }
            assertThat(grid.toArray()).isDeepEqualTo(cells);
        }
    }

    /** Whether a kernel that was running before some calls on its table is still running after them. */
    private boolean outlasts(Device device, long turns, Consumer<Grid<int[]>> calls) {
        RequestsKernels kernels = RequestsKernels.on(device);
        Grid<int[]> table = device.copyOf(TABLE);
        Grid<long[]> result = kernels.churn(table, 1);
        CompletableFuture<Thread> caller = new CompletableFuture<>();
        CompletableFuture<Void> call = CompletableFuture.runAsync(
                () -> {
                    caller.complete(Thread.currentThread());
                    kernels.churnInto(result, table, turns);
                },
                threads);
        while (!call.isDone() && !isInKernel(caller.join())) {
            Thread.onSpinWait();
        }
        calls.accept(table);
        boolean outlasts = isInKernel(caller.join());
        call.join();
        assertThat(result.toArray()[255]).isEqualTo(Requests.churn(TABLE, turns, 255));
        return outlasts;
    }

    private static boolean isInKernel(Thread thread) {
        return Arrays.stream(thread.getStackTrace())
                .anyMatch(frame -> frame.getClassName().endsWith(".CpuBackend"));
    }
}
