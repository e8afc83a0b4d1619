package dev.heddle.runtime.cpu.chain;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.Command;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.Storage;
import dev.heddle.runtime.cpu.fold.Placements;
import dev.heddle.runtime.cpu.machine.Caches;
import dev.heddle.runtime.cpu.machine.Workers;
import dev.heddle.runtime.cpu.machine.Workspace;
import dev.heddle.runtime.cpu.rows.BoxRunner;
import dev.heddle.runtime.cpu.rows.Job;
import dev.heddle.runtime.cpu.storage.Copies;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.spi.cpu.KernelFault;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Runs boxes of a chain's links on one thread, each with its kernel's own code. */
final class Pieces {
    private final Engine engine;
    private final Workspace workspace;

    /** Has this thread alone, for the links that are more than native calls. */
    private final Workers alone;

    private final Set<Storage> contested;
    private final Totals totals;
    private final IdentityHashMap<Link, Optional<BoxRunner>> bound = new IdentityHashMap<>();
    private final IdentityHashMap<Link, Consumer<Box>> scatters = new IdentityHashMap<>();
    private final List<BoxRunner> runners = new ArrayList<>();
    private List<Ring> rings = List.of();

    Pieces(Engine engine, Workspace workspace, Workers alone, Set<Storage> contested, Totals totals) {
        this.engine = engine;
        this.workspace = workspace;
        this.alone = alone;
        this.contested = contested;
        this.totals = totals;
    }

    /** Links stay bound while the rings are the same. */
    void use(List<Ring> current) {
        if (!rings.equals(current)) {
            rings = List.copyOf(current);
            forget();
        }
    }

    /** Hears that the cells of a ring have moved. */
    void follow(Ring ring, long cells) {
        for (int i = 0; i < runners.size(); i++) {
            runners.get(i).shift(ring.window(), cells);
        }
    }

    /** Also for after a failure, which may have left a runner in the middle of a box. */
    void forget() {
        bound.clear();
        scatters.clear();
        runners.clear();
    }

    /**
     * Computes or queues the elements of a link from one corner up to another.
     *
     * @throws KernelFault where Java would throw, in this box or an earlier one, with its site counted from the link's first
     */
    void queue(Link link, int firstSite, int[] from, int[] to) {
        Optional<BoxRunner> runner = bound.computeIfAbsent(link, this::bind);
        if (runner.isPresent()) {
            workspace.calls().countSitesFrom(firstSite);
            runner.get().compute(from, to);
            return;
        }
        int rank = link.footing().space().rank();
        Box box = new Box(Arrays.copyOf(from, rank), Arrays.copyOf(to, rank));
        for (Box part : link.sites == null ? List.of(box) : link.sites.within(box)) {
            flush();
            try {
                run(link, part);
            } catch (KernelFault fault) {
                throw new KernelFault(fault.report().renumbered(firstSite));
            }
        }
    }

    void flush() {
        workspace.calls().flush();
    }

    private void run(Link link, Box box) {
        Command command = onRings(link);
        if (command instanceof Command.Copy copy) {
            Copies.copy(alone, copy.source().slice(box), copy.target().slice(box));
        } else if (command instanceof Command.Fill fill) {
            Copies.fill(alone, fill.target().slice(box), fill.bits());
        } else if (command instanceof Command.Run run && link.sites != null && rings.isEmpty()) {
            scatters.computeIfAbsent(
                            link,
                            first -> Placements.scatterInBoxes(
                                    alone, new Job(engine.load(run.launch().kernel()), run.launch())))
                    .accept(box);
        } else if (command instanceof Command.OfKernel kernel) {
            Launch launch = kernel.launch();
            for (Launch part :
                    link.footing().block() > 0 ? totals.subtreesEndingIn(launch, box) : List.of(launch.within(box))) {
                Job job = new Job(engine.load(launch.kernel()), part);
                engine.run(alone, job);
                totals.note(job);
            }
        }
    }

    private Command onRings(Link link) {
        return rings.isEmpty()
                ? link.command
                : link.command.on(view -> {
                    for (Ring ring : rings) {
                        if (ring.shape.whole().equals(view.storage())) {
                            return ring.of(view);
                        }
                    }
                    return view;
                });
    }

    /** Only a native stencil has a runner. */
    private Optional<BoxRunner> bind(Link link) {
        if (!(onRings(link) instanceof Command.Run run)
                || link.sites != null
                || run.launch().descriptor().kind() != KernelDescriptor.Kind.STENCIL) {
            return Optional.empty();
        }
        Job job = new Job(engine.load(run.launch().kernel()), run.launch());
        if (!job.isNative || job.overwritesGuessedBytes) {
            return Optional.empty();
        }
        BoxRunner runner = new BoxRunner(job, workspace, false);
        runner.stream(!job.inPlace
                && Caches.isOutgrownBy(Link.bytes(link.command), 2)
                && link.footing().accesses().stream()
                        .noneMatch(access -> access.writes() && contested.contains(access.storage())));
        runners.add(runner);
        return Optional.of(runner);
    }
}
