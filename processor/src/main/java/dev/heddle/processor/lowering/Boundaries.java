package dev.heddle.processor.lowering;

import static dev.heddle.processor.ir.Exprs.add;
import static dev.heddle.processor.ir.Exprs.call;
import static dev.heddle.processor.ir.Exprs.equal;
import static dev.heddle.processor.ir.Exprs.less;
import static dev.heddle.processor.ir.Exprs.max;
import static dev.heddle.processor.ir.Exprs.min;
import static dev.heddle.processor.ir.Exprs.not;
import static dev.heddle.processor.ir.Exprs.select;
import static dev.heddle.processor.ir.Exprs.subtract;
import static dev.heddle.processor.lowering.Loops.ONE;
import static dev.heddle.processor.lowering.Loops.ZERO;
import static dev.heddle.processor.lowering.Loops.assignAll;
import static dev.heddle.processor.lowering.Loops.invoke;
import static dev.heddle.processor.lowering.Loops.minus;
import static dev.heddle.processor.lowering.Loops.modulo;
import static dev.heddle.processor.lowering.Loops.plus;
import static dev.heddle.processor.lowering.Loops.within;

import dev.heddle.annotations.Edge;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Intrinsic;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.loop.LoopExpr;
import dev.heddle.processor.ir.loop.LoopFunction;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Brings a subscript back into an axis that is not empty. A {@code CONSTANT} or {@code THROW} edge is clamped to. */
public final class Boundaries {
    private record Rule(Edge edge, int lanes) {}

    private final Map<Rule, LoopFunction> functions = new HashMap<>();

    private final boolean branches;

    private Boundaries(boolean branches) {
        this.branches = branches;
    }

    /** For GPUs, whose compilers then merge equal calls. */
    public static Boundaries branchless() {
        return new Boundaries(false);
    }

    /** For CPUs, which predict that a subscript is inside and skip the division. */
    public static Boundaries branching() {
        return new Boundaries(true);
    }

    /** For any subscript at all. */
    public Expr resolve(Builder code, Edge edge, Expr index, Expr extent) {
        LoopFunction function = functions.computeIfAbsent(new Rule(edge, index.lanes()), Boundaries::function);
        if (!branches || edge == Edge.CLAMP) {
            return invoke(code, "inside", function, List.of(index, extent)).get(0);
        }
        Var inside = code.mutable("inside", index);
        Expr outside = not(within(index, extent));
        code.when(
                index.lanes() == 1 ? outside : new LoopExpr.Any(outside),
                () -> assignAll(code, List.of(inside), invoke(code, "inside", function, List.of(index, extent))));
        return inside;
    }

    /** For a subscript less than the extent away from a cell of the axis, and not above it. */
    public static Expr fromBelow(Edge edge, Expr index, Expr extent) {
        return switch (edge) {
            case WRAP -> select(less(index, ZERO), plus(index, extent), index);
            case REFLECT -> max(index, not(index));
            case MIRROR -> call(Intrinsic.ABS, index);
            default -> max(index, ZERO);
        };
    }

    /** For a subscript that is not negative. If it is too far out for one fold, the result is some cell of the axis. */
    public static Expr fromAbove(Edge edge, Expr index, Expr extent) {
        Expr last = plus(extent, -1);
        Expr beyond = minus(index, extent);
        Expr inside = less(index, extent);
        return switch (edge) {
            case WRAP -> select(inside, index, min(beyond, last));
            case REFLECT -> select(inside, index, max(minus(last, beyond), ZERO));
            case MIRROR -> select(inside, index, max(minus(plus(last, -1), beyond), ZERO));
            default -> min(index, last);
        };
    }

    /** For a subscript less than the extent away from either end of a {@code WRAP} axis. */
    public static Expr wrapped(Expr index, Expr extent) {
        return select(less(index, ZERO), plus(index, extent), select(less(index, extent), index, minus(index, extent)));
    }

    /** For the subscript at an offset from a cell of the axis. */
    public static Expr beside(Edge edge, Expr cell, int offset, Expr extent) {
        Expr index = plus(cell, offset);
        return offset < 0 ? fromBelow(edge, index, extent) : offset > 0 ? fromAbove(edge, index, extent) : cell;
    }

    /** A period fits 32 bits when taken as unsigned. */
    private static LoopFunction function(Rule rule) {
        Edge edge = rule.edge();
        Var index = Var.value("index", Type.INT).withLanes(rule.lanes());
        Var extent = Var.value("extent", Type.INT);
        Builder code = new Builder();
        Expr last = plus(extent, -1);
        Expr flipped = max(index, not(index));
        Expr result =
                switch (edge) {
                    case WRAP -> {
                        Expr phase = code.let("phase", modulo(flipped, extent));
                        yield select(less(index, ZERO), minus(last, phase), phase);
                    }
                    case REFLECT -> bounce(code, flipped, add(extent, extent), add(extent, last), extent);
                    case MIRROR -> {
                        Expr period = code.let("period", select(equal(last, ZERO), ONE, add(last, last)));
                        yield bounce(code, call(Intrinsic.ABS, index), period, period, extent);
                    }
                    default -> min(max(index, ZERO), last);
                };
        return new LoopFunction(
                edge.name().toLowerCase(Locale.ROOT),
                List.of(index, extent),
                new Body(code.statements(), List.of(result)));
    }

    private static Expr bounce(Builder code, Expr distance, Expr period, Expr turn, Expr extent) {
        Expr phase = code.let("phase", modulo(distance, period));
        return select(within(phase, extent), phase, subtract(turn, phase));
    }
}
