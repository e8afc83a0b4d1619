package dev.heddle.runtime.spi.cpu;

/**
 * A kernel's operator, applied to many values at once. The runtime builds the upper levels of the tree from these. Only
 * a scan has them all: a reduction does not scan, and a histogram only combines.
 */
public interface Folds {
    /** Sets {@code target[i]} to {@code left[i]} combined with {@code right[i]}, in strips that start at cell 0. */
    void combine(Strip left, Strip right, Strip target, int count);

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
