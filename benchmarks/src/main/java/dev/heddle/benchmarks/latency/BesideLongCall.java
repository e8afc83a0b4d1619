package dev.heddle.benchmarks.latency;

import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;

/** Prints the milliseconds of the slowest sum of 256 cells during another thread's call of two seconds on all cores. */
public final class BesideLongCall {
    private static final int ELEMENTS_PER_CORE = 256;
    private static final long LONG_NANOS = 2_000_000_000;
    private static final int MILLIS_BETWEEN = 10;

    private BesideLongCall() {}

    public static void main(String[] arguments) throws InterruptedException {
        try (Device device = Device.open()) {
            ProbesKernels kernels = ProbesKernels.on(device);
            Grid<float[][]> small = device.zeros(float[][].class, 16, 16);
            small.fill(1);
            Runnable smallCall = () -> Probes.expect(kernels.total(small), 256);
            smallCall.run();

            double[] start = new double[ELEMENTS_PER_CORE * Runtime.getRuntime().availableProcessors()];
            Arrays.fill(start, 0.3);
            Grid<double[]> grid = device.copyOf(start);
            int turns = turnsForLongCall(kernels, grid);
            CompletableFuture<Grid<double[]>> call = CompletableFuture.supplyAsync(() -> kernels.settle(grid, turns));
            double slowest = 0;
            for (Thread.sleep(MILLIS_BETWEEN); !call.isDone(); Thread.sleep(MILLIS_BETWEEN)) {
                slowest = Math.max(slowest, Timings.millis(1, smallCall)[0]);
            }
            Probes.expect(call.join().toArray()[0], Probes.settle(start, 100, 0));
            if (slowest == 0) {
                throw new IllegalStateException("The long call ended before any small one began");
            }
            System.out.println(slowest);
        }
    }

    private static int turnsForLongCall(ProbesKernels kernels, Grid<double[]> grid) {
        kernels.settle(grid, 1).close();
        for (int turns = 1 << 10; ; turns *= 2) {
            long start = System.nanoTime();
            kernels.settle(grid, turns).toArray();
            long nanos = System.nanoTime() - start;
            if (nanos > LONG_NANOS / 8) {
                return Math.toIntExact(turns * LONG_NANOS / nanos);
            }
        }
    }
}
