package dev.heddle.processor.frontend.function;

import dev.heddle.processor.ir.BinaryOp;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Exprs;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.UnaryOp;
import java.util.Collections;
import java.util.List;

/** Java's numeric conversions, on the kernel IR. */
public final class Operators {
    private Operators() {}

    /** As on the JVM, the narrow types convert by way of {@code int}. */
    public static Expr cast(Type type, Expr value) {
        if (value.type() == type) {
            return value;
        }
        boolean narrow = type.promoted() != type || value.type().promoted() != value.type();
        return Exprs.cast(type, narrow ? Exprs.cast(Type.INT, value) : value);
    }

    public static Expr promote(Expr value) {
        return cast(value.type().promoted(), value);
    }

    public static Expr unary(UnaryOp op, Expr operand) {
        return op == UnaryOp.NEGATE ? Exprs.negate(promote(operand)) : Exprs.not(promote(operand));
    }

    /** The operation on promoted operands, not yet folded. */
    public static Expr.Binary binary(BinaryOp op, Expr left, Expr right) {
        if (op.isShift()) {
            return new Expr.Binary(op, promote(left), cast(Type.INT, right));
        }
        Type type = Collections.max(List.of(left.type().promoted(), right.type().promoted()));
        return new Expr.Binary(op, cast(type, left), cast(type, right));
    }

    /** Whether it is an integer division whose divisor may be zero. */
    public static boolean mayFail(Expr.Binary operation) {
        return (operation.op() == BinaryOp.DIVIDE || operation.op() == BinaryOp.REMAINDER)
                && operation.type().isIntOrLong()
                && !(operation.right() instanceof Const divisor && divisor.bits() != 0);
    }
}
