package dev.heddle.runtime.launch;

import dev.heddle.runtime.backend.Backend;
import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.Command;
import dev.heddle.runtime.backend.DeviceMemoryException;
import dev.heddle.runtime.backend.HostCells;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.Share;
import dev.heddle.runtime.backend.Sites;
import dev.heddle.runtime.backend.Storage;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.CompiledKernel;
import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.format.Footprint;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** A back end that holds its calls back for another, as far as they return nothing. */
public final class Recorder implements Backend {
    private final Backend device;
    private final HeldCommands<?> held;
    private final Runnable catchUp;
    private final Predicate<Command> ranAtOnce;

    /**
     * Takes where the commands go.
     *
     * @param catchUp runs all of them, and throws a failure that the caller has not been thrown
     * @param ranAtOnce runs a command that need not be held, and says whether that is then done with
     */
    public Recorder(Backend device, HeldCommands<?> held, Runnable catchUp, Predicate<Command> ranAtOnce) {
        this.device = device;
        this.held = held;
        this.catchUp = catchUp;
        this.ranAtOnce = ranAtOnce;
    }

    @Override
    public String name() {
        return device.name();
    }

    @Override
    public int process() {
        return device.process();
    }

    @Override
    public int processes() {
        return device.processes();
    }

    @Override
    public Storage allocate(ElementType type, int[] shape, boolean zeroed) {
        Storage storage;
        try {
            storage = device.allocateLater(type, shape, zeroed);
        } catch (DeviceMemoryException e) {
            // Grids that were closed hold their memory until their calls have run.
            catchUp.run();
            storage = device.allocateLater(type, shape, zeroed);
        }
        held.made(storage);
        return storage;
    }

    @Override
    public void free(Storage storage) {
        held.freed(storage);
        if (held.uses(storage, true)) {
            held.add(new Command.Free(storage));
        } else {
            device.free(storage);
        }
    }

    @Override
    public void fill(View target, long bits) {
        submit(new Command.Fill(target, bits));
    }

    @Override
    public void copy(View source, View target) {
        submit(new Command.Copy(source, target));
    }

    @Override
    public void move(View temporary, View target, Box cells) {
        submit(new Command.Move(temporary, target, cells));
    }

    @Override
    public void run(Launch launch) {
        submit(new Command.Run(launch));
    }

    @Override
    public void steps(Launch launch, int steps) {
        submit(new Command.Steps(launch, steps));
    }

    @Override
    public long[] reduce(Launch launch) {
        List<long[]> result = new ArrayList<>();
        submit(new Command.Reduce(launch, result::add));
        catchUp.run();
        return result.get(0);
    }

    @Override
    public void noteOverlap(CompiledKernel kernel, Footprint.Read read) {
        device.noteOverlap(kernel, read);
    }

    @Override
    public void noteSites(Storage table, Sites sites) {
        device.noteSites(table, sites);
    }

    @Override
    public <T> T onHost(Supplier<T> allocation) {
        return device.onHost(allocation);
    }

    @Override
    public void upload(HostCells source, View target) {
        if (held.uses(target.storage(), true)) {
            catchUp.run();
        }
        device.upload(source, target);
    }

    @Override
    public void download(View source, HostCells target) {
        catchUp.run();
        device.download(source, target);
    }

    @Override
    public List<String> onEachProcess(
            String call, List<View> components, boolean writes, Function<Share, String> work) {
        if (!components.isEmpty()) {
            catchUp.run();
        }
        return device.onEachProcess(call, components, writes, work);
    }

    @Override
    public void filter(Launch launch, IntFunction<View> result) {
        catchUp.run();
        device.filter(launch, result);
    }

    @Override
    public void scanFrom(List<View> before, Launch launch) {
        catchUp.run();
        device.scanFrom(before, launch);
    }

    @Override
    public void synchronize() {
        catchUp.run();
        device.synchronize();
    }

    @Override
    public void close() {
        device.close();
    }

    private void submit(Command command) {
        if (held.size() > 0 || device.gainsFromHolding(command) || !ranAtOnce.test(command)) {
            device.noteHeld(command);
            held.add(command);
        }
    }
}
