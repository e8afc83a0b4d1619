package dev.heddle.runtime.mpi;

import dev.heddle.runtime.backend.Backend;
import dev.heddle.runtime.backend.Box;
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
import dev.heddle.runtime.format.KernelDescriptor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicLong;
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
    private final Layers layers;
    private final Set<SplitStorage> live = Collections.newSetFromMap(new WeakHashMap<>());

    MpiBackend(String name, Node node) {
        this.node = node;
        this.local = node.local();
        this.layers = new Layers(node, (fingerprint, work) -> call("moving a grid", fingerprint, work));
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
                made.add(new SplitStorage(
                        node, number, type, shape, 0, share -> allocateShare(type, shape, share, zeroed)));
                live.addAll(made);
            });
            made.get(0).start = zeroed ? SplitStorage.Start.ZEROS : SplitStorage.Start.ANYTHING;
            return made.get(0);
        } catch (RuntimeException e) {
            made.forEach(this::free);
            throw e;
        }
    }

    private Storage allocateShare(ElementType type, int[] shape, int[] share, boolean zeroed) {
        try {
            return local.allocate(type, share, zeroed);
        } catch (DeviceMemoryException e) {
            long bytes = Cuts.all(shape).size() * type.bytes();
            throw new DeviceMemoryException(
                    "Cannot hold its share of a grid of " + bytes + " bytes: " + e.getMessage(), e);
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
        ((SplitStorage) table).sites = sites;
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
        layers.admitCopy(source, target);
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
        layers.admit(source);
        call("toArray or copyTo", Fingerprints.of(source), () -> HostCopies.download(node, source, target));
    }

    @Override
    public List<String> onEachProcess(
            String call, List<View> components, boolean writes, Function<Share, String> work) {
        layers.admitAlike(components);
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
        launch(launch, "", 0, () -> {
            if (isAlone()) {
                local.run(localised(launch));
            } else {
                plan(launch).run();
            }
        });
    }

    @Override
    public void scanFrom(List<View> before, Launch launch) {
        throw new UnsupportedOperationException("An mpi: device cannot be wrapped in another");
    }

    @Override
    public void filter(Launch launch, IntFunction<View> result) {
        Sieve sieve = new Sieve(node);

        launch(launch, "", 0, () -> {
            if (isAlone()) {
                sieve.test(localised(launch), 0);
            } else {
                sieve.test(new Traversal(node, new Reads(launch, 1, node)));
            }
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
                () -> bits.add(
                        isAlone()
                                ? local.reduce(localised(launch))
                                : new Folding(node, new Traversal(node, new Reads(launch, 1, node))).total()));
        return bits.get(0);
    }

    @Override
    public void steps(Launch launch, int steps) {
        launch(launch, "Steps", steps, () -> {
            if (isAlone()) {
                local.steps(localised(launch), steps);
            } else {
                DeepSteps.of(node, new Reads(launch, steps, node))
                        .ifPresentOrElse(tiled -> tiled.run(steps), () -> stepSingly(launch, steps));
            }
        });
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

    private Runnable plan(Launch launch) {
        Sites sites = launch.arrays().isEmpty()
                ? null
                : SplitStorage.of(launch.arrays().get(0)).sites;
        if (sites != null) {
            return new AtSites(node, launch, sites)::run;
        } else if (launch.descriptor().placing().isListed()) {
            return Merging.plan(node, launch);
        }
        Reads reads = new Reads(launch, 1, node);
        KernelDescriptor kernel = launch.descriptor();
        boolean alongRows = kernel.indices().get(0).folded();
        Runnable byRows = () -> RowOutputs.traverse(node, new Traversal(node, reads));
        return switch (kernel.kind()) {
            case STENCIL -> byRows;
            case FORWARD_SWEEP, REVERSE_SWEEP -> alongRows ? new Handover(node, reads)::run : byRows;
            case REDUCE -> alongRows ? new Folding(node, new Traversal(node, reads))::intoOutputs : byRows;
            case INCLUSIVE_SCAN, EXCLUSIVE_SCAN -> alongRows ? new Scanning(node, reads)::run : byRows;
            case HISTOGRAM -> new Folding(node, new Traversal(node, reads))::intoOutputs;
            case SCATTER -> new Scattering(node, new Traversal(node, reads))::run;
            case FILTER -> throw new IllegalArgumentException("A filter has no outputs");
        };
    }

    /** A traversal for each step, back and forth between two sets of twins. Any may find no room, so the states come last. */
    private void stepSingly(Launch launch, int steps) {
        KernelDescriptor kernel = launch.descriptor();
        List<View> states =
                launch.outputs().stream().map(Objects::requireNonNull).toList();
        List<View> twins = new ArrayList<>();
        try {
            List<View> from = states;
            for (int step = 0; step < steps; step++) {
                if (step < 2) {
                    states.forEach(state -> twins.add(twinOf(state)));
                    Exchange.copying(node, states, twins.subList(step * states.size(), twins.size()))
                            .run();
                }
                List<View> to = List.copyOf(twins.subList(step % 2 * states.size(), (step % 2 + 1) * states.size()));
                List<View> arrays = new ArrayList<>(launch.arrays());
                for (int result = 0; result < from.size(); result++) {
                    arrays.set(kernel.results().get(result).state().orElseThrow(), from.get(result));
                }
                long[] scalars = new long[launch.scalars().length];
                kernel.advance(launch.scalars(), step, scalars);
                plan(new Launch(launch.kernel(), arrays, scalars, new ArrayList<>(to), launch.space()))
                        .run();
                to.forEach(this::changed);
                from = to;
            }
            Exchange.copying(node, from, states).overwrite();
        } finally {
            twins.forEach(twin -> SplitStorage.of(twin).free(local));
        }
    }

    private View twinOf(View state) {
        return View.dense(
                new SplitStorage(
                        node, 0, state.type(), state.shape(), 0, share -> local.allocate(state.type(), share, false)),
                state.shape());
    }

    private boolean isAlone() {
        return node.processes() == 1;
    }

    /** For a process that owns everything. */
    private static Launch localised(Launch launch) {
        List<@Nullable View> outputs = new ArrayList<>(launch.outputs());
        outputs.replaceAll(output -> output == null ? null : SplitStorage.local(output));
        List<View> arrays = launch.arrays().stream().map(SplitStorage::local).toList();
        return new Launch(launch.kernel(), arrays, launch.scalars(), outputs, launch.space());
    }

    /** Waits for a GPU if the kernel can fail. */
    private void launch(Launch launch, String suffix, int steps, Runnable work) {
        layers.admit(launch);
        launch.outputs().forEach(MpiBackend::begin);
        call(launch.descriptor().name() + suffix, 31 * Fingerprints.of(launch) + steps, () -> {
            work.run();
            if (!launch.descriptor().sites().isEmpty()) {
                local.synchronize();
            }
        });
        launch.outputs().forEach(this::changed);
        launch.arrays().forEach(array -> SplitStorage.of(array).replicas().trim(local));
    }

    private void write(String what, long fingerprint, View target, Runnable work) {
        layers.admit(target);
        begin(target);
        call(what, 31 * Fingerprints.of(target) + fingerprint, work);
        changed(target);
    }

    private static void begin(@Nullable View written) {
        if (written != null) {
            SplitStorage.of(written).start = SplitStorage.Start.WRITTEN;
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
