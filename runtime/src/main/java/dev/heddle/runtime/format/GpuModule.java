package dev.heddle.runtime.format;

import java.util.List;
import java.util.Map;

/**
 * A kernel's GPU code, which is the same in every dialect.
 *
 * @param hash of the emitted sources. Binaries carry it in their names, so a stale one is never found.
 * @param fastMath whether native compilers may fuse multiplications with additions
 */
public record GpuModule(String hash, boolean fastMath, List<Need> needs, List<Entry> entries) {
    /** What the code relies on and OpenCL leaves optional. */
    public enum Need {
        DOUBLE,
        FLOAT_DENORMALS,
        EXACT_FLOAT_DIVIDE_AND_SQRT,
        LONG_ATOMICS
    }

    /** The algorithms that an entry can be. */
    public enum Schedule {
        GENERAL,
        STRIDED,
        DIRECT,
        REDUCE,
        SCAN,
        HISTOGRAM,
        SCATTER
    }

    /** What a schedule fixes at compile time. */
    public enum Size {
        THREADS,
        /** The slots of a tile that each thread takes. */
        SLOTS_PER_THREAD,
        /** The cells along the last axis that one vector holds. */
        VECTOR,
        /** The bins that fit in shared memory. */
        SHARED_BINS
    }

    /**
     * A function that the host launches.
     *
     * @param slot the elements along each axis that one slot of a tile stands for when it is read as a patch; empty if
     *     the function reads no patches
     * @param arguments its parameters, in order
     */
    public record Entry(
            String function,
            Schedule schedule,
            Map<Size, Integer> sizes,
            List<Integer> slot,
            List<GpuArgument> arguments) {
        /** One of the sizes, which is 1 unless the schedule has set it. */
        public int size(Size size) {
            return sizes.getOrDefault(size, 1);
        }

        public boolean takes(GpuArgument.Kind kind) {
            return arguments.stream().anyMatch(argument -> argument.kind() == kind);
        }
    }
}
