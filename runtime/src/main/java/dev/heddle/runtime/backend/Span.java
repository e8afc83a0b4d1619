package dev.heddle.runtime.backend;

/**
 * The whole numbers from {@code min} to {@code max}, both included, at some step.
 *
 * @param step 0 if there are fewer than two
 */
public record Span(long min, long max, long step) {
    static final Span EMPTY = new Span(0, -1, 0);
    static final Span INTS = new Span(Integer.MIN_VALUE, Integer.MAX_VALUE, 1);

    static Span of(long value) {
        return new Span(value, value, 0);
    }

    static Span between(long first, long last) {
        return stepping(first, last, 1);
    }

    /** The distance between the ends is a multiple of the step. */
    static Span stepping(long min, long max, long step) {
        return min > max ? EMPTY : new Span(min, max, min == max ? 0 : step);
    }

    public static long gcd(long a, long b) {
        return b == 0 ? a : a == 1 || b == 1 ? 1 : gcd(b, a % b);
    }

    public boolean isEmpty() {
        return min > max;
    }

    /** Of the numbers between the ends, whether or not the step meets them. */
    public long width() {
        return max - min + 1;
    }

    /** How far from 0 it goes. */
    public long magnitude() {
        return isEmpty() ? 0 : Math.max(-min, max);
    }

    boolean isSingle() {
        return min == max;
    }

    public boolean isWithin(long least, long most) {
        return isEmpty() || (min >= least && max <= most);
    }

    /** Those from one number to another. */
    Span within(long least, long most) {
        if (isWithin(least, most)) {
            return this;
        } else if (step <= 1) {
            return between(Math.max(min, least), Math.min(max, most));
        }
        return stepping(
                min >= least ? min : least + Math.floorMod(min - least, step),
                max <= most ? max : most - Math.floorMod(most - max, step),
                step);
    }

    Span within(Span other) {
        return within(other.min, other.max);
    }

    /** The least span that has both. */
    Span union(Span other) {
        if (isEmpty() || other.isEmpty()) {
            return isEmpty() ? other : this;
        }
        return new Span(
                Math.min(min, other.min),
                Math.max(max, other.max),
                gcd(gcd(step, other.step), Math.abs(min - other.min)));
    }

    Span plus(Span other) {
        return isEmpty() || other.isEmpty() ? EMPTY : new Span(min + other.min, max + other.max, gcd(step, other.step));
    }

    Span minus(Span other) {
        return isEmpty() || other.isEmpty() ? EMPTY : new Span(min - other.max, max - other.min, gcd(step, other.step));
    }
}
