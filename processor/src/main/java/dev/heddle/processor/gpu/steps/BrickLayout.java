package dev.heddle.processor.gpu.steps;

import static dev.heddle.processor.ir.Exprs.notEqual;
import static dev.heddle.processor.ir.Exprs.select;
import static dev.heddle.processor.lowering.Loops.ZERO;
import static dev.heddle.processor.lowering.Loops.log2;
import static dev.heddle.processor.lowering.Loops.lowBits;
import static dev.heddle.processor.lowering.Loops.plus;
import static dev.heddle.processor.lowering.Loops.shiftedDown;
import static dev.heddle.processor.lowering.Loops.times;
import static dev.heddle.processor.lowering.Loops.wide;

import dev.heddle.processor.gpu.tile.CellLayout;
import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.lowering.Parameters;
import dev.heddle.runtime.format.Argument.Kind;
import java.util.List;

/**
 * States that are kept as bricks, each contiguous and in row-major order. The grid of bricks is regular, so a neighbour's
 * place is computed where BrickLib looks it up in a table.
 *
 * <p>A plain grid is the case in which a brick's stride is a multiple of a cell's. So the first launch can read one and
 * the last write one, and no pass is spent on converting.
 */
final class BrickLayout extends CellLayout {
    private final List<Array.Parameter> states;
    private final List<Integer> brick;

    BrickLayout(Parameters parameters, List<Array.Parameter> states, List<Integer> brick) {
        super(parameters);
        this.states = states;
        this.brick = brick;
    }

    @Override
    public Expr across(Array.Parameter array, int axis, Expr position) {
        return states.contains(array)
                ? distance(Kind.BRICKS_READ, axis, position, parameters.stride(array, axis))
                : super.across(array, axis, position);
    }

    @Override
    public Expr along(Array.Parameter array, Expr position, boolean dense) {
        return states.contains(array) ? across(array, array.rank() - 1, position) : super.along(array, position, dense);
    }

    @Override
    public Expr outputCell(int output, List<Expr> subscripts, boolean dense) {
        Expr cell = parameters.outputCell(output, List.of());
        for (int axis = 0; axis < subscripts.size(); axis++) {
            cell = plus(
                    cell,
                    distance(Kind.BRICKS_WRITTEN, axis, subscripts.get(axis), parameters.outputStride(output, axis)));
        }
        return cell;
    }

    @Override
    public Expr outputStride(int output, int axis) {
        return cellStride(Kind.BRICKS_WRITTEN, axis, parameters.outputStride(output, axis));
    }

    private Expr distance(Kind flag, int axis, Expr position, Expr plainStride) {
        Const bits = Const.of(log2(brick.get(axis)));
        Expr brickStride =
                select(isSet(flag), parameters.get(Kind.BRICK_STRIDE, axis), times(plainStride, brick.get(axis)));
        return plus(
                times(wide(shiftedDown(position, bits)), brickStride),
                times(wide(lowBits(position, bits)), cellStride(flag, axis, plainStride)));
    }

    private Expr cellStride(Kind flag, int axis, Expr plainStride) {
        long inBrick = brick.stream().skip(axis + 1L).reduce(1, Math::multiplyExact);
        return select(isSet(flag), Const.of(inBrick), plainStride);
    }

    private Expr isSet(Kind flag) {
        return notEqual(parameters.get(flag), ZERO);
    }
}
