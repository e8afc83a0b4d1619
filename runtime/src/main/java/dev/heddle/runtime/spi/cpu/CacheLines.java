package dev.heddle.runtime.spi.cpu;

import dev.heddle.runtime.format.ElementType;

/**
 * Where the cells of a large array meet cache lines. The default collector starts such an array on a boundary, so its
 * cells start one header after it. Under another collector this guess is merely slower.
 */
public final class CacheLines {
    private static final int BYTES = 64;
    private static final int HEADER_BYTES = 16;

    private CacheLines() {}

    public static int cells(ElementType type) {
        return BYTES / type.bytes();
    }

    /** The position of the first cell that starts a line. */
    public static int lead(ElementType type) {
        return (BYTES - HEADER_BYTES) / type.bytes();
    }

    /** The distance, from 1 to {@code lanes}, from a position to the next at which a vector is aligned. */
    public static int toNextVector(int position, int cellBytes, int lanes) {
        return lanes - ((position + HEADER_BYTES / cellBytes) & (lanes - 1));
    }
}
