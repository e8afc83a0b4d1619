package dev.heddle.it.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.annotations.Index;
import dev.heddle.annotations.Stencil;
import dev.heddle.it.support.Cells;
import dev.heddle.it.support.OnTheCpu;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import dev.heddle.runtime.Region;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** What native code asks of the JVM that calls it: its stack, and leave to hold arrays in place. */
class NativeCallsTest {
    private static final int LOCAL = 4096;
    private static final int SMALL_STACK_BYTES = 160 << 10;

    @Stencil
    static long wander(int[] table, long turns, @Index int i) {
        int[] visits = new int[8];
        long sum = table[i];
        for (long turn = 0; turn < turns; turn++) {
            int at = (int) (sum >>> 33) % table.length;
            sum = sum * 6364136223846793005L + table[at] + visits[at & 7]++;
        }
        return sum;
    }

    @Stencil
    static double hoard(double[] a, @Index int i) {
        double[] first = new double[LOCAL];
        double[] second = new double[LOCAL];
        double[] third = new double[LOCAL];
        for (int k = 0; k < a.length; k++) {
            first[k] = a[k];
            second[LOCAL - 1 - k] = first[k / 2];
            third[k * 7] = second[LOCAL - 1 - k / 3];
        }
        return first[i] + second[LOCAL - 1 - i] + third[i * 7];
    }

    /** A collection that had to wait for the element would be the only one to end during the call. */
    @OnTheCpu
    void theCollectorRunsAndMovesTheGridsWhileOneElementLoops() {
        int[] table = IntStream.range(0, 61).map(i -> i * i).toArray();
        try (Device device = Device.open("cpu")) {
            NativeCallsTestKernels kernels = NativeCallsTestKernels.on(device).within(Region.of(1));
            kernels.wander(device.copyOf(table), 1).close();
            int collections = 0;
            for (long turns = 1 << 22; collections < 5 && turns <= 1 << 30; turns *= 4) {
                long asked = turns;
                CompletableFuture<long[]> call = CompletableFuture.supplyAsync(
                        () -> kernels.wander(device.copyOf(table), asked).toArray());
                for (collections = 0; !call.isDone(); collections++) {
                    System.gc();
                    LockSupport.parkNanos(20_000_000);
                }
                assertThat(call.join()[0]).isEqualTo(wander(table, turns, 0));
            }
            assertThat(collections).isGreaterThanOrEqualTo(5);
        }
    }

    @OnTheCpu
    void localArraysLargerThanTheThreadsFreeStackFit() throws Exception {
        double[] a = IntStream.range(0, 50).mapToDouble(i -> i * 0.37).toArray();
        try (Device device = Device.open("cpu")) {
            NativeCallsTestKernels kernels = NativeCallsTestKernels.on(device).within(Region.of(a.length));
            Grid<double[]> cells = device.copyOf(a);
            Grid<double[]> result = kernels.hoard(cells);
            result.fill(0);
            FutureTask<Void> call = new FutureTask<>(() -> kernels.hoardInto(result, cells), null);
            new Thread(null, call, "small stack", SMALL_STACK_BYTES).start();
            call.get();
            Cells.assertHolds(
                    result,
                    IntStream.range(0, a.length).mapToDouble(i -> hoard(a, i)).toArray());
        }
    }
}
