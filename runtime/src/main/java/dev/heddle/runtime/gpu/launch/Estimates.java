package dev.heddle.runtime.gpu.launch;

import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.CpuModule;
import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.format.GpuModule;
import dev.heddle.runtime.format.KernelDescriptor;
import java.util.List;

/**
 * Estimates how many cycles a launch takes, to choose between schedules and sizes. The rates are the profile's for the
 * launch's type, scaled by the number of multiprocessors.
 */
public record Estimates(int multiprocessors, Profile profile, ElementType type) {
    /** About 3 microseconds from the end of one launch to the start of the next that depends on it. */
    private static final double LAUNCH = 5000;

    private static final double SLOW_HERTZ = 1e9;

    /** Until a load arrives. */
    public static final double MEMORY_LATENCY = 700;

    /** Between two instructions of one thread, when nothing else holds it up. */
    public static final double INSTRUCTION_LATENCY = 3;

    /**
     * The work of one block.
     *
     * @param instructions of all its threads
     * @param latency the cycles that it would take with a multiprocessor to itself
     */
    public record Block(double instructions, double bytes, double latency) {}

    /** What each element adds to a large launch, at a slow clock and with a wide cell for every array and result. */
    static double elementSeconds(KernelDescriptor kernel, int multiprocessors, Profile profile) {
        CpuModule.Element element = kernel.cpu().element();
        if (element.loops() || kernel.cpu().equals(CpuModule.OF_FIRST_FORMAT)) {
            return Double.POSITIVE_INFINITY;
        }
        ElementType type =
                kernel.gpu().needs().contains(GpuModule.Need.DOUBLE) ? ElementType.DOUBLE : ElementType.FLOAT;
        double bytes = Long.BYTES * (kernel.arrays().size() + kernel.results().size());
        return new Estimates(multiprocessors, profile, type).busy(element.operations(), bytes)
                / multiprocessors
                / SLOW_HERTZ;
    }

    /** A launch whose work is spread evenly. */
    public double evenly(double instructions, double bytes) {
        return LAUNCH + MEMORY_LATENCY + busy(instructions, bytes) / multiprocessors;
    }

    /** A launch of few, long blocks. */
    public double inBlocks(LoadedKernel.Callable callable, long blocks, Block block) {
        double perMultiprocessor = Math.ceil((double) blocks / multiprocessors);
        double waves = Math.ceil((double) blocks / callable.residentBlocks());
        return LAUNCH
                + Math.max(perMultiprocessor * busy(block.instructions(), block.bytes()), waves * block.latency());
    }

    /** Of a cell of each of these arrays. */
    public static int bytes(Launch launch, List<Integer> arrays) {
        int bytes = 0;
        for (int array : arrays) {
            bytes += launch.arrays().get(array).type().bytes();
        }
        return bytes;
    }

    /** Of a cell of each output. */
    public static int writtenBytes(Launch launch) {
        int bytes = 0;
        for (View output : launch.outputs()) {
            bytes += output == null ? 0 : output.type().bytes();
        }
        return bytes;
    }

    private double busy(double instructions, double bytes) {
        return GpuModule.overlapped(instructions / profile.instructions(type), bytes / profile.bytes());
    }
}
