package dev.heddle.runtime.cpu.fold;

import dev.heddle.runtime.cpu.machine.CallQueue;
import dev.heddle.runtime.cpu.machine.Workspace;
import dev.heddle.runtime.cpu.rows.Job;
import dev.heddle.runtime.cpu.rows.NativeEntry;
import dev.heddle.runtime.format.Argument;
import dev.heddle.runtime.format.CpuModule.Schedule;
import dev.heddle.runtime.spi.cpu.Gather;
import dev.heddle.runtime.spi.cpu.Strip;
import java.util.Objects;

/** Merges a scatter's listed elements into some rows of its outputs, in their order, on one thread. */
final class Merger implements NativeEntry.Arguments {
    /** What an element costs a call, in operations. */
    private static final int ELEMENT_WORK = 16;

    private static final int PREFETCH_CELLS = 2048;

    private final Job job;
    private final CallQueue calls;
    private final Gather[] outputs;
    private final int firstRow;
    private final Schedule schedule;
    private final int coordinates;

    // The arguments of the call at hand.
    private Strip elements = new Strip(0);
    private int count;

    /**
     * Takes the cells to merge into.
     *
     * @param firstRow the first coordinate that names their row 0
     * @param sifts whether the cells are beyond the caches, or many elements fall outside them
     */
    Merger(Job job, Workspace workspace, Gather[] outputs, int firstRow, boolean sifts) {
        this.job = job;
        this.outputs = outputs;
        this.firstRow = firstRow;
        calls = job.calls(workspace);
        schedule = sifts ? Schedule.MERGE_SIFTED : Schedule.MERGE;
        coordinates = job.descriptor.placing().coordinates().size();
    }

    /** Of one element, in operations. */
    static long work(Job job) {
        return ELEMENT_WORK + (long) job.descriptor.cpu().element().operations();
    }

    void merge(Strip listed, int length) {
        if (outputs.length == 0) {
            return;
        } else if (!job.isNative) {
            job.kernel.folds().merge(listed, length, outputs, firstRow);
            return;
        }
        elements = listed;
        count = length;

        Objects.requireNonNull(job.kernel.entry(schedule)).call(calls, this, length * work(job));
        calls.finish();
    }

    @Override
    public long value(Argument argument) {
        int of = argument.of();
        return switch (argument.kind()) {
            case OPERAND -> calls.memory(elements.arrays[of]);
            case OPERAND_OFFSET -> elements.at[of];
            case EXTENT -> count;
            case PREFETCH -> PREFETCH_CELLS;
            case OUTPUT -> calls.memory(outputs[of - coordinates].nearChunk());
            case OUTPUT_OFFSET -> outputs[of - coordinates].nearOrigin();
            case OUTPUT_STRIDE -> outputs[of - coordinates].nearStride(argument.axis());
            case FIRST_ROW -> firstRow;
            case OUTPUT_EXTENT -> outputs[0].length(argument.axis());
            default -> throw new IllegalStateException("A merge has no " + argument);
        };
    }
}
