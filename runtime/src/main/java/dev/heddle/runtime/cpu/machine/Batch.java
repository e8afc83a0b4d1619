package dev.heddle.runtime.cpu.machine;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Numbered tasks, and a seat for each thread that may take some. The caller has the first. A helper leaves its seat
 * between two tasks if another call is waiting for help, and queues again behind that.
 *
 * <p>No task starts until the caller has set itself up, and a helper that finds no memory for that stays away.
 */
final class Batch {
    private static final int SPINS = 1 << 8;

    private final long tasks;
    private final Function<Workspace, Workers.Worker> factory;
    private final Helpers helpers;
    private final Seat[] seats;
    private final Thread caller = Thread.currentThread();
    private final AtomicLong next = new AtomicLong();
    private final AtomicLong busyNanos = new AtomicLong();

    /** Once it is 0 it stays so, and the caller never waits for a helper that wakes too late to join. */
    private final AtomicInteger atWork = new AtomicInteger(1);

    private volatile boolean started;
    private volatile @Nullable Throwable failure;

    Batch(
            long tasks,
            Function<Workspace, Workers.Worker> factory,
            Helpers helpers,
            Workspace[] workspaces,
            int threads) {
        this.tasks = tasks;
        this.factory = factory;
        this.helpers = helpers;
        seats = new Seat[threads];
        for (int seat = 0; seat < threads; seat++) {
            seats[seat] = new Seat(workspaces[seat]);
        }
    }

    /** Gives the time of all threads at work. */
    long run() {
        for (int seat = 1; seat < seats.length; seat++) {
            helpers.ask(seats[seat]);
        }
        seats[0].work(false);
        awaitHelpers();
        for (int seat = 1; seat < seats.length && helpers.areWanted(); seat++) {
            helpers.withdraw(seats[seat]);
        }
        Throwable thrown = failure;
        if (thrown instanceof RuntimeException exception) {
            throw exception;
        } else if (thrown instanceof Error error) {
            throw error;
        }
        return busyNanos.get();
    }

    boolean hasStarted() {
        return started;
    }

    private void awaitHelpers() {
        boolean interrupted = false;
        atWork.decrementAndGet();
        for (int spins = 0; atWork.get() > 0; spins++) {
            if (spins < SPINS) {
                Thread.onSpinWait();
            } else {
                LockSupport.park(this);
                interrupted |= Thread.interrupted();
            }
        }
        if (interrupted) {
            caller.interrupt();
        }
    }

    private boolean hasTasks() {
        return failure == null && next.get() < tasks;
    }

    private boolean join() {
        int members = atWork.get();
        while (members > 0 && !atWork.compareAndSet(members, members + 1)) {
            members = atWork.get();
        }
        return members > 0;
    }

    private final class Seat implements Runnable {
        private final Workspace workspace;
        private Workers.@Nullable Worker worker;

        Seat(Workspace workspace) {
            this.workspace = workspace;
        }

        @Override
        public void run() {
            if (hasTasks() && join()) {
                if (work(true) && hasTasks()) {
                    helpers.ask(this);
                }
                if (atWork.decrementAndGet() == 0) {
                    LockSupport.unpark(caller);
                }
            }
        }

        /** Says whether it stopped to give way to another call. */
        @SuppressWarnings("ThreadPriorityCheck") // The caller is microseconds behind, unless it has lost its core.
        boolean work(boolean isHelper) {
            long start = System.nanoTime();
            try {
                Workers.Worker own = worker == null ? factory.apply(workspace.reset()) : worker;
                worker = own;
                if (!isHelper) {
                    started = true;
                }
                while (!started && failure == null) {
                    Thread.yield();
                }
                for (long task; failure == null && (task = next.getAndIncrement()) < tasks; ) {
                    own.run(task);
                    if (isHelper && helpers.areWanted()) {
                        return true;
                    }
                }
            } catch (RuntimeException | Error e) {
                boolean staysAway = isHelper && worker == null && e instanceof OutOfMemoryError;
                if (!staysAway && failure == null) {
                    failure = e;
                }
            } finally {
                busyNanos.addAndGet(System.nanoTime() - start);
            }
            return false;
        }
    }
}
