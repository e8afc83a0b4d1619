package dev.heddle.runtime.cpu.chain;

import dev.heddle.runtime.backend.Command;
import dev.heddle.runtime.backend.DeviceMemoryException;
import dev.heddle.runtime.backend.Heap;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.cpu.machine.CpuSettings;
import dev.heddle.runtime.cpu.machine.Helpers;
import dev.heddle.runtime.cpu.machine.Workers;
import dev.heddle.runtime.cpu.steps.Spares;
import dev.heddle.runtime.cpu.storage.HeapStorage;
import dev.heddle.runtime.tuning.Chains;
import dev.heddle.runtime.tuning.Steering;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs a batch's commands in chains where that saves trips to memory, and otherwise one after another. */
public final class BatchRunner {
    private final CpuSettings settings;
    private final Engine engine;
    private final Spares spares;
    private final Workers workers;
    private final RingPool rings = new RingPool();

    /** By seat. */
    private final @Nullable Workers[] alone;

    public BatchRunner(CpuSettings settings, Engine engine, Spares spares, Workers workers) {
        this.settings = settings;
        this.engine = engine;
        this.spares = spares;
        this.workers = workers;
        this.alone = new Workers[settings.threads()];
    }

    /** As {@link Backend#gainsFromHolding}. Only here does a deferred storage get the memory of a closed one. */
    public static boolean mayGainFrom(Command first, CpuSettings settings) {
        return ChainPlanner.isLargeEnough(first, settings) || usesDeferred(first);
    }

    private static boolean usesDeferred(Command command) {
        for (View view : Link.views(command)) {
            if (view.storage().isDeferred()) {
                return true;
            }
        }
        return false;
    }

    /** As {@link Backend#runAll}. */
    public Optional<Command.Failed> run(List<Command> commands, Chains chains) {
        if (commands.size() == 1 && !usesDeferred(commands.get(0))) {
            return Command.runInTurn(commands, chains.alone());
        }
        Renaming renaming = new Renaming(commands, engine);
        Optional<Command.Failed> failed = Optional.empty();
        Deque<Renaming.Life> lastLives = lastLives(renaming);
        int plannedUpTo = 0;
        for (int start = 0, count = 1; start < renaming.links.size() && failed.isEmpty(); start += count) {
            int first = start;
            try {
                Optional<ChainPlan> plan = Optional.empty();
                if (start >= plannedUpTo && mayPlan(renaming, start)) {
                    ChainPlanner.Outcome outcome = ChainPlanner.plan(renaming, start, settings);
                    outcome.ending().ifPresent(chains::broke);
                    plan = outcome.plan();
                    plannedUpTo = start + outcome.count();
                }
                count = plan.map(chain -> chain.links().size()).orElse(1);
                failed = plan.isPresent() ? run(plan.get(), chains) : run(renaming.links.get(start), chains);
            } catch (DeviceMemoryException | OutOfMemoryError e) {
                failed = Optional.of(new Command.Failed(0, Heap.explained("a call in a batch", e)));
            }
            failed = failed.map(
                    link -> new Command.Failed(renaming.origins.get(first + link.position()), link.failure()));
            while (!lastLives.isEmpty() && lastLives.getFirst().last < start + count) {
                lastLives.removeFirst().storage.detach().ifPresent(spares::keep);
            }
        }
        renaming.finish();
        for (Command command : commands) {
            if (command instanceof Command.Free) {
                command.runOn(chains.alone());
            }
        }
        return failed;
    }

    /** Those after which nothing uses their storage, in the order in which they end. */
    private static Deque<Renaming.Life> lastLives(Renaming renaming) {
        Map<HeapStorage, Renaming.Life> last = new LinkedHashMap<>();
        renaming.lives.forEach(life -> last.put(life.storage, life));
        List<Renaming.Life> closed = new ArrayList<>(last.values());
        closed.removeIf(life -> !life.closed);
        closed.sort(Comparator.comparingInt(life -> life.last));
        return new ArrayDeque<>(closed);
    }

    private boolean mayPlan(Renaming renaming, int start) {
        return settings.optimised()
                && settings.schedule() != CpuSettings.Schedule.DIRECT
                && start + 1 < renaming.links.size()
                && ChainPlanner.isLargeEnough(renaming.links.get(start).command, settings)
                && renaming.links.get(start).mayFuse();
    }

    private Optional<Command.Failed> run(Link link, Chains chains) {
        Link.views(link.command).forEach(this::supply);
        return Command.runInTurn(List.of(link.command), chains.alone());
    }

    private Optional<Command.Failed> run(ChainPlan plan, Chains chains) {
        Heap.requireReserve();
        List<View> whole = plan.links().stream()
                .distinct()
                .flatMap(link -> Link.views(link.command).stream())
                .filter(view ->
                        plan.rings().stream().noneMatch(ring -> ring.whole().equals(view.storage())))
                .toList();
        whole.forEach(this::supply);
        whole.forEach(HeapStorage::admit);
        // Until the chain has ended, nothing may move the cells back onto their cache lines.
        whole.forEach(view -> view.storage().addLaterReaders(1));
        try {
            Chain chain = new Chain(plan, engine, this::alone, rings);
            return chains.run(
                    () -> plan.links().stream().map(Link::name).toList(),
                    plan.rings().size(),
                    () -> chain.run(workers));
        } finally {
            rings.endChain();
            whole.forEach(view -> view.storage().addLaterReaders(-1));
        }
    }

    /** Gives a deferred storage a spare's memory, if there is one. */
    private void supply(View view) {
        HeapStorage storage = (HeapStorage) view.storage();
        View spare = storage.isDeferred() && !storage.isDeferredZeros()
                ? spares.take(storage.type(), storage.shape())
                : null;
        if (spare != null) {
            storage.swap((HeapStorage) spare.storage());
        }
    }

    private Workers alone(int seat) {
        Workers known = alone[seat];
        if (known == null) {
            known = new Workers(1, new Steering(), new Helpers(1));
            alone[seat] = known;
        }
        return known;
    }
}
