package dev.heddle.processor.cpu.spmd;

import static dev.heddle.processor.ir.Exprs.cast;
import static dev.heddle.processor.ir.Exprs.like;
import static dev.heddle.processor.ir.Exprs.max;
import static dev.heddle.processor.ir.Exprs.min;
import static dev.heddle.processor.ir.Exprs.negate;
import static dev.heddle.processor.ir.Exprs.select;
import static dev.heddle.processor.lowering.Loops.loadCell;
import static dev.heddle.processor.lowering.Loops.loadLanes;
import static dev.heddle.processor.lowering.Loops.minus;
import static dev.heddle.processor.lowering.Loops.plus;
import static dev.heddle.processor.lowering.Loops.times;
import static dev.heddle.processor.lowering.Loops.wide;

import dev.heddle.annotations.Edge;
import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.BinaryOp;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.loop.LoopExpr;
import dev.heddle.processor.lowering.Parameters;
import dev.heddle.processor.lowering.Words;
import dev.heddle.runtime.format.Sides;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Loads a vector of a dense row where it may reach past the row's ends, by less than the row's length. A load may run up to
 * a vector past either end, where the runtime leaves room. The lanes that did are replaced with those of a second load,
 * which the edge places.
 *
 * @param start the row's cell at column 0
 * @param spacing of its cells, which is more than 1 for one channel of a row of pixels
 */
public record RowEdges(Builder code, Parameters parameters, Array.Parameter array, Expr start, int lanes, int spacing) {
    /** Takes the first lane's column, and which ends may be crossed. Lanes beyond an edge that throws hold anything. */
    public Expr load(Expr first, boolean before, boolean after) {
        Expr value = before || after || spacing > 1 ? loadNear(first) : load(first);
        if (before && sides().lower() != Edge.THROW) {
            value = select(lanesBelow(negate(first)), before(first), value);
        }
        if (after && sides().upper() != Edge.THROW) {
            value = select(lanesBelow(minus(width(), first)), value, after(first));
        }
        return value;
    }

    /** What lanes from this column on hold where they lie before the row. */
    private Expr before(Expr first) {
        return switch (sides().lower()) {
            case CLAMP -> loadCell(code, parameters.cells(array), start);
            case WRAP -> loadNear(plus(first, width()));
            case REFLECT -> descending(plus(negate(first), -1));
            case REFLECT_ODD -> array.flipped(descending(plus(negate(first), -1)));
            case MIRROR -> descending(negate(first));
            case CONSTANT, THROW -> Words.toCell(array.fill());
        };
    }

    private Expr after(Expr first) {
        return switch (sides().upper()) {
            case CLAMP -> loadCell(code, parameters.cells(array), plus(start, lastCell()));
            case WRAP -> loadNear(minus(first, width()));
            case REFLECT -> descending(minus(plus(times(width(), 2), -1), first));
            case REFLECT_ODD -> array.flipped(descending(minus(plus(times(width(), 2), -1), first)));
            case MIRROR -> descending(minus(plus(times(width(), 2), -2), first));
            case CONSTANT, THROW -> Words.toCell(array.fill());
        };
    }

    private Expr descending(Expr highest) {
        Expr ascending = loadNear(plus(highest, 1 - lanes));
        return LaneOperations.permute(code, ascending, ascending, lanes, lane -> lanes - 1 - lane);
    }

    /** A vector that would lie wholly outside the row has no lane that counts, so a nearer one does as well. */
    private Expr loadNear(Expr first) {
        Expr end = spacing == 1 ? width() : plus(lastCell(), 1);
        return load(first, cell -> min(max(cell, like(cell, -lanes)), end));
    }

    /** Takes the first lane's column, where all lanes lie in the row. */
    public Expr load(Expr first) {
        return load(first, cell -> cell);
    }

    private Expr load(Expr first, UnaryOperator<Expr> confined) {
        List<Var> window = IntStream.range(0, spacing)
                .mapToObj(vector -> confined.apply(plus(times(first, spacing), vector * lanes)))
                .map(cell -> loadLanes(code, parameters.cells(array), plus(start, cell), lanes))
                .toList();
        return LaneOperations.picked(code, window, lane -> lane * spacing);
    }

    private Expr lastCell() {
        return times(plus(width(), -1), spacing);
    }

    /** Compared in lanes as wide as the cells, up to an {@code int}. */
    private Expr lanesBelow(Expr count) {
        int bytes = array.type().bytes();
        Type type = bytes == 1 ? Type.BYTE : bytes == 2 ? Type.SHORT : Type.INT;
        Expr clipped = min(max(count, like(count, 0)), like(count, lanes));
        return new LoopExpr.Bounded(BinaryOp.LESS, LaneOperations.ramp(type, lanes), cast(type, clipped));
    }

    private Expr width() {
        return wide(parameters.extent(array, array.rank() - 1));
    }

    private Sides sides() {
        return array.edges().get(array.rank() - 1);
    }
}
