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

    /** How far apart the neighbours of a row lie: 1, or the pieces of an interleaved row. */
    default int lanes() {
        return 1;
    }

    /** Whether it needs the row's indices, and not only its lines. */
    default boolean usesIndices() {
        return true;
    }
}
