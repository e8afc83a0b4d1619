package dev.heddle.processor.cpu;

import static dev.heddle.processor.ir.Exprs.and;
import static dev.heddle.processor.ir.Exprs.atLeast;
import static dev.heddle.processor.ir.Exprs.equal;
import static dev.heddle.processor.ir.Exprs.greater;
import static dev.heddle.processor.ir.Exprs.min;
import static dev.heddle.processor.ir.Exprs.select;
import static dev.heddle.processor.lowering.Loops.ONE;
import static dev.heddle.processor.lowering.Loops.ZERO;
import static dev.heddle.processor.lowering.Loops.forRange;
import static dev.heddle.processor.lowering.Loops.log2;
import static dev.heddle.processor.lowering.Loops.lowBits;
import static dev.heddle.processor.lowering.Loops.minus;
import static dev.heddle.processor.lowering.Loops.plus;
import static dev.heddle.processor.lowering.Loops.shiftedDown;
import static dev.heddle.processor.lowering.Loops.times;
import static dev.heddle.processor.lowering.Loops.wide;

import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.lowering.Parameters;
import dev.heddle.runtime.format.Argument;
import dev.heddle.runtime.format.CpuModule;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;

/**
 * Folds {@code EXTENT 0} runs of {@code EXTENT 1} neighbouring values each, in the promised order and in vectors.
 *
 * <p>An aligned vector is a subtree, and so are the values after the last. So a run is folded level by level: each
 * vector becomes one value of the next level. As many vectors as there are lanes are folded together, by pairing
 * neighbours until one vector of their totals is left. The first pairings, which are most of them, stay within 128 bits,
 * where shuffles are cheap.
 */
final class RunFold {
    private static final int CHEAP_SHUFFLE_BYTES = 16;

    /** Several streams keep memory busier than one does. */
    static final int STREAMS = 4;

    private final Builder code = new Builder();
    private final OperatorCode operator;
    private final Parameters parameters;
    private final int lanes;
    private final Run totals;
    private final Run rest;

    private RunFold(OperatorCode operator, Scratch scratch) {
        this.operator = operator;
        parameters = operator.parameters();
        lanes = operator.lanes();
        totals = scratch.take(operator.types(), CpuModule.LONGEST_FOLD / lanes + lanes);
        rest = scratch.take(operator.types(), lanes);
    }

    static CpuProgram.Scheduled build(OperatorCode operator, Scratch scratch) {
        return new RunFold(operator, scratch).build();
    }

    private CpuProgram.Scheduled build() {
        forRange(code, "run", ZERO, parameters.get(Argument.Kind.EXTENT, 0, 0), ONE, run -> {
            Expr start = code.let("start", times(wide(run), parameters.get(Argument.Kind.OPERAND_STRIDE, 0, 0)));
            Var count = code.mutable("count", parameters.get(Argument.Kind.EXTENT, 0, 1));
            level(Run.operand(parameters, 0).from(start), count, true);
            code.loop("levels", levels -> {
                code.leaveIf(equal(count, ONE), levels);
                level(totals, count, false);
            });
            Run.output(parameters).store(code, run, totals.load(code, ZERO, 1));
        });
        return CpuProgram.Scheduled.ofOperator(CpuModule.Schedule.FOLD_ALONG, lanes, 1, code.statements());
    }

    /** Leaves the next level in {@link #totals}, which may be the source, and its length in the count. */
    private void level(Run source, Var count, boolean fromMemory) {
        Expr vectors = code.let("vectors", shiftedDown(count, Const.of(log2(lanes))));
        Expr others = code.let("others", and(count, Const.of(lanes - 1)));
        // Blocks are taken from each stream in turn.
        Expr streamBits = fromMemory
                ? code.let(
                        "stream bits",
                        select(equal(and(vectors, Const.of(STREAMS * lanes - 1)), ZERO), Const.of(log2(STREAMS)), ZERO))
                : ZERO;
        forRange(code, "block", ZERO, shiftedDown(plus(vectors, lanes - 1), Const.of(log2(lanes))), ONE, block -> {
            Expr first = code.let(
                    "first",
                    plus(
                            times(lowBits(block, streamBits), shiftedDown(vectors, streamBits)),
                            times(shiftedDown(block, streamBits), lanes)));
            totals.store(
                    code,
                    first,
                    subtree(
                            i -> {
                                Expr position =
                                        code.let("at", wide(times(min(plus(first, i), plus(vectors, -1)), lanes)));
                                return fromMemory
                                        ? source.stream(code, position, lanes, parameters)
                                        : source.load(code, position, lanes);
                            },
                            0,
                            lanes));
        });
        code.assign(count, vectors);
        code.when(greater(others, ZERO), () -> {
            Run tail = source.from(times(vectors, lanes));
            forRange(code, "i", ZERO, others, ONE, i -> rest.store(code, i, tail.load(code, i, 1)));
            totals.store(code, vectors, foldRest(others));
            code.assign(count, plus(vectors, 1));
        });
    }

    /** One vector of what is left of so many, after as many pairings as that takes. */
    private List<Expr> subtree(IntFunction<List<Expr>> vector, int first, int count) {
        if (count == 1) {
            return vector.apply(first);
        }
        List<Expr> earlier = subtree(vector, first, count / 2);
        List<Expr> later = subtree(vector, first + count / 2, count / 2);
        int group = CHEAP_SHUFFLE_BYTES / operator.bytes();
        IntUnaryOperator left = count <= group
                ? lane -> lane / group * group + lane % (group / 2) * 2 + lane % group / (group / 2) * lanes
                : lane -> lane / group * 2 * group + lane % group;
        int distance = count <= group ? 1 : group;
        return operator.apply(
                code,
                operator.permute(code, earlier, later, lanes, left),
                operator.permute(code, earlier, later, lanes, lane -> left.applyAsInt(lane) + distance));
    }

    /** Pairs neighbours, then pairs, and so on; each total takes the place of its first value. */
    private List<Expr> foldRest(Expr count) {
        Var distance = code.mutable("distance", ONE);
        code.loop("pairs", pairs -> {
            code.leaveIf(atLeast(distance, count), pairs);
            forRange(
                    code,
                    "i",
                    ZERO,
                    minus(count, distance),
                    times(distance, 2),
                    i -> rest.store(
                            code,
                            i,
                            operator.apply(code, rest.load(code, i, 1), rest.load(code, plus(i, distance), 1))));
            code.assign(distance, times(distance, 2));
        });
        return rest.load(code, ZERO, 1);
    }
}
