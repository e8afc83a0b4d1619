package dev.heddle.processor.cpu;

import dev.heddle.processor.cpu.spmd.Dependence;
import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Gathering;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.Walk;
import dev.heddle.processor.lowering.KernelCode;
import dev.heddle.processor.lowering.SlowPaths;
import dev.heddle.runtime.format.CpuModule;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Chooses the axes along which a kernel's general body is vectorised. The runtime picks among them by a box's shape. */
final class GangSchedules {
    /** Vectors across the rows are a second choice, and not worth the build time of a larger body. */
    private static final int MOST_ACROSS_STATEMENTS = 300;

    private final KernelCode kernel;
    private final Scratch scratch;
    private final Delivery delivery;
    private final Body body;
    private final List<Integer> axes;
    private final int scalarCost;

    /** Takes what an element costs by itself. */
    GangSchedules(KernelCode kernel, Scratch scratch, Delivery delivery, int scalarCost) {
        this.kernel = kernel;
        this.scratch = scratch;
        this.delivery = delivery;
        this.scalarCost = scalarCost;
        body = kernel.forms().general().body();
        axes = IntStream.range(0, kernel.rank()).boxed().toList();
    }

    /** With the lanes along the rows, unless that is no quicker than single elements. */
    Optional<CpuProgram.Scheduled> along(SlowPaths slowPaths) {
        Optional<GangPlan> plan = GangPlan.of(kernel, body, axes, kernel.rank() - 1);
        if (plan.isEmpty()) {
            slowPaths.ofKernel("It runs an element at a time, since vectors allow a body at most " + GangPlan.LIMITS
                    + ". Split it into several kernels.");
            return Optional.empty();
        }
        slowPaths.addAll(plan.get().slowPaths());
        return Stream.of(plan, plan.get().single(kernel, body))
                .flatMap(Optional::stream)
                .min(Comparator.comparingDouble(candidate ->
                        (double) cost(candidate, delivery.placesElements()).dense() / candidate.elements()))
                .flatMap(best -> scheduled(CpuModule.Schedule.MASKED, best, cost(best, delivery.placesElements())));
    }

    /** With a row in each lane, for rows that are short, that are columns in memory, or that a sweep runs along. */
    Optional<CpuProgram.Scheduled> across() {
        return kernel.rank() == 1 || Walk.size(body.statements()) > MOST_ACROSS_STATEMENTS
                ? Optional.empty()
                : GangPlan.of(kernel, body, axes, kernel.rank() - 2)
                        .flatMap(plan -> scheduled(CpuModule.Schedule.MASKED_ACROSS, plan, cost(plan, true)));
    }

    /** A reduction with a total in each lane, if totals share operands. */
    Optional<CpuProgram.Scheduled> fold(Gathering.Reduce reduce, SlowPaths slowPaths) {
        List<Integer> kept =
                axes.stream().filter(axis -> !reduce.along().contains(axis)).toList();
        List<Var> indices = kernel.forms().general().indices();
        List<Set<Expr>> dependent =
                indices.stream().map(index -> Dependence.on(index, body)).toList();
        boolean shares = Walk.all(Stmt.Read.class, body.statements()).stream()
                .anyMatch(read -> read.array() instanceof Array.Parameter
                        && reduce.along().stream()
                                .anyMatch(axis -> dependent.get(axis).contains(read.target()))
                        && kept.stream().anyMatch(axis -> !dependent.get(axis).contains(read.target())));
        if (!shares) {
            return Optional.empty();
        }
        return GangPlan.of(kernel, FoldAsLoop.of(kernel, reduce), kept, kept.get(kept.size() - 1))
                .flatMap(plan -> plan.with(kernel, body, axes).flatMap(element -> {
                    slowPaths.addAll(element.slowPaths());
                    return scheduled(CpuModule.Schedule.MASKED_FOLD, plan, cost(element, false));
                }));
    }

    private static CpuModule.Cost cost(GangPlan plan, boolean deliversSingly) {
        int delivering = Delivery.COST * (deliversSingly ? plan.elements() : plan.rows());
        Body gang = plan.function().body();
        return new CpuModule.Cost(Estimate.typical(gang) + delivering, Estimate.strided(gang) + delivering);
    }

    private Optional<CpuProgram.Scheduled> scheduled(CpuModule.Schedule schedule, GangPlan plan, CpuModule.Cost cost) {
        if (cost.dense() >= (long) scalarCost * plan.elements()) {
            return Optional.empty();
        }
        return Optional.of(new CpuProgram.Scheduled(
                schedule,
                new CpuModule.Gang(plan.laneAxis(), plan.lanes(), plan.rowAxis(), plan.rows()),
                cost,
                GangLoops.build(kernel, scratch, delivery, plan)));
    }
}
