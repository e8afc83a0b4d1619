package dev.heddle.runtime.cpu.fold;

import dev.heddle.runtime.cpu.machine.Workspace;
import dev.heddle.runtime.cpu.rows.Effort;
import dev.heddle.runtime.cpu.rows.Job;
import dev.heddle.runtime.cpu.rows.RowRunner;
import dev.heddle.runtime.cpu.rows.ShortRows;
import dev.heddle.runtime.cpu.storage.Strips;
import dev.heddle.runtime.format.CpuModule;
import dev.heddle.runtime.spi.cpu.Scratch;
import dev.heddle.runtime.spi.cpu.Strip;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Computes the leaves of a {@link Reduction} on one thread, and folds each along those of its axes that are folded. A leaf
 * is a run of one row, or many whole rows where they are short.
 */
final class Leaves {
    private static final int LONG_ROOM = 1 << 15;

    private final Job job;
    private final int last;
    private final RowRunner runner;
    private final Operator operator;
    private final @Nullable BestKey bestKey;
    private final Strip computed;
    private final Strip rowTotals;
    private final Strip located;

    /** The components of the elements that the operator needs in memory. */
    private final int[] read;

    Leaves(Job job, Workspace workspace, Operator operator) {
        this.job = job;
        this.operator = operator;
        last = job.rank() - 1;
        runner = new RowRunner(job, workspace);
        bestKey = operator instanceof JvmOperator onJvm ? onJvm.bestKey() : null;
        computed = room(job) > Scratch.MAX_RUN
                ? Strips.aligned(job.resultTypes, room(job) + CpuModule.OVERRUN)
                : workspace.take(job.resultTypes);
        rowTotals = workspace.take(job.resultTypes);
        located = new Strip(job.resultTypes.size());
        int[] components = new int[job.resultTypes.size()];
        int count = 0;
        for (int component = 0; component < components.length; component++) {
            components[count] = component;
            count += operator.readsComponent(component) ? 1 : 0;
        }
        read = Arrays.copyOf(components, count);
    }

    /** The extents of a leaf: powers of two wherever they cut an axis, so that a leaf is a subtree. */
    static int[] shape(Job job) {
        int last = job.rank() - 1;
        int[] shape = new int[job.rank()];
        Arrays.fill(shape, 1);
        int most = Effort.subtree(job);
        int cells = Math.min(most, needsNoRoom(job) ? CpuModule.LONGEST_FOLD : room(job));
        shape[last] = job.folds(last) ? cells : Math.min(most, Scratch.MAX_RUN);
        int width = job.space.extent(last);
        if (last > 0 && (job.folds(last) || job.folds(last - 1))) {
            boolean together = 2L * width <= most
                    && (job.isNative
                            ? width <= Scratch.MAX_RUN / (job.folds(last) ? 2 : 16)
                            : width < ShortRows.LIMIT && job.space.extent(last - 1) > width);
            int room = job.tapStride(last - 1) < 0 ? Math.min(most, room(job)) : cells;
            shape[last - 1] = together ? Integer.highestOneBit(Math.min(Scratch.MAX_RUN, room / width)) : 1;
        }
        return shape;
    }

    /** How many elements are computed at a time. Native calls are dear enough to repay more room in a large job. */
    private static int room(Job job) {
        boolean repays = job.space.size() >= 64L * LONG_ROOM && !needsNoRoom(job);
        return repays && job.isNative && job.kernel.entry(CpuModule.Schedule.FOLD_ALONG) != null
                ? LONG_ROOM
                : Scratch.MAX_RUN;
    }

    /** Whether the values are folded where they lie, by vector code, so that a leaf can be long. */
    static boolean needsNoRoom(Job job) {
        return job.isNative && job.kernel.entry(CpuModule.Schedule.FOLD_ALONG) != null && job.passesTapsInPlace();
    }

    /** Puts a run into a strip: its total if the last index is folded, else its elements. */
    void run(int[] index, int count, Strip target) {
        if (!job.folds(last)) {
            runner.computeInto(target, index, count);
            return;
        }
        int best = bestKey != null && runner.locate(located, bestKey.component(), index, count)
                ? bestKey.find(located, count)
                : BestKey.UNDECIDED;
        if (best != BestKey.UNDECIDED) {
            // The other components matter only for the one element.
            index[last] += best;
            runner.computeInto(target, index, 1);
            index[last] -= best;
        } else if (locateWhatIsRead(index, count)) {
            operator.foldElements(located, count, target);
        } else {
            runner.computeInto(computed, index, count);
            operator.foldElements(computed, count, target);
        }
    }

    private boolean locateWhatIsRead(int[] index, int count) {
        if (read.length == located.at.length) {
            return runner.locate(located, index, count);
        }
        boolean inPlace = true;
        for (int component : read) {
            inPlace = inPlace && runner.locate(located, component, index, count);
        }
        return inPlace;
    }

    /** Puts the cell-by-cell total of this run and of the next few along an axis into a strip, if they lie in place. */
    boolean runs(int[] index, int runs, int count, int axis, Strip target) {
        int distance = job.tapStride(axis);
        if (distance < 0 || !runner.locate(located, index, count)) {
            return false;
        }
        operator.foldColumns(located, distance, runs, count, target);
        return true;
    }

    /** Puts the totals of short rows into a strip: one for each row, one for each column, or one in all. */
    void rows(int[] index, int rows, Strip target) {
        int width = job.space.extent(last);
        boolean inPlace = job.tapStride(last - 1) >= 0 && runner.locate(located, index, width);
        Strip values = inPlace ? located : computed;
        int distance = inPlace ? job.tapStride(last - 1) : width;
        if (!inPlace) {
            runner.computeRows(computed, index, rows, width);
        }
        if (!job.folds(last)) {
            operator.foldColumns(values, distance, rows, width, target);
        } else if (job.folds(last - 1)) {
            operator.foldRows(values, distance, rows, width, rowTotals, 0);
            operator.foldRows(rowTotals, 0, 1, rows, target, 0);
        } else {
            operator.foldRows(values, distance, rows, width, target, 0);
        }
    }
}
