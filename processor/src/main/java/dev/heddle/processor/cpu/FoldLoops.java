package dev.heddle.processor.cpu;

import static dev.heddle.processor.ir.Exprs.and;
import static dev.heddle.processor.ir.Exprs.equal;
import static dev.heddle.processor.ir.Exprs.like;
import static dev.heddle.processor.ir.Exprs.min;
import static dev.heddle.processor.ir.Exprs.select;
import static dev.heddle.processor.lowering.Loops.ONE;
import static dev.heddle.processor.lowering.Loops.ZERO;
import static dev.heddle.processor.lowering.Loops.assignAll;
import static dev.heddle.processor.lowering.Loops.forRange;
import static dev.heddle.processor.lowering.Loops.log2;
import static dev.heddle.processor.lowering.Loops.minus;
import static dev.heddle.processor.lowering.Loops.mutables;
import static dev.heddle.processor.lowering.Loops.plus;
import static dev.heddle.processor.lowering.Loops.shiftedDown;
import static dev.heddle.processor.lowering.Loops.times;
import static dev.heddle.processor.lowering.Loops.wide;

import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.loop.LoopExpr;
import dev.heddle.processor.lowering.Parameters;
import dev.heddle.processor.lowering.Words;
import dev.heddle.runtime.format.Argument;
import dev.heddle.runtime.format.CpuModule;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The folds in which each lane is a sequence of its own, so that vectors need no shuffles. */
final class FoldLoops {
    /** The values of a sequence that are folded in registers. */
    static final int BLOCK = 8;

    private FoldLoops() {}

    /** Combines two runs of {@code EXTENT 0} values, and touches no other cell. */
    static CpuProgram.Scheduled combine(OperatorCode operator) {
        Builder code = new Builder();
        Parameters parameters = operator.parameters();
        Expr count = parameters.get(Argument.Kind.EXTENT, 0, 0);
        int lanes = operator.lanes();
        Expr whole = code.let("whole", and(count, Const.of(-lanes)));
        combine(code, operator, ZERO, whole, lanes);
        if (lanes > 1) {
            combine(code, operator, whole, count, 1);
        }
        return CpuProgram.Scheduled.ofOperator(CpuModule.Schedule.COMBINE, lanes, 1, code.statements());
    }

    private static void combine(Builder code, OperatorCode operator, Expr from, Expr to, int lanes) {
        Parameters parameters = operator.parameters();
        forRange(
                code,
                "i",
                from,
                to,
                Const.of(lanes),
                i -> Run.output(parameters)
                        .store(
                                code,
                                i,
                                operator.apply(
                                        code,
                                        Run.operand(parameters, 0).load(code, i, lanes),
                                        Run.operand(parameters, 1).load(code, i, lanes))));
    }

    /** Folds {@code EXTENT 0} sequences of {@code EXTENT 1} values each. It writes whole vectors of totals. */
    static CpuProgram.Scheduled across(OperatorCode operator, Scratch scratch) {
        Builder code = new Builder();
        Parameters parameters = operator.parameters();
        int lanes = operator.lanes();
        Expr sequences = parameters.get(Argument.Kind.EXTENT, 0, 0);
        Expr length = parameters.get(Argument.Kind.EXTENT, 0, 1);
        Expr apart = parameters.get(Argument.Kind.OPERAND_STRIDE, 0, 0);
        Expr step = parameters.get(Argument.Kind.OPERAND_STRIDE, 0, 1);
        Expr dense = code.let("dense", equal(apart, like(apart, 1)));
        Expr inBlocks =
                code.let("in blocks", operator.isLight() ? select(dense, and(length, Const.of(-BLOCK)), ZERO) : ZERO);
        forRange(code, "first", ZERO, sequences, Const.of(lanes), first -> {
            Run source = Run.operand(parameters, 0).from(code.let("start", times(wide(first), apart)));
            Subtrees subtrees =
                    Subtrees.inScratch(code, operator, scratch, lanes, min(minus(sequences, first), Const.of(lanes)));
            List<Var> total = operator.variables(code, "total", lanes);
            if (operator.isLight()) {
                forRange(code, "k", ZERO, inBlocks, Const.of(BLOCK), k -> {
                    List<List<Expr>> block = new ArrayList<>();
                    for (int i = 0; i < BLOCK; i++) {
                        Expr position = code.let("at", times(wide(plus(k, i)), step));
                        block.add(source.stream(code, position, lanes, parameters));
                    }
                    assignAll(code, total, operator.tree(code, block));
                    subtrees.push(total, shiftedDown(k, Const.of(log2(BLOCK))));
                });
            }
            forRange(code, "k", inBlocks, length, ONE, k -> {
                Run values = source.from(code.let("at", times(wide(k), step)));
                code.when(
                        lanes == 1 ? Const.TRUE : dense,
                        () -> assignAll(code, total, values.load(code, ZERO, lanes)),
                        () -> assignAll(
                                code, total, gather(code, values, apart, plus(minus(sequences, first), -1), lanes)));
                subtrees.push(total, k);
            });
            subtrees.finish(total);
            Run.output(parameters).store(code, first, total);
        });
        return CpuProgram.Scheduled.ofOperator(CpuModule.Schedule.FOLD_ACROSS, lanes, BLOCK, code.statements());
    }

    /** As {@link RunFold}, where order is free: each lane takes its own values, and the lanes are combined last. */
    static CpuProgram.Scheduled alongInAnyOrder(OperatorCode operator) {
        Builder code = new Builder();
        Parameters parameters = operator.parameters();
        int lanes = operator.lanes();
        Expr length = parameters.get(Argument.Kind.EXTENT, 0, 1);
        Expr inBlocks = code.let("in blocks", and(length, Const.of(-BLOCK * lanes)));
        // Several streams keep memory busier than one does.
        Expr stream = code.let("stream", shiftedDown(inBlocks, Const.of(log2(BLOCK))));
        Expr inVectors = code.let("in vectors", and(length, Const.of(-lanes)));
        forRange(code, "run", ZERO, parameters.get(Argument.Kind.EXTENT, 0, 0), ONE, run -> {
            Run source = Run.operand(parameters, 0)
                    .from(code.let("start", times(wide(run), parameters.get(Argument.Kind.OPERAND_STRIDE, 0, 0))));
            List<Var> totals = operator.variables(code, "totals", lanes);
            assignAll(code, totals, operator.identity());
            forRange(code, "i", ZERO, stream, Const.of(lanes), i -> {
                List<List<Expr>> block = IntStream.range(0, BLOCK)
                        .mapToObj(k -> source.stream(code, wide(plus(i, times(stream, k))), lanes, parameters))
                        .toList();
                assignAll(code, totals, operator.apply(code, totals, operator.tree(code, block)));
            });
            forRange(
                    code,
                    "i",
                    inBlocks,
                    inVectors,
                    Const.of(lanes),
                    i -> assignAll(code, totals, operator.apply(code, totals, source.load(code, i, lanes))));
            for (int half = lanes / 2; half >= 1; half /= 2) {
                int distance = half;
                assignAll(
                        code,
                        totals,
                        operator.apply(
                                code, totals, operator.permute(code, totals, totals, lanes, lane -> lane ^ distance)));
            }
            List<Var> total = mutables(code, "total", operator.permute(code, totals, totals, 1, lane -> 0));
            forRange(
                    code,
                    "i",
                    inVectors,
                    length,
                    ONE,
                    i -> assignAll(code, total, operator.apply(code, total, source.load(code, i, 1))));
            Run.output(parameters).store(code, run, total);
        });
        return CpuProgram.Scheduled.ofOperator(CpuModule.Schedule.FOLD_ALONG, lanes, 1, code.statements());
    }

    /** Values that lie apart. Lanes after the last repeat it. */
    private static List<Expr> gather(Builder code, Run values, Expr apart, Expr lastLane, int lanes) {
        List<List<Expr>> scalars = IntStream.range(0, lanes)
                .mapToObj(lane -> values.load(code, times(wide(min(Const.of(lane), lastLane)), apart), 1))
                .toList();
        return IntStream.range(0, values.types().size())
                .mapToObj(i -> lanes == 1
                        ? scalars.get(0).get(i)
                        : Words.fromCell(
                                values.types().get(i),
                                new LoopExpr.Pack(scalars.stream()
                                        .map(value -> Words.toCell(value.get(i)))
                                        .toList())))
                .toList();
    }
}
