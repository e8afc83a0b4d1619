package dev.heddle.annotations;

/** The built-in operators of reductions, scans and histograms. Each works as Java's does on the element type. */
public enum Op {
    /** Addition, with identity 0. */
    SUM,
    /** Multiplication, with identity 1. */
    PRODUCT,
    /** {@code Math.min}, whose identity is the type's greatest value or positive infinity. */
    MIN,
    /** {@code Math.max}, whose identity is the type's least value or negative infinity. */
    MAX,
    /** {@code &} on integers and booleans, whose identity has every bit set. */
    AND,
    /** {@code |} on integers and booleans, with identity 0 or false. */
    OR,
    /** {@code ^} on integers and booleans, with identity 0 or false. */
    XOR
}
