package dev.heddle.runtime.cpu.machine;

import dev.heddle.runtime.tuning.Steering;
import java.util.function.Function;

/** Shares one call's numbered tasks among its own thread and the device's helpers. Tasks are started in order. */
public final class Workers {
    /** Fewer of the cheapest elements than this are not worth waking another thread for. */
    public static final int MIN_SHARE = 1 << 15;

    private final Workspace[] workspaces;
    private final Steering steering;
    private final Helpers helpers;

    /** How far {@link #workNanos} is ahead of the clock. */
    private long lead;

    private long starts;

    /** What one thread does. */
    public interface Worker {
        void run(long task);
    }

    public Workers(int threads, Steering steering, Helpers helpers) {
        this.helpers = helpers;
        this.steering = steering;
        workspaces = new Workspace[threads];
        for (int i = 0; i < threads; i++) {
            workspaces[i] = new Workspace(i);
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

    /** Counts the runs that got as far as their tasks. A run that fails before has written nothing. */
    public long starts() {
        return starts;
    }

    /** Counts work that the calling thread is about to do by itself. */
    public void start() {
        starts++;
    }

    /** The calling thread's workspace, between runs. */
    public Workspace own() {
        return workspaces[0].reset();
    }

    /** Returns, or throws the first failure, only once no thread is at work; an interrupt does not cut that short. */
    public void run(int threads, long tasks, Function<Workspace, Worker> factory) {
        if (threads == 1 || tasks <= 1) {
            Worker worker = factory.apply(own());
            start();
            for (long task = 0; task < tasks; task++) {
                worker.run(task);
            }
            return;
        }
        long start = System.nanoTime();
        Batch batch = new Batch(tasks, factory, helpers, workspaces, (int) Math.min(threads, tasks));
        try {
            long busy = batch.run();
            lead += busy - (System.nanoTime() - start);
        } finally {
            starts += batch.hasStarted() ? 1 : 0;
        }
    }
}
