package dev.heddle.runtime.format;

import java.util.Locale;

/** The classes that a kernel may have for the CPU. Each is an opaque resource, which the runtime defines. */
public enum CpuForm {
    /** The body as written, with every read checked. */
    REFERENCE_ROWS,
    /** Taps with their checks, for elements near an edge that throws. */
    GUARDED_ROWS,
    /** Taps without checks, in loops that the JIT compiler can vectorise. */
    PLAIN_ROWS,
    VECTOR_ROWS,
    /** For whole vectors of a time tile, where all lines of an array lie in one Java array. */
    VECTOR_TILED,
    /** The same with a byte for a lane, while all cells are small enough for no sum to need more. */
    VECTOR_SMALL_BYTES,

    /** The same as tiled for interleaved rows, where a cell's neighbour is as far away as the class has lanes. */
    PLAIN_INTERLEAVED,
    VECTOR_INTERLEAVED,
    /** The operator as written, one value at a time. */
    REFERENCE_FOLDS,
    PLAIN_FOLDS,
    VECTOR_FOLDS;

    /** The suffix of the class's resource. */
    public String suffix() {
        return "." + name().toLowerCase(Locale.ROOT).replace('_', '-') + ".bin";
    }
}
