package dev.heddle.processor.gpu;

import static dev.heddle.processor.gpu.Threads.plus;
import static dev.heddle.processor.gpu.Threads.times;
import static dev.heddle.processor.gpu.Threads.wide;
import static dev.heddle.processor.ir.Exprs.cast;

import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Type;
import java.util.List;

/** Where the cells of arrays and outputs lie: at their strides, unless a subclass says otherwise. */
class CellLayout {
    final Parameters parameters;

    CellLayout(Parameters parameters) {
        this.parameters = parameters;
    }

    /** What a subscript that is not the last adds to the number of an array's cell. */
    Expr across(Array.Parameter array, int axis, Expr position) {
        return times(wide(position), parameters.stride(array, axis));
    }

    /** What the last adds. The host passes only last strides that fit an {@code int}, which makes this one multiply. */
    Expr along(Array.Parameter array, Expr position, boolean dense) {
        return times(
                wide(position),
                dense ? Const.of(1L) : wide(cast(Type.INT, parameters.stride(array, array.rank() - 1))));
    }

    Expr outputCell(int output, List<Expr> subscripts, boolean dense) {
        int last = subscripts.size() - 1;
        return plus(
                parameters.outputCell(output, subscripts.subList(0, last)),
                times(wide(subscripts.get(last)), dense ? Const.of(1L) : outputStride(output, last)));
    }

    /** Between two cells of one patch. */
    Expr outputStride(int output, int axis) {
        return parameters.outputStride(output, axis);
    }
}
