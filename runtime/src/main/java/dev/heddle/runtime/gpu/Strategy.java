package dev.heddle.runtime.gpu;

import dev.heddle.runtime.backend.Launch;
import java.lang.System.Logger.Level;
import java.util.EnumSet;
import java.util.Locale;

/** The ways to run a kernel on a GPU, as {@code -Dheddle.schedule} names them. */
enum Strategy {
    GENERAL,
    STRIDED,
    DIRECT,
    SHUFFLE,
    STREAM,
    VECTOR_SCATTER,
    BRICKS,
    TEMPORAL,
    RESIDENT,
    TREE,
    ATOMIC,
    SMALL_SEGMENTS,
    LARGE_SEGMENTS,
    OUTER_AXIS,
    LOOK_BACK,
    TWO_PASS,
    SHARED_BINS,
    GLOBAL_BINS;

    private static final System.Logger LOG = System.getLogger(Strategy.class.getPackageName());

    private final String label = name().toLowerCase(Locale.ROOT).replace('_', '-');

    /** Whether the user asks for this one. A name that does not apply to a kernel, or to GPUs, has no effect. */
    boolean isForced() {
        return label.equals(System.getProperty("heddle.schedule"));
    }

    /** Whether the user asks for a stencil's entry that takes one step. */
    static boolean forcesSingleSteps() {
        return EnumSet.range(GENERAL, BRICKS).stream().anyMatch(Strategy::isForced);
    }

    /** Says, at the level {@code DEBUG}, that a call uses this one. */
    void report(Launch launch) {
        if (LOG.isLoggable(Level.DEBUG)) {
            LOG.log(Level.DEBUG, launch.descriptor().name() + " uses " + label);
        }
    }
}
