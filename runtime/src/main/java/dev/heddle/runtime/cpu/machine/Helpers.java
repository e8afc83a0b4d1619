package dev.heddle.runtime.cpu.machine;

import dev.heddle.runtime.backend.Daemons;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The threads that help all of a device's callers. A caller works too, so none depends on their being free. */
public final class Helpers {
    private static final int IDLE_SECONDS = 60;

    private final LinkedBlockingQueue<Runnable> requests = new LinkedBlockingQueue<>();
    private final ThreadPoolExecutor pool;

    /** Takes the device's threads, of which a caller is one. */
    public Helpers(int threads) {
        int helpers = Math.max(1, threads - 1);
        pool = new ThreadPoolExecutor(
                helpers, helpers, IDLE_SECONDS, TimeUnit.SECONDS, requests, new Daemons("heddle-cpu"));
        pool.allowCoreThreadTimeOut(true);
    }

    void ask(Runnable request) {
        try {
            pool.execute(request);
        } catch (OutOfMemoryError noThread) {
            // The caller does without.
        }
    }

    /** Whether a request is waiting for a helper. */
    boolean areWanted() {
        return !requests.isEmpty();
    }

    /** Forgets a request, which would keep its call's grids reachable while the helpers are busy. */
    void withdraw(Runnable request) {
        requests.remove(request);
    }

    public void close() {
        pool.shutdown();
    }
}
