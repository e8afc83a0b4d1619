package dev.heddle.runtime.cpu.chain;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.Command;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.Storage;
import dev.heddle.runtime.cpu.machine.Caches;
import dev.heddle.runtime.cpu.machine.Workers;
import dev.heddle.runtime.cpu.machine.Workspace;
import dev.heddle.runtime.cpu.rows.BoxRunner;
import dev.heddle.runtime.cpu.rows.Job;
import dev.heddle.runtime.cpu.storage.Copies;
import dev.heddle.runtime.format.KernelDescriptor;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Runs boxes of a chain's links on one thread, each with its kernel's own code. */
final class Pieces {
    private final Engine engine;
    private final Workspace workspace;

    /** Has this thread alone, for the links that are more than native calls. */
    private final Workers alone;

    private final Set<Storage> contested;
    private final Totals totals;
    private final Map<Link, Bound> bound = new IdentityHashMap<>();
    private List<Ring> rings = List.of();

    /** A link on the rings' rows, with its runner if it is a native stencil. */
    private record Bound(Command command, @Nullable BoxRunner runner, boolean hasRing) {}

    Pieces(Engine engine, Workspace workspace, Workers alone, Set<Storage> contested, Totals totals) {
        this.engine = engine;
        this.workspace = workspace;
        this.alone = alone;
        this.contested = contested;
        this.totals = totals;
    }

    /** Comes whenever the rings have moved, too. */
    void use(List<Ring> current) {
        rings = current;
        bound.values().removeIf(Bound::hasRing);
    }

    /**
     * Computes a box of a link's elements.
     *
     * @throws KernelFault where Java would throw
     */
    void run(Link link, Box box) {
        Bound known = bound.computeIfAbsent(link, this::bind);
        if (known.runner() != null) {
            known.runner().compute(box);
            known.runner().flush();
        } else if (known.command() instanceof Command.OfKernel kernel) {
            runKernel(link, kernel.launch(), box);
        } else if (known.command() instanceof Command.Copy copy) {
            Copies.copy(alone, copy.source().slice(box), copy.target().slice(box));
        } else if (known.command() instanceof Command.Fill fill) {
            Copies.fill(alone, fill.target().slice(box), fill.bits());
        }
    }

    private void runKernel(Link link, Launch launch, Box box) {
        List<Launch> parts = link.footing().block() > 0
                ? totals.subtreesEndingIn(launch, box)
                : (link.sites == null ? List.of(box) : link.sites.within(box))
                        .stream().map(launch::within).toList();
        for (Launch part : parts) {
            Job job = new Job(engine.load(launch.kernel()), part);
            engine.run(alone, job);
            totals.note(job);
        }
    }

    private Bound bind(Link link) {
        boolean[] hasRing = {false};
        Command command = link.command.on(view -> {
            for (Ring ring : rings) {
                if (ring.shape.whole().equals(view.storage())) {
                    hasRing[0] = true;
                    return ring.of(view);
                }
            }
            return view;
        });
        if (!(command instanceof Command.Run run)
                || link.sites != null
                || run.launch().descriptor().kind() != KernelDescriptor.Kind.STENCIL) {
            return new Bound(command, null, hasRing[0]);
        }
        Job job = new Job(engine.load(run.launch().kernel()), run.launch());
        if (!job.isNative || job.overwritesGuessedBytes) {
            return new Bound(command, null, hasRing[0]);
        }
        BoxRunner runner = new BoxRunner(job, workspace, false);
        runner.stream(!job.inPlace
                && Caches.isOutgrownBy(link.bytes(), 2)
                && link.footing().accesses().stream()
                        .noneMatch(access -> access.writes() && contested.contains(access.storage())));
        return new Bound(command, runner, hasRing[0]);
    }
}
