package dev.heddle.runtime.driver;

import java.util.Set;

/**
 * What a device is and can do.
 *
 * @param name the product, such as {@code NVIDIA H100}
 * @param architecture such as {@code sm_90} or {@code gfx942}; for OpenCL, the vendor
 * @param gpu false for a CPU or another accelerator under OpenCL
 * @param warpWidth 32 or 64; 0 under OpenCL, which has no warps
 * @param cacheBytes the last level of cache
 * @param watchdog whether the system may end a launch that takes seconds
 */
public record DeviceProperties(
        String name,
        String architecture,
        boolean gpu,
        int warpWidth,
        int multiprocessors,
        long memoryBytes,
        long cacheBytes,
        boolean watchdog,
        Limits limits,
        Set<Capability> capabilities) {

    /**
     * The largest launch and allocation.
     *
     * @param threadsPerAxis of a whole grid: HIP keeps blocks times threads below 2^32
     * @param sharedBytes what a function may declare
     * @param tableBytes what a kernel's constant tables may take together
     */
    public record Limits(
            int threadsPerBlock,
            Dim3 threads,
            Dim3 blocks,
            long threadsPerAxis,
            int sharedBytes,
            int argumentBytes,
            long tableBytes,
            long allocationBytes) {}

    /** What Java's answers need and OpenCL leaves optional. CUDA and HIP have all of them. */
    public enum Capability {
        DOUBLE,
        FLOAT_DENORMALS,
        EXACT_FLOAT_DIVIDE_AND_SQRT,
        LONG_ATOMICS
    }
}
