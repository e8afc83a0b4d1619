package dev.heddle.runtime.backend;

import dev.heddle.runtime.format.Footprint.Op;
import java.util.function.DoubleBinaryOperator;

/**
 * The operations of a footprint that take or give real numbers. A span holds {@code double}s as {@code long}s of the same
 * order. Rounding keeps that order, so an operation on the ends bounds all of its results.
 */
final class RealArithmetic {
    /** Includes NaN. Any other span has finite ends. */
    private static final Span UNKNOWN =
            new Span(encoded(Double.NEGATIVE_INFINITY), encoded(Double.POSITIVE_INFINITY), 1);

    private RealArithmetic() {}

    static Span of(double value) {
        return between(value, value);
    }

    static Span values(Op op, Span left, Span right) {
        if (left.isEmpty() || right.isEmpty()) {
            return Span.EMPTY;
        } else if (op == Op.TO_REAL) {
            return between((double) left.min(), (double) left.max());
        }
        double least = decoded(left.min());
        double most = decoded(left.max());
        return switch (op) {
            case REAL_ADD -> corners(left, right, (a, b) -> a + b);
            case REAL_SUBTRACT -> corners(left, right, (a, b) -> a - b);
            case REAL_MULTIPLY -> corners(left, right, (a, b) -> a * b);
            case REAL_DIVIDE ->
                right.equals(UNKNOWN) || (decoded(right.min()) <= 0 && decoded(right.max()) >= 0)
                        ? UNKNOWN
                        : corners(left, right, (a, b) -> a / b);
            case REAL_EITHER -> new Span(Math.min(left.min(), right.min()), Math.max(left.max(), right.max()), 1);
            case FLOOR -> between(Math.floor(least), Math.floor(most));
            case CEIL -> between(Math.ceil(least), Math.ceil(most));
            case TO_FLOAT -> between((float) least, (float) most);
            case TO_INT ->
                least >= Integer.MIN_VALUE && most <= Integer.MAX_VALUE
                        ? Span.between((int) least, (int) most)
                        : Span.INTS;
            default -> throw new IllegalArgumentException(op + " is no operation on real numbers");
        };
    }

    private static Span corners(Span left, Span right, DoubleBinaryOperator operation) {
        double a = operation.applyAsDouble(decoded(left.min()), decoded(right.min()));
        double b = operation.applyAsDouble(decoded(left.min()), decoded(right.max()));
        double c = operation.applyAsDouble(decoded(left.max()), decoded(right.min()));
        double d = operation.applyAsDouble(decoded(left.max()), decoded(right.max()));
        return between(Math.min(Math.min(a, b), Math.min(c, d)), Math.max(Math.max(a, b), Math.max(c, d)));
    }

    private static Span between(double least, double most) {
        return Double.isFinite(least) && Double.isFinite(most) ? new Span(encoded(least), encoded(most), 1) : UNKNOWN;
    }

    private static long encoded(double value) {
        return ordered(Double.doubleToRawLongBits(value));
    }

    private static double decoded(long end) {
        return Double.longBitsToDouble(ordered(end));
    }

    /** Its own inverse. */
    private static long ordered(long bits) {
        return bits < 0 ? bits ^ Long.MAX_VALUE : bits;
    }
}
