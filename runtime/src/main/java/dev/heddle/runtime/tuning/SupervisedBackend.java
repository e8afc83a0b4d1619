package dev.heddle.runtime.tuning;

import dev.heddle.runtime.backend.Addresses;
import dev.heddle.runtime.backend.Backend;
import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.Command;
import dev.heddle.runtime.backend.HostCells;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.Sites;
import dev.heddle.runtime.backend.Storage;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.CompiledKernel;
import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.format.Footprint;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A device whose launches follow a tuning file, are tuned first, or are profiled. */
final class SupervisedBackend implements Backend {
    private final Tunable device;
    private final @Nullable Entries entries;
    private final @Nullable Tuner tuner;
    private final @Nullable Profiler profiler;

    private SupervisedBackend(
            Tunable device, @Nullable Entries entries, @Nullable Tuner tuner, @Nullable Profiler profiler) {
        this.device = device;
        this.entries = entries;
        this.tuner = tuner;
        this.profiler = profiler;
    }

    /** Gives a plain back end, so that verifying a caller does not load this class. */
    static Backend around(
            Tunable device, @Nullable Entries entries, @Nullable Tuner tuner, @Nullable Profiler profiler) {
        return new SupervisedBackend(device, entries, tuner, profiler);
    }

    @Override
    public void run(Launch launch) {
        launch(new Invocation(launch, 0));
    }

    @Override
    public void filter(Launch launch, IntFunction<View> result) {
        launch(new Invocation(launch, 0, result));
    }

    @Override
    public long[] reduce(Launch launch) {
        return launch(new Invocation(launch, 0));
    }

    @Override
    public void steps(Launch launch, int steps) {
        launch(new Invocation(launch, steps));
    }

    @Override
    public void reserve(List<Launch> launches, boolean forSteps) {
        device.reserve(launches, forSteps);
    }

    @Override
    public void scanFrom(List<View> before, Launch launch) {
        device.scanFrom(before, launch);
    }

    @Override
    public boolean gainsFromHolding(Command first) {
        return device.gainsFromHolding(first);
    }

    @Override
    public void noteHeld(Command command) {
        device.noteHeld(command);
    }

    /** A tuner times each call by itself. */
    @Override
    public Optional<Command.Failed> runAll(List<Command> commands) {
        if (tuner != null) {
            return Command.runInTurn(commands, this);
        }
        return device.runAll(
                commands,
                profiler == null ? () -> this : profiler.chains(device, this, around(device, entries, null, null)));
    }

    @Override
    public void noteSites(Storage table, Sites sites) {
        device.noteSites(table, sites);
    }

    @Override
    public Storage allocateLater(ElementType type, int[] shape, boolean zeroed) {
        return device.allocateLater(type, shape, zeroed);
    }

    @Override
    public void noteOverlap(CompiledKernel kernel, Footprint.Read read) {
        if (profiler != null) {
            profiler.overlap(device, kernel, read);
        }
    }

    private long[] launch(Invocation call) {
        Entry entry = entries == null ? null : entries.find(call);
        // A filter has nothing to choose, and each rehearsal would make a grid.
        if (entry == null && tuner != null && call.passed() == null) {
            entry = tuner.tune(call);
        }
        try (Steering.Course course = device.steering().begin(entry == null ? Choice.DEFAULT : entry.choice())) {
            long[] results = profiler == null ? call.runOn(device) : profiler.launch(device, call, course);
            String shortfall = course.shortfall();
            if (entry != null && entries != null && shortfall != null && !suitsOnlyItsOwnShape(entry, call, course)) {
                entries.warn(entry, shortfall + ". " + call.kernel().name() + " runs as " + course.taken());
            }
            return results;
        }
    }

    /** A schedule that was best for aligned rows, say, is no fault of the file where a nearby shape has none. */
    private boolean suitsOnlyItsOwnShape(Entry entry, Invocation call, Steering.Course course) {
        String schedule = entry.choice().schedule();
        List<Integer> shape = entry.scale().shape();
        return !shape.isEmpty()
                && !shape.equals(Scale.of(call).shape())
                && !schedule.equals(course.taken().schedule())
                && device.schedules(call.launch(), call.steps()).contains(schedule);
    }

    @Override
    public void upload(HostCells source, View target) {
        copying(Profiler.Route.FROM_HOST, target, () -> device.upload(source, target));
    }

    @Override
    public void download(View source, HostCells target) {
        copying(Profiler.Route.TO_HOST, source, () -> device.download(source, target));
    }

    @Override
    public void copy(View source, View target) {
        copying(Profiler.Route.ON_DEVICE, source, () -> device.copy(source, target));
    }

    @Override
    public void move(View temporary, View target, Box cells) {
        copying(Profiler.Route.ON_DEVICE, target.slice(cells), () -> device.move(temporary, target, cells));
    }

    private void copying(Profiler.Route route, View cells, Runnable copy) {
        if (profiler == null) {
            copy.run();
        } else {
            profiler.copy(device, route, cells.size() * cells.type().bytes(), copy);
        }
    }

    @Override
    public String name() {
        return device.name();
    }

    @Override
    public boolean isConcurrent() {
        return device.isConcurrent();
    }

    @Override
    public Storage allocate(ElementType type, int[] shape, boolean zeroed) {
        return device.allocate(type, shape, zeroed);
    }

    @Override
    public void free(Storage storage) {
        device.free(storage);
    }

    @Override
    public void recycle(View temporary) {
        device.recycle(temporary);
    }

    @Override
    public Optional<Addresses> addresses() {
        return device.addresses();
    }

    @Override
    public boolean isGarbageCollected() {
        return device.isGarbageCollected();
    }

    @Override
    public void fill(View target, long bits) {
        device.fill(target, bits);
    }

    @Override
    public void synchronize() {
        device.synchronize();
    }

    @Override
    public void close() {
        device.close();
    }
}
