package dev.heddle.runtime.backend;

import dev.heddle.runtime.format.Footprint.Op;
import java.util.function.LongBinaryOperator;

/** The operations of a footprint, on spans of {@code int}s. A result may have too many numbers, but never too few. */
final class SpanArithmetic {
    private SpanArithmetic() {}

    static Span values(Op op, Span left, Span right) {
        return op.isReal() ? RealArithmetic.values(op, left, right) : asInts(exact(op, left, right));
    }

    /** What Java's wrapping makes of some results. */
    static Span asInts(Span exact) {
        if (fitsInt(exact)) {
            return exact;
        }
        int wrapped = (int) exact.min();
        return exact.isSingle() ? Span.of(wrapped) : Span.INTS;
    }

    /**
     * How far an operation's result is from the element's index, if its operands' distances tell more than its values do.
     *
     * @param otherwise what its values tell
     */
    static Span offsets(Op op, Span left, Span leftOffsets, Span right, Span rightOffsets, Span otherwise) {
        return switch (op) {
            case ADD -> fitsInt(left.plus(right)) ? leftOffsets.plus(right).within(rightOffsets.plus(left)) : otherwise;
            case SUBTRACT -> fitsInt(left.minus(right)) ? leftOffsets.minus(right) : otherwise;
            case MIN, MAX, EITHER, AT_MOST, AT_LEAST -> exact(op, leftOffsets, rightOffsets);
            // Only those elements get there whose index suits the guard.
            case WHEN -> leftOffsets.within(left.minus(right).plus(rightOffsets));
            case INVARIANT ->
                right.isWithin(left.min(), left.max()) && rightOffsets.isWithin(leftOffsets.min(), leftOffsets.max())
                        ? rightOffsets
                        : otherwise;
            default -> otherwise;
        };
    }

    private static boolean fitsInt(Span span) {
        return span.isWithin(Integer.MIN_VALUE, Integer.MAX_VALUE);
    }

    /** Without wrapping. */
    private static Span exact(Op op, Span left, Span right) {
        if (op != Op.EITHER && (left.isEmpty() || right.isEmpty())) {
            return Span.EMPTY;
        }
        return switch (op) {
            case ADD -> left.plus(right);
            case SUBTRACT -> left.minus(right);
            case MULTIPLY -> product(left, right);
            case DIVIDE ->
                quotient(left, right.within(Integer.MIN_VALUE, -1))
                        .union(quotient(left, right.within(1, Integer.MAX_VALUE)));
            case REMAINDER -> remainder(left, right);
            case AND -> and(left, right);
            case SHIFT_LEFT -> product(left, corners(Span.of(1), shifts(right), (one, bits) -> one << bits));
            case SHIFT_RIGHT -> corners(left, shifts(right), (value, bits) -> value >> bits);
            case SHIFT_RIGHT_UNSIGNED -> corners(unsigned(left), shifts(right), (value, bits) -> value >> bits);
            case MIN -> corners(left, right, Math::min);
            case MAX -> corners(left, right, Math::max);
            case EITHER -> left.union(right);
            case AT_MOST -> left.within(left.min(), right.max());
            case AT_LEAST -> left.within(right.min(), left.max());
            case WHEN -> left;
            case INVARIANT -> right.isWithin(left.min(), left.max()) ? right : Span.INTS;
            default -> throw new IllegalArgumentException(op + " is no operation on ints");
        };
    }

    /** Of an operation that is monotonic in each operand while the other stays fixed. */
    private static Span corners(Span left, Span right, LongBinaryOperator operation) {
        long a = operation.applyAsLong(left.min(), right.min());
        long b = operation.applyAsLong(left.min(), right.max());
        long c = operation.applyAsLong(left.max(), right.min());
        long d = operation.applyAsLong(left.max(), right.max());
        return Span.between(Math.min(Math.min(a, b), Math.min(c, d)), Math.max(Math.max(a, b), Math.max(c, d)));
    }

    private static Span product(Span left, Span right) {
        Span ends = corners(left, right, (a, b) -> a * b);
        long step = right.isSingle() ? left.step() * right.min() : left.isSingle() ? right.step() * left.min() : 1;
        return Span.stepping(ends.min(), ends.max(), Math.abs(step));
    }

    /** By divisors of one sign. */
    private static Span quotient(Span dividends, Span divisors) {
        return divisors.isEmpty() ? Span.EMPTY : corners(dividends, divisors, (a, b) -> a / b);
    }

    private static Span remainder(Span dividends, Span divisors) {
        long largest = divisors.magnitude();
        if (divisors.isSingle() && largest > 0 && dividends.min() / largest == dividends.max() / largest) {
            return dividends.minus(Span.of(dividends.min() / largest * largest));
        }
        return Span.between(
                Math.max(Math.min(dividends.min(), 0), 1 - largest),
                Math.min(Math.max(dividends.max(), 0), largest - 1));
    }

    private static Span and(Span left, Span right) {
        if (left.isSingle() && right.isSingle()) {
            return Span.of(left.min() & right.min());
        } else if (left.min() < 0 && right.min() < 0) {
            return Span.INTS;
        }
        return Span.between(
                0, left.min() < 0 ? right.max() : right.min() < 0 ? left.max() : Math.min(left.max(), right.max()));
    }

    private static Span shifts(Span counts) {
        return counts.isSingle() ? Span.of(counts.min() & 31) : counts.isWithin(0, 31) ? counts : Span.between(0, 31);
    }

    private static Span unsigned(Span values) {
        return values.min() >= 0
                ? values
                : values.max() < 0 ? values.plus(Span.of(1L << 32)) : Span.between(0, (1L << 32) - 1);
    }
}
