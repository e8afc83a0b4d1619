package dev.heddle.processor.passes.transform;

import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Exprs;
import dev.heddle.processor.ir.Folding;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.UnaryOp;
import dev.heddle.processor.passes.analysis.Definitions;
import dev.heddle.processor.passes.analysis.Offset;

/**
 * The identities that look through an operation's operands at the operations behind them. Unless the kernel is {@code
 * @FastMath}, each is exact for every value: NaN, -0 and overflow included.
 */
final class Algebra {
    private final Definitions definitions;
    private final FloatAlgebra floats;

    Algebra(Definitions definitions, boolean fastMath) {
        this.definitions = definitions;
        this.floats = new FloatAlgebra(definitions, fastMath);
    }

    /** A simpler or more usual spelling of an operation in normal form, or the operation itself. */
    Expr simplify(Expr operation) {
        Expr folded = Folding.fold(operation);
        if (!folded.equals(operation)) {
            return folded;
        } else if (operation instanceof Expr.Select select) {
            return select(select);
        } else if (operation instanceof Expr.Unary unary && unary.type() == Type.BOOLEAN) {
            return opposite(unary.operand());
        } else if (operation instanceof Expr.Binary binary && binary.type().isIntOrLong()) {
            return integer(binary);
        } else if (operation instanceof Expr.Cast cast
                && definitions.of(cast.operand()) instanceof Expr.Cast inner
                && keepsValue(inner.operand().type(), inner.type())) {
            return Exprs.cast(cast.type(), inner.operand());
        }
        return operation.type().isFloating() ? floats.simplify(operation) : operation;
    }

    /** Gathers the constants of a sum, so that {@code x - R + d} is seen to be {@code x} plus a constant. */
    private Expr integer(Expr.Binary binary) {
        if (binary.left() instanceof Const && binary.op().isCommutative()) {
            return binary.swapped();
        }
        Offset inner = definitions.offset(binary.left());
        return Offset.of(binary)
                .map(outer -> new Offset(inner.base(), inner.amount() + outer.amount()).toExpr())
                .orElse(binary);
    }

    private Expr opposite(Expr condition) {
        Expr operation = definitions.of(condition);
        if (operation instanceof Expr.Unary not) {
            return not.operand();
        } else if (operation instanceof Expr.Binary comparison
                && comparison.op().isComparison()
                && !comparison.left().type().isFloating()) {
            return new Expr.Binary(comparison.op().opposite(), comparison.left(), comparison.right());
        }
        return new Expr.Unary(UnaryOp.NOT, condition);
    }

    private Expr select(Expr.Select select) {
        Expr condition = select.condition();
        if (definitions.of(condition) instanceof Expr.Unary not) {
            return new Expr.Select(not.operand(), /* ifTrue= */ select.ifFalse(), /* ifFalse= */ select.ifTrue());
        }
        Expr ifTrue = given(condition, true, select.ifTrue());
        Expr ifFalse = given(condition, false, select.ifFalse());
        if (ifTrue.equals(Const.FALSE)) {
            return Exprs.and(Exprs.not(condition), ifFalse);
        } else if (ifFalse.equals(Const.TRUE)) {
            return Exprs.or(Exprs.not(condition), ifTrue);
        }
        return new Expr.Select(condition, ifTrue, ifFalse);
    }

    /** The operand where the condition has the given outcome. This turns {@code &&} and {@code ||} back into logic. */
    private Expr given(Expr condition, boolean outcome, Expr operand) {
        Expr operation = definitions.of(operand);
        if (operand.equals(condition)) {
            return Const.of(outcome);
        } else if (operation.equals(opposite(condition))) {
            return Const.of(!outcome);
        } else if (operation instanceof Expr.Select inner && inner.condition().equals(condition)) {
            return outcome ? inner.ifTrue() : inner.ifFalse();
        }
        return operand;
    }

    private static boolean keepsValue(Type from, Type to) {
        return to != Type.CHAR && from.bytes() < to.bytes() && (to.isFloating() || !from.isFloating());
    }
}
