package dev.heddle.runtime.spi.cpu;

/** The lowest levels of the tree, a vector at a time. */
public interface VectorFolds {
    /** The lanes of a vector, or 0 if this machine cannot run these folds well. */
    int lanes();

    /**
     * Merges each vector of the first half with its like in the second. The lanes whose number has the bit
     * {@code distance} clear take the totals of pairs that far apart from the first, and the others from the second.
     *
     * @param apart from the start of the first half to that of the second
     * @param target starts at cell 0, and may be the source
     * @param half the number of values in each half, a multiple of the lanes
     */
    default void mergeHalves(Strip source, int apart, Strip target, int half, int distance) {
        throw new UnsupportedOperationException();
    }

    /** As {@link #mergeHalves}, but combines each pair of neighbouring vectors lane by lane. */
    default void mergeNeighbours(Strip source, Strip target, int half) {
        throw new UnsupportedOperationException();
    }

    /**
     * Takes the place of those where order is free: folds four runs that lie {@code count} apart into one vector.
     *
     * @param count a multiple of the lanes, and not 0
     */
    default void foldQuarters(Strip source, Strip target, int count) {
        throw new UnsupportedOperationException();
    }

    /** As {@link Folds#foldFours}, for a count that is a multiple of the lanes. */
    void foldFours(Strip source, int distance, Strip target, int count);
}
