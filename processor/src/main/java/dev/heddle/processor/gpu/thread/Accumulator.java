package dev.heddle.processor.gpu.thread;

import static dev.heddle.processor.ir.Exprs.and;
import static dev.heddle.processor.ir.Exprs.negate;
import static dev.heddle.processor.lowering.Loops.assignAll;
import static dev.heddle.processor.lowering.Loops.invoke;
import static dev.heddle.processor.lowering.Loops.joined;
import static dev.heddle.processor.lowering.Loops.mutables;
import static dev.heddle.processor.lowering.Loops.selectAll;

import dev.heddle.annotations.Op;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Operator;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.loop.LoopFunction;
import dev.heddle.processor.lowering.KernelCode;
import java.util.ArrayList;
import java.util.List;

/**
 * Values on their way through an operator, some of which may be absent: a tile can reach out of the index space.
 *
 * <p>A built-in operator has a value that changes no other by a single bit, which stands for an absent one. A user's
 * identity promises no such thing, so there a flag follows the components and an absent operand skips the operator.
 */
public final class Accumulator {
    private final Operator operator;
    private final boolean flagged;
    private final LoopFunction function;

    public Accumulator(KernelCode kernel, Operator operator) {
        this.operator = operator;
        this.flagged = operator.builtIn() == null;
        Body body = kernel.lowering().lower(operator.body(), operator.left(), List.of());
        List<Var> parameters = new ArrayList<>(operator.left());
        parameters.addAll(operator.right());
        if (flagged) {
            Var both = Var.value("both present", Type.BOOLEAN);
            parameters.add(both);
            body = onlyIf(both, body, operator.left());
        }
        this.function = new LoopFunction("combine", parameters, body);
    }

    Operator operator() {
        return operator;
    }

    /** Of the components, and of the flag if there is one. */
    public List<Type> types() {
        return absent().stream().map(Expr::type).toList();
    }

    public List<Expr> absent() {
        if (flagged) {
            return joined(operator.identity(), List.of(Const.FALSE));
        }
        // 0.0 is no identity of a sum: it turns -0.0 into 0.0.
        return operator.identity().stream()
                .map(identity ->
                        operator.builtIn() == Op.SUM && identity.type().isFloating() ? negate(identity) : identity)
                .toList();
    }

    public List<Expr> of(Builder code, List<Expr> components, Expr present) {
        return flagged ? joined(components, List.of(present)) : selectAll(code, present, components, absent());
    }

    public List<Expr> components(List<? extends Expr> value) {
        return List.copyOf(value.subList(0, operator.left().size()));
    }

    /** Combines neighbours in a tile, where nothing that is present follows something absent. */
    public List<Expr> fold(Builder code, List<? extends Expr> left, List<? extends Expr> right) {
        if (!flagged) {
            return apply(code, left, right);
        }
        return joined(
                invoke(
                        code,
                        "total",
                        function,
                        joined(joined(components(left), components(right)), List.of(flag(right)))),
                List.of(flag(left)));
    }

    /** Extends a running total, which is absent at first. */
    public List<Expr> append(Builder code, List<? extends Expr> total, List<? extends Expr> next) {
        if (!flagged) {
            return apply(code, total, next);
        }
        List<Expr> joinedIfBoth = fold(code, total, joined(components(next), List.of(and(flag(total), flag(next)))));
        return selectAll(code, flag(total), joinedIfBoth, next);
    }

    /** The operator itself, on components. */
    public List<Expr> apply(Builder code, List<? extends Expr> left, List<? extends Expr> right) {
        return invoke(code, "total", function, joined(joined(left, right), flagged ? List.of(Const.TRUE) : List.of()));
    }

    /** Folds a power of two of neighbours pairwise. In the result, each is replaced by the largest block that it ends. */
    public List<List<Expr>> blocks(Builder code, List<List<Expr>> values) {
        List<List<Expr>> blocks = new ArrayList<>(values);
        for (int half = 1; half < blocks.size(); half *= 2) {
            for (int end = 2 * half - 1; end < blocks.size(); end += 2 * half) {
                blocks.set(end, fold(code, blocks.get(end - half), blocks.get(end)));
            }
        }
        return blocks;
    }

    private static Expr flag(List<? extends Expr> value) {
        return value.get(value.size() - 1);
    }

    private static Body onlyIf(Expr condition, Body body, List<Var> otherwise) {
        Builder code = new Builder();
        List<Var> results = mutables(code, "combined", otherwise);
        code.when(condition, () -> {
            code.addAll(body.statements());
            assignAll(code, results, body.results());
        });
        return new Body(code.statements(), List.copyOf(results));
    }
}
