package dev.heddle.processor.cpu;

import static dev.heddle.processor.ir.Exprs.and;
import static dev.heddle.processor.ir.Exprs.atLeast;
import static dev.heddle.processor.ir.Exprs.atMost;
import static dev.heddle.processor.ir.Exprs.cast;
import static dev.heddle.processor.ir.Exprs.equal;
import static dev.heddle.processor.ir.Exprs.greater;
import static dev.heddle.processor.ir.Exprs.min;
import static dev.heddle.processor.ir.Exprs.negate;
import static dev.heddle.processor.ir.Exprs.notEqual;
import static dev.heddle.processor.ir.Exprs.or;
import static dev.heddle.processor.lowering.Loops.ONE;
import static dev.heddle.processor.lowering.Loops.ZERO;
import static dev.heddle.processor.lowering.Loops.assignAll;
import static dev.heddle.processor.lowering.Loops.forRange;
import static dev.heddle.processor.lowering.Loops.log2;
import static dev.heddle.processor.lowering.Loops.lowBits;
import static dev.heddle.processor.lowering.Loops.minus;
import static dev.heddle.processor.lowering.Loops.mutables;
import static dev.heddle.processor.lowering.Loops.plus;
import static dev.heddle.processor.lowering.Loops.shiftedDown;
import static dev.heddle.processor.lowering.Loops.times;

import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.loop.LoopStmt;
import dev.heddle.processor.lowering.Parameters;
import dev.heddle.processor.lowering.Words;
import dev.heddle.runtime.format.Argument;
import dev.heddle.runtime.format.CpuModule;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Writes the running totals of a run of {@code EXTENT 0} values. They follow the first value of the second operand,
 * which is the identity unless the scan {@code CONTINUES} an earlier run.
 */
final class ScanLoops {
    private final Builder code = new Builder();
    private final OperatorCode operator;
    private final Parameters parameters;
    private final Run source;
    private final Run target;
    private final Expr count;
    private final List<Expr> carry;

    private ScanLoops(OperatorCode operator) {
        this.operator = operator;
        parameters = operator.parameters();
        source = Run.operand(parameters, 0);
        target = Run.output(parameters);
        count = parameters.get(Argument.Kind.EXTENT, 0, 0);
        carry = Run.operand(parameters, 1).load(code, ZERO, 1);
    }

    static CpuProgram.Scheduled build(OperatorCode operator, Scratch scratch, boolean anyOrder) {
        ScanLoops scan = new ScanLoops(operator);
        boolean inVectors = anyOrder && operator.isLight();
        if (inVectors) {
            scan.inVectors();
        } else {
            scan.inOrder(scratch);
        }
        return CpuProgram.Scheduled.ofOperator(
                CpuModule.Schedule.SCAN, inVectors ? operator.lanes() : 1, 1, scan.code.statements());
    }

    /** A total is that before the last whole subtree, combined with that subtree. Blocks are done in registers. */
    private void inOrder(Scratch scratch) {
        Subtrees subtrees = Subtrees.inScratch(code, operator, scratch, 1, ONE);
        Run before = scratch.take(operator.types(), Subtrees.MOST + 1);
        before.store(code, ZERO, carry);
        Expr continues = code.let("continues", notEqual(parameters.get(Argument.Kind.CONTINUES), ZERO));
        List<Var> value = operator.variables(code, "subtree", 1);
        Var i = code.mutable("i", ZERO);
        int block = FoldLoops.BLOCK;
        code.loop("values", values -> {
            code.leaveIf(atLeast(i, count), values);
            Runnable single = () -> {
                assignAll(code, value, source.load(code, i, 1));
                subtrees.push(value, i);
            };
            if (!operator.isLight()) {
                single.run();
            } else {
                Expr startsBlock = and(equal(and(i, Const.of(block - 1)), ZERO), or(continues, greater(i, ZERO)));
                code.when(
                        and(startsBlock, atMost(i, plus(count, -block))),
                        () -> {
                            assignAll(code, value, block(i, before.load(code, subtrees.size(), 1)));
                            subtrees.push(value, shiftedDown(i, Const.of(log2(block))));
                            code.assign(i, plus(i, block - 1));
                        },
                        single);
            }
            Expr earlier = code.let("earlier", plus(subtrees.size(), -1));
            code.when(
                    or(continues, greater(earlier, ZERO)),
                    () -> assignAll(code, value, operator.apply(code, before.load(code, earlier, 1), value)));
            before.store(code, subtrees.size(), value);
            target.store(code, i, value);
            code.assign(i, plus(i, 1));
        });
    }

    /** Writes all totals of a block but its last, and gives the block's own. */
    private List<Expr> block(Expr first, List<Expr> before) {

        List<List<Expr>> values = IntStream.range(0, FoldLoops.BLOCK)
                .mapToObj(
                        k -> k == 0 ? source.stream(code, first, 1, parameters) : source.load(code, plus(first, k), 1))
                .toList();
        List<List<Expr>> totals = new ArrayList<>(List.of(before));
        for (int length = 1; length < values.size(); length++) {
            int start = length - Integer.lowestOneBit(length);
            totals.add(operator.apply(code, totals.get(start), operator.tree(code, values.subList(start, length))));
            target.store(code, plus(first, length - 1), totals.get(length));
        }
        return operator.tree(code, values);
    }

    /**
     * Each lane doubles a window that ends at its value until that is a vector wide, and adds it to its total of one vector
     * before. Single values bring the stores into alignment, and end the run.
     */
    private void inVectors() {
        int lanes = operator.lanes();
        List<Var> total = mutables(code, "total", carry);
        Expr misalignment = cast(Type.INT, VectorStores.misalignment(code, target, 0, ZERO, lanes));
        Expr from = code.let("from", min(count, and(negate(misalignment), Const.of(lanes - 1))));
        Expr to = code.let("to", plus(from, and(minus(count, from), Const.of(-lanes))));
        Expr streams = VectorStores.asked(parameters);
        for (int i = 0; i < total.size(); i++) {
            streams = code.let(
                    "streams",
                    and(streams, equal(VectorStores.misalignment(code, target, i, from, lanes), Const.of(0L))));
        }
        singly(total, ZERO, from);
        List<Var> running = operator.variables(code, "running", lanes);
        assignAll(code, running, total);
        List<List<Var>> earlier = IntStream.range(0, log2(lanes))
                .mapToObj(level -> operator.variables(code, "earlier", lanes))
                .toList();
        earlier.forEach(windows -> assignAll(code, windows, operator.identity()));
        Expr bypass = streams;
        forRange(code, "i", from, to, Const.of(lanes), i -> {
            // The run that is read next is asked for in several streams, while this one comes from cache.
            int bits = log2(RunFold.STREAMS);
            Expr turn = shiftedDown(i, Const.of(log2(lanes)));
            source.prefetch(
                    code,
                    plus(
                            times(lowBits(turn, Const.of(bits)), shiftedDown(count, Const.of(bits))),
                            times(shiftedDown(turn, Const.of(bits)), lanes)),
                    parameters);
            List<Expr> windows = source.load(code, i, lanes);
            for (int level = 0; level < earlier.size(); level++) {
                int width = 1 << level;
                List<Expr> before =
                        operator.permute(code, earlier.get(level), windows, lanes, lane -> lanes + lane - width);
                assignAll(code, earlier.get(level), windows);
                windows = operator.apply(code, before, windows);
            }
            assignAll(code, running, operator.apply(code, running, windows));
            code.when(bypass, () -> storeVector(i, running, true), () -> storeVector(i, running, false));
        });
        assignAll(code, total, operator.permute(code, running, running, 1, lane -> lanes - 1));
        singly(total, to, count);
        code.when(bypass, () -> code.add(new LoopStmt.Fence(false)));
    }

    private void storeVector(Expr position, List<Var> totals, boolean streaming) {
        for (int i = 0; i < totals.size(); i++) {
            VectorStores.store(code, target, i, position, code.let("", Words.toCell(totals.get(i))), streaming);
        }
    }

    private void singly(List<Var> total, Expr from, Expr to) {
        forRange(code, "i", from, to, ONE, i -> {
            assignAll(code, total, operator.apply(code, total, source.load(code, i, 1)));
            target.store(code, i, total);
        });
    }
}
