package dev.heddle.runtime.spi.cpu;

import org.jspecify.annotations.Nullable;

/**
 * A kernel's operator, applied to many values at once. The runtime builds the upper levels of the tree from these. Each
 * kind of kernel has those that it needs: a reduction does not scan, and a histogram only combines.
 */
public interface Folds {
    /** Sets {@code target[i]} to {@code left[i]} combined with {@code right[i]}, in strips that start at cell 0. */
    void combine(Strip left, Strip right, Strip target, int count);

    /** Sets {@code target[i]} to the total of the four values from {@code source[i]} on that lie {@code distance} apart. */
    default void foldFours(Strip source, int distance, Strip target, int count) {
        throw new UnsupportedOperationException();
    }

    /**
     * Merges a scatter's elements into its outputs, one after another.
     *
     * @param elements their coordinates, and then their values
     * @param firstRow the first coordinate that names row 0 of the outputs
     */
    default void merge(Strip elements, int count, Gather[] outputs, int firstRow) {
        throw new UnsupportedOperationException();
    }

    /** Null unless the operator merely picks the operand with the better key. */
    default @Nullable Ranking ranking() {
        return null;
    }

    /** Where order is free: writes the running totals of values that follow the first cell of {@code carry}. */
    default void scanRun(Strip source, Strip carry, Strip target, int count) {
        throw new UnsupportedOperationException();
    }

    /** Folds each of {@code count} pairs of neighbours into one value. */
    default void foldPairs(Strip source, int from, Strip target, int to, int count) {
        throw new UnsupportedOperationException();
    }

    /**
     * Gives the first value of each of {@code count} pairs its running total, and the second the next carry.
     *
     * @param carries from {@code carry} on, the totals before each pair and after the last
     */
    default void scanPairs(Strip source, int from, Strip carries, int carry, Strip target, int count) {
        throw new UnsupportedOperationException();
    }

    /** The number of values in a block: a power of two. */
    int blockWidth();

    /** As {@link #foldPairs}, for blocks. */
    default void foldBlocks(Strip source, int from, Strip target, int to, int count) {
        throw new UnsupportedOperationException();
    }

    /** As {@link #scanPairs}, for blocks. */
    default void scanBlocks(Strip source, int from, Strip carries, int carry, Strip target, int count) {
        throw new UnsupportedOperationException();
    }
}
