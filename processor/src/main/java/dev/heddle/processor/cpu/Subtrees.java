package dev.heddle.processor.cpu;

import static dev.heddle.processor.ir.Exprs.call;
import static dev.heddle.processor.ir.Exprs.not;
import static dev.heddle.processor.lowering.Loops.ONE;
import static dev.heddle.processor.lowering.Loops.ZERO;
import static dev.heddle.processor.lowering.Loops.assignAll;
import static dev.heddle.processor.lowering.Loops.forRange;
import static dev.heddle.processor.lowering.Loops.plus;
import static dev.heddle.processor.lowering.Loops.times;

import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Intrinsic;
import dev.heddle.processor.ir.Var;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * The whole subtrees of the promised tree that the values so far make, largest first. It works like a binary counter: a
 * subtree is merged with the one before it as soon as both are equally large.
 */
final class Subtrees {
    /** One for each bit of a count. */
    static final int MOST = Integer.SIZE;

    /** Room for {@link #MOST} values, by their places. */
    record Stack(Function<Expr, List<Expr>> load, BiConsumer<Expr, List<Var>> store) {}

    /** Emits the operator. */
    interface Combiner {
        List<Expr> apply(List<? extends Expr> left, List<? extends Expr> right);
    }

    private final Builder code;
    private final Stack stack;
    private final Combiner operator;
    private final Var size;

    Subtrees(Builder code, Stack stack, Combiner operator) {
        this.code = code;
        this.stack = stack;
        this.operator = operator;
        size = code.mutable("subtrees", ZERO);
    }

    /** Of vectors of which so many lanes count, in scratch memory. */
    static Subtrees inScratch(Builder code, OperatorCode operator, Scratch scratch, int lanes, Expr count) {
        Run room = scratch.take(operator.types(), MOST * lanes);
        return new Subtrees(
                code,
                new Stack(
                        place -> room.load(code, times(place, lanes), lanes),
                        (place, value) -> room.store(code, times(place, lanes), value)),
                (left, right) -> operator.apply(code, left, right, count));
    }

    Expr size() {
        return size;
    }

    /**
     * Merges a subtree with those that it completes, and keeps the result, which the variables then hold.
     *
     * @param before how many subtrees of its size came before it
     */
    void push(List<Var> subtree, Expr before) {
        mergeInto(subtree, code.let("merges", call(Intrinsic.TRAILING_ZEROS, not(before))));
        stack.store().accept(size, subtree);
        code.assign(size, plus(size, 1));
    }

    /** Turns the subtree that was pushed last into the total of all. */
    void finish(List<Var> last) {
        code.assign(size, plus(size, -1));
        mergeInto(last, code.let("merges", size));
    }

    private void mergeInto(List<Var> subtree, Expr merges) {
        forRange(code, "merge", ZERO, merges, ONE, merge -> {
            code.assign(size, plus(size, -1));
            assignAll(code, subtree, operator.apply(stack.load().apply(size), subtree));
        });
    }
}
