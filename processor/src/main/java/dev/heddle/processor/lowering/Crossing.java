package dev.heddle.processor.lowering;

import static dev.heddle.processor.ir.Exprs.atLeast;
import static dev.heddle.processor.ir.Exprs.less;
import static dev.heddle.processor.ir.Exprs.not;
import static dev.heddle.processor.ir.Exprs.select;
import static dev.heddle.processor.lowering.Loops.ZERO;
import static dev.heddle.processor.lowering.Loops.joined;
import static dev.heddle.processor.lowering.Loops.within;

import dev.heddle.annotations.Edge;
import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Exprs;
import dev.heddle.runtime.format.Sides;
import java.util.List;

/**
 * What the edges that a read crosses do to the value of the cell which {@link Boundaries} finds for it.
 *
 * @param stored false beyond a constant edge
 * @param flips each that holds is one reflection at a {@code REFLECT_ODD} edge
 */
public record Crossing(Expr stored, List<Expr> flips) {
    public static final Crossing NONE = new Crossing(Const.TRUE, List.of());

    /** Of an edge that is crossed once unless the subscript is inside. */
    public static Crossing of(Edge edge, Expr inside) {
        return switch (edge) {
            case CONSTANT -> new Crossing(inside, List.of());
            case REFLECT_ODD -> new Crossing(Const.TRUE, List.of(not(inside)));
            case THROW, CLAMP, WRAP, REFLECT, MIRROR -> NONE;
        };
    }

    /** For a subscript at this offset from a cell of the axis, which one fold brings back. */
    public static Crossing beside(Sides sides, int offset, Expr subscript, Expr extent) {
        return offset == 0 ? NONE : of(sides.toward(offset), within(subscript, extent));
    }

    /** For a subscript that one fold at either end brings back. */
    public static Crossing near(Sides sides, Expr subscript, Expr extent) {
        return sides.lower() == sides.upper()
                ? of(sides.lower(), within(subscript, extent))
                : of(sides.lower(), atLeast(subscript, ZERO)).and(of(sides.upper(), less(subscript, extent)));
    }

    /** With those of another axis. */
    public Crossing and(Crossing other) {
        return new Crossing(Exprs.and(stored, other.stored), joined(flips, other.flips));
    }

    /** The same, in a form that is free to repeat. */
    public Crossing shared(Builder code) {
        return new Crossing(
                code.share("stored", stored),
                flips.stream().map(flip -> code.share("flips", flip)).toList());
    }

    public Expr changesNothing() {
        return flips.stream().map(Exprs::not).reduce(stored, Exprs::and);
    }

    /** Takes the cell as a value or as memory holds it, and gives the same form. */
    public Expr apply(Builder code, Array.Parameter array, Expr cell) {
        Expr value = cell;
        for (Expr flip : flips) {
            Expr before = code.share(array.name(), value);
            value = select(flip, array.flipped(before), before);
        }
        return select(stored, value, cell.type() == array.type() ? array.fill() : Words.toCell(array.fill()));
    }
}
