package dev.heddle.processor.passes.range;

import dev.heddle.processor.ir.BinaryOp;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.UnaryOp;
import dev.heddle.processor.passes.analysis.Definitions;
import dev.heddle.processor.passes.analysis.Offset;
import dev.heddle.processor.passes.analysis.ScopedMap;
import java.util.List;

/**
 * The ranges of the values at one place in a body in normal form, from how they were made and from the conditions that
 * lead there. Longs and floats are not followed.
 */
public final class Facts {
    /** How many parts of a compound condition to look at. Each branch and select on it pays for the look. */
    private static final int MAX_CONDITION_PARTS = 32;

    /** The key of the fact that a value, of any integer type, is not zero. */
    private record Nonzero(Expr value) {}

    private final ScopedMap<Object, Range> ranges = new ScopedMap<>();
    private final Definitions definitions = new Definitions();
    private int conditionsLeft;

    public int mark() {
        return ranges.mark();
    }

    public void revert(int mark) {
        ranges.revert(mark);
    }

    public static boolean follows(Type type) {
        return !type.isFloating() && type != Type.LONG;
    }

    public void define(Stmt.Let let) {
        definitions.add(let);
        if (follows(let.target().type())) {
            restrict(let.target(), result(let.value()));
        }
    }

    public void restrict(Expr operand, Range range) {
        if (!(operand instanceof Const)) {
            ranges.put(key(operand), range(operand).intersection(range));
        }
    }

    /** An offset or a comparison may be older than what is now known of its operands, so it is worked out again. */
    public Range range(Expr operand) {
        Expr operation = definitions.of(operand);
        if (operation instanceof Expr.Binary binary && binary.left().type() == Type.INT) {
            if (binary.op().isComparison()) {
                return recorded(operand).intersection(result(binary));
            } else if (Offset.of(binary).isPresent()) {
                return recorded(operand)
                        .intersection(
                                RangeArithmetic.binary(binary.op(), recorded(binary.left()), recorded(binary.right())));
            }
        }
        return recorded(operand);
    }

    private Range recorded(Expr operand) {
        if (operand instanceof Const constant) {
            return Range.of(Interval.of(constant.bits()));
        }
        Expr key = key(operand);
        Range range = ranges.get(key);
        if (range != null) {
            return range;
        }
        return key instanceof Expr.Length length ? Range.of(length) : Range.of(Interval.of(operand.type()));
    }

    /** All copies of a length share their facts. */
    private Expr key(Expr operand) {
        return definitions.of(operand) instanceof Expr.Length length ? length : operand;
    }

    /** The range of an operation's result, which has a type that is followed. */
    Range result(Expr operation) {
        List<Expr> operands = operation.operands();
        if (operands.isEmpty()) {
            return range(operation);
        } else if (operation instanceof Expr.Select select) {
            return chosen(select);
        }
        Type from = operands.get(0).type();
        if (operation instanceof Expr.Cast && follows(from)) {
            return range(operands.get(0)).wrappedTo(operation.type());
        } else if (operation instanceof Expr.Unary unary && from == Type.INT) {
            Range minuend = Range.of(Interval.of(unary.op() == UnaryOp.NEGATE ? 0 : -1));
            return RangeArithmetic.binary(BinaryOp.SUBTRACT, minuend, range(unary.operand()));
        } else if (operation instanceof Expr.Binary binary && from == Type.INT) {
            return binary.op().isComparison()
                    ? Range.of(RangeArithmetic.comparison(binary.op(), difference(binary.left(), binary.right())))
                    : RangeArithmetic.binary(binary.op(), range(binary.left()), range(binary.right()));
        } else if (operation instanceof Expr.Call call && from == Type.INT) {
            return RangeArithmetic.call(
                    call.function(), operands.stream().map(this::range).toList());
        }
        return Range.of(Interval.of(operation.type()));
    }

    private Range chosen(Expr.Select select) {
        Range ifTrue = given(select.condition(), true, select.ifTrue());
        Range ifFalse = given(select.condition(), false, select.ifFalse());
        Interval outcomes = range(select.condition()).values();
        return outcomes.min() == 1 ? ifTrue : outcomes.max() == 0 ? ifFalse : ifTrue.union(ifFalse);
    }

    private Range given(Expr condition, boolean outcome, Expr operand) {
        int mark = mark();
        assume(condition, outcome);
        Range range = range(operand);
        revert(mark);
        return range;
    }

    /** The first int minus the second, without wrapping. */
    public Interval difference(Expr left, Expr right) {
        return range(left).difference(range(right));
    }

    public boolean isInside(Expr subscript, Expr extent) {
        return range(subscript).values().min() >= 0
                && difference(subscript, extent).max() < 0;
    }

    public boolean isNonzero(Expr operand) {
        Expr value = definitions.of(operand) instanceof Expr.Cast widened
                        && widened.type() == Type.LONG
                        && widened.operand().type() == Type.INT
                ? widened.operand()
                : operand;
        return ranges.get(new Nonzero(operand)) != null
                || ranges.get(new Nonzero(value)) != null
                || (value.type() == Type.INT && !range(value).values().contains(Interval.of(0)))
                || (definitions.of(value) instanceof Expr.Binary bits
                        && bits.op() == BinaryOp.OR
                        && bits.right() instanceof Const set
                        && set.bits() != 0);
    }

    public void assumeNonzero(Expr operand) {
        ranges.put(new Nonzero(operand), Range.of(Interval.INTS));
    }

    /** Assumes that {@code base + offset}, without wrapping, is from 0 to below the extent. */
    public void assumeInside(Expr base, int offset, Expr extent) {
        restrict(extent, Range.of(Interval.atLeast(1)));
        restrict(base, Range.of(Interval.atLeast(-offset)));
        assumeAtMost(base, extent, -1 - offset);
    }

    public void assume(Expr condition, boolean outcome) {
        conditionsLeft = MAX_CONDITION_PARTS;
        assumePart(condition, outcome);
    }

    private void assumePart(Expr condition, boolean outcome) {
        if (conditionsLeft-- <= 0) {
            return;
        }
        restrict(condition, Range.of(Interval.of(outcome ? 1 : 0)));
        Expr operation = definitions.of(condition);
        if (operation instanceof Expr.Unary not) {
            assumePart(not.operand(), !outcome);
        } else if (operation instanceof Expr.Binary binary) {
            if (binary.op() == (outcome ? BinaryOp.AND : BinaryOp.OR)) {
                assumePart(binary.left(), outcome);
                assumePart(binary.right(), outcome);
            } else if (binary.op().isComparison() && binary.left().type().isIntOrLong()) {
                assumeComparison(outcome ? binary.op() : binary.op().opposite(), binary.left(), binary.right());
            }
        }
    }

    private void assumeComparison(BinaryOp op, Expr left, Expr right) {
        boolean allowsEqual = op == BinaryOp.EQUAL || op == BinaryOp.LESS_OR_EQUAL || op == BinaryOp.GREATER_OR_EQUAL;
        if (!allowsEqual && right.equals(Const.zero(right.type()))) {
            assumeNonzero(left);
        }
        if (left.type() != Type.INT) {
            return;
        }
        Interval difference = difference(left, right);
        boolean unequal = op == BinaryOp.NOT_EQUAL;
        if (unequal ? difference.max() == 0 : op != BinaryOp.GREATER && op != BinaryOp.GREATER_OR_EQUAL) {
            assumeAtMost(left, right, allowsEqual ? 0 : -1);
        }
        if (unequal ? difference.min() == 0 : op != BinaryOp.LESS && op != BinaryOp.LESS_OR_EQUAL) {
            assumeAtMost(right, left, allowsEqual ? 0 : -1);
        }
    }

    /** Assumes that {@code left - right}, without wrapping, is at most {@code most}. */
    private void assumeAtMost(Expr left, Expr right, long most) {
        restrict(left, range(right).plus(Interval.atMost(most)));
        restrict(right, range(left).plus(Interval.atLeast(-most)));
    }
}
