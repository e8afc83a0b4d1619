package dev.heddle.runtime.cpu.fold;

import dev.heddle.runtime.cpu.machine.Workspace;
import dev.heddle.runtime.cpu.rows.Job;
import dev.heddle.runtime.cpu.rows.RowRunner;
import dev.heddle.runtime.cpu.storage.Strips;
import dev.heddle.runtime.spi.cpu.Ranking;
import dev.heddle.runtime.spi.cpu.Scratch;
import dev.heddle.runtime.spi.cpu.Strip;
import dev.heddle.runtime.spi.cpu.VectorFolds;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Computes the leaves of a {@link Reduction} on one thread, and folds each along those of its axes that are folded. A leaf
 * is a run of one row, or many whole rows where they are short.
 */
final class Leaves {
    /** Below this length, what a row costs to start outweighs its elements. */
    private static final int SHORT_ROW = 48;

    /** A few streams within this length keep memory busier than one does. */
    private static final int LONG_RUN = 1 << 16;

    private final Job job;
    private final int last;
    private final RowRunner runner;
    private final RunFolder folder;
    private final @Nullable BestKey bestKey;
    private final TreeStack columns;
    private final Strip computed;
    private final Strip column;
    private final Strip located;
    private final int[] rowLength = new int[1];

    Leaves(Job job, Workspace workspace) {
        this.job = job;
        last = job.rank() - 1;
        runner = new RowRunner(job, workspace);
        folder = new RunFolder(job, workspace);
        Ranking ranking = job.kernel.folds().ranking();
        bestKey = ranking == null ? null : new BestKey(ranking, job.resultTypes);
        columns = new TreeStack(job.kernel.folds(), () -> workspace.take(job.resultTypes));
        computed = workspace.take(job.resultTypes);
        column = workspace.take(job.resultTypes);
        located = new Strip(job.resultTypes.size());
    }

    /** The extents of a leaf: powers of two wherever they cut an axis, so that a leaf is a subtree. */
    static int[] shape(Job job) {
        int last = job.rank() - 1;
        int[] shape = new int[job.rank()];
        Arrays.fill(shape, 1);
        boolean streams = job.folds(last) && job.kernel.vectorFolds() != null && job.passesTapsInPlace();
        shape[last] = streams ? LONG_RUN : Scratch.MAX_RUN;
        if (last > 0
                && job.space.extent(last) < SHORT_ROW
                && job.space.extent(last - 1) > job.space.extent(last)
                && (job.folds(last) || job.folds(last - 1))) {
            shape[last - 1] = Integer.highestOneBit(Scratch.MAX_RUN / job.space.extent(last));
        }
        return shape;
    }

    /** Puts a run into a strip: its total if the last index is folded, else its elements. */
    void run(int[] index, int count, Strip target) {
        if (!job.folds(last)) {
            runner.computeInto(target, index, count);
        } else if (bestKey != null && runner.locate(located, bestKey.component(), index, count)) {
            // The other components matter only for the one element.
            int best = bestKey.find(located, count);
            if (best == BestKey.UNDECIDED) {
                folder.fold(values(index, count), count, target, 0);
            } else {
                index[last] += best;
                runner.computeInto(target, index, 1);
                index[last] -= best;
            }
        } else {
            fold(values(index, count), count, target, 0);
        }
    }

    /** Puts the cell-by-cell total of this run and of the next three along an axis into a strip, if they lie in place. */
    boolean fourRuns(int[] index, int count, int axis, Strip target) {
        int distance = job.tapStride(axis);
        if (distance < 0 || !runner.locate(located, index, count)) {
            return false;
        }
        VectorFolds vectors = job.kernel.vectorFolds();
        if (vectors != null && count % vectors.lanes() == 0) {
            vectors.foldFours(located, distance, target, count);
        } else {
            job.kernel.folds().foldFours(located, distance, target, count);
        }
        return true;
    }

    /** Puts the totals of short rows into a strip: one for each row, one for each column, or one in all. */
    void rows(int[] index, int rows, Strip target) {
        int width = job.space.extent(last);
        Strip values = runner.rows(computed, index, rows, width);
        if (!job.folds(last)) {
            for (int x = 0; x < width; x++) {
                Strips.gather(job.resultTypes, values, x, width, column, rows);
                fold(column, rows, target, x);
            }
            return;
        }
        rowLength[0] = width;
        columns.start(rowLength, rows);
        for (int x = 0; x < width; x++) {
            Strips.gather(job.resultTypes, values, x, width, columns.next(), rows);
            columns.push();
        }
        if (job.folds(last - 1)) {
            fold(columns.top(), rows, target, 0);
        } else {
            Strips.copy(columns.top(), 0, target, 0, rows);
        }
    }

    private Strip values(int[] index, int count) {
        if (runner.locate(located, index, count)) {
            return located;
        }
        runner.computeInto(computed, index, count);
        return computed;
    }

    private void fold(Strip values, int count, Strip target, int at) {
        int best = bestKey == null ? BestKey.UNDECIDED : bestKey.find(values, count);
        if (best == BestKey.UNDECIDED) {
            folder.fold(values, count, target, at);
        } else {
            Strips.copy(values, best, target, at, 1);
        }
    }
}
