package dev.heddle.processor.cpu.spmd;

import static dev.heddle.processor.ir.Exprs.cast;
import static dev.heddle.processor.ir.Exprs.equal;
import static dev.heddle.processor.lowering.Loops.ZERO;
import static dev.heddle.processor.lowering.Loops.loadCell;
import static dev.heddle.processor.lowering.Loops.loadLanes;
import static dev.heddle.processor.lowering.Loops.plus;
import static dev.heddle.processor.lowering.Loops.selectAll;
import static dev.heddle.processor.lowering.Loops.storeCell;
import static dev.heddle.processor.lowering.Loops.times;

import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.Walk;
import dev.heddle.processor.ir.loop.Memory;
import dev.heddle.processor.lowering.KernelCode;
import dev.heddle.processor.lowering.Words;
import dev.heddle.runtime.format.Argument.Kind;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The memory in which the runtime keeps the carry of each of a sweep's lines, with neighbouring lines side by side. So it
 * may cut a line into boxes, and give those to different entries. Other kernels carry nothing.
 */
public record Carries(Builder code, KernelCode kernel) {
    /** Of the line through an element, and of those after it. */
    public List<Expr> load(List<Expr> indices, int lanes) {
        return IntStream.range(0, carried().size())
                .mapToObj(i -> code.share(
                        "carry",
                        Words.fromCell(carried().get(i).type(), loadLanes(code, memory(i), cell(i, indices), lanes))))
                .toList();
    }

    public void store(List<Expr> indices, List<? extends Expr> values) {
        for (int i = 0; i < carried().size(); i++) {
            storeCell(code, memory(i), cell(i, indices), Words.toCell(values.get(i)));
        }
    }

    /** Leaves alone the lines of the lanes before {@code from}, and from {@code to} on. */
    public void store(List<Expr> indices, List<? extends Expr> values, Expr from, Expr to) {
        int lanes = values.get(0).lanes();
        List<Expr> old = load(indices, lanes);
        store(indices, selectAll(code, Gang.present(lanes, from, to), values.subList(0, old.size()), old));
    }

    /** Skips elements after a failure where they could loop for ever, on a carry that Java would never have given them. */
    public void unlessFailed(Runnable elements) {
        if (carried().isEmpty()
                || kernel.forms().failures().isEmpty()
                || !Walk.any(kernel.forms().general().body().statements(), Stmt.Loop.class::isInstance)) {
            elements.run();
        } else {
            code.when(equal(loadCell(code, kernel.parameters().buffer(Kind.FAILURE), ZERO), ZERO), elements);
        }
    }

    private List<Var> carried() {
        return kernel.forms().general().gathering().carried();
    }

    private Memory memory(int component) {
        return kernel.parameters()
                .memory(Kind.OPERAND, component, 0, carried().get(component).type());
    }

    private Expr cell(int component, List<Expr> indices) {
        Expr cell = kernel.parameters().get(Kind.OPERAND_OFFSET, component, 0);
        for (int axis = 0; axis < indices.size(); axis++) {
            cell = plus(
                    cell,
                    times(
                            cast(Type.LONG, indices.get(axis)),
                            kernel.parameters().get(Kind.OPERAND_STRIDE, 0, axis)));
        }
        return cell;
    }
}
