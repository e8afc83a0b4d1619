package dev.heddle.processor.passes.range;

import dev.heddle.processor.ir.BinaryOp;
import dev.heddle.processor.ir.Intrinsic;
import dev.heddle.processor.ir.Type;
import java.util.List;

/** The range of an {@code int} operation's result, from the ranges of its operands. */
final class RangeArithmetic {
    private static final Range ANY = Range.of(Interval.INTS);

    private RangeArithmetic() {}

    static Range binary(BinaryOp op, Range left, Range right) {
        Interval a = left.values();
        Interval b = right.values();
        Range exact =
                switch (op) {
                    case ADD -> left.plus(b).intersection(right.plus(a));
                    case SUBTRACT -> left.plus(Interval.of(0).minus(b)).intersection(Range.of(left.difference(right)));
                    case MULTIPLY -> Range.of(a.corners(b, (x, y) -> x * y));
                    case DIVIDE -> b.min() > 0 ? Range.of(a.corners(b, (x, y) -> x / y)) : ANY;
                    case REMAINDER -> b.min() >= 0 && b.max() > 0 ? remainder(a, right) : ANY;
                    case AND -> masked(left).intersection(masked(right));
                    case OR, XOR -> a.min() >= 0 && b.min() >= 0 ? merged(op, a, b) : ANY;
                    case SHIFT_LEFT, SHIFT_RIGHT, SHIFT_RIGHT_UNSIGNED ->
                        b.min() == b.max() ? Range.of(shifted(op, a, (int) b.min() & 31)) : ANY;
                    default -> throw new IllegalArgumentException(op + " gives no int");
                };
        return exact.wrappedTo(Type.INT);
    }

    static Range call(Intrinsic function, List<Range> operands) {
        Range first = operands.get(0);
        Interval a = first.values();
        return switch (function) {
            case MIN -> first.merged(operands.get(1), (x, y) -> x.corners(y, Math::min));
            case MAX -> first.merged(operands.get(1), (x, y) -> x.corners(y, Math::max));
            case ABS ->
                Range.of(new Interval(Math.max(0, a.min()), Math.max(-a.min(), a.max())))
                        .wrappedTo(Type.INT);
            case BIT_COUNT, LEADING_ZEROS, TRAILING_ZEROS -> Range.of(new Interval(0, Integer.SIZE));
            default -> ANY;
        };
    }

    /** Whether the comparison holds, as 0 to 1, given its left operand minus its right. */
    static Interval comparison(BinaryOp op, Interval difference) {
        return switch (op) {
            case LESS -> outcome(difference.max() < 0, difference.min() >= 0);
            case GREATER -> outcome(difference.min() > 0, difference.max() <= 0);
            case EQUAL -> outcome(difference.equals(Interval.of(0)), !difference.contains(Interval.of(0)));
            default -> Interval.of(1).minus(comparison(op.opposite(), difference));
        };
    }

    private static Interval outcome(boolean always, boolean never) {
        return new Interval(always ? 1 : 0, never ? 0 : 1);
    }

    private static Range remainder(Interval dividend, Range divisor) {
        long most = divisor.values().max() - 1;
        Interval values = new Interval(dividend.min() < 0 ? -most : 0, most);
        return Range.of(values).intersection(divisor.plus(Interval.atMost(-1)));
    }

    private static Range masked(Range mask) {
        return mask.values().min() < 0 ? ANY : Range.of(Interval.LENGTHS).intersection(mask.plus(Interval.atMost(0)));
    }

    private static Range merged(BinaryOp op, Interval a, Interval b) {
        long allBits = 2 * Long.highestOneBit(a.max() | b.max() | 1) - 1;
        return Range.of(new Interval(op == BinaryOp.OR ? Math.max(a.min(), b.min()) : 0, allBits));
    }

    private static Interval shifted(BinaryOp op, Interval value, int count) {
        if (op == BinaryOp.SHIFT_LEFT) {
            return new Interval(value.min() << count, value.max() << count);
        } else if (op == BinaryOp.SHIFT_RIGHT || value.min() >= 0) {
            return new Interval(value.min() >> count, value.max() >> count);
        }
        return new Interval(0, 0xFFFF_FFFFL >> count);
    }
}
