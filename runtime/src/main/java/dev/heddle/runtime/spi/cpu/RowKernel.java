package dev.heddle.runtime.spi.cpu;

/** Computes consecutive elements along a kernel's last index. */
public interface RowKernel {
    /**
     * Computes the elements that the row describes. Their results share no cell with their lines, except
     * that a result which is just a tap may lie on that tap.
     *
     * @throws KernelFault where Java would throw
     */
    void run(Row row);

    /** The fewest elements that {@link #run} can take: 1, a vector's lanes, or 0 if this machine cannot run it well. */
    default int lanes() {
        return 1;
    }

    /** Whether it needs the row's indices, and not only its lines. */
    default boolean usesIndices() {
        return true;
    }

    /** The bits that its cells may have, and that its results then keep to. */
    default int cellBits() {
        return -1;
    }
}
