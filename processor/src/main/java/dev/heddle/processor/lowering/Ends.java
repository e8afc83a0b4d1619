package dev.heddle.processor.lowering;

import static dev.heddle.processor.ir.Exprs.and;
import static dev.heddle.processor.ir.Exprs.atLeast;
import static dev.heddle.processor.ir.Exprs.greater;
import static dev.heddle.processor.ir.Exprs.less;
import static dev.heddle.processor.ir.Exprs.max;
import static dev.heddle.processor.ir.Exprs.not;
import static dev.heddle.processor.ir.Exprs.or;
import static dev.heddle.processor.lowering.Loops.ONE;
import static dev.heddle.processor.lowering.Loops.ZERO;
import static dev.heddle.processor.lowering.Loops.minus;
import static dev.heddle.processor.lowering.Loops.plus;
import static dev.heddle.processor.lowering.Loops.within;

import dev.heddle.annotations.Edge;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.runtime.format.Sides;

/** Tells whether any subscript comes to an edge that has no cell for it, directly or by a reflection at the other end. */
public record Ends(Sides sides, Expr subscript, Expr extent) {
    /** False beyond a constant edge. */
    public Expr stored() {
        return avoids(Edge.CONSTANT);
    }

    /** Where it is stored, false if the read fails. */
    public Expr exists() {
        boolean givesCells = !sides.areBoth(Edge.THROW) && !sides.areBoth(Edge.CONSTANT);
        return and(avoids(Edge.THROW), givesCells ? greater(extent, ZERO) : Const.TRUE);
    }

    public Expr avoids(Edge edge) {
        if (sides.areBoth(edge)) {
            return within(subscript, extent);
        } else if (sides.lower() == edge) {
            return not(or(less(subscript, ZERO), passes(sides.upper(), minus(max(subscript, ZERO), extent))));
        } else if (sides.upper() == edge) {
            return not(or(atLeast(subscript, extent), passes(sides.lower(), not(subscript))));
        }
        return Const.TRUE;
    }

    /** Whether an edge reflects a subscript past the other end, given how many cells lie between it and the axis. */
    private Expr passes(Edge edge, Expr between) {
        if (edge == Edge.MIRROR) {
            return and(greater(extent, ONE), atLeast(between, plus(extent, -1)));
        }
        return Sides.reflects(edge) ? and(greater(extent, ZERO), atLeast(between, extent)) : Const.FALSE;
    }
}
