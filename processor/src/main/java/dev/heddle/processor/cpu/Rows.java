package dev.heddle.processor.cpu;

import static dev.heddle.processor.ir.Exprs.min;
import static dev.heddle.processor.lowering.Loops.ZERO;
import static dev.heddle.processor.lowering.Loops.forRange;
import static dev.heddle.processor.lowering.Loops.joined;
import static dev.heddle.processor.lowering.Loops.plus;

import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.lowering.Offsets;
import dev.heddle.processor.lowering.Parameters;
import dev.heddle.runtime.format.Argument;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Some neighbouring rows of the box that an entry computes.
 *
 * @param offsets of the first from the box's corner, along each axis but the last
 * @param axis along which they follow each other, or -1 if there is one
 * @param count how many the code takes at once; those past the box repeat its last
 */
record Rows(Parameters parameters, List<Expr> offsets, int axis, int count) {
    /** Loops over the rows of the box. */
    static void each(Builder code, Parameters parameters, int axis, int count, Consumer<Rows> body) {
        new Rows(parameters, List.of(), axis, count).nest(code, body);
    }

    /** The offsets of one of the rows. */
    List<Expr> offsets(int row) {
        if (row == 0) {
            return offsets;
        }
        return Offsets.with(offsets, axis, min(plus(offsets.get(axis), row), lastOffset()));
    }

    List<Expr> indices(int row) {
        List<Expr> own = offsets(row);
        return IntStream.range(0, own.size())
                .mapToObj(i -> parameters.index(i, own.get(i)))
                .toList();
    }

    /** The greatest index of the box along the rows' axis. */
    Expr lastIndex() {
        return parameters.index(axis, lastOffset());
    }

    private Expr lastOffset() {
        return plus(parameters.get(Argument.Kind.EXTENT, axis), -1);
    }

    private void nest(Builder code, Consumer<Rows> body) {
        int next = offsets.size();
        if (next == parameters.rank() - 1) {
            body.accept(this);
            return;
        }
        forRange(
                code,
                parameters.indexName(next),
                ZERO,
                parameters.get(Argument.Kind.EXTENT, next),
                Const.of(next == axis ? count : 1),
                offset -> new Rows(parameters, joined(offsets, List.of(offset)), axis, count).nest(code, body));
    }
}
