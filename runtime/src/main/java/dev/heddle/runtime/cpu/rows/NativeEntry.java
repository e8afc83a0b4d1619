package dev.heddle.runtime.cpu.rows;

import dev.heddle.runtime.cpu.machine.CallQueue;
import dev.heddle.runtime.format.Argument;
import dev.heddle.runtime.format.CpuModule;

/** A function of a kernel's machine code. */
public final class NativeEntry {
    /** What a caller passes to an entry, besides what all callers do. */
    public interface Arguments {
        long value(Argument argument);
    }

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
        return description.lanes();
    }

    public int rows() {
        return description.rows();
    }

    /** Queues a call that takes about so many operations. */
    public void call(CallQueue calls, Arguments given, long operations) {
        calls.begin(address, arguments.length, operations);
        for (Argument argument : arguments) {
            Argument.Kind kind = argument.kind();
            if (kind == Argument.Kind.SCRATCH) {
                calls.add(calls.scratch(scratch));
            } else if (kind == Argument.Kind.FAILURE) {
                calls.add(CallQueue.FAILURE);
            } else {
                calls.add(kind == Argument.Kind.FIRST_SITE ? CallQueue.FIRST_SITE : given.value(argument));
            }
        }
    }
}
