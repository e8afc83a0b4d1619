package dev.heddle.processor.gpu.tile;

import static dev.heddle.processor.ir.Exprs.atLeast;
import static dev.heddle.processor.ir.Exprs.equal;
import static dev.heddle.processor.ir.Exprs.min;
import static dev.heddle.processor.ir.Exprs.select;
import static dev.heddle.processor.lowering.Loops.ZERO;
import static dev.heddle.processor.lowering.Loops.minus;
import static dev.heddle.processor.lowering.Loops.plus;
import static dev.heddle.processor.lowering.Loops.times;
import static dev.heddle.processor.lowering.Loops.within;

import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.lowering.Parameters;
import dev.heddle.runtime.format.Argument.Kind;
import java.util.List;
import java.util.stream.IntStream;

/**
 * One axis of a tile that overlaps its neighbours. It holds the cells from its origin on, and writes a range of them
 * that is its own. Windows are evenly spaced but for the last, which the host moves to end at the array's edge.
 */
public record Window(Expr origin, Expr from, Expr to) {
    /** The window with this many before it along an axis. */
    public static Window at(Builder code, Parameters parameters, int axis, Expr position) {
        String name = parameters.indexName(axis);
        Expr lower = parameters.get(Kind.SPACE_LOWER, axis);
        Expr stride = parameters.get(Kind.WINDOW_STRIDE, axis);
        Expr firstEnd = parameters.get(Kind.FIRST_END, axis);
        Expr lastFrom = parameters.get(Kind.LAST_FROM, axis);
        Expr distance = code.let(name + " distance", times(position, stride));
        Expr from = code.let(
                name + " from",
                select(equal(position, ZERO), lower, min(plus(minus(firstEnd, stride), distance), lastFrom)));
        Expr isLast = code.let(name + " is last", atLeast(from, lastFrom));
        Expr upper = plus(lower, parameters.get(Kind.SPACE_EXTENT, axis));
        Expr origin = plus(parameters.get(Kind.FIRST_ORIGIN, axis), distance);
        return new Window(
                code.let(name + " origin", select(isLast, parameters.get(Kind.LAST_ORIGIN, axis), origin)),
                from,
                code.let(name + " to", select(isLast, upper, min(plus(firstEnd, distance), lastFrom))));
    }

    /** One for each axis of this block's tile. */
    public static List<Window> ofBlock(Builder code, Parameters parameters) {
        Tile tile = new Tile(code, parameters, parameters.block(), List.of());
        return IntStream.range(0, parameters.rank())
                .mapToObj(axis -> at(code, parameters, axis, tile.position(axis)))
                .toList();
    }

    /** Whether a place is no further than the margin from the cells that the window writes. */
    public Expr covers(Expr place, Expr margin) {
        return within(minus(place, minus(from, margin)), plus(minus(to, from), times(margin, 2)));
    }
}
