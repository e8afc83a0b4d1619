package dev.heddle.processor.gpu.tile;

/** How an aligned patch comes by the cells beside its own vectors. */
public enum Halo {
    /** One load for each. */
    CELLS,
    /** From the neighbouring lanes. */
    LANES,
    /** As vectors, but near the ends of a row. */
    VECTORS
}
