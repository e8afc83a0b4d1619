package dev.heddle.runtime.gpu.launch;

import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.format.GpuModule.Schedule;
import dev.heddle.runtime.format.KernelDescriptor;
import java.lang.System.Logger.Level;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The ways to run a kernel on a GPU, as {@code -Dheddle.schedule} names them. */
public enum Strategy {
    GENERAL,
    STRIDED,
    DIRECT,
    SHUFFLE,
    STREAM,
    VECTOR_SCATTER,
    SHORT_ROWS,
    TILED,
    BRICKS,
    TEMPORAL,
    RESIDENT,
    STAGED,
    TREE,
    ATOMIC,
    SMALL_SEGMENTS,
    LARGE_SEGMENTS,
    OUTER_AXIS,
    LOOK_BACK,
    TWO_PASS,
    SHARED_BINS,
    GLOBAL_BINS,
    ONE_BLOCK,
    BUCKETS,
    SERIAL;

    private static final System.Logger LOG = System.getLogger(Strategy.class.getPackageName());

    private final String label = name().toLowerCase(Locale.ROOT).replace('_', '-');

    /** Those that tuning chooses among for a call. */
    public static List<String> candidates(LoadedKernel kernel, KernelDescriptor.Kind kind, int steps) {
        Stream<Strategy> candidates =
                switch (kind) {
                    case STENCIL ->
                        Stream.of(
                                        TEMPORAL,
                                        TILED,
                                        SHORT_ROWS,
                                        DIRECT,
                                        STREAM,
                                        VECTOR_SCATTER,
                                        SHUFFLE,
                                        RESIDENT,
                                        BRICKS,
                                        STRIDED,
                                        GENERAL)
                                .filter(strategy -> steps > 1 || strategy.compareTo(BRICKS) < 0)
                                .filter(strategy -> kernel.find(Schedule.valueOf(strategy.name())) != null);
                    case FORWARD_SWEEP, REVERSE_SWEEP ->
                        kernel.find(Schedule.STAGED) == null ? Stream.of(GENERAL) : Stream.of(STAGED, GENERAL);
                    case REDUCE ->
                        kernel.find(Schedule.TILED) == null ? Stream.of(TREE, ATOMIC) : Stream.of(TILED, TREE, ATOMIC);
                    case INCLUSIVE_SCAN, EXCLUSIVE_SCAN -> Stream.of(LOOK_BACK, TWO_PASS);
                    case HISTOGRAM -> Stream.of(SHARED_BINS, GLOBAL_BINS);
                    case SCATTER ->
                        kernel.find(Schedule.HISTOGRAM) == null ? Stream.of() : Stream.of(SHARED_BINS, GLOBAL_BINS);
                    case FILTER -> Stream.of();
                };
        return candidates.map(strategy -> strategy.label).toList();
    }

    /**
     * Whether the user asks for this one, or else a tuning file does. A name that does not apply
     * to a kernel, or to GPUs, has no effect.
     */
    public boolean isForced(LoadedKernel kernel) {
        String forced = forced();
        return label.equals(forced.isEmpty() ? kernel.steering().schedule() : forced);
    }

    static String forced() {
        return System.getProperty("heddle.schedule", "");
    }

    static boolean isLogged() {
        return LOG.isLoggable(Level.DEBUG);
    }

    /** Whether a stencil's entry that takes one step is asked for. */
    public static boolean forcesSingleSteps(LoadedKernel kernel) {
        return EnumSet.range(GENERAL, BRICKS).stream().anyMatch(strategy -> strategy.isForced(kernel));
    }

    /** Says that this one is a call's schedule. */
    public void report(LoadedKernel kernel, Launch launch) {
        kernel.steering().took(label);
        mention(launch);
    }

    /** Says, at the level {@code DEBUG}, that a call uses this one. */
    public void mention(Launch launch) {
        if (isLogged()) {
            LOG.log(Level.DEBUG, launch.descriptor().name() + " uses " + label);
        }
    }
}
