package dev.heddle.processor.ir;

import java.util.List;

/**
 * Short ways to write expressions, for static import. Constant operands are folded, so that code which is generic in
 * an offset or a stride leaves nothing behind where that is 0 or 1.
 */
public final class Exprs {
    private Exprs() {}

    public static Expr binary(BinaryOp op, Expr left, Expr right) {
        return Folding.fold(new Expr.Binary(op, left, right));
    }

    public static Expr add(Expr left, Expr right) {
        return binary(BinaryOp.ADD, left, right);
    }

    public static Expr subtract(Expr left, Expr right) {
        return binary(BinaryOp.SUBTRACT, left, right);
    }

    public static Expr multiply(Expr left, Expr right) {
        return binary(BinaryOp.MULTIPLY, left, right);
    }

    public static Expr divide(Expr left, Expr right) {
        return binary(BinaryOp.DIVIDE, left, right);
    }

    public static Expr remainder(Expr left, Expr right) {
        return binary(BinaryOp.REMAINDER, left, right);
    }

    public static Expr and(Expr left, Expr right) {
        return binary(BinaryOp.AND, left, right);
    }

    public static Expr or(Expr left, Expr right) {
        return binary(BinaryOp.OR, left, right);
    }

    public static Expr xor(Expr left, Expr right) {
        return binary(BinaryOp.XOR, left, right);
    }

    public static Expr shiftLeft(Expr left, Expr right) {
        return binary(BinaryOp.SHIFT_LEFT, left, right);
    }

    public static Expr shiftRight(Expr left, Expr right) {
        return binary(BinaryOp.SHIFT_RIGHT, left, right);
    }

    public static Expr shiftRightUnsigned(Expr left, Expr right) {
        return binary(BinaryOp.SHIFT_RIGHT_UNSIGNED, left, right);
    }

    public static Expr equal(Expr left, Expr right) {
        return binary(BinaryOp.EQUAL, left, right);
    }

    public static Expr notEqual(Expr left, Expr right) {
        return binary(BinaryOp.NOT_EQUAL, left, right);
    }

    public static Expr less(Expr left, Expr right) {
        return binary(BinaryOp.LESS, left, right);
    }

    public static Expr atMost(Expr left, Expr right) {
        return binary(BinaryOp.LESS_OR_EQUAL, left, right);
    }

    public static Expr greater(Expr left, Expr right) {
        return binary(BinaryOp.GREATER, left, right);
    }

    public static Expr atLeast(Expr left, Expr right) {
        return binary(BinaryOp.GREATER_OR_EQUAL, left, right);
    }

    public static Expr not(Expr operand) {
        return Folding.fold(new Expr.Unary(UnaryOp.NOT, operand));
    }

    public static Expr negate(Expr operand) {
        return Folding.fold(new Expr.Unary(UnaryOp.NEGATE, operand));
    }

    public static Expr select(Expr condition, Expr ifTrue, Expr ifFalse) {
        return Folding.fold(new Expr.Select(condition, ifTrue, ifFalse));
    }

    public static Expr cast(Type type, Expr operand) {
        return operand.type() == type ? operand : Folding.fold(new Expr.Cast(type, operand));
    }

    public static Expr call(Intrinsic function, Expr... operands) {
        return Folding.fold(new Expr.Call(function, List.of(operands)));
    }

    public static Expr min(Expr left, Expr right) {
        return call(Intrinsic.MIN, left, right);
    }

    public static Expr max(Expr left, Expr right) {
        return call(Intrinsic.MAX, left, right);
    }

    /** The number as a constant of the expression's type. */
    public static Const like(Expr expression, long value) {
        return Arithmetic.cast(expression.type(), Const.of(value));
    }
}
