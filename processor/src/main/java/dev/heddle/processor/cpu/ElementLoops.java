package dev.heddle.processor.cpu;

import static dev.heddle.processor.ir.Exprs.cast;
import static dev.heddle.processor.ir.Exprs.select;
import static dev.heddle.processor.lowering.Loops.ONE;
import static dev.heddle.processor.lowering.Loops.ZERO;
import static dev.heddle.processor.lowering.Loops.forRange;
import static dev.heddle.processor.lowering.Loops.joined;
import static dev.heddle.processor.lowering.Loops.loadCell;
import static dev.heddle.processor.lowering.Loops.plus;
import static dev.heddle.processor.lowering.Loops.times;
import static dev.heddle.processor.lowering.Loops.wide;
import static dev.heddle.processor.lowering.Loops.within;

import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Gathering;
import dev.heddle.processor.ir.Tap;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.lowering.KernelCode;
import dev.heddle.processor.lowering.Parameters;
import dev.heddle.processor.lowering.Words;
import dev.heddle.runtime.format.Argument;
import dev.heddle.runtime.format.CpuModule;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The schedules that take a box one element at a time, for any body, any strides and any kind of kernel. */
final class ElementLoops {
    private final KernelCode kernel;
    private final Parameters parameters;
    private final Optional<OperatorCode> operator;

    ElementLoops(KernelCode kernel, Optional<OperatorCode> operator) {
        this.kernel = kernel;
        this.parameters = kernel.parameters();
        this.operator = operator;
    }

    CpuProgram.Scheduled general() {
        Builder code = new Builder();
        Rows.each(code, parameters, -1, 1, rows -> row(code, rows, indices -> kernel.general(code, indices)));
        return new CpuProgram.Scheduled(CpuModule.Schedule.GENERAL, 1, 1, code.statements());
    }

    CpuProgram.Scheduled strided() {
        Builder code = new Builder();
        List<Tap> taps = kernel.forms().taps();
        Rows.each(code, parameters, -1, 1, rows -> {
            Lines lines = new Lines(code, rows, taps);
            row(
                    code,
                    rows,
                    indices -> kernel.interior(
                            code,
                            indices,
                            taps.stream()
                                    .map(tap -> load(code, lines.of(tap, 0), tap, indices.get(indices.size() - 1)))
                                    .toList(),
                            Const.TRUE));
        });
        return new CpuProgram.Scheduled(CpuModule.Schedule.STRIDED, 1, 1, code.statements());
    }

    private Expr load(Builder code, Lines.Line line, Tap tap, Expr column) {
        Array.Parameter array = tap.array();
        Expr along =
                times(plus(cast(Type.LONG, column), Lines.column(tap)), parameters.stride(array, array.rank() - 1));
        Expr cell = loadCell(code, parameters.cells(array), plus(line.start(), along));
        return select(line.present(), Words.fromCell(array.type(), cell), array.fill());
    }

    private void row(Builder code, Rows rows, Function<List<Expr>, List<Expr>> element) {
        int last = parameters.rank() - 1;
        forRange(code, parameters.indexName(last), ZERO, parameters.get(Argument.Kind.EXTENT, last), ONE, column -> {
            List<Expr> offsets = joined(rows.offsets(), List.of(column));
            deliver(code, offsets, element.apply(parameters.indices(offsets)));
        });
    }

    /** An output's offset is that of the box's corner. A histogram's bins are dense, and the calling thread's own. */
    private void deliver(Builder code, List<Expr> offsets, List<Expr> results) {
        Gathering gathering = kernel.forms().general().gathering();
        if (!(gathering instanceof Gathering.Histogram || gathering instanceof Gathering.Scatter)) {
            parameters.storeOutputs(code, offsets, results);
            return;
        }
        Expr place = results.get(0);
        List<Expr> values = results.subList(1, results.size());
        code.when(within(place, parameters.get(Argument.Kind.BINS)), () -> {
            if (operator.isPresent()) {
                Run bins = Run.output(parameters);
                bins.store(code, wide(place), operator.get().apply(code, bins.load(code, wide(place), 1), values));
            } else {
                parameters.storeOutputs(code, List.of(place), values);
            }
        });
    }
}
