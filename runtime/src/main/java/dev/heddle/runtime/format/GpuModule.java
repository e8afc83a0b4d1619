package dev.heddle.runtime.format;

import java.util.List;
import java.util.Map;

/**
 * A kernel's GPU code, which is the same in every dialect.
 *
 * @param hash of the emitted sources. Binaries carry it in their names, so a stale one is never found.
 * @param fastMath whether native compilers may fuse multiplications with additions
 * @param tableBytes what its constant tables take together; 0 in format 1, which does not say
 * @param passedOn per result, the array whose own cell it always is, or else -1
 * @param declined the schedules for the kernel's kind that have no entry
 */
public record GpuModule(
        String hash,
        boolean fastMath,
        List<Need> needs,
        int tableBytes,
        List<Integer> passedOn,
        List<Entry> entries,
        List<Declined> declined) {
    /** The cells of a brick along each axis. */
    public static final int BRICK_SIDE = 8;

    /** With one more pointer, so many arguments always fit the 1,024 bytes that OpenCL promises. */
    public static final int DIRECT_ARGUMENTS = 127;

    /** The longest last axis that {@link Schedule#SHORT_ROWS} has room for. */
    public static final int MAX_CHANNELS = 16;

    /** The most buckets of {@link Schedule#PARTITION}. Its list follows their starts, their ends and each block's counts. */
    public static final int BUCKETS = 256;

    /** An empty kernel, which an OpenCL program has if its fences order memory between blocks. */
    public static final String DEVICE_FENCE_MARKER = "heddle_fences_device";

    /** What an H100 issues, at two thirds of its peak, in the time that it moves one byte of device memory. */
    private static final int INSTRUCTIONS_PER_BYTE = 8;

    /** The share of the lesser of computing and moving that does not hide behind the greater. */
    private static final double EXPOSED_SHARE = 0.2;

    /** An estimate of how long some work takes, in instructions, for the compiler to choose by. */
    public static double time(double instructions, double bytes) {
        return overlapped(instructions, bytes * INSTRUCTIONS_PER_BYTE);
    }

    /** How long it takes to compute and to move data at once, given the time for each. */
    public static double overlapped(double computing, double moving) {
        return Math.max(computing, moving) + EXPOSED_SHARE * Math.min(computing, moving);
    }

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
        SHUFFLE,
        STREAM,
        VECTOR_SCATTER,
        SHORT_ROWS,
        TILED,
        BRICKS,
        TEMPORAL,
        RESIDENT,
        STAGED,
        REDUCE,
        SCAN,
        HISTOGRAM,
        SCATTER,
        PARTITION,
        MERGE,
        SERIAL,
        MARK,
        COMPACT
    }

    /**
     * A schedule that does not apply to the kernel.
     *
     * @param reason a sentence for the kernel's author
     */
    public record Declined(Schedule schedule, String reason) {}

    /** What a schedule fixes at compile time. */
    public enum Size {
        THREADS,
        /** The slots of a tile that each thread takes. */
        SLOTS_PER_THREAD,
        /** The cells along the last axis that one vector holds. */
        VECTOR,
        /** Set if rows may end inside a vector. The first format's entries need whole ones. */
        MASKS,
        /** The bytes of the local arrays that a thread declares. Absent in the first format. */
        LOCAL_BYTES,
        /** Set if its OpenCL form takes the arguments after the {@link #DIRECT_ARGUMENTS} in a buffer, a {@code long} each. */
        PACKS_ARGUMENTS,
        /** The bins that fit in shared memory. */
        SHARED_BINS,
        /** The blocks for which a compiler should leave registers on one multiprocessor. Unless it is set, ptxas may spill
         * a word or two to fit one more. */
        RESIDENT_BLOCKS,
        /** The threads of a block that lie along the last axis. */
        ROW_THREADS,
        /** The cells of a tile that fit in shared memory. */
        SHARED_CELLS,
        /** The time levels that a block keeps. */
        LEVELS,
        /** The planes by which a time level trails the one before it, or the results trail the loads. */
        LAG,
        /** The loads for each vector of elements, or the reads of a turn that a tile shares. */
        LOADS,
        /** An estimate of the instructions for one step of one cell, or for one turn of a tiled loop. */
        INSTRUCTIONS
    }

    /**
     * What an entry that takes several steps in a launch keeps on the chip.
     *
     * @param arrays the states, and the coefficients that travel with them. They must have one shape.
     * @param reach per axis, how far their taps reach in one step
     * @param periodic the axes on which a tile goes on beyond the edge, with the cells of the other end
     * @param checksTaps whether it finds taps that cross a {@code THROW} edge, or else relies on there being none
     */
    public record Fusion(List<Integer> arrays, List<Integer> reach, List<Integer> periodic, boolean checksTaps) {
        public static final Fusion NONE = new Fusion(List.of(), List.of(), List.of(), false);
    }

    /**
     * A function that the host launches.
     *
     * @param slot the elements along each axis that one slot of a tile stands for when it is read as a patch; empty if
     *     the function reads no patches. For {@link Schedule#TILED}, those of a whole tile.
     * @param arguments its parameters, in order
     */
    public record Entry(
            String function,
            Schedule schedule,
            Map<Size, Integer> sizes,
            List<Integer> slot,
            Fusion fusion,
            List<Argument> arguments) {
        /** One of the sizes, which is 1 unless the schedule has set it. */
        public int size(Size size) {
            return sizes.getOrDefault(size, 1);
        }

        public boolean masksRowEnds() {
            return sizes.containsKey(Size.MASKS);
        }

        public boolean takes(Argument.Kind kind) {
            return arguments.stream().anyMatch(argument -> argument.kind() == kind);
        }
    }
}
