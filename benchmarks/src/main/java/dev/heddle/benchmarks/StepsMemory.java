package dev.heddle.benchmarks;

import com.sun.management.ThreadMXBean;
import dev.heddle.benchmarks.workload.StencilWorkload;
import dev.heddle.benchmarks.workload.Trial;
import dev.heddle.benchmarks.workload.Workload;
import dev.heddle.runtime.Device;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** Measures the memory that {@code Steps} takes on the CPU device, on the heap or beside it. */
final class StepsMemory {
    /** One copy of the state, and a twentieth more for each thread's tile buffers and the classes that get loaded. */
    static final double TARGET = 1.05;

    private static final Path PROCESS = Path.of("/proc/self");

    private StepsMemory() {}

    static boolean appliesTo(Workload workload) {
        return workload instanceof StencilWorkload<?> && workload.count() > 1;
    }

    /**
     * What the first call takes, as a multiple of the state: all that any thread allocates on the heap, or the growth of
     * the process at its peak if that is more.
     */
    static double extraCopies(Workload workload) throws IOException {
        try (Device device = Device.open("cpu");
                Trial trial = workload.on(device)) {
            device.synchronize();
            // Lowers the recorded peak to the present size.
            Files.writeString(PROCESS.resolve("clear_refs"), "5");
            long heap = allocated();
            long resident = residentPeak();
            trial.run(1);
            double stateBytes = workload.bytes() / (2.0 * workload.count());
            return Math.max(allocated() - heap, residentPeak() - resident) / stateBytes;
        }
    }

    /** Only Linux shows the memory beside the heap. */
    static boolean canMeasure() {
        return Files.isWritable(PROCESS.resolve("clear_refs"));
    }

    private static long residentPeak() throws IOException {
        return Files.readAllLines(PROCESS.resolve("status")).stream()
                .filter(line -> line.startsWith("VmHWM:"))
                .mapToLong(line -> 1024 * Long.parseLong(line.replaceAll("\\D", "")))
                .findFirst()
                .orElseThrow();
    }

    private static long allocated() {
        ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
        return Arrays.stream(threads.getThreadAllocatedBytes(threads.getAllThreadIds()))
                .sum();
    }
}
