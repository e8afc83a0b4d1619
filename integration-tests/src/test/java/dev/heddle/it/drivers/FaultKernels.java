package dev.heddle.it.drivers;

import dev.heddle.it.support.DriverDouble;
import dev.heddle.runtime.driver.Arguments;
import dev.heddle.runtime.driver.Buffer;
import dev.heddle.runtime.driver.CommandQueue;
import dev.heddle.runtime.driver.Context;
import dev.heddle.runtime.driver.Dim3;
import dev.heddle.runtime.driver.Program;

/** Launches the kernels of {@code faults.inc} on a buffer of zeros, in a context that may be left with a fault. */
final class FaultKernels implements AutoCloseable {
    static final int CELLS = 2048;

    final Context context = Vendor.underTest().driver().open(0);
    final CommandQueue queue = context.openQueue();
    final Buffer cells = context.allocate(CELLS * Integer.BYTES);

    private final Program program = context.load(HandWritten.kernel(Vendor.underTest(), "faults"));

    FaultKernels() {
        queue.fill(cells, 0, cells.bytes(), 1, 0);
    }

    void launch(String kernel, Dim3 blocks, Dim3 threads, Arguments arguments) {
        queue.launch(program.entryPoint(kernel), blocks, threads, arguments);
    }

    int[] run(String kernel, int blocks, int threads, int n) {
        launch(
                kernel,
                Dim3.of(blocks),
                Dim3.of(threads),
                new Arguments().addBuffer(cells).addInt(n));
        return Transfers.ints(queue, cells);
    }

    @Override
    public void close() {
        DriverDouble.recover();
        context.close();
    }
}
