package dev.heddle.processor.cpu.spmd;

import static dev.heddle.processor.ir.Exprs.add;
import static dev.heddle.processor.ir.Exprs.and;
import static dev.heddle.processor.ir.Exprs.atLeast;
import static dev.heddle.processor.ir.Exprs.atMost;
import static dev.heddle.processor.ir.Exprs.cast;
import static dev.heddle.processor.ir.Exprs.equal;
import static dev.heddle.processor.ir.Exprs.greater;
import static dev.heddle.processor.ir.Exprs.max;
import static dev.heddle.processor.ir.Exprs.min;
import static dev.heddle.processor.ir.Exprs.multiply;
import static dev.heddle.processor.ir.Exprs.negate;
import static dev.heddle.processor.ir.Exprs.not;
import static dev.heddle.processor.ir.Exprs.select;
import static dev.heddle.processor.lowering.Loops.ONE;
import static dev.heddle.processor.lowering.Loops.ZERO;
import static dev.heddle.processor.lowering.Loops.all;
import static dev.heddle.processor.lowering.Loops.loadCell;
import static dev.heddle.processor.lowering.Loops.plus;
import static dev.heddle.processor.lowering.Loops.wide;

import dev.heddle.annotations.Edge;
import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.loop.LoopFunction;
import dev.heddle.processor.lowering.Boundaries;
import dev.heddle.processor.lowering.Crossing;
import dev.heddle.processor.lowering.Ends;
import dev.heddle.processor.lowering.KernelCode;
import dev.heddle.processor.lowering.Parameters;
import dev.heddle.processor.lowering.Words;
import dev.heddle.runtime.format.Sides;
import java.util.List;
import java.util.stream.Stream;

/**
 * Reads any cells of an array parameter, one for each lane, by its boundary rules.
 *
 * @param subscriptLanes for each axis, 1 or all
 */
record Gather(Array.Parameter array, List<Integer> subscriptLanes, int lanes, Use use) {
    enum Use {
        ALWAYS,
        SELDOM,
        /** For neighbouring cells of a row, which mostly just cross an edge. The last subscript is the first lane's. */
        AT_EDGES
    }

    /** It takes the active lanes and the subscripts. It gives the cells, and whether no active lane failed. */
    LoopFunction function(KernelCode kernel) {
        Parameters parameters = kernel.parameters();
        Builder code = new Builder();
        Var active = Var.value("active", Type.BOOLEAN).withLanes(lanes);
        List<Var> subscripts = subscriptLanes.stream()
                .map(Var.value("at", Type.INT)::withLanes)
                .toList();
        int last = array.rank() - 1;
        Place row = new Place(cast(Type.INT, parameters.offset(array)), Const.TRUE, Const.TRUE, Crossing.NONE);
        for (int axis = 0; axis < last; axis++) {
            row = along(code, kernel, row, axis, subscripts.get(axis));
        }
        Expr first = subscripts.get(last);
        Expr columns =
                use == Use.AT_EDGES ? code.let("columns", add(first, LaneOperations.ramp(Type.INT, lanes))) : first;
        Var cells = code.declare(
                Var.mutable("cells", parameters.cells(array).type()).withLanes(lanes), Words.toCell(array.fill()));
        Var succeeds = code.mutable("succeeds", Const.TRUE);
        Place outer = row;
        code.block("read", done -> {
            if (use == Use.AT_EDGES) {
                code.leaveIf(not(outer.stored()), done);
                code.when(and(outer.exists(), isNear(parameters, first)), () -> {
                    code.assign(
                            cells,
                            outer.flips()
                                    .apply(
                                            code,
                                            array,
                                            new RowEdges(code, parameters, array, wide(outer.cell()), lanes, 1)
                                                    .load(cast(Type.LONG, first), true, true)));
                    Ends ends = new Ends(array.edges().get(last), columns, parameters.extent(array, last));
                    if (ends.sides().include(Edge.THROW)) {
                        code.assign(succeeds, LaneOperations.holds(ends.avoids(Edge.THROW), active));
                    }
                    code.add(new Stmt.Break(done));
                });
            }
            Place place = along(code, kernel, outer, last, columns);
            Expr reads = code.share("reads", and(active, place.stored()));
            Expr numbers = code.let("numbers", select(and(reads, place.exists()), place.cell(), ZERO));
            Expr loaded = LaneOperations.pack(
                    lanes, lane -> loadCell(code, parameters.cells(array), wide(LaneOperations.lane(numbers, lane))));
            code.assign(cells, select(place.stored(), place.flips().apply(code, array, loaded), cells));
            code.assign(succeeds, not(LaneOperations.any(and(reads, not(place.exists())))));
        });
        return new LoopFunction(
                "gather " + array.name(),
                Stream.concat(Stream.of(active), subscripts.stream()).toList(),
                new Body(code.statements(), List.of(cells, succeeds)),
                use != Use.ALWAYS);
    }

    /**
     * What some of the subscripts say.
     *
     * @param cell its number. A native job's grid is one Java array, so that fits an {@code int}, and its parts may wrap.
     * @param stored false beyond a constant edge
     * @param exists false where the read fails, if it is stored
     */
    private record Place(Expr cell, Expr stored, Expr exists, Crossing flips) {}

    private Place along(Builder code, KernelCode kernel, Place before, int axis, Expr subscript) {
        Expr extent = kernel.parameters().extent(array, axis);
        Sides sides = array.edges().get(axis);
        Boundaries.Resolved resolved = sides.areBoth(Edge.CONSTANT) || sides.areBoth(Edge.THROW)
                ? new Boundaries.Resolved(subscript, Crossing.NONE)
                : kernel.boundaries().resolve(code, sides, subscript, max(extent, ONE));
        Ends ends = new Ends(sides, subscript, extent);
        return new Place(
                code.share(
                        "cell",
                        add(
                                before.cell(),
                                multiply(
                                        resolved.position(),
                                        cast(Type.INT, kernel.parameters().stride(array, axis))))),
                code.share("stored", and(before.stored(), ends.stored())),
                code.share("exists", and(before.exists(), ends.exists())),
                before.flips().and(resolved.flips()));
    }

    /** Whether the row is dense, and one fold at either of its edges brings every lane inside. */
    private Expr isNear(Parameters parameters, Expr first) {
        int last = array.rank() - 1;
        Expr width = wide(parameters.extent(array, last));
        Expr column = cast(Type.LONG, first);
        Expr furthest = Const.of((long) Integer.MAX_VALUE / 2);
        Expr reach = array.edges().get(last).fold() ? min(plus(width, -1), furthest) : furthest;
        return all(List.of(
                equal(parameters.stride(array, last), Const.of(1L)),
                greater(width, Const.of(0L)),
                atLeast(column, negate(reach)),
                atMost(plus(column, lanes), min(plus(width, reach), Const.of((long) Integer.MAX_VALUE)))));
    }
}
