package dev.heddle.processor.passes.range;

import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Type;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BinaryOperator;

/**
 * What an {@code int} or narrower value may be.
 *
 * @param beyond by how much it may exceed some arrays' lengths; a subscript's excess has to be negative
 */
public record Range(Interval values, Map<Expr.Length, Interval> beyond) {
    public static Range of(Interval values) {
        return new Range(values, Map.of());
    }

    public static Range of(Expr.Length length) {
        return new Range(Interval.LENGTHS, Map.of(length, Interval.of(0)));
    }

    public Interval beyond(Expr.Length length) {
        Interval implied = values.minus(Interval.LENGTHS);
        return implied.intersection(beyond.getOrDefault(length, implied));
    }

    /** This value minus the other, without wrapping. */
    Interval difference(Range other) {
        Interval difference = values.minus(other.values);
        for (Expr.Length length : beyond.keySet()) {
            difference = difference.intersection(beyond(length).minus(other.beyond(length)));
        }
        return difference;
    }

    /** This value plus any of the amounts, without wrapping. */
    Range plus(Interval amounts) {
        Map<Expr.Length, Interval> moved = new LinkedHashMap<>();
        beyond.keySet().forEach(length -> moved.put(length, beyond(length).plus(amounts)));
        return new Range(values.plus(amounts), moved);
    }

    /** The result once Java has wrapped it into the type. */
    Range wrappedTo(Type type) {
        return Interval.of(type).contains(values) ? this : of(Interval.of(type));
    }

    public boolean contains(Range other) {
        return values.contains(other.values)
                && beyond.keySet().stream().allMatch(length -> beyond(length).contains(other.beyond(length)));
    }

    public Range union(Range other) {
        return merged(other, Interval::union);
    }

    Range intersection(Range other) {
        return merged(other, Interval::intersection);
    }

    /** Applies an operation that commutes with subtracting a length to the values and to each excess. */
    public Range merged(Range other, BinaryOperator<Interval> operation) {
        Map<Expr.Length, Interval> merged = new LinkedHashMap<>(beyond);
        merged.putAll(other.beyond);
        merged.replaceAll((length, unused) -> operation.apply(beyond(length), other.beyond(length)));
        return new Range(operation.apply(values, other.values), merged);
    }
}
