package dev.heddle.benchmarks;

import com.sun.management.ThreadMXBean;
import dev.heddle.benchmarks.workload.StencilWorkload;
import dev.heddle.benchmarks.workload.Trial;
import dev.heddle.benchmarks.workload.Workload;
import dev.heddle.runtime.Device;
import java.lang.management.ManagementFactory;
import java.util.Arrays;

/** Measures the memory that {@code Steps} takes on the CPU device, whose grids lie on the heap. */
final class StepsMemory {
    /** One copy of the state, and a twentieth more for each thread's tile buffers and the classes that get loaded. */
    static final double TARGET = 1.05;

    private StepsMemory() {}

    static boolean appliesTo(Workload workload) {
        return workload instanceof StencilWorkload<?> && workload.count() > 1;
    }

    /** All that any thread allocates during the first call, as a multiple of the state: a bound on the peak. */
    static double extraCopies(Workload workload) {
        try (Device device = Device.open("cpu");
                Trial trial = workload.on(device)) {
            device.synchronize();
            long before = allocated();
            trial.run(1);
            double stateBytes = workload.bytes() / (2.0 * workload.count());
            return (allocated() - before) / stateBytes;
        }
    }

    private static long allocated() {
        ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
        return Arrays.stream(threads.getThreadAllocatedBytes(threads.getAllThreadIds()))
                .sum();
    }
}
