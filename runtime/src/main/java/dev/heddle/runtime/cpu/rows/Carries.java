package dev.heddle.runtime.cpu.rows;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.cpu.machine.Workspace;
import dev.heddle.runtime.cpu.storage.HeapView;
import dev.heddle.runtime.format.CpuModule;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.spi.cpu.Primitives;
import dev.heddle.runtime.spi.cpu.Scratch;
import dev.heddle.runtime.spi.cpu.Strip;
import java.util.List;

/** The carry of each of the lines that one thread is sweeping, in row-major order. */
final class Carries {
    /** Native code loads and stores whole vectors, which may start before the first line and end after the last. */
    private static final int LEAD = CpuModule.OVERRUN;

    static final int MOST_LINES = Scratch.MAX_RUN;

    private final Job job;
    private final Strip cells;
    private final long[] strides;
    private long origin;

    Carries(Job job, Workspace workspace) {
        this.job = job;
        cells = workspace.take(job.resultTypes);
        strides = new long[job.rank()];
    }

    /**
     * Starts on some lines, which follow each other among those of the job.
     *
     * @param before per result, the carries of all the job's lines; none if they start from the launcher's argument
     */
    void start(Box lines, List<HeapView> before) {
        int count = 1;
        long number = 0;
        long jobLines = 1;
        origin = LEAD;
        for (int axis = job.rank() - 1; axis >= 0; axis--) {
            if (!job.folds(axis)) {
                strides[axis] = count;
                origin -= lines.lower(axis) * strides[axis];
                count *= lines.extent(axis);
                number += (lines.lower(axis) - job.space.lower(axis)) * jobLines;
                jobLines *= job.space.extent(axis);
            }
        }
        List<KernelDescriptor.Scalar> scalars = job.descriptor.scalars();
        for (int scalar = 0, result = 0; scalar < scalars.size(); scalar++) {
            if (!scalars.get(scalar).carried()) {
                continue;
            } else if (before.isEmpty()) {
                Primitives.fill(
                        scalars.get(scalar).type(),
                        array(result),
                        LEAD,
                        count,
                        job.launch.scalars()[scalar]);
            } else {
                before.get(result).read(before.get(result).view().offset() + number, array(result), LEAD, count);
            }
            result++;
        }
    }

    Object array(int result) {
        return cells.arrays[result];
    }

    /** Where the line through index 0 would be. */
    long origin() {
        return origin;
    }

    long stride(int index) {
        return strides[index];
    }

    /** Points a strip at the line through an element. */
    void bind(Strip target, int[] index) {
        long position = origin;
        for (int axis = 0; axis < index.length; axis++) {
            position += index[axis] * strides[axis];
        }
        for (int result = 0; result < target.at.length; result++) {
            target.set(result, array(result), (int) position);
        }
    }
}
