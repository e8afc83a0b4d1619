package dev.heddle.runtime.mpi.link;

import dev.heddle.runtime.backend.Daemons;
import dev.heddle.runtime.backend.Settings;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/**
 * Finds a host that has fallen silent, which MPICH never does. A thread in each process tells the next in a ring that it is
 * alive, however slow the program is. Silence is counted in that thread's own beats, so a job may be suspended as a whole.
 */
final class Pulse {
    static final String PROPERTY = "heddle.mpi.silence";

    /** The seconds after which a process counts as lost, or 0 for never. */
    final int limit = Settings.number(PROPERTY, 300, 0, Integer.MAX_VALUE);

    private int silentBeats;

    @SuppressWarnings("FutureReturnValueIgnored") // It beats until the JVM ends.
    void start(Runnable beat) {
        Executors.newSingleThreadScheduledExecutor(new Daemons("heddle-mpi-pulse"))
                .scheduleWithFixedDelay(beat, 1, 1, TimeUnit.SECONDS);
    }

    void hear() {
        silentBeats = 0;
    }

    /** Counts a beat, and says whether the process before this one has been silent for too many. */
    boolean isLost() {
        return ++silentBeats > limit && limit > 0;
    }
}
