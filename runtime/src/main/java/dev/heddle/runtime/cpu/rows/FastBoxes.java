package dev.heddle.runtime.cpu.rows;

import dev.heddle.annotations.Edge;
import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.format.CpuModule;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.spi.cpu.TapLine;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which of a job's elements the native entries that take taps can compute. The general entry takes the others. */
final class FastBoxes {
    /** Rows that are shorter than this are quicker one element at a time. */
    private static final int LEAST_VECTOR_ROW = 5;

    /** The best entry for the job's arrays, and the elements that it can compute. */
    record Choice(NativeEntry entry, Box box) {}

    private FastBoxes() {}

    /** Null if the general entry is all that there is. */
    static @Nullable Choice of(Job job, boolean denseOutputs) {
        NativeEntry vector = job.kernel.entry(CpuModule.Schedule.VECTOR);
        NativeEntry strided = job.kernel.entry(CpuModule.Schedule.STRIDED);
        boolean dense = denseOutputs;
        for (TapLine line : job.kernel.lines()) {
            dense &= job.arrays[line.array()].step() == 1;
        }
        int last = job.rank() - 1;
        Box folded = withinOneFold(job);
        if (vector != null
                && dense
                && (job.space.extent(last) >= LEAST_VECTOR_ROW || !job.inside.contains(job.space))) {
            return new Choice(vector, folded);
        }
        return strided == null
                ? null
                : new Choice(strided, folded.with(last, job.inside.lower(last), job.inside.upper(last)));
    }

    /** The elements whose taps cross no edge that throws, and any other by less than the array's extent. */
    private static Box withinOneFold(Job job) {
        int[] lower = new int[job.rank()];
        int[] upper = new int[job.rank()];
        for (int index = 0; index < lower.length; index++) {
            lower[index] = job.safe.lower(index);
            upper[index] = job.safe.upper(index);
        }
        for (KernelDescriptor.Tap tap : job.descriptor.taps()) {
            List<Edge> edges = job.descriptor.arrays().get(tap.array()).edges();
            for (int axis = 0; axis < edges.size(); axis++) {
                if (edges.get(axis) != Edge.THROW) {
                    KernelDescriptor.Subscript subscript = tap.subscripts().get(axis);
                    int extent = job.arrays[tap.array()].view().extent(axis);
                    int index = subscript.index();
                    lower[index] = Math.max(lower[index], 0);
                    upper[index] = Math.min(upper[index], Math.abs(subscript.offset()) < extent ? extent : 0);
                }
            }
        }
        return new Box(lower, upper);
    }
}
