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

/**
 * The whole subtrees of the promised tree that the values so far make, largest first. It works like a binary counter: a
 * subtree is merged with the one before it as soon as both are equally large.
 */
final class Subtrees {
    /** One for each bit of a count. */
    static final int MOST = Integer.SIZE;

    private final Builder code;
    private final OperatorCode operator;
    private final int lanes;
    private final Run stack;
    private final Var size;

    Subtrees(Builder code, OperatorCode operator, Scratch scratch, int lanes) {
        this.code = code;
        this.operator = operator;
        this.lanes = lanes;
        stack = scratch.take(operator.types(), MOST * lanes);
        size = code.mutable("subtrees", ZERO);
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
        stack.store(code, times(size, lanes), subtree);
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
            assignAll(code, subtree, operator.apply(code, stack.load(code, times(size, lanes), lanes), subtree));
        });
    }
}
