package dev.heddle.runtime.cpu.machine;

import dev.heddle.runtime.tuning.Steering;
import java.util.Arrays;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Shares numbered tasks among a device's threads, of which the caller is one. Tasks are started in order. */
public final class Workers {
    /** Fewer of the cheapest elements than this are not worth waking another thread for. */
    public static final int MIN_SHARE = 1 << 15;

    private final Workspace[] workspaces;
    private final Steering steering;
    private @Nullable ExecutorService helpers;

    /** How far {@link #workNanos} is ahead of the clock. */
    private long lead;

    /** What one thread does. */
    public interface Worker {
        void run(long task);
    }

    public Workers(int threads, Steering steering) {
        this.steering = steering;
        workspaces = new Workspace[threads];
        for (int i = 0; i < threads; i++) {
            workspaces[i] = new Workspace();
        }
    }

    /** The threads worth using for as much work as so many of the cheapest elements. */
    public int threadsFor(long elements) {
        return steering.threads(
                (int) Math.max(1, Math.min(workspaces.length, elements / MIN_SHARE)), workspaces.length);
    }

    /** A clock that counts the time of all threads that are at work, and none for waking them or waiting for them. */
    public long workNanos() {
        return System.nanoTime() + lead;
    }

    /** The calling thread's workspace, between runs. */
    public Workspace own() {
        return workspaces[0].reset();
    }

    /** Returns, or throws the first failure, only once no thread is at work; an interrupt does not cut that short. */
    public void run(int threads, long tasks, Function<Workspace, Worker> factory) {
        if (threads == 1 || tasks == 1) {
            Worker worker = factory.apply(own());
            for (long task = 0; task < tasks; task++) {
                worker.run(task);
            }
            return;
        }
        long start = System.nanoTime();
        Batch batch = new Batch(tasks, factory);
        try {
            for (int i = 1; i < Math.min(threads, tasks); i++) {
                Workspace workspace = workspaces[i];
                helpers().execute(() -> batch.help(workspace));
            }
        } finally {
            batch.finish(workspaces[0]);
        }
        lead += batch.busyNanos.get() - (System.nanoTime() - start);
    }

    public void close() {
        if (helpers != null) {
            helpers.shutdown();
        }
        Arrays.fill(workspaces, new Workspace());
    }

    private ExecutorService helpers() {
        if (helpers == null) {
            helpers = Executors.newCachedThreadPool(task -> {
                Thread thread = new Thread(task, "heddle-cpu");
                thread.setDaemon(true);
                return thread;
            });
        }
        return helpers;
    }

    private static final class Batch {
        private final long tasks;
        private final Function<Workspace, Worker> factory;
        private final AtomicLong next = new AtomicLong();
        private final AtomicLong busyNanos = new AtomicLong();
        private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

        /** Ends when its last member leaves, so the caller never waits for a helper that wakes too late to join. */
        private final Phaser atWork = new Phaser(1);

        Batch(long tasks, Function<Workspace, Worker> factory) {
            this.tasks = tasks;
            this.factory = factory;
        }

        void help(Workspace workspace) {
            if (atWork.register() >= 0) {
                work(workspace);
                atWork.arriveAndDeregister();
            }
        }

        void finish(Workspace workspace) {
            work(workspace);
            atWork.awaitAdvance(atWork.arriveAndDeregister());
            Throwable thrown = failure.get();
            if (thrown instanceof RuntimeException exception) {
                throw exception;
            }
            if (thrown instanceof Error error) {
                throw error;
            }
        }

        private void work(Workspace workspace) {
            long start = System.nanoTime();
            try {
                Worker worker = null;
                for (long task; failure.get() == null && (task = next.getAndIncrement()) < tasks; ) {
                    if (worker == null) {
                        worker = factory.apply(workspace.reset());
                    }
                    worker.run(task);
                }
            } catch (RuntimeException | Error e) {
                failure.compareAndSet(null, e);
            }
            busyNanos.addAndGet(System.nanoTime() - start);
        }
    }
}
