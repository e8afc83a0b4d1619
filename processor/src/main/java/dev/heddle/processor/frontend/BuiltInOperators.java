package dev.heddle.processor.frontend;

import dev.heddle.annotations.Op;
import dev.heddle.processor.frontend.function.Operators;
import dev.heddle.processor.ir.Arithmetic;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Exprs;
import dev.heddle.processor.ir.Type;

/** The meaning of each {@link Op} on one primitive. */
final class BuiltInOperators {
    private BuiltInOperators() {}

    static Expr apply(Op op, Expr first, Expr second) {
        Expr left = Operators.promote(first);
        Expr right = Operators.promote(second);
        return Operators.cast(
                first.type(),
                switch (op) {
                    case SUM -> Exprs.add(left, right);
                    case PRODUCT -> Exprs.multiply(left, right);
                    case MIN -> Exprs.min(left, right);
                    case MAX -> Exprs.max(left, right);
                    case AND -> Exprs.and(left, right);
                    case OR -> Exprs.or(left, right);
                    case XOR -> Exprs.xor(left, right);
                });
    }

    static Const identity(Op op, Type type) {
        return switch (op) {
            case SUM, OR, XOR -> Const.zero(type);
            case PRODUCT -> Arithmetic.cast(type, Const.of(1));
            case AND -> type == Type.BOOLEAN ? Const.TRUE : Arithmetic.cast(type, Const.of(-1));
            case MIN -> extreme(type, true);
            case MAX -> extreme(type, false);
        };
    }

    private static Const extreme(Type type, boolean greatest) {
        if (type.isFloating()) {
            return Arithmetic.cast(type, Const.of(greatest ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY));
        }
        long least = type == Type.CHAR ? 0 : -1L << (Byte.SIZE * type.bytes() - 1);
        return Arithmetic.cast(type, Const.of(greatest ? ~least : least));
    }
}
