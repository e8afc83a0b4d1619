package dev.heddle.processor.cpu;

import static dev.heddle.processor.ir.Exprs.equal;
import static dev.heddle.processor.ir.Exprs.min;
import static dev.heddle.processor.lowering.Loops.ONE;
import static dev.heddle.processor.lowering.Loops.ZERO;
import static dev.heddle.processor.lowering.Loops.assignAll;
import static dev.heddle.processor.lowering.Loops.forRange;
import static dev.heddle.processor.lowering.Loops.log2;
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
import dev.heddle.processor.lowering.Words;
import dev.heddle.runtime.format.Argument;
import dev.heddle.runtime.format.CpuModule;
import java.util.List;

/**
 * As {@link RunFold}, for an operator that is large, loops or can fail: it appears twice, and sees only values that the
 * promised tree pairs. A run goes chunk by chunk. Each level of a chunk pairs the neighbours of the level before, and an odd
 * last value moves up as it is.
 */
final class PairFold {
    /** Once paired, the values of all components stay in the first-level cache, and the last, short levels are a small part. */
    private static final int CHUNK_BYTES = 64 << 10;

    private static final int LEAST_CHUNK = 256;

    private PairFold() {}

    static CpuProgram.Scheduled build(OperatorCode operator, Scratch scratch) {
        Builder code = new Builder();
        Parameters parameters = operator.parameters();
        int lanes = operator.lanes();
        int chunk = Math.max(
                LEAST_CHUNK, Integer.highestOneBit(CHUNK_BYTES / Integer.BYTES / Words.count(operator.types())));
        Run level = scratch.take(operator.types(), chunk / 2 + 2 * lanes);
        Expr length = parameters.get(Argument.Kind.EXTENT, 0, 1);
        forRange(code, "run", ZERO, parameters.get(Argument.Kind.EXTENT, 0, 0), ONE, run -> {
            Run source = Run.operand(parameters, 0)
                    .from(code.let("start", times(wide(run), parameters.get(Argument.Kind.OPERAND_STRIDE, 0, 0))));
            Subtrees chunks = Subtrees.inScratch(code, operator, scratch, 1, ONE);
            List<Var> total = operator.variables(code, "total", 1);
            forRange(code, "first", ZERO, length, Const.of(chunk), first -> {
                Var count = code.mutable("count", min(minus(length, first), Const.of(chunk)));
                pair(code, operator, source.from(first), level, count);
                code.loop("levels", levels -> {
                    code.leaveIf(equal(count, ONE), levels);
                    pair(code, operator, level, level, count);
                });
                assignAll(code, total, level.load(code, ZERO, 1));
                chunks.push(total, shiftedDown(first, Const.of(log2(chunk))));
            });
            chunks.finish(total);
            Run.output(parameters).store(code, run, total);
        });
        return CpuProgram.Scheduled.ofOperator(CpuModule.Schedule.FOLD_ALONG, lanes, 1, code.statements());
    }

    private static void pair(Builder code, OperatorCode operator, Run source, Run level, Var count) {
        int lanes = operator.lanes();
        Expr pairs = code.let("pairs", shiftedDown(count, ONE));
        List<Expr> odd = source.load(code, plus(count, -1), 1);
        forRange(code, "i", ZERO, pairs, Const.of(lanes), i -> {
            List<Expr> earlier = source.load(code, times(i, 2), lanes);
            List<Expr> later = source.load(code, plus(times(i, 2), lanes), lanes);
            level.store(
                    code,
                    i,
                    operator.apply(
                            code,
                            operator.permute(code, earlier, later, lanes, lane -> 2 * lane),
                            operator.permute(code, earlier, later, lanes, lane -> 2 * lane + 1),
                            min(minus(pairs, i), Const.of(lanes))));
        });
        level.store(code, pairs, odd);
        code.assign(count, minus(count, pairs));
    }
}
