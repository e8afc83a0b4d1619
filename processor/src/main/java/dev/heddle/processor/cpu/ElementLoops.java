package dev.heddle.processor.cpu;

import static dev.heddle.processor.ir.Exprs.and;
import static dev.heddle.processor.ir.Exprs.cast;
import static dev.heddle.processor.ir.Exprs.like;
import static dev.heddle.processor.lowering.Loops.forRange;
import static dev.heddle.processor.lowering.Loops.joined;
import static dev.heddle.processor.lowering.Loops.loadCell;
import static dev.heddle.processor.lowering.Loops.plus;
import static dev.heddle.processor.lowering.Loops.times;
import static dev.heddle.processor.lowering.Loops.wide;

import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Tap;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.lowering.KernelCode;
import dev.heddle.processor.lowering.Parameters;
import dev.heddle.processor.lowering.Words;
import dev.heddle.runtime.format.Argument;
import dev.heddle.runtime.format.CpuModule;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** The schedules that take a box one element at a time, for any body, any strides and any kind of kernel. */
final class ElementLoops {
    /** A body up to this cost, such as a histogram's, takes no longer than a turn of its loop. */
    private static final int TINY_COST = 8;

    private static final int UNROLLED = 4;

    private static final int TAP_COST = 2;

    private final KernelCode kernel;
    private final Parameters parameters;
    private final Delivery delivery;

    ElementLoops(KernelCode kernel, Delivery delivery) {
        this.kernel = kernel;
        this.parameters = kernel.parameters();
        this.delivery = delivery;
    }

    CpuProgram.Scheduled general() {
        Builder code = new Builder();
        Rows.each(
                code,
                parameters,
                -1,
                1,
                rows -> row(code, rows, 1, (indices, column) -> kernel.general(code, indices)));
        return scheduled(
                CpuModule.Schedule.GENERAL, Estimate.typical(kernel.general().body()), code);
    }

    CpuProgram.Scheduled strided() {
        Builder code = new Builder();
        List<Tap> taps = kernel.forms().taps();
        boolean tiny = delivery.operator().map(OperatorCode::isLight).orElse(true)
                && taps.size() + Pinning.cost(kernel.forms().interior().statements()) <= TINY_COST;
        Rows.each(code, parameters, -1, 1, rows -> {
            Lines lines = new Lines(code, rows, taps);
            row(
                    code,
                    rows,
                    tiny ? UNROLLED : 1,
                    (indices, column) -> kernel.interior(
                            code,
                            indices,
                            taps.stream()
                                    .map(tap -> load(code, lines.of(tap, 0), tap, column))
                                    .toList(),
                            Const.TRUE));
        });
        return scheduled(
                CpuModule.Schedule.STRIDED,
                TAP_COST * taps.size() + Estimate.typical(kernel.interior().body()),
                code);
    }

    private CpuProgram.Scheduled scheduled(CpuModule.Schedule schedule, int body, Builder code) {
        int cost = body + Delivery.COST;
        return new CpuProgram.Scheduled(
                schedule,
                new CpuModule.Gang(parameters.rank() - 1, 1, -1, 1),
                new CpuModule.Cost(cost, cost),
                code.statements());
    }

    private Expr load(Builder code, Lines.Line line, Tap tap, Expr column) {
        Array.Parameter array = tap.array();
        Expr along = times(plus(column, Lines.column(tap)), parameters.stride(array, array.rank() - 1));
        Expr cell = loadCell(code, parameters.cells(array), plus(line.start(), along));
        return line.crossing().apply(code, array, Words.fromCell(array.type(), cell));
    }

    /** Takes so many elements in each turn of its loop for as long as there are as many. */
    private void row(Builder code, Rows rows, int unrolled, BiFunction<List<Expr>, Expr, List<Expr>> element) {
        int last = parameters.rank() - 1;
        // Columns are counted in longs, which addresses take as they are.
        Expr lower = cast(Type.LONG, parameters.get(Argument.Kind.LOWER, last));
        Consumer<Expr> one = offset -> {
            List<Expr> offsets = joined(rows.offsets(), List.of(cast(Type.INT, offset)));
            delivery.deliver(code, offsets, element.apply(parameters.indices(offsets), plus(lower, offset)));
        };
        Expr width = wide(parameters.get(Argument.Kind.EXTENT, last));
        Expr whole = unrolled == 1 ? like(width, 0) : code.let("whole", and(width, like(width, -unrolled)));
        if (unrolled > 1) {
            forRange(
                    code,
                    parameters.indexName(last),
                    like(width, 0),
                    whole,
                    like(width, unrolled),
                    first -> IntStream.range(0, unrolled).forEach(i -> one.accept(plus(first, i))));
        }
        forRange(code, parameters.indexName(last), whole, width, like(width, 1), one);
    }
}
