package dev.heddle.runtime.cpu.rows;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.cpu.machine.CallQueue;
import dev.heddle.runtime.cpu.machine.Runs;
import dev.heddle.runtime.format.Argument;
import dev.heddle.runtime.format.CpuModule;

/** A function of a kernel's machine code. */
public final class NativeEntry {
    /** What a caller passes to an entry, besides what all callers do. */
    public interface Arguments {
        long value(Argument argument);
    }

    /** What it costs to find the lines of a row's taps. */
    private static final int ROW_COST = 64;

    private final long address;
    private final CpuModule.Entry description;
    private final Argument[] arguments;
    private final int scratch;

    NativeEntry(long address, CpuModule.Entry description, int scratch) {
        this.address = address;
        this.description = description;
        this.arguments = description.arguments().toArray(new Argument[0]);
        this.scratch = scratch;
    }

    public int lanes() {
        return description.gang().lanes();
    }

    public int rows() {
        return description.gang().rows();
    }

    public CpuModule.Schedule schedule() {
        return description.schedule();
    }

    /** How many elements it takes at once along an index. */
    public int unit(int index) {
        CpuModule.Gang gang = description.gang();
        return index == gang.laneIndex() ? gang.lanes() : index == gang.rowIndex() ? gang.rows() : 1;
    }

    public boolean takes(Argument argument) {
        return description.arguments().contains(argument);
    }

    double gangs(Box box) {
        double gangs = 1;
        for (int index = 0; index < box.rank(); index++) {
            gangs *= (double) Runs.divideUp(box.extent(index), unit(index));
        }
        return gangs;
    }

    /** What a box costs the busiest of the threads that share it, as a {@link CpuModule.Cost}. */
    double cost(Box box, boolean denseArrays, int threads) {
        double gangs = gangs(box);
        double each =
                denseArrays ? description.cost().dense() : description.cost().strided();
        int last = box.rank() - 1;
        double ends = schedule() == CpuModule.Schedule.VECTOR
                ? (ROW_COST + 2 * each) * gangs / (double) Runs.divideUp(box.extent(last), lanes())
                : 0;
        return Math.ceil(gangs / threads) * each + ends / threads;
    }

    /** Queues a call that takes about so many operations. */
    public void call(CallQueue calls, Arguments given, long operations) {
        calls.begin(address, arguments.length, operations);
        for (Argument argument : arguments) {
            Argument.Kind kind = argument.kind();
            if (kind == Argument.Kind.SCRATCH) {
                calls.add(calls.scratch(scratch));
            } else if (kind == Argument.Kind.SCRATCH_OFFSET) {
                calls.add(calls.scratchOffset());
            } else if (kind == Argument.Kind.FAILURE) {
                calls.add(CallQueue.FAILURE);
            } else {
                calls.add(kind == Argument.Kind.FIRST_SITE ? calls.firstSite() : given.value(argument));
            }
        }
    }
}
