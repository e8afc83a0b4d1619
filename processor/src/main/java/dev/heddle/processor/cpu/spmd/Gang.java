package dev.heddle.processor.cpu.spmd;

import static dev.heddle.processor.ir.Exprs.subtract;
import static dev.heddle.processor.lowering.Loops.minus;
import static dev.heddle.processor.lowering.Loops.within;

import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;

/**
 * The elements that a vectorised body computes together: in each of some rows, the lanes of a vector from one up to
 * another. There is at least one.
 *
 * @param rows more than one only for a body that runs in lockstep
 */
public record Gang(int lanes, int rows, Var from, Var to) {
    /** With new variables for the ends. */
    public Gang(int lanes, int rows) {
        this(lanes, rows, Var.value("from lane", Type.INT), Var.value("to lane", Type.INT));
    }

    /** The mask of the lanes that have an element. */
    Expr present() {
        return present(lanes, from, to);
    }

    static Expr present(int lanes, Expr from, Expr to) {
        return lanes == 1 ? Const.TRUE : within(subtract(LaneOperations.ramp(Type.INT, lanes), from), minus(to, from));
    }
}
