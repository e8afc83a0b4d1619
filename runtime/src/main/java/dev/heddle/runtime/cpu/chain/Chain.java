package dev.heddle.runtime.cpu.chain;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.Command;
import dev.heddle.runtime.cpu.machine.Workers;
import dev.heddle.runtime.cpu.machine.Workspace;
import dev.heddle.runtime.format.FailureReport;
import dev.heddle.runtime.fusion.Reach;
import dev.heddle.runtime.fusion.Skew;
import dev.heddle.runtime.host.ArrayType;
import dev.heddle.runtime.spi.cpu.KernelFault;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Runs a {@link ChainPlan}. Nothing is computed twice, and only the rows of rings are copied.
 *
 * <p>When a link fails, it and the later ones stop, while the earlier ones run to their end. They depend on nothing later, so
 * their results are whole, and the failure that counts is the earliest link's.
 */
final class Chain {
    private final ChainPlan plan;
    private final Engine engine;
    private final IntFunction<Workers> alone;
    private final RingPool pool;
    private final Totals totals;

    /** The failure sites of all links are numbered through. For each, and after the last, the first number. */
    private final int[] firstSites;

    /** For each seam but the first, the rings of the wedge around it. */
    private final List<List<Ring>> wedges = new ArrayList<>();

    /** The links from this one on have stopped. */
    private volatile int sound;

    private @Nullable RuntimeException failure;

    /**
     * Takes the memory for its wedges.
     *
     * @param alone for each seat, workers that are only its thread
     */
    Chain(ChainPlan plan, Engine engine, IntFunction<Workers> alone, RingPool pool) {
        this.plan = plan;
        this.pool = pool;
        this.engine = engine;
        this.alone = alone;
        this.totals = new Totals(plan.links().get(plan.links().size() - 1));
        this.sound = plan.links().size();
        this.firstSites = new int[sound + 1];
        for (int call = 0; call < sound; call++) {
            firstSites[call + 1] = firstSites[call]
                    + (plan.links().get(call).command instanceof Command.OfKernel kernel
                            ? kernel.launch().descriptor().sites().size()
                            : 0);
        }
        for (long seam : plan.seams().subList(1, plan.trapezoids())) {
            wedges.add(plan.rings().stream()
                    .map(shape -> Ring.around(shape, seam, pool))
                    .toList());
        }
    }

    /** Gives the first link that failed, by its place in the chain. */
    Optional<Command.Failed> run(Workers workers) {
        workers.run(plan.threads(), plan.trapezoids(), workspace -> new Walker(workspace)::trapezoid);
        workers.run(plan.threads(), wedges.size() + (plan.wraps() ? 1 : 0), workspace -> new Walker(workspace)::wedge);
        try {
            if (sound == plan.links().size()) {
                totals.finish(workers);
            }
        } catch (KernelFault fault) {
            fail(plan.links().size() - 1, fault.report());
        }
        return Optional.ofNullable(failure).map(first -> new Command.Failed(sound, first));
    }

    private synchronized void fail(int call, FailureReport report) {
        if (call < sound) {
            sound = call;
            failure =
                    ((Command.OfKernel) plan.links().get(call).command).launch().failure(report);
        }
    }

    /** One thread's way through its tasks. */
    private final class Walker {
        private final Pieces pieces;
        private final int[] from = new int[ArrayType.MAX_RANK];
        private final int[] to = new int[ArrayType.MAX_RANK];
        private final List<Ring> rings = new ArrayList<>();

        Walker(Workspace workspace) {
            pieces = new Pieces(engine, workspace, alone.apply(workspace.seat()), plan.contested(), totals);
        }

        void trapezoid(long task) {
            int number = (int) task;
            Zone zone = Zone.trapezoid(plan.seams().get(number), plan.seams().get(number + 1));
            long start = Math.max(zone.upFrom(), plan.span().min());
            long end = Math.min(zone.downTo(), plan.span().max() + 1);
            for (int i = rings.size(); i < plan.rings().size(); i++) {
                rings.add(Ring.sliding(plan.rings().get(i), plan.height(), pool));
            }
            pieces.use(rings);
            for (Ring ring : rings) {
                pieces.follow(ring, ring.startAt(start));
            }
            for (List<Zone> band : plan.bands()) {
                for (long position = start; position < end; position += plan.height()) {
                    for (int i = 0; i < rings.size(); i++) {
                        if (!rings.get(i).reaches(position + plan.height())) {
                            export(number, i);
                            pieces.follow(rings.get(i), rings.get(i).slideTo(position));
                        }
                    }
                    tile(List.of(zone.tile(position, position + plan.height())), band);
                }
            }
            for (int i = 0; i < rings.size(); i++) {
                export(number, i);
            }
        }

        void wedge(long task) {
            boolean isAtEnds = task == wedges.size();
            List<Zone> zones = isAtEnds
                    ? Zone.ends(new Reach.Seam(plan.seams().get(0), plan.seams().get(plan.trapezoids())))
                    : List.of(Zone.wedge(plan.seams().get((int) task + 1)));
            pieces.use(isAtEnds ? List.of() : wedges.get((int) task));
            plan.bands().forEach(band -> tile(zones, band));
        }

        /** No row is written on both sides of a wedge. One that is handed over too early is handed over again. */
        private void export(int trapezoid, int number) {
            Ring ring = rings.get(number);
            long from = plan.seams().get(trapezoid) + ring.shape.writtenFrom();
            long to = plan.seams().get(trapezoid + 1) + ring.shape.writtenBelow();
            for (int wedge = Math.max(0, trapezoid - 1); wedge < Math.min(wedges.size(), trapezoid + 1); wedge++) {
                ring.export(from, to, wedges.get(wedge).get(number));
            }
        }

        /** A failure leaves out only the boxes after it, which are those of its own link and later ones. */
        private void tile(List<Zone> swept, List<Zone> band) {
            try {
                for (int call = 0; call < sound; call++) {
                    Link link = plan.links().get(call);
                    for (int i = 0; i < swept.size() * band.size(); i++) {
                        if (enter(
                                link.footing().space(), call, swept.get(i / band.size()), band.get(i % band.size()))) {
                            pieces.queue(link, firstSites[call], from, to);
                        }
                    }
                }
                pieces.flush();
            } catch (KernelFault fault) {
                pieces.forget();
                int call = 0;
                while (firstSites[call + 1] <= fault.site()) {
                    call++;
                }
                fail(call, fault.report().renumbered(-firstSites[call]));
            }
        }

        /** Makes the corners those of a call's elements in two zones, and says whether it has any there. */
        private boolean enter(Box space, int call, Zone swept, Zone band) {
            for (int index = 0; index < space.rank(); index++) {
                from[index] = space.lower(index);
                to[index] = space.upper(index);
            }
            return narrow(plan.sweep(), call, swept) && narrow(plan.across(), call, band);
        }

        private boolean narrow(Skew skew, int call, Zone zone) {
            int index = skew.index(call);
            long first = zone.from(skew, call);
            long end = zone.to(skew, call);
            if (index == Reach.NONE || first >= end) {
                return first < end;
            }
            from[index] = Math.max(from[index], (int) first);
            to[index] = Math.min(to[index], (int) end);
            return from[index] < to[index];
        }
    }
}
