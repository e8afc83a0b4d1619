package dev.heddle.processor.ir;

import java.util.List;

/** The identities that need only one node's operands. Each holds for every value: NaN, -0 and overflow included. */
public final class Folding {
    private Folding() {}

    /** An expression of the same value and type, simpler if this node allows. Its operands are not visited. */
    public static Expr fold(Expr expression) {
        if (expression instanceof Expr.Select select) {
            return select(select);
        }
        if (expression instanceof Expr.Binary binary) {
            return binary(binary);
        }
        List<Expr> operands = expression.operands();
        if (!operands.isEmpty() && !(expression instanceof Expr.Extension) && areConstant(operands)) {
            return Arithmetic.apply(
                    expression, operands.stream().map(Const.class::cast).toList());
        }
        if (expression instanceof Expr.Cast cast
                && cast.type() == cast.operand().type()) {
            return cast.operand();
        }
        return expression;
    }

    private static boolean areConstant(List<Expr> operands) {
        for (Expr operand : operands) {
            if (!(operand instanceof Const)) {
                return false;
            }
        }
        return true;
    }

    private static boolean dividesByZero(Expr.Binary binary) {
        return (binary.op() == BinaryOp.DIVIDE || binary.op() == BinaryOp.REMAINDER)
                && binary.type().isIntOrLong()
                && binary.right().equals(Const.zero(binary.type()));
    }

    private static Expr select(Expr.Select select) {
        if (select.condition() instanceof Const condition) {
            return condition.asBoolean() ? select.ifTrue() : select.ifFalse();
        }
        if (select.ifTrue().equals(select.ifFalse())) {
            return select.ifTrue();
        }
        if (select.ifFalse().equals(Const.FALSE)) {
            return Exprs.and(select.condition(), select.ifTrue());
        }
        if (select.ifTrue().equals(Const.TRUE)) {
            return Exprs.or(select.condition(), select.ifFalse());
        }
        return select;
    }

    private static Expr binary(Expr.Binary binary) {
        if (dividesByZero(binary)) {
            // A division is an expression only where that cannot happen, so this one never runs.
            return binary.right();
        }
        if (binary.right() instanceof Const constant) {
            return binary.left() instanceof Const left
                    ? Arithmetic.apply(binary, List.of(left, constant))
                    : withConstant(binary, binary.left(), constant);
        }
        if (binary.left() instanceof Const constant && binary.op().isCommutative()) {
            return withConstant(binary, binary.right(), constant);
        }
        return binary;
    }

    private static Expr withConstant(Expr.Binary binary, Expr value, Const constant) {
        Type type = value.type();
        if (type.isFloating()) {
            boolean scales = binary.op() == BinaryOp.MULTIPLY || binary.op() == BinaryOp.DIVIDE;
            return scales && constant.equals(Exprs.like(value, 1)) ? value : binary;
        }
        long bits = constant.bits();
        long allOnes = type == Type.BOOLEAN ? 1 : -1;
        return switch (binary.op()) {
            case ADD, SUBTRACT, XOR -> bits == 0 ? value : binary;
            case SHIFT_LEFT, SHIFT_RIGHT, SHIFT_RIGHT_UNSIGNED -> bits % (8L * type.bytes()) == 0 ? value : binary;
            case MULTIPLY -> bits == 1 ? value : bits == 0 ? constant : binary;
            case DIVIDE -> bits == 1 ? value : bits == -1 ? Exprs.negate(value) : binary;
            case REMAINDER -> bits == 1 || bits == -1 ? Const.zero(type) : binary;
            case AND -> bits == allOnes ? value : bits == 0 ? constant : binary;
            case OR -> bits == 0 ? value : bits == allOnes ? constant : binary;
            default -> binary;
        };
    }
}
