package dev.heddle.processor.gpu.tile;

import static dev.heddle.processor.ir.Exprs.cast;
import static dev.heddle.processor.lowering.Loops.plus;
import static dev.heddle.processor.lowering.Loops.times;
import static dev.heddle.processor.lowering.Loops.wide;

import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.lowering.Parameters;
import java.util.List;

/** Where the cells of arrays and outputs lie: at their strides, unless a subclass says otherwise. */
public class CellLayout {
    public final Parameters parameters;

    public CellLayout(Parameters parameters) {
        this.parameters = parameters;
    }

    /** What a subscript that is not the last adds to the number of an array's cell. */
    public Expr across(Array.Parameter array, int axis, Expr position) {
        return times(wide(position), parameters.stride(array, axis));
    }

    /** What the last adds. The host passes only last strides that fit an {@code int}, which makes this one multiply. */
    public Expr along(Array.Parameter array, Expr position, boolean dense) {
        return times(
                wide(position),
                dense ? Const.of(1L) : wide(cast(Type.INT, parameters.stride(array, array.rank() - 1))));
    }

    public Expr outputCell(int output, List<Expr> subscripts, boolean dense) {
        int last = subscripts.size() - 1;
        return plus(
                parameters.outputCell(output, subscripts.subList(0, last)),
                times(wide(subscripts.get(last)), dense ? Const.of(1L) : outputStride(output, last)));
    }

    /** Between two cells of one patch. */
    public Expr outputStride(int output, int axis) {
        return parameters.outputStride(output, axis);
    }
}
