package dev.heddle.processor.passes.range;

import dev.heddle.processor.ir.Type;
import java.util.function.LongBinaryOperator;

/** The whole numbers from {@code min} to {@code max}, both included. Bounds stay far inside a {@code long}'s range. */
public record Interval(long min, long max) {
    static final Interval INTS = new Interval(Integer.MIN_VALUE, Integer.MAX_VALUE);
    static final Interval LENGTHS = new Interval(0, Integer.MAX_VALUE);
    /** Every difference of two ints. */
    static final Interval DIFFERENCES = INTS.minus(INTS);

    public static Interval of(long value) {
        return new Interval(value, value);
    }

    /** The values of a type no wider than {@code int}, with booleans as 0 and 1. */
    public static Interval of(Type type) {
        return switch (type) {
            case BOOLEAN -> new Interval(0, 1);
            case BYTE -> new Interval(Byte.MIN_VALUE, Byte.MAX_VALUE);
            case SHORT -> new Interval(Short.MIN_VALUE, Short.MAX_VALUE);
            case CHAR -> new Interval(Character.MIN_VALUE, Character.MAX_VALUE);
            default -> INTS;
        };
    }

    static Interval atLeast(long min) {
        return new Interval(min, DIFFERENCES.max);
    }

    static Interval atMost(long max) {
        return new Interval(DIFFERENCES.min, max);
    }

    public boolean contains(Interval other) {
        return min <= other.min && other.max <= max;
    }

    Interval plus(Interval other) {
        return new Interval(min + other.min, max + other.max);
    }

    Interval minus(Interval other) {
        return new Interval(min - other.max, max - other.min);
    }

    /** The results of an operation that is monotonic in each operand while the other stays fixed. */
    Interval corners(Interval other, LongBinaryOperator operation) {
        return of(operation.applyAsLong(min, other.min))
                .union(of(operation.applyAsLong(min, other.max)))
                .union(of(operation.applyAsLong(max, other.min)))
                .union(of(operation.applyAsLong(max, other.max)));
    }

    public Interval union(Interval other) {
        return new Interval(Math.min(min, other.min), Math.max(max, other.max));
    }

    /** Facts that contradict each other describe code that never runs, so any answer will do for those. */
    Interval intersection(Interval other) {
        long least = Math.max(min, other.min);
        long most = Math.min(max, other.max);
        return least <= most ? new Interval(least, most) : this;
    }

    /** Gives up each bound that {@code next} oversteps, so that a loop's counter settles at once. */
    public Interval widenedBy(Interval next) {
        return new Interval(next.min < min ? DIFFERENCES.min : min, next.max > max ? DIFFERENCES.max : max);
    }
}
