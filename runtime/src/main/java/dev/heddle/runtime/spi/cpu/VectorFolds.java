package dev.heddle.runtime.spi.cpu;

/** The lowest levels of the tree, a vector at a time. */
public interface VectorFolds {
    /** The lanes of a vector, or 0 if this machine cannot run these folds well. */
    int lanes();

    /**
     * Folds each block of {@code lanes} values into one value, from the start of the target on.
     *
     * @param count the number of values, a multiple of the square of the lanes
     * @param target starts at cell 0, has room for half of the values, and may be the source
     */
    default void foldBlocks(Strip source, Strip target, int count) {
        throw new UnsupportedOperationException();
    }

    /**
     * Takes the place of {@link #foldBlocks} where order is free: folds four runs that lie {@code count} apart into one vector.
     *
     * @param count a multiple of the lanes, and not 0
     */
    default void foldQuarters(Strip source, Strip target, int count) {
        throw new UnsupportedOperationException();
    }

    /** As {@link Folds#foldFours}, for a count that is a multiple of the lanes. */
    void foldFours(Strip source, int distance, Strip target, int count);
}
