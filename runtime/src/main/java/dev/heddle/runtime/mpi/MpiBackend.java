package dev.heddle.runtime.mpi;

import dev.heddle.runtime.backend.Backend;
import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.DeviceMemoryException;
import dev.heddle.runtime.backend.HostCells;
import dev.heddle.runtime.backend.Launch;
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
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * One process's part of a device that several share. All make the same calls, and each works out from the arguments
 * alone what every other will send it. A launch is planned, and perhaps refused, before the first message.
 */
final class MpiBackend implements Backend {
    /** Counts through all devices, so that a grid's number names its device too. */
    private static final AtomicLong GRIDS = new AtomicLong();

    private final String name;
    private final Node node;
    private final LocalDevice local;
    private final Set<SplitStorage> live = Collections.newSetFromMap(new WeakHashMap<>());

    MpiBackend(String name, Node node) {
        this.node = node;
        this.local = node.local();
        this.name = name + " (process " + node.rank() + " of " + node.processes() + " on "
                + local.unguarded().name() + ")";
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
        SplitStorage storage = null;
        Optional<RuntimeException> failure = Optional.empty();
        try {
            storage = new SplitStorage(
                    node,
                    GRIDS.incrementAndGet(),
                    type,
                    shape,
                    share -> local.unguarded().allocate(type, share, zeroed));
        } catch (DeviceMemoryException e) {
            long bytes = Cuts.all(shape).size() * type.bytes();
            failure = Optional.of(new DeviceMemoryException(
                    "Cannot hold its share of a grid of " + bytes + " bytes: " + e.getMessage(), e));
        } catch (RuntimeException e) {
            failure = Optional.of(e);
        }
        Optional<RuntimeException> own = failure;
        Optional<RuntimeException> first = node.world()
                .call("new grid " + type + Arrays.toString(shape), 0, () -> Failures.agree(node.world(), own));
        if (storage != null && first.isEmpty()) {
            live.add(storage);
            return storage;
        } else if (storage != null) {
            storage.free(local);
        }
        throw first.orElseThrow();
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
        local.unguarded().noteOverlap(kernel, read);
    }

    @Override
    public void noteSites(Storage table, Sites sites) {
        ((SplitStorage) table).sites = sites;
    }

    @Override
    public boolean isGarbageCollected() {
        return local.unguarded().isGarbageCollected();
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
        write("copyFrom", Fingerprints.of(source), target, () -> copyBetween(source, target));
    }

    @Override
    public void upload(HostCells source, View target) {
        write("copyFrom", 0, target, () -> HostCopies.upload(node, source, target));
    }

    @Override
    public void download(View source, HostCells target) {
        // A kernel's failure leaves the target as it was.
        awaitAll("toArray or copyTo", Fingerprints.of(source), local::synchronize);
        awaitAll("toArray or copyTo", 0, () -> HostCopies.download(node, source, target));
    }

    @Override
    public void run(Launch launch) {
        launch(launch, "", 0, isAlone() ? () -> local.run(localised(launch)) : plan(launch));
    }

    @Override
    public void scanFrom(List<View> before, Launch launch) {
        throw new UnsupportedOperationException("An mpi: device cannot be wrapped in another");
    }

    @Override
    public void filter(Launch launch, IntFunction<View> result) {
        Sieve sieve = new Sieve(node);
        Sweep sweep = isAlone() ? null : new Sweep(node, new Reads(launch, 1, node));
        launch(launch, "", 0, () -> {
            if (sweep == null) {
                sieve.test(localised(launch), 0);
            } else {
                sieve.test(sweep);
            }
            sieve.count();
        });
        awaitAll(launch.descriptor().name(), 0, local::synchronize);
        View indices = result.apply(sieve.length());
        write(launch.descriptor().name(), 0, indices, () -> sieve.deliver(indices));
    }

    @Override
    public long[] reduce(Launch launch) {
        AtomicReference<long[]> bits = new AtomicReference<>(new long[0]);
        Runnable work;
        if (isAlone()) {
            work = () -> local.attempt(() -> bits.set(local.unguarded().reduce(localised(launch))));
        } else {
            Folding folding = new Folding(node, new Sweep(node, new Reads(launch, 1, node)));
            work = () -> bits.set(folding.total());
        }
        launch(launch, "", 0, work);
        awaitAll(launch.descriptor().name(), 0, local::synchronize);
        return Objects.requireNonNull(bits.get());
    }

    @Override
    public void steps(Launch launch, int steps) {
        Runnable work;
        if (isAlone()) {
            work = () -> local.steps(localised(launch), steps);
        } else {
            Optional<DeepSteps> deep = DeepSteps.of(node, new Reads(launch, steps, node));
            work = () -> deep.ifPresentOrElse(tiled -> tiled.run(steps), () -> stepSingly(launch, steps));
        }
        launch(launch, "Steps", steps, work);
    }

    @Override
    public void synchronize() {
        awaitAll("synchronize", 0, local::synchronize);
    }

    /** A job that is broken has said so already, and its processes no longer wait for each other. */
    @Override
    public void close() {
        live.clear();
        local.attempt(local.unguarded()::close);
        if (!node.world().isBroken()) {
            awaitAll("close", 0, () -> {});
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
        Runnable byRows = () -> RowOutputs.sweep(node, new Sweep(node, reads));
        return switch (kernel.kind()) {
            case STENCIL -> byRows;
            case REDUCE -> alongRows ? new Folding(node, new Sweep(node, reads))::intoOutputs : byRows;
            case INCLUSIVE_SCAN, EXCLUSIVE_SCAN -> alongRows ? new Scanning(node, reads)::run : byRows;
            case HISTOGRAM -> new Folding(node, new Sweep(node, reads))::intoOutputs;
            case SCATTER -> new Scattering(node, new Sweep(node, reads))::run;
            case FILTER -> throw new IllegalArgumentException("A filter has no outputs");
        };
    }

    /** A sweep for each step, back and forth between the states and twins of them. */
    private void stepSingly(Launch launch, int steps) {
        KernelDescriptor kernel = launch.descriptor();
        List<View> states =
                launch.outputs().stream().map(Objects::requireNonNull).toList();
        List<View> twins = states.stream().map(this::twinOf).toList();
        for (int step = 0; step < steps; step++) {
            // The last step writes the states.
            boolean toStates = (steps - step) % 2 == 1;
            List<View> arrays = new ArrayList<>(launch.arrays());
            for (int result = 0; toStates && result < twins.size(); result++) {
                arrays.set(kernel.results().get(result).state().orElseThrow(), twins.get(result));
            }
            long[] scalars = new long[launch.scalars().length];
            kernel.advance(launch.scalars(), step, scalars);
            Launch single = new Launch(
                    launch.kernel(), arrays, scalars, new ArrayList<>(toStates ? states : twins), launch.space());
            plan(single).run();
            single.outputs().forEach(this::changed);
        }
        twins.forEach(twin -> SplitStorage.of(twin).free(local));
    }

    private View twinOf(View state) {
        SplitStorage storage = new SplitStorage(
                node,
                0,
                state.type(),
                state.shape(),
                share -> local.allocate(state.type(), share).storage());
        View twin = View.dense(storage, state.shape());
        copyBetween(state, twin);
        return twin;
    }

    private void copyBetween(View source, View target) {
        Exchange exchange = new Exchange(node);
        for (int process = 0; process < node.processes(); process++) {
            for (Box box : SplitStorage.ownedBoxes(target, process)) {
                exchange.pull(process, source.slice(box), SplitStorage.local(target.slice(box)));
            }
        }
        exchange.run();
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

    private void launch(Launch launch, String suffix, int steps, Runnable work) {
        call(launch.descriptor().name() + suffix, 31 * Fingerprints.of(launch) + steps, work);
        launch.outputs().forEach(this::changed);
        launch.arrays().forEach(array -> SplitStorage.of(array).replicas().trim(local));
    }

    private void write(String what, long fingerprint, View target, Runnable work) {
        call(what, 31 * Fingerprints.of(target) + fingerprint, work);
        changed(target);
    }

    private void changed(@Nullable View view) {
        if (view != null) {
            SplitStorage.of(view).replicas().drop(local);
        }
    }

    private void call(String what, long fingerprint, Runnable work) {
        node.world().call(what, fingerprint, () -> {
            work.run();
            return what;
        });
    }

    /** Does some work, waits for the other processes, and throws the first failure that any has had, on all of them. */
    private void awaitAll(String what, long fingerprint, Runnable work) {
        Optional<RuntimeException> failure = node.world().call(what, fingerprint, () -> {
            work.run();
            return Failures.agree(node.world(), local.takeFailure());
        });
        if (failure.isPresent()) {
            // The failure may have been that there was no room for one.
            live.forEach(storage -> storage.replicas().drop(local));
            throw failure.get();
        }
    }
}
