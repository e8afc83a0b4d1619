package dev.heddle.processor.gpu.reuse;

import static dev.heddle.processor.ir.Exprs.binary;
import static dev.heddle.processor.ir.Exprs.equal;
import static dev.heddle.processor.ir.Exprs.like;
import static dev.heddle.processor.ir.Exprs.max;
import static dev.heddle.processor.ir.Exprs.min;
import static dev.heddle.processor.ir.Exprs.notEqual;
import static dev.heddle.processor.ir.Exprs.or;
import static dev.heddle.processor.ir.Exprs.select;
import static dev.heddle.processor.ir.Exprs.xor;
import static dev.heddle.processor.lowering.Loops.ONE;
import static dev.heddle.processor.lowering.Loops.ZERO;
import static dev.heddle.processor.lowering.Loops.plus;

import dev.heddle.annotations.Edge;
import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.BinaryOp;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Rewriter;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.passes.analysis.Definitions;
import java.util.ArrayList;
import java.util.List;

/**
 * Makes statements safe to run on any values, given that no array is empty. Where one would fail it gives some value and
 * leaves a mark. The block then computes its tile again by the general body, which fails exactly as Java does or not at all.
 */
final class Speculation extends Rewriter {
    /** Bits, and not a flag: an AMD GPU would keep each test that a loop repeats in two of its few scalar registers. */
    private final Var marks;

    Speculation(Builder code) {
        this.marks = code.mutable("marks", ZERO);
    }

    /** Whether anything would have failed in this thread. */
    Expr failed() {
        return notEqual(marks, ZERO);
    }

    void require(Builder code, Expr condition) {
        code.assign(marks, or(marks, select(condition, ZERO, ONE)));
    }

    /** What proved a divisor not to be zero may have been a check that failed, or a branch that is left behind. */
    @Override
    public Expr expression(Expr expression) {
        Expr rewritten = super.expression(expression);
        return rewritten instanceof Expr.Binary division
                        && (division.op() == BinaryOp.DIVIDE || division.op() == BinaryOp.REMAINDER)
                        && division.type().isIntOrLong()
                ? binary(division.op(), division.left(), nonzero(division.right()))
                : rewritten;
    }

    @Override
    protected void statement(Stmt statement, List<Stmt> out) {
        Builder code = new Builder();
        if (statement instanceof Stmt.Read read) {
            read(code, read);
        } else if (statement instanceof Stmt.Divide divide) {
            require(code, notEqual(divide.divisor(), like(divide.divisor(), 0)));
            code.declare(
                    divide.target(), expression(Definitions.unchecked(divide).value()));
        } else if (statement instanceof Stmt.Check check) {
            require(code, check.condition());
        } else {
            super.statement(statement, out);
        }
        out.addAll(code.statements());
    }

    private void read(Builder code, Stmt.Read read) {
        List<Expr> subscripts = new ArrayList<>(read.subscripts());
        for (int axis = 0; axis < subscripts.size(); axis++) {
            if (read.array() instanceof Array.Parameter array
                    && !array.edges().get(axis).include(Edge.THROW)) {
                continue;
            }
            Expr extent = read.array() instanceof Array.Parameter array
                    ? new Expr.Length(array, axis)
                    : Const.of(((Array.Fixed) read.array()).shape().get(axis));
            Expr inside = code.share("at", max(min(subscripts.get(axis), plus(extent, -1)), ZERO));
            code.assign(marks, extent.equals(ZERO) ? ONE : or(marks, xor(inside, subscripts.get(axis))));
            subscripts.set(axis, inside);
        }
        code.add(new Stmt.Read(read.target(), read.array(), subscripts, null));
    }

    private static Expr nonzero(Expr divisor) {
        return select(equal(divisor, like(divisor, 0)), like(divisor, 1), divisor);
    }
}
