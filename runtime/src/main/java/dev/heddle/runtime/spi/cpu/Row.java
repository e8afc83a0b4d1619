package dev.heddle.runtime.spi.cpu;

import dev.heddle.runtime.format.ElementType;

/** The arguments of a {@link RowKernel}. One thread changes it from row to row. */
public final class Row {
    /** The first element's indices. */
    public final int[] index;

    public final long[] scalars;
    public final Gather[] arrays;

    /** Each of the kernel's {@link TapLine}s at the first element's column, extended as far as its taps reach. */
    public final Strip lines;

    /** Where the elements go; for a histogram or scatter, the whole output, with null for a discarded component. */
    public final Strip results;

    /** In a sweep, what each element gets and then replaces with its results. Along the row, all share one. */
    public final Strip carries;

    public final Scratch scratch;

    /** The number of elements, from 1 to {@link Scratch#MAX_RUN}. */
    public int count;

    /** The length of a scatter's output. A histogram's arrays are as long as its bins. */
    public int length;

    public Row(int rank, long[] scalars, Gather[] arrays, int lines, int results, Scratch scratch) {
        this.index = new int[rank];
        this.scalars = scalars;
        this.arrays = arrays;
        this.lines = new Strip(lines);
        this.results = new Strip(results);
        this.carries = new Strip(results);
        this.scratch = scratch;
    }

    /**
     * The position at which a loop should find the first element in all of its arrays. The JIT compiler vectorises a
     * loop only if they all take one subscript; this is the one that the most of them already have.
     */
    public int commonStart() {
        int start = lines.at.length > 0 ? lines.at[0] : results.at[0];
        return start <= Scratch.CAPACITY - count ? start : 0;
    }

    /** An array with a tap of the first element at {@code start}: the line itself, or else a shifted copy. */
    public Object tapAt(int start, int line, int offset, ElementType type, int slot) {
        int from = lines.at[line] + offset;
        if (from == start) {
            return lines.arrays[line];
        }
        Object copy = scratch.get(type, slot);
        System.arraycopy(lines.arrays[line], from, copy, start, count);
        return copy;
    }

    /** An array that takes a result of the first element at {@code start}, to be passed to {@link #deliver}. */
    public Object resultAt(int start, int result, ElementType type, int slot) {
        return results.at[result] == start ? results.arrays[result] : scratch.get(type, slot);
    }

    /** Gives a result that is just a tap, unless it is bound to those very cells. */
    public void pass(int result, int line, int offset) {
        int from = lines.at[line] + offset;
        if (results.arrays[result] != lines.arrays[line] || results.at[result] != from) {
            System.arraycopy(lines.arrays[line], from, results.arrays[result], results.at[result], count);
        }
    }

    public void deliver(int start, int result, Object values) {
        if (values != results.arrays[result]) {
            System.arraycopy(values, start, results.arrays[result], results.at[result], count);
        }
    }
}
