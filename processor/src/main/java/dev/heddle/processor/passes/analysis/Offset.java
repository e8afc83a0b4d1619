package dev.heddle.processor.passes.analysis;

import dev.heddle.processor.ir.BinaryOp;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Exprs;
import java.util.Optional;

/** An integer plus a constant. The sum wraps, as Java's does. */
public record Offset(Expr base, long amount) {
    public static Optional<Offset> of(Expr operation) {
        if (operation instanceof Expr.Binary sum && sum.type().isIntOrLong() && sum.right() instanceof Const constant) {
            if (sum.op() == BinaryOp.ADD || sum.op() == BinaryOp.SUBTRACT) {
                return Optional.of(
                        new Offset(sum.left(), sum.op() == BinaryOp.ADD ? constant.bits() : -constant.bits()));
            }
        }
        return Optional.empty();
    }

    /** The one spelling that all equal offsets share. */
    public Expr toExpr() {
        Const negated = Exprs.like(base, -amount);
        return negated.bits() > 0 ? Exprs.subtract(base, negated) : Exprs.add(base, Exprs.like(base, amount));
    }
}
