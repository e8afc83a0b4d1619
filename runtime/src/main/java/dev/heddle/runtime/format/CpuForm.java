package dev.heddle.runtime.format;

import java.util.Locale;

/** The classes that a kernel has for its JVM form. Each is an opaque resource, which the runtime defines. */
public enum CpuForm {
    /** The body as written, with every read checked. */
    REFERENCE_ROWS,
    /** Taps with their checks, for elements near an edge that throws. */
    GUARDED_ROWS,
    /** Taps without checks, in loops that the JIT compiler can vectorise. */
    PLAIN_ROWS,

    /** The same for interleaved rows, where a cell's neighbour is as far away as the class has lanes. */
    PLAIN_INTERLEAVED,
    /** The operator as written, one value at a time. */
    REFERENCE_FOLDS,
    PLAIN_FOLDS;

    /** The suffix of the class's resource. */
    public String suffix() {
        return "." + name().toLowerCase(Locale.ROOT).replace('_', '-') + ".bin";
    }
}
