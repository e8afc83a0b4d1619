package dev.heddle.runtime.mpi.link;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** Paces one wait. It yields at first and then sleeps, so that it takes no core from the process that it waits for. */
final class Patience {
    private static final long YIELDING_NANOS = 200_000;
    private static final long LONGEST_SLEEP_NANOS = 1_000_000;

    /** A sleep adds at most one part in this many to the wait. */
    private static final int SLEEP_SHARE = 16;

    private final long start = System.nanoTime();

    boolean hasLasted(Duration duration) {
        return System.nanoTime() - start >= duration.toNanos();
    }

    @SuppressWarnings("ThreadPriorityCheck") // The shortest sleep is many times as long as a message takes.
    void pause() {
        long waited = System.nanoTime() - start;
        if (waited < YIELDING_NANOS) {
            Thread.yield();
            return;
        }
        // A thread that is marked as interrupted would not sleep.
        boolean interrupted = Thread.interrupted();
        LockSupport.parkNanos(Math.min(LONGEST_SLEEP_NANOS, waited / SLEEP_SHARE));
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
