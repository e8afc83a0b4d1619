package dev.heddle.runtime.cpu.fold;

import dev.heddle.runtime.cpu.machine.Workspace;
import dev.heddle.runtime.cpu.rows.Job;
import dev.heddle.runtime.spi.cpu.Strip;
import org.jspecify.annotations.Nullable;

/** A kernel's operator on one thread, applied to many values at once and in the promised order. */
interface Operator extends Combiner {
    static Operator of(Job job, Workspace workspace) {
        return job.isNative ? new NativeOperator(job, workspace) : new JvmOperator(job, workspace);
    }

    /** Folds each of some rows into one cell of the target, from a cell on. Cells after those may be overwritten. */
    void foldRows(Strip values, int distance, int rows, int width, Strip target, int at);

    /** Folds one run of the kernel's elements into the target's first cell. */
    default void foldElements(Strip elements, int count, Strip target) {
        foldRows(elements, 0, 1, count, target, 0);
    }

    /** Whether that looks at a component of the elements. */
    default boolean readsComponent(int component) {
        return true;
    }

    /** Folds each column of some rows into one cell of the target. Cells after those may be overwritten. */
    void foldColumns(Strip values, int distance, int rows, int width, Strip target);

    /** How many long rows {@link #foldColumns} should be given at once. */
    int rowsAtOnce();

    /**
     * Writes the running totals of an aligned run. The last of a run whose length is a power of two is right only if the
     * run is the first.
     *
     * @param carry holds in its first cell the total before the run; null for the first run
     * @param next how far on in the source the run starts that will be read next, or 0
     */
    void scan(Strip source, int count, @Nullable Strip carry, Strip target, int next);
}
