package dev.heddle.runtime.spi;

import dev.heddle.runtime.backend.Backend;
import dev.heddle.runtime.backend.Command;
import dev.heddle.runtime.backend.Daemons;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.launch.Allocator;
import dev.heddle.runtime.launch.Dispatcher;
import dev.heddle.runtime.launch.HeldCommands;
import dev.heddle.runtime.launch.Recorder;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One thread's batch, with any that lie within it.
 *
 * <p>Its commands run with no claim on their grids. The calls that made them had one, and every later call of another thread
 * that conflicts with them {@linkplain #runForOther runs them} first. Whoever runs them has entered the device.
 */
final class OpenBatch {
    final Thread thread = Thread.currentThread();
    final Backend recorder;
    final Dispatcher dispatcher;

    /** How many of the thread's batches are open. */
    int depth;

    private final Backend device;
    private final HeldCommands<Component> held = new HeldCommands<>();

    /** Its thread has this during each call. Nobody waits for a claim, or for another batch, while holding it. */
    private final ReentrantLock lock = new ReentrantLock();

    /** Until its thread is thrown this, no command runs. */
    private @Nullable RuntimeException untold;

    OpenBatch(Backend device, Allocator allocator) {
        this.device = device;
        this.recorder = new Recorder(device, held, this::catchUp, this::runAtOnce);
        this.dispatcher = new Dispatcher(recorder, allocator);
    }

    boolean conflictsWith(Component grid, boolean written) {
        return held.uses(grid.view().storage(), written);
    }

    void beginCall() {
        lock.lock();
    }

    void keep(Component grid) {
        held.keep(grid.view().storage(), grid);
    }

    void endCall(Claim claim) {
        try {
            if (held.size() > 0) {
                claim.grids().forEach(this::keep);
                run(held.due(), device::runAll);
            }
        } finally {
            lock.unlock();
        }
    }

    /** A new thread runs them and waits, so that a device which finds failures late cannot take them for the caller's. */
    void runForOther() {
        lock.lock();
        try {
            run(
                    held.size(),
                    commands -> CompletableFuture.supplyAsync(
                                    () -> device.runAll(commands).or(this::lateFailure),
                                    task -> new Daemons("heddle-batch")
                                            .newThread(task)
                                            .start())
                            .join());
        } finally {
            lock.unlock();
        }
    }

    /** Runs all that is held, and throws the failure that its thread has not been thrown. */
    void catchUp() {
        run(held.size(), device::runAll);
        RuntimeException failure = untold;
        untold = null;
        if (failure != null) {
            throw failure;
        }
    }

    /** One that fails is held like those after it, so that its outputs are spoiled with theirs. It does not run again. */
    private boolean runAtOnce(Command command) {
        if (untold == null) {
            untold = Command.runInTurn(List.of(command), device)
                    .map(Command.Failed::failure)
                    .orElse(null);
        }
        return untold == null;
    }

    private Optional<Command.Failed> lateFailure() {
        try {
            device.synchronize();
            return Optional.empty();
        } catch (RuntimeException e) {
            // The device has spoiled the outputs itself.
            return Optional.of(new Command.Failed(Integer.MAX_VALUE, e));
        }
    }

    private void run(int count, Function<List<Command>, Optional<Command.Failed>> runner) {
        if (count == 0) {
            return;
        }
        List<Command> commands = held.first(count);
        try {
            int sound = 0;
            if (untold == null) {
                Optional<Command.Failed> failed = runner.apply(commands);
                sound = Math.min(count, failed.map(Command.Failed::position).orElse(count));
                untold = failed.map(Command.Failed::failure).orElse(null);
            } else {
                commands.stream().filter(Command.Free.class::isInstance).forEach(free -> free.runOn(device));
            }
            commands.subList(sound, count).forEach(this::spoil);
        } finally {
            held.drop(count);
        }
    }

    private void spoil(Command command) {
        for (View output : command.written()) {
            Component grid = output == null ? null : held.kept(output.storage());
            if (output != null && grid != null) {
                View cells = command instanceof Command.OfKernel kernel
                        ? kernel.launch().cellsWritten(output)
                        : output;
                grid.spoilage.add(cells, thread, Objects.requireNonNull(untold));
            }
        }
    }
}
