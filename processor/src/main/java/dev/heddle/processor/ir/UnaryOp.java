package dev.heddle.processor.ir;

/** Java's {@code -} on numbers, and its {@code ~} on integers and {@code !} on booleans. */
public enum UnaryOp {
    NEGATE,
    NOT;

    boolean accepts(Type type) {
        return this == NEGATE ? type.hasArithmetic() : type.isIntOrLong() || type == Type.BOOLEAN;
    }
}
