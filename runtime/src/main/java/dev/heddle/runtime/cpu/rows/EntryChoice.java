package dev.heddle.runtime.cpu.rows;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.cpu.storage.HeapView;
import dev.heddle.runtime.format.CpuModule.Schedule;
import dev.heddle.runtime.format.Slicing;
import dev.heddle.runtime.spi.cpu.TapLine;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Which native entries compute which of a job's elements. */
final class EntryChoice {
    /** Rows that are shorter than this are quicker one element at a time. */
    private static final int LEAST_VECTOR_ROW = 5;

    /** Rows of more vectors than this lose little at their ends. */
    private static final int MOST_JOINED_VECTORS = 4;

    /** What a fold that is not in the lanes costs for each row, and for each element, as a {@link CpuModule.Cost}. */
    private static final int FOLDED_ROW_COST = 400;

    private static final int FOLDED_ELEMENT_COST = 1;

    private static final List<Schedule> ANYWHERE = List.of(Schedule.MASKED, Schedule.MASKED_ACROSS);

    /**
     * An entry that takes taps, and the elements that it can compute.
     *
     * @param joinsRows whether it takes the last two axes as one, which needs whole rows
     */
    record Tapped(NativeEntry entry, Box box, boolean joinsRows) {}

    private final Job job;
    private final int last;
    private final boolean denseArrays;

    EntryChoice(Job job) {
        this.job = job;
        last = job.rank() - 1;
        boolean dense = true;
        for (HeapView array : job.arrays) {
            dense &= array.step() == 1;
        }
        denseArrays = dense;
    }

    /** Each element goes to the first of these that has it. Takes whether the elements go to strips, and not to outputs. */
    List<Tapped> tapped(boolean toStrips) {
        NativeEntry vector = job.kernel.entry(Schedule.VECTOR);
        NativeEntry strided = job.kernel.entry(Schedule.STRIDED);
        List<Tapped> choices = new ArrayList<>(2);
        Box folded = job.withinOneFold;
        int width = job.space.extent(last);
        if (vector != null && liesAt(last, 1, toStrips)) {
            if (job.descriptor.cpu().element().joinsRows()
                    && width < MOST_JOINED_VECTORS * vector.lanes()
                    && job.space.extent(last - 1) > 1
                    && folded.lower(last) <= job.space.lower(last)
                    && folded.upper(last) >= job.space.upper(last)
                    && liesAt(last - 1, width, toStrips)) {
                choices.add(new Tapped(vector, inside(folded, last - 1), true));
            }
            if (width >= LEAST_VECTOR_ROW
                    || (choices.isEmpty()
                            && !job.inside.contains(job.space)
                            && !isQuicker(anywhere(job.space, 1), vector))) {
                choices.add(new Tapped(vector, folded, false));
                return choices;
            }
        }
        NativeEntry transposed = job.kernel.entry(Schedule.TRANSPOSED);
        if (transposed != null
                && width >= LEAST_VECTOR_ROW
                && job.space.extent(last - 1) > 1
                && liesAt(last, 1, true)) {
            choices.add(new Tapped(transposed, job.inside, false));
        }
        if (strided != null && !isQuicker(anywhere(job.space, 1), strided)) {
            choices.add(new Tapped(strided, inside(folded, last), false));
        }
        return choices;
    }

    /** The quickest of the entries that take any box, where so many threads share it. */
    NativeEntry anywhere(Box box, int threads) {
        NativeEntry best = Objects.requireNonNull(job.kernel.entry(Schedule.GENERAL));
        for (Schedule schedule : ANYWHERE) {
            NativeEntry entry = job.kernel.entry(schedule);
            if (entry != null && entry.cost(box, denseArrays, threads) < best.cost(box, denseArrays, threads)) {
                best = entry;
            }
        }
        return best;
    }

    /** The entry that takes most of the job, and what the job costs with it on one thread. */
    Job.Lead lead(List<Tapped> tapped, int threads) {
        NativeEntry entry =
                tapped.isEmpty() ? anywhere(job.space, threads) : tapped.get(0).entry();
        boolean joinsRows = !tapped.isEmpty() && tapped.get(0).joinsRows();
        double cost = entry.cost(joinsRows ? joined(job.space) : job.space, denseArrays, 1);
        NativeEntry fold = job.kernel.entry(Schedule.MASKED_FOLD);
        if (fold != null) {
            double elements = (double) job.space.size();
            double folding = elements * FOLDED_ELEMENT_COST + elements / job.space.extent(last) * FOLDED_ROW_COST;
            double inLanes = fold.cost(job.space, denseArrays, 1);
            if (inLanes / Math.min(threads, fold.gangs(job.space) / foldedElements()) < (cost + folding) / threads) {
                return new Job.Lead(fold, inLanes);
            }
        }
        return new Job.Lead(entry, cost);
    }

    /** A box of the same size whose last two axes are one. */
    private Box joined(Box box) {
        long cells = (long) box.extent(last - 1) * box.extent(last);
        return box.with(last - 1, 0, 1).with(last, 0, (int) Math.min(cells, Integer.MAX_VALUE));
    }

    private double foldedElements() {
        double elements = 1;
        for (int index = 0; index <= last; index++) {
            elements *= job.folds(index) ? job.space.extent(index) : 1;
        }
        return elements;
    }

    private boolean isQuicker(NativeEntry entry, NativeEntry other) {
        return entry.lanes() > 1 && entry.cost(job.space, denseArrays, 1) < other.cost(job.space, denseArrays, 1);
    }

    /** Whether the taps and the outputs move by so many cells, or pixels, with one of the last two indices. */
    private boolean liesAt(int index, int cells, boolean toStrips) {
        Slicing slicing = job.descriptor.slicing().orElse(null);
        int outputSpacing = slicing == null ? 1 : slicing.axis().spacing();
        boolean lies = outputSpacing == 1 || areInterleaved(job.outputs);
        for (TapLine line : job.kernel.lines()) {
            int spacing = slicing == null
                    ? 1
                    : job.descriptor
                            .slice(line.array())
                            .map(slice -> Slicing.spacing(slice, slicing.slices()))
                            .orElse(1);
            lies &= stride(job.arrays[line.array()], index) == (long) cells * spacing;
        }
        for (HeapView output : job.outputs) {
            lies &= toStrips || output == null || stride(output, index) == (long) cells * outputSpacing;
        }
        return lies;
    }

    /** Whether each one's cells directly follow those of the one before. */
    private static boolean areInterleaved(@Nullable HeapView[] outputs) {
        HeapView first = outputs[0];
        boolean follow = true;
        for (int result = 0; follow && result < outputs.length; result++) {
            HeapView output = outputs[result];
            follow = first != null
                    && output != null
                    && output.view()
                            .sameCells(first.view()
                                    .at(first.view().storage(), first.view().offset() + result));
        }
        return follow;
    }

    private long stride(HeapView cells, int index) {
        return index == last ? cells.step() : cells.view().stride(cells.view().rank() - 2);
    }

    /** The part of a box whose taps cross no edge along one index. */
    private Box inside(Box box, int index) {
        return box.with(index, job.inside.lower(index), job.inside.upper(index));
    }
}
