package dev.heddle.runtime.cpu.rows;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.cpu.machine.CallQueue;
import dev.heddle.runtime.cpu.machine.Workspace;
import dev.heddle.runtime.cpu.storage.HeapView;
import dev.heddle.runtime.format.Argument;
import dev.heddle.runtime.format.CpuModule;
import dev.heddle.runtime.spi.cpu.Strip;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Queues the native calls that compute boxes of a job's elements on one thread. */
public final class BoxRunner implements Boxes, NativeEntry.Arguments {
    /** What an element costs besides its operations, which is mostly waiting for memory. */
    private static final int ELEMENT_WORK = 16;

    private static final int GENERAL_FACTOR = 4;

    private final Job job;
    private final CallQueue calls;
    private final int last;
    private final NativeEntry general;
    private final FastBoxes.@Nullable Choice fast;
    private final long[] scalars;

    /** The box of the call that is being queued. */
    private final int[] lower;

    private final int[] upper;

    /** Where the elements go in place of the job's outputs, with the element at its start and the cells of a row. */
    private @Nullable Strip strip;

    private final int[] stripCorner;
    private int stripWidth;

    private boolean streams;

    /** Takes whether all elements go to strips, and none to the job's outputs. */
    public BoxRunner(Job job, Workspace workspace, boolean toStrips) {
        this.job = job;
        calls = workspace.calls();
        last = job.rank() - 1;
        general = Objects.requireNonNull(job.kernel.entry(CpuModule.Schedule.GENERAL));
        boolean dense = true;
        for (HeapView output : job.outputs) {
            dense &= toStrips || output == null || output.step() == 1;
        }
        fast = FastBoxes.of(job, dense);
        scalars = job.launch.scalars().clone();
        lower = new int[job.rank()];
        upper = new int[job.rank()];
        stripCorner = new int[job.rank()];
    }

    @Override
    public void step(int step) {
        job.descriptor.advance(job.launch.scalars(), step, scalars);
    }

    /** Makes later boxes store past the caches where they can. */
    public void stream(boolean bypass) {
        streams = bypass;
    }

    /** Makes a strip the bins of a histogram, or the cells of a scatter. */
    public void placeIn(Strip cells, int length) {
        strip = cells;
        stripWidth = length;
    }

    /** Computes some rows of one length into a strip, one after another. */
    void computeInto(Strip target, int[] index, int rows, int width) {
        placeIn(target, width);
        for (int axis = 0; axis <= last; axis++) {
            stripCorner[axis] = index[axis];
            lower[axis] = index[axis];
            upper[axis] = index[axis] + (axis == last ? width : axis == last - 1 ? rows : 1);
        }
        split(0);
        calls.finish();
    }

    public void compute(Box box) {
        for (int axis = 0; axis <= last; axis++) {
            narrow(axis, box.lower(axis), box.upper(axis));
        }
        split(0);
    }

    @Override
    public void compute(int[] from, int[] to) {
        System.arraycopy(from, 0, lower, 0, lower.length);
        System.arraycopy(to, 0, upper, 0, upper.length);
        split(0);
    }

    @Override
    public void flush() {
        calls.flush();
    }

    /** Leaves to the general entry what lies outside the fast one's box on this axis or a later one. */
    private void split(int axis) {
        if (fast == null || axis > last) {
            queue(fast == null ? general : fast.entry());
            return;
        }
        int from = lower[axis];
        int to = upper[axis];
        int fastFrom = Math.min(to, Math.max(from, fast.box().lower(axis)));
        int fastTo = Math.max(fastFrom, Math.min(to, fast.box().upper(axis)));
        if (narrow(axis, fastFrom, fastTo)) {
            split(axis + 1);
        }
        if (narrow(axis, from, fastFrom)) {
            queue(general);
        }
        if (narrow(axis, fastTo, to)) {
            queue(general);
        }
        narrow(axis, from, to);
    }

    private boolean narrow(int axis, int from, int to) {
        lower[axis] = from;
        upper[axis] = to;
        return from < to;
    }

    /** Halves a box until a call is short. */
    private void queue(NativeEntry entry) {
        double work = (double) upper[last] - lower[last] + entry.lanes();
        int longest = last;
        for (int axis = last - 1; axis >= 0; axis--) {
            work *= upper[axis] - lower[axis];
            longest = upper[axis] - lower[axis] > entry.rows() ? axis : longest;
        }
        double cost = job.descriptor.cpu().cost();
        work *= ELEMENT_WORK + (entry == general ? GENERAL_FACTOR * cost : cost / entry.lanes());
        int from = lower[longest];
        int to = upper[longest];
        int unit = longest == last ? entry.lanes() : entry.rows();
        if (work <= CallQueue.MOST_WORK || to - from <= unit) {
            entry.call(calls, this, (long) work);
            return;
        }
        int middle = from + Math.max(1, (to - from) / 2 / unit) * unit;
        narrow(longest, from, middle);
        queue(entry);
        narrow(longest, middle, to);
        queue(entry);
        narrow(longest, from, to);
    }

    @Override
    public long value(Argument argument) {
        int of = argument.of();
        int axis = argument.axis();
        return switch (argument.kind()) {
            case ARRAY -> calls.memory(job.gathers[of].nearChunk());
            case ARRAY_OFFSET -> job.gathers[of].nearOrigin();
            case ARRAY_STRIDE -> job.arrays[of].view().stride(axis);
            case ARRAY_EXTENT -> job.gathers[of].length(axis);
            case SCALAR, WIDE_SCALAR -> scalars[of];
            case LOWER -> lower[axis];
            case EXTENT -> upper[axis] - lower[axis];
            case OUTPUT -> calls.memory(outputArray(of));
            case OUTPUT_KEPT -> outputArray(of) == null ? 0 : 1;
            case OUTPUT_OFFSET -> outputOffset(of);
            case OUTPUT_STRIDE -> outputStride(of, axis);
            case BINS -> stripWidth;
            case STREAMS -> streams ? 1 : 0;
            case PADDING -> padding();
            default -> throw new IllegalStateException("A box of elements has no " + argument);
        };
    }

    private @Nullable Object outputArray(int result) {
        HeapView output = job.outputs[result];
        return strip != null
                ? strip.arrays[result]
                : output == null ? null : output.gather().nearChunk();
    }

    private long outputOffset(int result) {
        HeapView output = job.outputs[result];
        if (strip == null) {
            return output == null ? 0 : output.gather().position(output.cell(lower));
        }
        long cell = strip.at[result];
        for (int axis = 0; !job.descriptor.kind().placesElements() && axis <= last; axis++) {
            cell += (lower[axis] - stripCorner[axis]) * outputStride(result, axis);
        }
        return cell;
    }

    private long outputStride(int result, int axis) {
        HeapView output = job.outputs[result];
        if (strip == null) {
            return output == null ? 0 : output.view().stride(axis);
        }
        return axis == last || job.descriptor.kind().placesElements() ? 1 : stripWidth;
    }

    private int padding() {
        int padding = strip == null ? CpuModule.OVERRUN : 0;
        for (HeapView output : job.outputs) {
            if (output != null) {
                padding = padding > 0 && upper[last] == output.view().extent(last)
                        ? Math.min(padding, output.padding())
                        : 0;
            }
        }
        return padding;
    }
}
