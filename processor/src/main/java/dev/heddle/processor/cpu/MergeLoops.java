package dev.heddle.processor.cpu;

import static dev.heddle.processor.ir.Exprs.and;
import static dev.heddle.processor.ir.Exprs.cast;
import static dev.heddle.processor.ir.Exprs.equal;
import static dev.heddle.processor.ir.Exprs.greater;
import static dev.heddle.processor.ir.Exprs.less;
import static dev.heddle.processor.ir.Exprs.like;
import static dev.heddle.processor.ir.Exprs.min;
import static dev.heddle.processor.ir.Exprs.select;
import static dev.heddle.processor.lowering.Loops.ZERO;
import static dev.heddle.processor.lowering.Loops.all;
import static dev.heddle.processor.lowering.Loops.forRange;
import static dev.heddle.processor.lowering.Loops.minus;
import static dev.heddle.processor.lowering.Loops.plus;
import static dev.heddle.processor.lowering.Loops.wide;

import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.loop.LoopStmt;
import dev.heddle.processor.lowering.Parameters;
import dev.heddle.runtime.format.Argument.Kind;
import dev.heddle.runtime.format.CpuModule;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Merges a run of a scatter's elements into its outputs, one after another. The run has the coordinates as its first
 * components, and so do the outputs' numbers.
 */
final class MergeLoops {
    /** The elements that are sifted at a time. */
    private static final int SIFTED = 2048;

    /** How many cells are on their way from memory. */
    private static final int AHEAD = 48;

    private static final int UNROLLED = 8;

    private final Builder code = new Builder();
    private final OperatorCode operator;
    private final Parameters parameters;
    private final int rank;
    private final Run elements;
    private final Expr count;

    private MergeLoops(OperatorCode operator, int rank) {
        this.operator = operator;
        this.rank = rank;
        parameters = operator.parameters();
        elements = Run.operand(parameters, 0);
        count = wide(parameters.get(Kind.EXTENT, 0));
    }

    /** For cells that are in cache. */
    static CpuProgram.Scheduled direct(OperatorCode operator, int rank) {
        MergeLoops loops = new MergeLoops(operator, rank);
        loops.direct();
        return CpuProgram.Scheduled.ofOperator(CpuModule.Schedule.MERGE, 1, 1, loops.code.statements());
    }

    /** First lists the elements that fall inside, with no branch, and then prefetches their cells as it merges. */
    static CpuProgram.Scheduled sifting(OperatorCode operator, int rank, Scratch scratch) {
        MergeLoops loops = new MergeLoops(operator, rank);
        Run list = scratch.take(List.of(Type.INT), SIFTED);
        Const step = Const.of((long) SIFTED);
        forRange(loops.code, "first", Const.of(0L), loops.count, step, first -> loops.sift(list, first));
        return CpuProgram.Scheduled.ofOperator(CpuModule.Schedule.MERGE_SIFTED, 1, 1, loops.code.statements());
    }

    /** A group-by does so little for an element that a multiplication by a stride would show. */
    private void direct() {
        Runnable anyStrides = () -> each(Const.of(0L), count, operator.isLight(), this::mergeIfInside);
        if (rank > 1 || !operator.isLight()) {
            anyStrides.run();
            return;
        }
        Expr dense = all(IntStream.range(0, operator.types().size())
                .mapToObj(i -> equal(parameters.outputStride(rank + i, 0), Const.of(1L)))
                .toList());
        code.when(
                and(dense, equal(parameters.get(Kind.FIRST_ROW), ZERO)),
                () -> each(Const.of(0L), count, true, this::mergeDensely),
                anyStrides);
    }

    private void each(Expr from, Expr to, boolean unrolls, Consumer<Expr> body) {
        Expr whole = unrolls ? code.let("whole", plus(from, and(minus(to, from), like(to, -UNROLLED)))) : from;
        if (unrolls) {
            forRange(code, "element", from, whole, like(to, UNROLLED), first -> {
                elements.prefetch(code, first, parameters);
                IntStream.range(0, UNROLLED).forEach(i -> body.accept(plus(first, i)));
            });
        }
        forRange(code, "element", whole, to, like(to, 1), body);
    }

    private void mergeIfInside(Expr element) {
        List<Expr> results = elements.load(code, element, 1);
        List<Expr> position = position(results);
        code.when(parameters.isInOutput(position), () -> merge(cells(position), results));
    }

    private void mergeDensely(Expr element) {
        List<Expr> results = elements.load(code, element, 1);
        code.when(
                parameters.isInOutput(results.subList(0, 1)),
                () -> merge(cells(List.of()).from(wide(results.get(0))), results));
    }

    private void sift(Run list, Expr first) {
        Expr one = Const.of(1L);
        Var found = code.mutable("found", Const.of(0L));
        each(first, code.let("end", min(count, plus(first, SIFTED))), true, element -> {
            list.store(code, found, List.of(cast(Type.INT, element)));
            Expr inside = parameters.isInOutput(position(elements.load(code, element, 1)));
            code.assign(found, plus(found, select(inside, one, Const.of(0L))));
        });
        forRange(code, "next", Const.of((long) -AHEAD), found, one, next -> {
            code.when(less(plus(next, AHEAD), found), () -> {
                Run cells = cells(position(listed(list, plus(next, AHEAD))));
                for (int i = 0; i < cells.types().size(); i++) {
                    code.add(new LoopStmt.Prefetch(cells.memories().get(i), cells.cell(i, ZERO)));
                }
            });
            code.when(greater(next, Const.of(-1L)), () -> {
                List<Expr> results = listed(list, next);
                merge(cells(position(results)), results);
            });
        });
    }

    private List<Expr> listed(Run list, Expr number) {
        return elements.load(code, wide(list.load(code, number, 1).get(0)), 1);
    }

    private List<Expr> position(List<Expr> results) {
        return parameters.position(code, results.subList(0, rank));
    }

    private void merge(Run cells, List<Expr> results) {
        cells.store(code, ZERO, operator.apply(code, cells.load(code, ZERO, 1), results.subList(rank, results.size())));
    }

    private Run cells(List<Expr> position) {
        return Run.of(
                operator.types(),
                i -> parameters.output(rank + i),
                i -> code.let("cell", parameters.outputCell(rank + i, position)));
    }
}
