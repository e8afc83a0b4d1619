package dev.heddle.processor.gpu.tile;

import static dev.heddle.processor.ir.Exprs.add;
import static dev.heddle.processor.ir.Exprs.and;
import static dev.heddle.processor.ir.Exprs.less;
import static dev.heddle.processor.ir.Exprs.multiply;
import static dev.heddle.processor.lowering.Loops.THREAD;
import static dev.heddle.processor.lowering.Loops.minus;
import static dev.heddle.processor.lowering.Loops.shiftedDown;
import static dev.heddle.processor.lowering.Loops.times;
import static dev.heddle.processor.lowering.Loops.within;

import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.lowering.Parameters;
import dev.heddle.runtime.format.Argument;
import dev.heddle.runtime.format.Argument.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Lays a block's threads over a tile of any size, with the axes in any order, so that thin boxes and transposed views
 * fill their warps too. The host may leave the last threads without a slot.
 */
public final class ThreadBox {
    private ThreadBox() {}

    /** Visits this thread's slot with its offsets from the lower corner, if it starts in the index space. */
    public static void ifPresent(
            Builder code, Parameters parameters, List<Integer> slotSize, Consumer<List<Expr>> visitor) {
        Tile tile = new Tile(code, parameters, parameters.block(), List.of());
        Expr present = less(THREAD, parameters.get(Kind.ACTIVE));
        List<Expr> offsets = new ArrayList<>();
        for (int axis = 0; axis < parameters.rank(); axis++) {
            Expr span = parameters.get(Kind.SPAN, axis);
            Expr periods = divided(parameters.get(Kind.PERIOD_RECIPROCAL, axis));
            Expr place = minus(divided(parameters.get(Kind.STEP_RECIPROCAL, axis)), times(periods, span));
            // The last tile of the longest axis may reach past the greatest int.
            Expr slot = add(times(tile.position(axis), span), parameters.rank() == 1 ? THREAD : place);
            offsets.add(code.let(parameters.indexName(axis) + " offset", multiply(slot, Const.of(slotSize.get(axis)))));
            present = and(present, within(offsets.get(axis), parameters.get(Kind.EXTENT, axis)));
        }
        code.when(present, () -> visitor.accept(offsets));
    }

    private static Expr divided(Expr reciprocal) {
        return shiftedDown(times(THREAD, reciprocal), Const.of(Argument.RECIPROCAL_BITS));
    }
}
