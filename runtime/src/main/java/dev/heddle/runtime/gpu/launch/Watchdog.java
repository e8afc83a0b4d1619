package dev.heddle.runtime.gpu.launch;

import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.ElementType;
import java.util.IdentityHashMap;

/**
 * Sizes the launches of one queue so that each ends long before a watchdog would end it, which takes two seconds or more.
 *
 * <p>A body without loops is cut by its estimate. How long loops run only a launch can tell, so there the first has one tile
 * for each multiprocessor, and later ones grow while they stay brief. What they grew to holds for further calls with the
 * same sizes and whole-number arguments.
 */
final class Watchdog {
    /** What a launch should take at most. The rest is for estimates that are wrong and tiles that differ. */
    static final double LAUNCH_SECONDS = 0.02;

    private static final int GROWTH = 4;

    /** Times the blocks that run at once. Cheap tiles must not lead to one launch of all the costly ones. */
    private static final int MOST_WAVES = 32;

    private record Learnt(long arguments, long tiles) {}

    private final IdentityHashMap<LoadedKernel.Callable, Learnt> learnt = new IdentityHashMap<>();
    private long arguments;

    void begin(Launch call) {
        arguments = call.space().size();
        for (View array : call.arrays()) {
            arguments = 31 * arguments + array.size();
        }
        for (int i = 0; i < call.scalars().length; i++) {
            ElementType type = call.descriptor().scalars().get(i).type();
            arguments =
                    31 * arguments + (type == ElementType.FLOAT || type == ElementType.DOUBLE ? 0 : call.scalars()[i]);
        }
    }

    /**
     * The tiles of a pass's next launch.
     *
     * @param seconds the estimate for the whole pass
     */
    long tiles(LoadedKernel kernel, Pass pass, double seconds) {
        if (Double.isFinite(seconds)) {
            return Math.max(kernel.multiprocessors(), (long) (pass.tiles() * LAUNCH_SECONDS / seconds));
        }
        Learnt known = learnt.get(pass.callable());
        return known != null && known.arguments() == arguments ? known.tiles() : kernel.multiprocessors();
    }

    /** Hears how long a launch with loops took. */
    void took(LoadedKernel kernel, Pass pass, long tiles, long nanos) {
        long brief = (long) (tiles * Math.min(GROWTH, LAUNCH_SECONDS * 1e9 / nanos));
        long most = (long) MOST_WAVES * pass.callable().residentBlocks();
        learnt.put(pass.callable(), new Learnt(arguments, Math.max(kernel.multiprocessors(), Math.min(most, brief))));
    }
}
