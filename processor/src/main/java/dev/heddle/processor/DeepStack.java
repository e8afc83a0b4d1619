package dev.heddle.processor;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Runs work on a stack that holds any tree within the front end's limits, whatever stack javac was given. */
final class DeepStack {
    /** Reserved, and only touched as far as it is used. */
    private static final long BYTES = 256L << 20;

    private DeepStack() {}

    /** The caller waits, so javac's objects are still used by one thread at a time. */
    static void run(Runnable work) {
        CompletableFuture.runAsync(work, task -> thread(task).start()).join();
    }

    /** A thread for each processor, for work that touches none of javac's objects. */
    static ExecutorService pool() {
        return Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors(), DeepStack::thread);
    }

    private static Thread thread(Runnable work) {
        Thread thread = new Thread(null, work, "heddle-compiler", BYTES);
        thread.setDaemon(true);
        return thread;
    }
}
