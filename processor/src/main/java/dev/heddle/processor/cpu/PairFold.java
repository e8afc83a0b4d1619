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
import dev.heddle.processor.ir.loop.LoopStmt;
import dev.heddle.processor.lowering.Parameters;
import dev.heddle.processor.lowering.Words;
import dev.heddle.runtime.format.Argument;
import dev.heddle.runtime.format.CpuModule;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * As {@link RunFold}, for an operator that is large, loops or can fail: it appears twice, and sees only values that the
 * promised tree pairs. A run goes chunk by chunk. Each level of a chunk pairs the neighbours of the level before, and an odd
 * last value moves up as it is.
 */
final class PairFold {
    /** Once paired, the values of all components stay in the first-level cache, and the last, short levels are a small part. */
    private static final int CHUNK_BYTES = 64 << 10;

    private static final int LEAST_CHUNK = 256;

    private final Builder code = new Builder();
    private final OperatorCode operator;
    private final Parameters parameters;
    private final int lanes;
    private final int chunk;
    private final Run level;

    private PairFold(OperatorCode operator, Scratch scratch) {
        this.operator = operator;
        parameters = operator.parameters();
        lanes = operator.lanes();
        chunk = Math.max(
                LEAST_CHUNK, Integer.highestOneBit(CHUNK_BYTES / Integer.BYTES / Words.count(operator.types())));
        level = scratch.take(operator.types(), chunk / 2 + 2 * lanes);
    }

    static CpuProgram.Scheduled ofValues(OperatorCode operator, Scratch scratch) {
        return new PairFold(operator, scratch).build(CpuModule.Schedule.FOLD_ALONG, scratch, Map.of());
    }

    /**
     * For elements with constant components, such as one value and three places that are still empty. Half of all pairs are
     * two elements, for which little of the operator is then left.
     */
    static Optional<CpuProgram.Scheduled> ofElements(OperatorCode operator, Scratch scratch, List<Expr> element) {
        Map<Integer, Expr> constants = IntStream.range(0, element.size())
                .filter(i -> element.get(i) instanceof Const)
                .boxed()
                .collect(Collectors.toMap(i -> i, element::get));
        return constants.isEmpty() || constants.size() == element.size()
                ? Optional.empty()
                : Optional.of(
                        new PairFold(operator, scratch).build(CpuModule.Schedule.FOLD_ELEMENTS, scratch, constants));
    }

    private CpuProgram.Scheduled build(CpuModule.Schedule schedule, Scratch scratch, Map<Integer, Expr> constants) {
        Expr length = parameters.get(Argument.Kind.EXTENT, 0, 1);
        forRange(code, "run", ZERO, parameters.get(Argument.Kind.EXTENT, 0, 0), ONE, run -> {
            Run source = Run.operand(parameters, 0)
                    .from(code.let("start", times(wide(run), parameters.get(Argument.Kind.OPERAND_STRIDE, 0, 0))));
            Subtrees chunks = Subtrees.inScratch(code, operator, scratch, 1, ONE);
            List<Var> total = operator.variables(code, "total", 1);
            forRange(code, "first", ZERO, length, Const.of(chunk), first -> {
                Var count = code.mutable("count", min(minus(length, first), Const.of(chunk)));
                pair(source.from(first), constants, count);
                code.loop("levels", levels -> {
                    code.leaveIf(equal(count, ONE), levels);
                    pair(level, Map.of(), count);
                });
                assignAll(code, total, level.load(code, ZERO, 1));
                chunks.push(total, shiftedDown(first, Const.of(log2(chunk))));
            });
            chunks.finish(total);
            Run.output(parameters).store(code, run, total);
        });
        return CpuProgram.Scheduled.ofOperator(schedule, lanes, 1, code.statements());
    }

    /** Leaves the next level in {@link #level}, which may be the source, and its length in the count. */
    private void pair(Run source, Map<Integer, Expr> constants, Var count) {
        UnaryOperator<List<Expr>> known = values -> IntStream.range(0, values.size())
                .mapToObj(i -> constants.getOrDefault(i, values.get(i)))
                .toList();
        Expr pairs = code.let("pairs", shiftedDown(count, ONE));
        List<Expr> odd = known.apply(source.load(code, plus(count, -1), 1));
        forRange(code, "i", ZERO, pairs, Const.of(lanes), i -> {
            List<List<Expr>> vectors = new ArrayList<>();
            for (Expr position : List.of(times(i, 2), plus(times(i, 2), lanes))) {
                // The next chunk arrives while the later levels of this one are folded.
                IntStream.range(0, operator.types().size())
                        .filter(component -> !source.equals(level) && !constants.containsKey(component))
                        .forEach(component -> code.add(new LoopStmt.Prefetch(
                                source.memories().get(component), source.cell(component, plus(position, chunk)))));
                vectors.add(source.load(code, position, lanes));
            }
            IntFunction<List<Expr>> every = second -> known.apply(
                    operator.permute(code, vectors.get(0), vectors.get(1), lanes, lane -> 2 * lane + second));
            level.store(
                    code,
                    i,
                    operator.apply(code, every.apply(0), every.apply(1), min(minus(pairs, i), Const.of(lanes))));
        });
        level.store(code, pairs, odd);
        code.assign(count, minus(count, pairs));
    }
}
