package dev.heddle.processor.cpu;

import static dev.heddle.processor.lowering.Loops.ONE;
import static dev.heddle.processor.lowering.Loops.ZERO;
import static dev.heddle.processor.lowering.Loops.assignAll;
import static dev.heddle.processor.lowering.Loops.forRange;
import static dev.heddle.processor.lowering.Loops.joined;
import static dev.heddle.processor.lowering.Loops.mutables;

import dev.heddle.processor.cpu.spmd.Carries;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Gathering;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.lowering.KernelCode;
import dev.heddle.processor.lowering.Parameters;
import dev.heddle.processor.lowering.SweptAxis;
import dev.heddle.runtime.format.Argument;
import dev.heddle.runtime.format.CpuModule;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * The schedules of a sweep. Its lines lie side by side in the lanes: along an outer index those are the cells of a row, and
 * along the last they are {@linkplain TransposedRows rows}.
 */
final class SweepLoops {
    private final Builder code = new Builder();
    private final KernelCode kernel;
    private final Parameters parameters;
    private final Gathering.Sweep sweep;
    private final Carries carries;

    private SweepLoops(KernelCode kernel, Gathering.Sweep sweep) {
        this.kernel = kernel;
        this.parameters = kernel.parameters();
        this.sweep = sweep;
        carries = new Carries(code, kernel);
    }

    static List<CpuProgram.Scheduled> schedules(
            KernelCode kernel, Scratch scratch, Delivery delivery, Gathering.Sweep sweep) {
        CpuProgram.Scheduled general = new SweepLoops(kernel, sweep).general();
        List<CpuProgram.Scheduled> all = new ArrayList<>(List.of(general));
        GangSchedules gangs =
                new GangSchedules(kernel, scratch, delivery, general.cost().dense());
        if (sweep.along() < kernel.rank() - 1) {
            gangs.along(kernel.slowPaths()).ifPresent(all::add);
        } else if (kernel.rank() > 1) {
            gangs.across().ifPresent(all::add);
            TransposedRows.build(kernel, scratch, sweep).ifPresent(all::add);
        } else {
            kernel.slowPaths().ofKernel(SweptAxis.ONE_LINE);
        }
        return all;
    }

    /** One element at a time, in the order of memory. */
    private CpuProgram.Scheduled general() {
        nest(List.of());
        int cost = Estimate.typical(kernel.general().body()) + Delivery.COST;
        return new CpuProgram.Scheduled(
                CpuModule.Schedule.GENERAL,
                new CpuModule.Gang(kernel.rank() - 1, 1, -1, 1),
                new CpuModule.Cost(cost, cost),
                code.statements());
    }

    private void nest(List<Expr> offsets) {
        int axis = offsets.size();
        if (axis == kernel.rank()) {
            withCarry(offsets, carry -> element(offsets, carry));
            return;
        }
        Expr extent = parameters.get(Argument.Kind.EXTENT, axis);
        Function<Expr, List<Expr>> at = offset -> joined(offsets, List.of(offset));
        SweptAxis swept = new SweptAxis(code, parameters, sweep);
        if (axis != sweep.along()) {
            forRange(code, parameters.indexName(axis), ZERO, extent, ONE, offset -> nest(at.apply(offset)));
        } else if (axis < kernel.rank() - 1) {
            swept.each(ZERO, extent, offset -> nest(at.apply(offset)));
        } else {
            withCarry(at.apply(ZERO), carry -> swept.each(ZERO, extent, offset -> element(at.apply(offset), carry)));
        }
    }

    /** Holds a line's carry in registers for some of its elements. */
    private void withCarry(List<Expr> offsets, Consumer<List<Var>> elements) {
        List<Var> carry = mutables(code, "carry", carries.load(parameters.indices(offsets), 1));
        elements.accept(carry);
        carries.store(parameters.indices(offsets), carry);
    }

    private void element(List<Expr> offsets, List<Var> carry) {
        carries.unlessFailed(() -> {
            List<Expr> results = kernel.general(code, joined(parameters.indices(offsets), carry));
            assignAll(code, carry, results);
            parameters.storeOutputs(code, offsets, results);
        });
    }
}
