package dev.heddle.processor.gpu.reuse;

import static dev.heddle.processor.ir.Exprs.and;
import static dev.heddle.processor.ir.Exprs.less;
import static dev.heddle.processor.ir.Exprs.min;
import static dev.heddle.processor.lowering.Loops.THREAD;
import static dev.heddle.processor.lowering.Loops.ZERO;
import static dev.heddle.processor.lowering.Loops.log2;
import static dev.heddle.processor.lowering.Loops.lowBits;
import static dev.heddle.processor.lowering.Loops.minus;
import static dev.heddle.processor.lowering.Loops.plus;
import static dev.heddle.processor.lowering.Loops.shiftedDown;
import static dev.heddle.processor.lowering.Loops.times;

import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Copier;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.lowering.KernelCode;
import dev.heddle.processor.lowering.Parameters;
import dev.heddle.runtime.format.Argument.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/**
 * A thread's elements, which run each statement side by side. A statement is written once for all the elements that agree
 * in the indices on which it depends.
 *
 * <p>An element beyond the index space stands in for the last one in it, so it needs no mask.
 */
final class RegisterTile {
    private final Builder code;
    private final Parameters parameters;
    private final Reuse reuse;
    private final TiledShape shape;
    private final Speculation speculation;
    private final List<Expr> corner;

    /** By element, the names that the body's variables have there. */
    private final List<Copier> names;

    /** Takes the offsets of the block's tile from the lower corner, for each index. */
    RegisterTile(Builder code, KernelCode kernel, Reuse reuse, TiledShape shape, List<Expr> corner) {
        this.code = code;
        this.parameters = kernel.parameters();
        this.reuse = reuse;
        this.shape = shape;
        this.corner = corner;
        this.speculation = new Speculation(code);
        this.names = Stream.generate(Copier::new).limit(shape.elements()).toList();
        List<Var> indices = kernel.forms().general().indices();
        for (int i = 0; i < indices.size(); i++) {
            int axis = i;
            Var index = indices.get(axis);
            bind(
                    index,
                    element -> code.let(
                            index.name(),
                            index(axis, reuse.axes().contains(axis) ? place(axis, Const.of(element)) : ZERO)));
        }
    }

    Speculation speculation() {
        return speculation;
    }

    /** Runs a statement that is no loop. */
    void run(Stmt statement) {
        int varying = reuse.varying(statement);
        for (int element = 0; element < names.size(); element++) {
            int first = firstAlike(element, varying);
            if (first == element) {
                code.addAll(speculation.rewrite(names.get(element).rewrite(List.of(statement))));
            }
            for (Var declared : statement.declared()) {
                names.get(element).bind(declared, value(declared, first));
            }
        }
    }

    /** Gives a variable its values, asking only once for those that are alike. */
    void bind(Var variable, IntFunction<Expr> values) {
        for (int element = 0; element < names.size(); element++) {
            int first = firstAlike(element, reuse.varying(variable));
            names.get(element).bind(variable, first == element ? values.apply(element) : value(variable, first));
        }
    }

    Expr value(Expr expression, int element) {
        return names.get(element).expression(expression);
    }

    /** By element. */
    List<List<Expr>> values(List<Expr> expressions) {
        return names.stream().map(copier -> copier.expressions(expressions)).toList();
    }

    /** The index at a place in the block's tile, or the last one of the index space. */
    Expr index(int axis, Expr place) {
        Expr last = minus(plus(parameters.get(Kind.EXTENT, axis), -1), corner.get(axis));
        return parameters.index(axis, plus(corner.get(axis), place.equals(ZERO) ? place : min(place, last)));
    }

    /** Visits an element with its offsets from the lower corner, if it is in the index space. */
    void ifPresent(Expr element, Consumer<List<Expr>> visitor) {
        List<Expr> offsets = new ArrayList<>(corner);
        Expr present = Const.TRUE;
        for (int axis : reuse.axes()) {
            Expr place = place(axis, element);
            present = and(present, less(place, minus(parameters.get(Kind.EXTENT, axis), corner.get(axis))));
            offsets.set(axis, plus(corner.get(axis), place));
        }
        code.when(present, () -> visitor.accept(offsets));
    }

    /** This thread's position among the block's along an axis of the tile. */
    Expr lane(int axis) {
        return digit(THREAD, axis, shape.lanes());
    }

    /** An element's position among this thread's along an axis of the tile. */
    Expr step(int axis, Expr element) {
        return digit(element, axis, shape.side());
    }

    private Expr place(int axis, Expr element) {
        return plus(lane(axis), times(step(axis, element), shape.lanes()));
    }

    private Expr digit(Expr number, int axis, int base) {
        if (shape.axes() == 1) {
            return number;
        }
        Const bits = Const.of(log2(base));
        return axis == reuse.axes().get(0) ? shiftedDown(number, bits) : lowBits(number, bits);
    }

    private int firstAlike(int element, int varying) {
        int column = element % shape.side();
        boolean keepsRow = (varying >> reuse.axes().get(0) & 1) != 0;
        boolean keepsColumn = (varying >> reuse.axes().get(shape.axes() - 1) & 1) != 0;
        return (keepsRow ? element - column : 0) + (keepsColumn ? column : 0);
    }
}
