package dev.heddle.benchmarks.latency;

import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.lang.ref.WeakReference;
import java.util.concurrent.CompletableFuture;

/**
 * Prints how many milliseconds longer the slowest garbage collection takes during another thread's long call than the
 * slowest of as many with nothing running.
 */
public final class CollectionDelay {
    private static final int MILLIS_BETWEEN = 100;

    private CollectionDelay() {}

    public static void main(String[] arguments) throws InterruptedException {
        try (Device device = Device.open()) {
            Runnable longCall =
                    switch (arguments[0]) {
                        case "steps" -> manySteps(device);
                        case "element" -> oneSlowElement(device);
                        default -> throw new IllegalArgumentException("Expected steps or element: " + arguments[0]);
                    };
            // The first collection has all of the start-up's garbage to deal with.
            collect();
            CompletableFuture<Void> call = CompletableFuture.runAsync(longCall);
            double busy = 0;
            int collections = 0;
            for (Thread.sleep(MILLIS_BETWEEN); !call.isDone(); Thread.sleep(MILLIS_BETWEEN)) {
                busy = Math.max(busy, collect());
                collections++;
            }
            call.join();
            if (collections == 0) {
                throw new IllegalStateException("The call ended before any collection began");
            }
            double idle = 0;
            for (int i = 0; i < collections; i++) {
                Thread.sleep(MILLIS_BETWEEN);
                idle = Math.max(idle, collect());
            }
            System.out.println(busy - idle);
        }
    }

    /** The milliseconds until garbage is gone: while an array is pinned, a request may return with nothing done. */
    private static double collect() {
        WeakReference<Object> garbage = new WeakReference<>(new Object());
        long start = System.nanoTime();
        while (!garbage.refersTo(null)) {
            System.gc();
        }
        return (System.nanoTime() - start) / 1e6;
    }

    /** Each core has 2^33 cell updates to do, so that the call is long on any machine. */
    private static Runnable manySteps(Device device) {
        ProbesKernels kernels = ProbesKernels.on(device);
        Grid<float[][]> plate = device.zeros(float[][].class, 4096, 4096);
        plate.fill(1);
        kernels.heatSteps(64, plate);
        return () -> {
            kernels.heatSteps(512 * Runtime.getRuntime().availableProcessors(), plate);
            Probes.expect(kernels.total(plate), 4096 * 4096);
        };
    }

    private static Runnable oneSlowElement(Device device) {
        ProbesKernels kernels = ProbesKernels.on(device);
        double[] start = {0.3};
        Grid<double[]> grid = device.copyOf(start);
        double settled = Probes.settle(start, 100, 0);
        Probes.expect(kernels.settle(grid, 100).toArray()[0], settled);
        return () -> Probes.expect(kernels.settle(grid, 1_000_000_000).toArray()[0], settled);
    }
}
