package dev.heddle.runtime.cpu.rows;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.Storage;
import dev.heddle.runtime.cpu.machine.CallQueue;
import dev.heddle.runtime.cpu.machine.Workspace;
import dev.heddle.runtime.cpu.storage.HeapView;
import dev.heddle.runtime.format.Argument;
import dev.heddle.runtime.format.CpuModule;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.spi.cpu.Strip;
import java.util.List;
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
    private final List<EntryChoice.Tapped> tapped;
    private final int[] kept;

    /** The index along which a sweep's elements run from the greatest down, or -1. Along all others, boxes ascend. */
    private final int reversed;

    private final long[] scalars;

    /** The box of the call that is being queued. */
    private final int[] lower;

    private final int[] upper;

    /** Where the elements go in place of the job's outputs, with the element at its start and the cells of a row. */
    private @Nullable Strip strip;

    private final int[] stripCorner;
    private final int[] stripStrides;
    private int stripWidth;

    private boolean streams;

    /** What a sweep's lines carry. */
    private @Nullable Carries carries;

    /** How far each array has moved, and then each output; null if none has. */
    private long @Nullable [] shifts;

    /** Whether the box is one row that runs on through those after it. */
    private boolean joined;

    /** Takes whether all elements go to strips, and none to the job's outputs. */
    public BoxRunner(Job job, Workspace workspace, boolean toStrips) {
        this.job = job;
        calls = job.calls(workspace);
        last = job.rank() - 1;
        tapped = job.foldsInLanes() ? List.of() : job.tapped(toStrips);
        kept = job.descriptor.keptIndices();
        reversed = job.descriptor.kind() == KernelDescriptor.Kind.REVERSE_SWEEP ? job.descriptor.sweptIndex() : -1;
        scalars = job.launch.scalars().clone();
        lower = new int[job.rank()];
        upper = new int[job.rank()];
        stripCorner = new int[job.rank()];
        stripStrides = new int[job.rank()];
    }

    @Override
    public void step(int step) {
        job.descriptor.advance(job.launch.scalars(), step, scalars);
    }

    /** Makes later boxes store past the caches where they can. */
    public void stream(boolean bypass) {
        streams = bypass;
    }

    /** Makes later boxes find the cells of a storage so much further on in its array. */
    public void shift(Storage storage, long cells) {
        int arrays = job.arrays.length;
        long[] all = shifts == null ? new long[arrays + job.outputs.length] : shifts;
        for (int i = 0; i < all.length; i++) {
            HeapView moved = i < arrays ? job.arrays[i] : job.outputs[i - arrays];
            all[i] += moved != null && moved.view().storage().equals(storage) ? cells : 0;
        }
        shifts = all;
    }

    private long shift(int grid) {
        return shifts == null ? 0 : shifts[grid];
    }

    /** Makes later boxes of a sweep take their carries from these, and leave them there. */
    void carryIn(Carries lines) {
        carries = lines;
    }

    /** Makes a strip the bins of a histogram, or the cells of a scatter. */
    public void placeIn(Strip cells, int length) {
        strip = cells;
        stripWidth = length;
    }

    /** Computes some rows of one length into a strip, one after another. */
    void computeInto(Strip target, int[] index, int rows, int width) {
        for (int axis = 0; axis <= last; axis++) {
            narrow(axis, index[axis], index[axis] + (axis == last ? width : axis == last - 1 ? rows : 1));
        }
        computeInto(target);
    }

    /** Computes a box into a strip, in row-major order. */
    void computeInto(Strip target, Box box) {
        for (int axis = 0; axis <= last; axis++) {
            narrow(axis, box.lower(axis), box.upper(axis));
        }
        computeInto(target);
    }

    private void computeInto(Strip target) {
        placeIn(target, upper[last] - lower[last]);
        for (int axis = last, stride = 1; axis >= 0; stride *= upper[axis] - lower[axis], axis--) {
            stripCorner[axis] = lower[axis];
            stripStrides[axis] = stride;
        }
        split(0, 0);
        calls.finish();
    }

    public void compute(Box box) {
        for (int axis = 0; axis <= last; axis++) {
            narrow(axis, box.lower(axis), box.upper(axis));
        }
        split(0, 0);
    }

    @Override
    public void compute(int[] from, int[] to) {
        System.arraycopy(from, 0, lower, 0, lower.length);
        System.arraycopy(to, 0, upper, 0, upper.length);
        split(0, 0);
    }

    @Override
    public void flush() {
        calls.flush();
    }

    /** Gives the box's elements to this entry with taps where it has them, and leaves the others to the next. */
    private void split(int choice, int axis) {
        if (choice == tapped.size()) {
            queue(
                    job.foldsInLanes()
                            ? Objects.requireNonNull(job.lead).entry()
                            : job.entries.anywhere(new Box(lower, upper), 1));
            return;
        }
        EntryChoice.Tapped fast = tapped.get(choice);
        if (axis > last) {
            if (!fast.joinsRows()) {
                queue(fast.entry());
            } else if (upper[last] - lower[last] == job.space.extent(last)) {
                queueJoined(fast.entry());
            } else {
                split(choice + 1, 0);
            }
            return;
        }
        int from = lower[axis];
        int to = upper[axis];
        int fastFrom = Math.min(to, Math.max(from, fast.box().lower(axis)));
        int fastTo = Math.max(fastFrom, Math.min(to, fast.box().upper(axis)));
        if (axis == reversed ? narrow(axis, fastTo, to) : narrow(axis, from, fastFrom)) {
            split(choice + 1, 0);
        }
        if (narrow(axis, fastFrom, fastTo)) {
            split(choice, axis + 1);
        }
        if (axis == reversed ? narrow(axis, from, fastFrom) : narrow(axis, fastTo, to)) {
            split(choice + 1, 0);
        }
        narrow(axis, from, to);
    }

    private boolean narrow(int axis, int from, int to) {
        lower[axis] = from;
        upper[axis] = to;
        return from < to;
    }

    /** The first row stands for all, and goes on through the others. */
    private void queueJoined(NativeEntry entry) {
        int rowsEnd = upper[last - 1];
        int columnsEnd = upper[last];
        upper[last] = lower[last] + (rowsEnd - lower[last - 1]) * (columnsEnd - lower[last]);
        upper[last - 1] = lower[last - 1] + 1;
        joined = true;
        queue(entry);
        joined = false;
        upper[last - 1] = rowsEnd;
        upper[last] = columnsEnd;
    }

    /** Halves a box until a call is short. A fold in the lanes is a loop, and pauses by itself. */
    private void queue(NativeEntry entry) {
        double work = 1;
        int longest = -1;
        for (int axis = last; axis >= 0; axis--) {
            if (!(job.foldsInLanes() && job.folds(axis))) {
                int extent = upper[axis] - lower[axis];
                work *= (double) extent + entry.unit(axis) - 1;
                longest = extent > entry.unit(axis) ? axis : longest;
            }
        }
        double operations = job.descriptor.cpu().element().operations();
        work *= ELEMENT_WORK
                + switch (entry.schedule()) {
                    case GENERAL -> GENERAL_FACTOR * operations;
                    case VECTOR -> operations / entry.lanes();
                    default -> operations;
                };
        if (work <= CallQueue.MOST_WORK || longest < 0) {
            entry.call(calls, this, (long) work);
            return;
        }
        int from = lower[longest];
        int to = upper[longest];
        int unit = entry.unit(longest);
        int middle = from + Math.max(1, (to - from) / 2 / unit) * unit;
        boolean ascends = longest != reversed;
        narrow(longest, ascends ? from : middle, ascends ? middle : to);
        queue(entry);
        narrow(longest, ascends ? middle : from, ascends ? to : middle);
        queue(entry);
        narrow(longest, from, to);
    }

    @Override
    public long value(Argument argument) {
        int of = argument.of();
        int axis = argument.axis();
        return switch (argument.kind()) {
            case ARRAY -> calls.memory(job.gathers[of].nearChunk());
            case ARRAY_OFFSET -> job.gathers[of].nearOrigin() + shift(of);
            case ARRAY_STRIDE -> job.arrays[of].view().stride(axis);
            case ARRAY_EXTENT -> job.gathers[of].length(axis);
            case SCALAR, WIDE_SCALAR -> scalars[of];
            case LOWER -> lower[axis];
            case EXTENT -> upper[axis] - lower[axis];
            case OUTPUT -> calls.memory(outputArray(of));
            case OUTPUT_KEPT -> outputArray(of) == null ? 0 : 1;
            case OUTPUT_OFFSET -> outputOffset(of) + shift(job.arrays.length + of);
            case OUTPUT_STRIDE -> outputStride(of, axis);
            case OPERAND -> calls.memory(Objects.requireNonNull(carries).array(of));
            case OPERAND_OFFSET -> Objects.requireNonNull(carries).origin();
            case OPERAND_STRIDE -> Objects.requireNonNull(carries).stride(axis);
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
            long cell = output == null ? 0 : output.view().offset();
            for (int axis = 0; axis < kept.length; axis++) {
                cell += lower[kept[axis]] * outputStride(result, axis);
            }
            return output == null ? 0 : output.gather().position(cell);
        }
        long cell = strip.at[result];
        for (int axis = 0; !job.placesElements() && axis <= last; axis++) {
            cell += (lower[axis] - stripCorner[axis]) * outputStride(result, axis);
        }
        return cell;
    }

    private long outputStride(int result, int axis) {
        HeapView output = job.outputs[result];
        if (strip == null) {
            return output == null ? 0 : output.view().stride(axis);
        }
        return job.placesElements() ? 1 : stripStrides[axis];
    }

    private int padding() {
        int padding = strip == null && !joined ? CpuModule.OVERRUN : 0;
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
