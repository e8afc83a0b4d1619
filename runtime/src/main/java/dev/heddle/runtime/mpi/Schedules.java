package dev.heddle.runtime.mpi;

import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.mpi.fold.Folding;
import dev.heddle.runtime.mpi.fold.Merging;
import dev.heddle.runtime.mpi.fold.Pipeline;
import dev.heddle.runtime.mpi.fold.Scanning;
import dev.heddle.runtime.mpi.fold.Scattering;
import dev.heddle.runtime.mpi.grid.Exchange;
import dev.heddle.runtime.mpi.grid.Layouts;
import dev.heddle.runtime.mpi.grid.SplitStorage;
import dev.heddle.runtime.mpi.halo.DeepSteps;
import dev.heddle.runtime.mpi.halo.Outputs;
import dev.heddle.runtime.mpi.halo.Reads;
import dev.heddle.runtime.mpi.halo.Traversal;
import dev.heddle.runtime.mpi.job.Node;
import dev.heddle.runtime.mpi.points.AtSites;
import dev.heddle.runtime.mpi.points.Visit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Chooses how the processes run a launch between them. */
final class Schedules {
    private Schedules() {}

    /** Readies the launch's grids for it. That takes calls of its own. */
    static void arrange(Node node, Reads reads, Layouts layouts) {
        Launch launch = reads.launch();
        if (Visit.of(launch).isPresent()) {
            layouts.admit(launch);
        } else if (launch.descriptor().placing().isListed()) {
            Merging.arrange(node, reads, layouts);
        } else {
            reads.arrange(layouts);
        }
    }

    /** Refuses a launch that would need too much on every process. */
    static Runnable of(Node node, Reads reads) {
        KernelDescriptor kernel = reads.launch().descriptor();
        Optional<Visit> visit = Visit.of(reads.launch());
        if (visit.isPresent()) {
            return new AtSites(node, visit.get())::run;
        } else if (kernel.placing().isListed()) {
            return Merging.plan(node, reads);
        }
        boolean crosses = kernel.indices().get(0).folded() && reads.mayCut(0);
        if (crosses && kernel.kind().isScan()) {
            return new Scanning(node, reads)::run;
        }
        Traversal traversal = new Traversal(node, reads);
        Runnable apart = () -> Outputs.traverse(node, traversal);
        return switch (kernel.kind()) {
            case STENCIL, INCLUSIVE_SCAN, EXCLUSIVE_SCAN -> apart;
            case FORWARD_SWEEP, REVERSE_SWEEP ->
                crosses && traversal.shares().count(0) > 1 ? new Pipeline(node, traversal)::run : apart;
            case REDUCE -> crosses ? new Folding(node, traversal)::intoOutputs : apart;
            case HISTOGRAM -> new Folding(node, traversal)::intoOutputs;
            case SCATTER -> new Scattering(node, traversal)::run;
            case FILTER -> throw new IllegalArgumentException("A filter has no outputs");
        };
    }

    static void step(Node node, Reads reads, int steps) {
        DeepSteps.of(node, reads)
                .ifPresentOrElse(tiled -> tiled.run(steps), () -> stepSingly(node, reads.launch(), steps));
    }

    /** A traversal for each step, back and forth between two sets of twins. Any may find no room, so the states come last. */
    private static void stepSingly(Node node, Launch launch, int steps) {
        KernelDescriptor kernel = launch.descriptor();
        List<View> states =
                launch.outputs().stream().map(Objects::requireNonNull).toList();
        List<View> twins = new ArrayList<>();
        try {
            List<View> from = states;
            for (int step = 0; step < steps; step++) {
                if (step < 2) {
                    states.forEach(state -> twins.add(SplitStorage.like(state, node)));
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
                of(node, new Reads(launch.with(arrays, scalars, new ArrayList<>(to)), 0, node))
                        .run();
                to.forEach(twin -> SplitStorage.of(twin).replicas().drop(node.local()));
                from = to;
            }
            Exchange.copying(node, from, states).overwrite();
        } finally {
            twins.forEach(twin -> SplitStorage.of(twin).free(node.local()));
        }
    }
}
