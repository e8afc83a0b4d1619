package dev.heddle.runtime.mpi.job;

import dev.heddle.runtime.backend.Daemons;
import dev.heddle.runtime.backend.DeviceMemoryException;
import dev.heddle.runtime.backend.Heap;
import dev.heddle.runtime.mpi.link.Messages;
import dev.heddle.runtime.mpi.link.World;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Supplier;

/**
 * Makes a call succeed on all processes or fail on all. They compare notes before each exchange and at the end. One that
 * fails anywhere in between leaves its work and goes straight to the next comparison, at which the others leave theirs.
 * So no message is ever missing, and none holds what a failure left.
 */
public final class Agreement {
    /** Most MPIs move a large message on only while some thread is calling them. */
    private static final Executor COURIER = Executors.newCachedThreadPool(new Daemons("heddle-mpi-courier"));

    private final World world;
    private boolean committed;

    /** Unwinds a call whose failure all processes know of. */
    private static final class Abandoned extends RuntimeException {
        private static final long serialVersionUID = 1;
        private final RuntimeException failure;

        Abandoned(RuntimeException failure) {
            super(null, null, false, false);
            this.failure = failure;
        }
    }

    private record Outcome<T>(Optional<T> result, Optional<RuntimeException> failure) {}

    public Agreement(World world) {
        this.world = world;
    }

    /** Runs this process's part of a call, as {@link World#call} does, and throws the first failure of any process. */
    public <T> T call(String name, long fingerprint, Supplier<T> body) {
        Outcome<T> outcome = world.call(name, fingerprint, () -> attempt(name, body));
        return outcome.result.orElseThrow(() -> {
            RuntimeException failure = outcome.failure.orElseThrow();
            return committed && failure instanceof DeviceMemoryException noRoom ? noRoom.asPartway() : failure;
        });
    }

    /** Comes when a process has all its memory, before it first overwrites cells that the call reads. */
    public void commit() {
        if (!committed) {
            compare();
            committed = true;
        }
    }

    /** Runs a launch, and once the call is committed does not give up at once if that finds no room. */
    public void write(Runnable launch) {
        if (committed) {
            DeviceMemoryException.insistOn(launch);
        } else {
            launch.run();
        }
    }

    /** Sends and receives messages, which may be none for this process, and calls their readers. */
    public void exchange(Messages messages) {
        deliver(messages);
        messages.read();
    }

    /** The same, with some long work done meanwhile. */
    public void exchangeDuring(Messages messages, Runnable work) {
        CompletableFuture<Void> delivery = CompletableFuture.runAsync(() -> deliver(messages), COURIER);
        try {
            work.run();
        } finally {
            await(delivery);
        }
        messages.read();
    }

    /** Leaves the call if any process has failed. Until the next comparison, this one must then fail in no message. */
    public void compare() {
        Optional<RuntimeException> failure = world.orBreak(() -> Failures.agree(world, Optional.empty()));
        if (failure.isPresent()) {
            throw new Abandoned(failure.get());
        }
    }

    private void deliver(Messages messages) {
        compare();
        world.orBreak(messages::deliver);
    }

    private <T> Outcome<T> attempt(String name, Supplier<T> body) {
        committed = false;
        try {
            Heap.requireReserve();
            Outcome<T> success = new Outcome<>(Optional.of(body.get()), Optional.empty());
            compare();
            return success;
        } catch (Abandoned abandoned) {
            return new Outcome<>(Optional.empty(), Optional.of(abandoned.failure));
        } catch (RuntimeException | OutOfMemoryError e) {
            if (world.isBroken()) {
                throw e;
            }
            RuntimeException own = Heap.explained(name, e);
            return new Outcome<>(Optional.empty(), Failures.agree(world, Optional.of(own)));
        }
    }

    private static void await(CompletableFuture<Void> delivery) {
        try {
            delivery.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }
}
