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
    void foldBlocks(Strip source, Strip target, int count);
}
