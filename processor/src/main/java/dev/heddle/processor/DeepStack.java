package dev.heddle.processor;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** Runs work on a stack that holds any tree within the front end's limits, whatever stack javac was given. */
final class DeepStack {
    /** Reserved, and only touched as far as it is used. */
    private static final long BYTES = 256L << 20;

    private static final Executor NEW_THREAD = work -> new Thread(null, work, "heddle-compiler", BYTES).start();

    private DeepStack() {}

    /** The caller waits, so javac's objects are still used by one thread at a time. */
    static void run(Runnable work) {
        CompletableFuture.runAsync(work, NEW_THREAD).join();
    }
}
