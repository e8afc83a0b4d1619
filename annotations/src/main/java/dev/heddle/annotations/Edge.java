package dev.heddle.annotations;

/** What lies beyond the ends of an axis that holds {@code a b c}. */
public enum Edge {
    /** Nothing: the read throws {@link IndexOutOfBoundsException}, as in Java. */
    THROW,
    /** The nearest cell: {@code a a | a b c}. */
    CLAMP,
    /** The other end: {@code b c | a b c}. */
    WRAP,
    /** A reflection that repeats the end cell: {@code b a | a b c}. */
    REFLECT,
    /** A reflection about the end cell: {@code c b | a b c}. */
    MIRROR,
    /** {@link Boundary#fill}. At a corner it wins over the rule of any other axis. */
    CONSTANT,
    /**
     * {@link #REFLECT} with each value mirrored about the {@link Boundary#fill}: {@code 2 * fill - b, 2 * fill - a | a b c}, in
     * the array's type. Each further reflection, along any axis, applies that again.
     */
    REFLECT_ODD
}
