package dev.heddle.runtime.mpi;

import dev.heddle.runtime.backend.Backend;
import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.Command;
import dev.heddle.runtime.backend.HostCells;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.Share;
import dev.heddle.runtime.backend.Sites;
import dev.heddle.runtime.backend.Storage;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.CompiledKernel;
import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.format.Footprint;
import dev.heddle.runtime.mpi.chain.Batches;
import dev.heddle.runtime.mpi.fold.Folding;
import dev.heddle.runtime.mpi.fold.Sieve;
import dev.heddle.runtime.mpi.grid.Blocks;
import dev.heddle.runtime.mpi.grid.Exchange;
import dev.heddle.runtime.mpi.grid.HostCopies;
import dev.heddle.runtime.mpi.grid.Layouts;
import dev.heddle.runtime.mpi.grid.SplitStorage;
import dev.heddle.runtime.mpi.halo.Reads;
import dev.heddle.runtime.mpi.halo.Traversal;
import dev.heddle.runtime.mpi.job.Node;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One process's part of a device that several share. All make the same calls, and each works out from the arguments
 * alone what every other will send it. A launch is planned, and perhaps refused, before the first message.
 * Each call ends before it returns, and throws its own failure.
 */
final class MpiBackend implements Backend {
    /** Counts through all devices, so that a grid's number names its device too. */
    private static final AtomicLong GRIDS = new AtomicLong();

    private final String name;
    private final Node node;
    private final Backend local;
    private final Layouts layouts;
    private final Set<SplitStorage> live = Collections.newSetFromMap(new WeakHashMap<>());

    MpiBackend(String name, Node node) {
        this.node = node;
        this.local = node.local();
        this.layouts = new Layouts(node, (fingerprint, work) -> call("moving a grid", fingerprint, work));
        this.name = name + " (process " + node.rank() + " of " + node.processes() + " on " + local.name() + ")";
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public int process() {
        return node.rank();
    }

    @Override
    public int processes() {
        return node.processes();
    }

    @Override
    public Storage allocate(ElementType type, int[] shape, boolean zeroed) {
        long number = GRIDS.incrementAndGet();
        List<SplitStorage> made = new ArrayList<>();
        try {
            call("new grid " + type + Arrays.toString(shape), 0, () -> {
                made.add(new SplitStorage(node, number, type, shape, Blocks.choose(shape, 0, node), zeroed));
                live.addAll(made);
            });
            return made.get(0);
        } catch (RuntimeException e) {
            made.forEach(this::free);
            throw e;
        }
    }

    @Override
    public <T> T onHost(Supplier<T> allocation) {
        return result("toArray or copyOf", 0, allocation);
    }

    /** Concerns no other process, since each collects its garbage when it likes. */
    @Override
    public void free(Storage storage) {
        live.remove((SplitStorage) storage);
        ((SplitStorage) storage).free(local);
    }

    @Override
    public void recycle(View temporary) {
        live.remove(SplitStorage.of(temporary));
        SplitStorage.of(temporary).recycle(local);
    }

    @Override
    public void noteOverlap(CompiledKernel kernel, Footprint.Read read) {
        local.noteOverlap(kernel, read);
    }

    @Override
    public void noteSites(Storage table, Sites sites) {
        ((SplitStorage) table).noteSites(sites);
    }

    @Override
    public boolean isGarbageCollected() {
        return local.isGarbageCollected();
    }

    @Override
    public void fill(View target, long bits) {
        write("fill", bits, target, () -> {
            for (Box box : SplitStorage.ownedBoxes(target, node.rank())) {
                local.fill(SplitStorage.local(target.slice(box)), bits);
            }
        });
    }

    @Override
    public void copy(View source, View target) {
        layouts.arrangeCopy(source, target);
        write(
                "copyFrom",
                Fingerprints.of(source),
                target,
                () -> Exchange.copying(node, List.of(source), List.of(target)).overwrite());
    }

    @Override
    public void upload(HostCells source, View target) {
        write("copyFrom", 0, target, () -> HostCopies.upload(node, source, target));
    }

    @Override
    public void download(View source, HostCells target) {
        layouts.admit(source);
        call("toArray or copyTo", Fingerprints.of(source), () -> HostCopies.download(node, source, target));
    }

    @Override
    public List<String> onEachProcess(
            String call, List<View> components, boolean writes, Function<Share, String> work) {
        layouts.admitAlike(components);
        List<View> written = writes ? components : List.of();
        written.forEach(MpiBackend::begin);
        List<String> answers = result(call, components.isEmpty() ? 0 : Fingerprints.of(components.get(0)), () -> {
            List<Box> own = components.isEmpty() ? List.of() : SplitStorage.ownedBoxes(components.get(0), node.rank());
            String answer = work.apply(new Share(local, components, own, SplitStorage::local));
            node.agreement().compare();
            return node.world().allGatherTexts(answer);
        });
        written.forEach(this::changed);
        return answers;
    }

    @Override
    public void run(Launch launch) {
        launch(launch, "", 0, local::run, reads -> Schedules.of(node, reads).run());
    }

    @Override
    public void scanFrom(List<View> before, Launch launch) {
        throw new UnsupportedOperationException("An mpi: device cannot be wrapped in another");
    }

    @Override
    public void filter(Launch launch, IntFunction<View> result) {
        Sieve sieve = new Sieve(node);

        launch(
                launch,
                "",
                0,
                alone -> {
                    sieve.test(alone, 0);
                    sieve.count();
                },
                reads -> {
                    sieve.test(new Traversal(node, reads));
                    sieve.count();
                });
        View indices = result.apply(sieve.length());
        write(launch.descriptor().name(), 0, indices, () -> sieve.deliver(indices));
    }

    @Override
    public long[] reduce(Launch launch) {
        List<long[]> bits = new ArrayList<>();
        launch(
                launch,
                "",
                0,
                alone -> bits.add(local.reduce(alone)),
                reads -> bits.add(new Folding(node, new Traversal(node, reads)).total()));
        return bits.get(0);
    }

    @Override
    public void steps(Launch launch, int steps) {
        launch(launch, "Steps", steps, alone -> local.steps(alone, steps), reads -> Schedules.step(node, reads, steps));
    }

    @Override
    public Optional<Command.Failed> runAll(List<Command> commands) {
        return isAlone()
                ? Command.runInTurn(commands, this)
                : new Batches(commands, node, layouts, this, this::runChain).run();
    }

    @Override
    public void synchronize() {
        call("synchronize", 0, local::synchronize);
    }

    /** A job that is broken has said so already, and its processes no longer wait for each other. */
    @Override
    public void close() {
        live.clear();
        try (local) {
            if (!node.world().isBroken()) {
                call("close", 0, local::synchronize);
            }
        }
    }

    private boolean isAlone() {
        return node.processes() == 1;
    }

    /**
     * Waits for a GPU if the kernel can fail.
     *
     * @param steps 0 unless the call is {@code Steps}
     * @param alone runs it on this process's device, if there is no other process
     */
    private void launch(Launch launch, String suffix, int steps, Consumer<Launch> alone, Consumer<Reads> split) {
        Reads reads = isAlone() ? null : new Reads(launch, steps, node);
        if (reads != null) {
            Schedules.arrange(node, reads, layouts);
        }
        calls(
                launch.descriptor().name() + suffix,
                31 * Fingerprints.of(launch) + steps,
                List.of(new Command.Run(launch)),
                () -> {
                    if (reads == null) {
                        alone.accept(launch.on(SplitStorage::local));
                    } else {
                        split.accept(reads);
                    }
                    if (!launch.descriptor().sites().isEmpty()) {
                        local.synchronize();
                    }
                });
    }

    private void runChain(List<Command> chain, Runnable work) {
        calls("a batch's chain of " + chain.size() + " calls", Fingerprints.of(chain), chain, work);
    }

    private void calls(String what, long fingerprint, List<Command> commands, Runnable work) {
        commands.forEach(command -> command.written().forEach(MpiBackend::begin));
        call(what, fingerprint, work);
        for (Command command : commands) {
            command.written().forEach(this::changed);
            command.read().forEach(array -> SplitStorage.of(array).replicas().trim(local));
        }
    }

    private void write(String what, long fingerprint, View target, Runnable work) {
        layouts.admit(target);
        begin(target);
        call(what, 31 * Fingerprints.of(target) + fingerprint, work);
        changed(target);
    }

    private static void begin(@Nullable View written) {
        if (written != null) {
            SplitStorage.of(written).beginWriting();
        }
    }

    private void changed(@Nullable View view) {
        if (view != null) {
            SplitStorage.of(view).replicas().drop(local);
        }
    }

    private void call(String what, long fingerprint, Runnable work) {
        result(what, fingerprint, () -> {
            work.run();
            return what;
        });
    }

    private <T> T result(String what, long fingerprint, Supplier<T> work) {
        try {
            return node.agreement().call(what, fingerprint, work);
        } catch (RuntimeException failure) {
            // The processes may have come to differ in which they hold.
            live.forEach(storage -> storage.replicas().drop(local));
            try {
                local.synchronize();
            } catch (RuntimeException ofTheSameCall) {
                failure.addSuppressed(ofTheSameCall);
            }
            throw failure;
        }
    }
}
