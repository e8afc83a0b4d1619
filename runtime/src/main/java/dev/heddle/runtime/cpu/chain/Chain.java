package dev.heddle.runtime.cpu.chain;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.Command;
import dev.heddle.runtime.cpu.machine.Workers;
import dev.heddle.runtime.cpu.machine.Workspace;
import dev.heddle.runtime.fusion.Reach;
import dev.heddle.runtime.fusion.Skew;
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
    /** A ring slides once in so many tiles. */
    private static final int TILES_PER_RING = 4;

    private final ChainPlan plan;
    private final Engine engine;
    private final IntFunction<Workers> alone;
    private final Totals totals;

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
    Chain(ChainPlan plan, Engine engine, IntFunction<Workers> alone) {
        this.plan = plan;
        this.engine = engine;
        this.alone = alone;
        this.totals = new Totals(plan.links().get(plan.links().size() - 1));
        this.sound = plan.links().size();
        for (long seam : plan.seams().subList(1, plan.trapezoids())) {
            wedges.add(
                    plan.rings().stream().map(shape -> Ring.around(shape, seam)).toList());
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
            fail(plan.links().size() - 1, fault);
        }
        return Optional.ofNullable(failure).map(first -> new Command.Failed(sound, first));
    }

    private synchronized void fail(int call, KernelFault fault) {
        if (call < sound) {
            sound = call;
            failure =
                    ((Command.OfKernel) plan.links().get(call).command).launch().failure(fault.report());
        }
    }

    /** One thread's way through its tasks. */
    private final class Walker {
        private final Workers workers;
        private final Pieces pieces;
        private final List<Ring> rings = new ArrayList<>();

        Walker(Workspace workspace) {
            workers = alone.apply(workspace.seat());
            pieces = new Pieces(engine, workspace, workers, plan.contested(), totals);
        }

        void trapezoid(long task) {
            int number = (int) task;
            Zone zone = Zone.trapezoid(plan.seams().get(number), plan.seams().get(number + 1));
            long start = Math.max(zone.upFrom(), plan.span().min());
            long end = Math.min(zone.downTo(), plan.span().max() + 1);
            for (int i = rings.size(); i < plan.rings().size(); i++) {
                rings.add(new Ring(plan.rings().get(i), (long) TILES_PER_RING * plan.height()));
            }
            rings.forEach(ring -> ring.startAt(start));
            pieces.use(rings);
            for (List<Zone> band : plan.bands()) {
                for (long position = start; position < end; position += plan.height()) {
                    if (!rings.isEmpty() && !rings.get(0).reaches(position + plan.height())) {
                        slide(number, position);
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

        private void slide(int trapezoid, long position) {
            for (int i = 0; i < rings.size(); i++) {
                export(trapezoid, i);
                rings.get(i).slideTo(position, workers);
            }
            pieces.use(rings);
        }

        /** No row is written on both sides of a wedge. One that is handed over too early is handed over again. */
        private void export(int trapezoid, int number) {
            Ring ring = rings.get(number);
            long from = plan.seams().get(trapezoid) + ring.shape.writtenFrom();
            long to = plan.seams().get(trapezoid + 1) + ring.shape.writtenBelow();
            for (int wedge = Math.max(0, trapezoid - 1); wedge < Math.min(wedges.size(), trapezoid + 1); wedge++) {
                ring.export(from, to, wedges.get(wedge).get(number), workers);
            }
        }

        private void tile(List<Zone> swept, List<Zone> band) {
            for (int call = 0; call < sound; call++) {
                for (int i = 0; i < swept.size() * band.size(); i++) {
                    piece(call, swept.get(i / band.size()), band.get(i % band.size()));
                }
            }
        }

        private void piece(int call, Zone swept, Zone band) {
            Link link = plan.links().get(call);
            Box box = narrowed(link.footing().space(), swept, plan.sweep(), call);
            box = box == null ? null : narrowed(box, band, plan.across(), call);
            try {
                if (box != null) {
                    pieces.run(link, box);
                }
            } catch (KernelFault fault) {
                fail(call, fault);
            }
        }
    }

    /** The part of a box in a zone, or null if there is none. */
    private static @Nullable Box narrowed(Box box, Zone zone, Skew skew, int call) {
        int index = skew.index(call);
        long from = Math.max(zone.from(skew, call), index == Reach.NONE ? 0 : box.lower(index));
        long to = Math.min(zone.to(skew, call), index == Reach.NONE ? 1 : box.upper(index));
        return from >= to ? null : index == Reach.NONE ? box : box.with(index, (int) from, (int) to);
    }
}
