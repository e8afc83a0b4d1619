package dev.heddle.processor.lowering;

import static dev.heddle.processor.ir.Exprs.add;
import static dev.heddle.processor.ir.Exprs.and;
import static dev.heddle.processor.ir.Exprs.call;
import static dev.heddle.processor.ir.Exprs.equal;
import static dev.heddle.processor.ir.Exprs.greater;
import static dev.heddle.processor.ir.Exprs.less;
import static dev.heddle.processor.ir.Exprs.max;
import static dev.heddle.processor.ir.Exprs.min;
import static dev.heddle.processor.ir.Exprs.multiply;
import static dev.heddle.processor.ir.Exprs.not;
import static dev.heddle.processor.ir.Exprs.or;
import static dev.heddle.processor.ir.Exprs.select;
import static dev.heddle.processor.ir.Exprs.subtract;
import static dev.heddle.processor.lowering.Loops.ONE;
import static dev.heddle.processor.lowering.Loops.ZERO;
import static dev.heddle.processor.lowering.Loops.assignAll;
import static dev.heddle.processor.lowering.Loops.invoke;
import static dev.heddle.processor.lowering.Loops.joined;
import static dev.heddle.processor.lowering.Loops.minus;
import static dev.heddle.processor.lowering.Loops.modulo;
import static dev.heddle.processor.lowering.Loops.plus;
import static dev.heddle.processor.lowering.Loops.quotient;
import static dev.heddle.processor.lowering.Loops.within;

import dev.heddle.annotations.Edge;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Intrinsic;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.loop.LoopExpr;
import dev.heddle.processor.ir.loop.LoopFunction;
import dev.heddle.runtime.format.Sides;
import dev.heddle.runtime.spi.cpu.Edges;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;

/** Brings a subscript back into an axis that is not empty. A {@code CONSTANT} or {@code THROW} edge is clamped to. */
public final class Boundaries {
    /** A cell of the axis, and how it is flipped. {@link Ends} tells whether it counts. */
    public record Resolved(Expr position, Crossing flips) {}

    private record Rule(Sides sides, int lanes) {}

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
    public Resolved resolve(Builder code, Sides sides, Expr index, Expr extent) {
        LoopFunction function = functions.computeIfAbsent(new Rule(sides, index.lanes()), Boundaries::function);
        Supplier<List<Expr>> call = () -> invoke(code, "inside", function, List.of(index, extent));
        if (!branches || sides.areBoth(Edge.CLAMP)) {
            return resolved(call.get());
        }
        List<Var> results = new ArrayList<>(List.of(code.mutable("inside", index)));
        while (results.size() < function.body().results().size()) {
            results.add(code.declare(Var.mutable("flips", Type.BOOLEAN).withLanes(index.lanes()), Const.FALSE));
        }
        Expr outside = not(within(index, extent));
        code.when(index.lanes() == 1 ? outside : new LoopExpr.Any(outside), () -> assignAll(code, results, call.get()));
        return resolved(List.copyOf(results));
    }

    private static Resolved resolved(List<Expr> results) {
        return new Resolved(results.get(0), new Crossing(Const.TRUE, results.subList(1, results.size())));
    }

    /** For a subscript less than the extent away from a cell of the axis, and not above it. */
    public static Expr fromBelow(Edge edge, Expr index, Expr extent) {
        return switch (edge) {
            case WRAP -> select(less(index, ZERO), plus(index, extent), index);
            case REFLECT, REFLECT_ODD -> max(index, not(index));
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
            case REFLECT, REFLECT_ODD -> select(inside, index, max(minus(last, beyond), ZERO));
            case MIRROR -> select(inside, index, max(minus(plus(last, -1), beyond), ZERO));
            default -> min(index, last);
        };
    }

    /** For a subscript less than the extent away from either end of a {@code WRAP} axis. */
    public static Expr wrapped(Expr index, Expr extent) {
        return select(less(index, ZERO), plus(index, extent), select(less(index, extent), index, minus(index, extent)));
    }

    /** For the subscript at an offset from a cell of the axis. */
    public static Expr beside(Sides sides, Expr cell, int offset, Expr extent) {
        Expr index = plus(cell, offset);
        Edge edge = sides.toward(offset);
        return offset < 0 ? fromBelow(edge, index, extent) : offset > 0 ? fromAbove(edge, index, extent) : cell;
    }

    /** It gives the position, and then the flips. */
    private static LoopFunction function(Rule rule) {
        Sides sides = rule.sides();
        Var index = Var.value("index", Type.INT).withLanes(rule.lanes());
        Var extent = Var.value("extent", Type.INT);
        Builder code = new Builder();
        List<Expr> results;
        if (sides.arePlain()) {
            results = List.of(plain(code, sides.lower(), index, extent));
        } else if (Sides.reflects(sides.lower()) && Sides.reflects(sides.upper())) {
            results = backAndForth(code, sides, index, extent);
        } else {
            results = atMostOnce(sides, index, extent);
        }
        return new LoopFunction(
                sides.toString().toLowerCase(Locale.ROOT).replace('/', ' '),
                List.of(index, extent),
                new Body(code.statements(), results));
    }

    /** A period fits 32 bits when taken as unsigned. */
    private static Expr plain(Builder code, Edge edge, Expr index, Expr extent) {
        Expr last = plus(extent, -1);
        Expr outward = max(index, not(index));
        return switch (edge) {
            case WRAP -> {
                Expr phase = code.let("phase", modulo(outward, extent));
                yield select(less(index, ZERO), minus(last, phase), phase);
            }
            case REFLECT -> bounce(code, outward, add(extent, extent), add(extent, last), extent);
            case MIRROR -> {
                Expr period = code.let("period", select(equal(last, ZERO), ONE, add(last, last)));
                yield bounce(code, call(Intrinsic.ABS, index), period, period, extent);
            }
            default -> min(max(index, ZERO), last);
        };
    }

    /** Between sides of which at most one reflects. */
    private static List<Expr> atMostOnce(Sides sides, Expr index, Expr extent) {
        int skipped = sides.lower() == Edge.MIRROR ? 1 : 0;
        Expr low = Sides.reflects(sides.lower()) ? plus(min(not(index), plus(extent, -1 - skipped)), skipped) : ZERO;
        Expr position = select(less(index, ZERO), low, fromAbove(sides.upper(), max(index, ZERO), extent));
        return joined(List.of(position), Crossing.near(sides, index, extent).flips());
    }

    /** Between two sides that reflect, and are not both mirrors. It counts flips as {@link Edges#flips} does. */
    private static List<Expr> backAndForth(Builder code, Sides sides, Expr index, Expr extent) {
        boolean lowMirror = sides.lower() == Edge.MIRROR;
        boolean highMirror = sides.upper() == Edge.MIRROR;
        Expr turn = code.let("turn", add(extent, plus(extent, highMirror ? -2 : -1)));
        Expr period = code.share("period", add(turn, lowMirror ? ZERO : ONE));
        Expr distance = code.let("distance", lowMirror ? call(Intrinsic.ABS, index) : max(index, not(index)));
        Expr position = bounce(code, distance, period, turn, extent);
        if (!sides.include(Edge.REFLECT_ODD)) {
            return List.of(position);
        }
        Expr two = Const.of(2);
        Expr periods = code.let("periods", quotient(distance, period));
        Expr few = code.let("periods", select(within(periods, two), periods, or(two, and(periods, ONE))));
        Expr low = add(few, select(less(index, ZERO), ONE, ZERO));
        Expr high = add(few, select(within(subtract(distance, multiply(periods, period)), extent), ZERO, ONE));
        Expr count =
                add(sides.lower() == Edge.REFLECT_ODD ? low : ZERO, sides.upper() == Edge.REFLECT_ODD ? high : ZERO);
        if (lowMirror || highMirror) {
            Expr once = select(Crossing.near(sides, index, extent).changesNothing(), ZERO, ONE);
            count = select(equal(extent, ONE), once, count);
        }
        count = code.let("flips", count);
        return List.of(
                position,
                greater(count, ZERO),
                greater(count, ONE),
                and(greater(count, two), equal(and(count, ONE), ONE)));
    }

    private static Expr bounce(Builder code, Expr distance, Expr period, Expr turn, Expr extent) {
        Expr phase = code.let("phase", modulo(distance, period));
        return select(within(phase, extent), phase, subtract(turn, phase));
    }
}
