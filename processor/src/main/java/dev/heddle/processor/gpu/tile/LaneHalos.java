package dev.heddle.processor.gpu.tile;

import static dev.heddle.processor.ir.Exprs.add;
import static dev.heddle.processor.ir.Exprs.and;
import static dev.heddle.processor.ir.Exprs.less;
import static dev.heddle.processor.ir.Exprs.min;
import static dev.heddle.processor.ir.Exprs.not;
import static dev.heddle.processor.ir.Exprs.notEqual;
import static dev.heddle.processor.ir.Exprs.xor;
import static dev.heddle.processor.lowering.Loops.THREAD;
import static dev.heddle.processor.lowering.Loops.ZERO;
import static dev.heddle.processor.lowering.Loops.assignAll;
import static dev.heddle.processor.lowering.Loops.log2;
import static dev.heddle.processor.lowering.Loops.lowBits;
import static dev.heddle.processor.lowering.Loops.plus;
import static dev.heddle.processor.lowering.Loops.selectAll;

import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Tap;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.loop.LoopStmt;
import dev.heddle.processor.lowering.Offsets;
import dev.heddle.processor.lowering.Parameters;
import dev.heddle.processor.lowering.Words;
import dev.heddle.runtime.format.Argument.Kind;
import java.util.List;
import java.util.function.Function;

/**
 * Gives a patch the cells beside its vectors from the neighbouring lanes, which have loaded them anyway. A lane at the end
 * of a row or of its group of lanes loads them itself.
 *
 * @param hasLeft whether the lane before this one holds the vector before its own
 */
public record LaneHalos(Expr hasLeft, Expr hasRight) {
    /** For the thread with this slot of a tile, whose patch starts at these offsets. */
    public static LaneHalos of(Builder code, Parameters parameters, Expr slot, List<Expr> offsets, int width) {
        int last = parameters.rank() - 1;
        Expr rowBits = min(parameters.get(Kind.TILE_BITS, last), Const.of(log2(LoopStmt.SHUFFLE_WIDTH)));
        Expr rowGoesOn = less(plus(offsets.get(last), width), parameters.get(Kind.EXTENT, last));
        return new LaneHalos(
                code.let("has left", notEqual(lowBits(slot, rowBits), ZERO)),
                code.let("has right", and(notEqual(lowBits(plus(slot, 1), rowBits), ZERO), rowGoesOn)));
    }

    /** Whether the next vector on either side holds a column, counted from the patch's first. */
    static boolean reaches(int column, int width) {
        return column >= -width && column < 2 * width && (column < 0 || column >= width);
    }

    /** Loads some cells in the lanes that have no neighbour on that side. */
    List<Var> loadAtEnd(Builder code, boolean left, List<Tap> taps, Function<Tap, Expr> loader) {
        List<Var> cells = taps.stream()
                .map(tap -> code.mutable(Offsets.name(tap), Const.zero(tap.type())))
                .toList();
        code.when(
                not(left ? hasLeft : hasRight),
                () -> assignAll(code, cells, taps.stream().map(loader).toList()));
        return cells;
    }

    /** The values that the neighbour on one side offers, or else those loaded at the end. */
    List<Expr> exchange(Builder code, boolean left, List<Expr> offered, List<Var> loaded) {
        Expr mask = and(xor(THREAD, add(THREAD, Const.of(left ? -1 : 1))), Const.of(LoopStmt.SHUFFLE_WIDTH - 1));
        List<Expr> words = Words.split(offered);
        List<Var> received =
                words.stream().map(word -> Var.value("beside", Type.INT)).toList();
        code.add(new LoopStmt.Shuffle(received, mask, words));
        List<Expr> values = Words.join(offered.stream().map(Expr::type).toList(), received);
        return selectAll(code, left ? hasLeft : hasRight, values, loaded);
    }
}
