package dev.heddle.runtime.format;

import dev.heddle.annotations.Edge;

/**
 * The boundary rules at the two ends of an axis. A subscript that one of them reflects past the other end meets the rule
 * there. {@code WRAP} is on both sides or on neither.
 */
public record Sides(Edge lower, Edge upper) {
    /** Java's own. */
    public static final Sides THROW = of(Edge.THROW);

    private static final char SEPARATOR = '/';

    public static Sides of(Edge both) {
        return new Sides(both, both);
    }

    /** Undoes {@link #toString}. */
    public static Sides parse(String text) {
        int separator = text.indexOf(SEPARATOR);
        return separator < 0
                ? of(Edge.valueOf(text))
                : new Sides(Edge.valueOf(text.substring(0, separator)), Edge.valueOf(text.substring(separator + 1)));
    }

    /** Whether a rule takes a subscript back inwards, as far as it was outside. */
    public static boolean reflects(Edge edge) {
        return edge == Edge.REFLECT || edge == Edge.REFLECT_ODD || edge == Edge.MIRROR;
    }

    /** The one that a read at an offset from a cell of the axis meets first. */
    public Edge toward(int offset) {
        return offset < 0 ? lower : upper;
    }

    public boolean areBoth(Edge edge) {
        return lower == edge && upper == edge;
    }

    public boolean include(Edge edge) {
        return lower == edge || upper == edge;
    }

    /** Whether they are one rule, which changes no value. */
    public boolean arePlain() {
        return lower == upper && lower != Edge.REFLECT_ODD;
    }

    /** Whether either takes a subscript to cells other than the nearest. */
    public boolean fold() {
        return lower == Edge.WRAP || reflects(lower) || reflects(upper);
    }

    @Override
    public String toString() {
        return lower == upper ? lower.name() : lower.name() + SEPARATOR + upper.name();
    }
}
