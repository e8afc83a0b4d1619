package dev.heddle.processor.ir;

/**
 * Java's binary operators: integers wrap, shift counts are masked, floats round once per operation. Both operands have
 * one type, except that a shift's count is an {@code int}.
 *
 * <p>An integer {@code DIVIDE} or {@code REMAINDER} is an expression only where its divisor cannot be zero at that
 * place; any other is a {@link Stmt.Divide}. Unless the divisor is a constant, it must not be moved out of its branch.
 */
public enum BinaryOp {
    ADD("+"),
    SUBTRACT("-"),
    MULTIPLY("*"),
    DIVIDE("/"),
    REMAINDER("%"),
    AND("&"),
    OR("|"),
    XOR("^"),
    SHIFT_LEFT("<<"),
    SHIFT_RIGHT(">>"),
    SHIFT_RIGHT_UNSIGNED(">>>"),
    EQUAL("=="),
    NOT_EQUAL("!="),
    LESS("<"),
    LESS_OR_EQUAL("<="),
    GREATER(">"),
    GREATER_OR_EQUAL(">=");

    private final String symbol;

    BinaryOp(String symbol) {
        this.symbol = symbol;
    }

    public String symbol() {
        return symbol;
    }

    public boolean isShift() {
        return this == SHIFT_LEFT || this == SHIFT_RIGHT || this == SHIFT_RIGHT_UNSIGNED;
    }

    public boolean isComparison() {
        return compareTo(EQUAL) >= 0;
    }

    public boolean isCommutative() {
        return switch (this) {
            case ADD, MULTIPLY, AND, OR, XOR, EQUAL, NOT_EQUAL -> true;
            default -> false;
        };
    }

    /** The comparison that holds where this one does not, unless an operand is NaN. */
    public BinaryOp opposite() {
        return switch (this) {
            case EQUAL -> NOT_EQUAL;
            case NOT_EQUAL -> EQUAL;
            case LESS -> GREATER_OR_EQUAL;
            case LESS_OR_EQUAL -> GREATER;
            case GREATER -> LESS_OR_EQUAL;
            case GREATER_OR_EQUAL -> LESS;
            default -> throw new IllegalStateException(this + " is no comparison");
        };
    }

    public boolean accepts(Type left, Type right) {
        return switch (this) {
            case SHIFT_LEFT, SHIFT_RIGHT, SHIFT_RIGHT_UNSIGNED -> left.isIntOrLong() && right == Type.INT;
            case AND, OR, XOR -> left == right && (left.isIntOrLong() || left == Type.BOOLEAN);
            case EQUAL, NOT_EQUAL -> left == right && (left.hasArithmetic() || left == Type.BOOLEAN);
            default -> left == right && left.hasArithmetic();
        };
    }
}
