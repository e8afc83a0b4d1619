package dev.heddle.processor.cpu.spmd;

import static dev.heddle.processor.ir.Exprs.add;
import static dev.heddle.processor.ir.Exprs.notEqual;
import static dev.heddle.processor.lowering.Loops.ONE;
import static dev.heddle.processor.lowering.Loops.ZERO;
import static dev.heddle.processor.lowering.Loops.forRange;
import static dev.heddle.processor.lowering.Loops.invoke;
import static dev.heddle.processor.lowering.Loops.joined;
import static dev.heddle.processor.lowering.Loops.loadCell;

import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Label;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.loop.LoopFunction;
import dev.heddle.processor.lowering.KernelCode;
import dev.heddle.processor.lowering.Offsets;
import dev.heddle.runtime.format.Argument.Kind;
import java.util.List;

/**
 * Takes the elements of a gang that has failed one at a time, before it stores anything, until one of them reports its
 * own failure. So vector code need not know which lane failed, or with what subscript.
 */
final class Replay {
    private final Builder code = new Builder();
    private final KernelCode kernel;
    private final Gang ends;
    private final Var laneIndex;
    private final List<Var> given;
    private final List<Var> indices;

    private Replay(KernelCode kernel, Gang gang, Var laneIndex, List<Var> given) {
        this.kernel = kernel;
        this.ends = new Gang(gang.lanes(), 1);
        this.laneIndex = laneIndex;
        this.given = given;
        this.indices = kernel.forms().general().indices();
    }

    /** The gang knows the {@code given} indices, and folds the others over its entry's box. */
    static void emit(Builder code, KernelCode kernel, Gang gang, Var laneIndex, List<Var> given, Values values) {
        LoopFunction row = new Replay(kernel, gang, laneIndex, given).ofRow();
        for (int i = 0; i < gang.rows(); i++) {
            int number = i;
            List<Expr> first =
                    given.stream().map(index -> values.kept(index, number)).toList();
            new Carries(code, kernel)
                    .store(
                            first,
                            kernel.forms().general().gathering().carried().stream()
                                    .map(carried -> values.kept(carried, number))
                                    .toList());
            invoke(code, "", row, joined(List.of(gang.from(), gang.to()), first));
        }
    }

    private LoopFunction ofRow() {
        code.block("search", found -> elements(0, List.copyOf(indices), found));
        List<Var> parameters = joined(List.of(ends.from(), ends.to()), given).stream()
                .map(Var.class::cast)
                .toList();
        return new LoopFunction("replay", parameters, new Body(code.statements(), List.of()), true);
    }

    private void elements(int axis, List<Expr> element, Label found) {
        if (axis == indices.size()) {
            code.leaveIf(notEqual(loadCell(code, kernel.parameters().buffer(Kind.FAILURE), ZERO), ZERO), found);
            kernel.general(code, joined(element, new Carries(code, kernel).load(element, 1)));
            return;
        }
        Var index = indices.get(axis);
        if (!given.contains(index)) {
            Expr lower = kernel.parameters().get(Kind.LOWER, axis);
            along(axis, lower, ZERO, kernel.parameters().get(Kind.EXTENT, axis), element, found);
        } else if (index.equals(laneIndex) && ends.lanes() > 1) {
            along(axis, index, ends.from(), ends.to(), element, found);
        } else {
            elements(axis + 1, element, found);
        }
    }

    private void along(int axis, Expr start, Expr from, Expr to, List<Expr> element, Label found) {
        forRange(
                code,
                "offset",
                from,
                to,
                ONE,
                offset -> elements(axis + 1, Offsets.with(element, axis, code.let("at", add(start, offset))), found));
    }
}
