package dev.heddle.processor.gpu.reuse;

import static dev.heddle.processor.ir.Exprs.and;
import static dev.heddle.processor.ir.Exprs.atLeast;
import static dev.heddle.processor.ir.Exprs.less;
import static dev.heddle.processor.ir.Exprs.min;
import static dev.heddle.processor.ir.Exprs.or;
import static dev.heddle.processor.ir.Exprs.select;
import static dev.heddle.processor.lowering.Loops.ONE;
import static dev.heddle.processor.lowering.Loops.ZERO;
import static dev.heddle.processor.lowering.Loops.barrier;
import static dev.heddle.processor.lowering.Loops.forRange;
import static dev.heddle.processor.lowering.Loops.log2;
import static dev.heddle.processor.lowering.Loops.minus;
import static dev.heddle.processor.lowering.Loops.plus;
import static dev.heddle.processor.lowering.Loops.shiftedDown;

import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Exprs;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.loop.LoopStmt;
import dev.heddle.processor.lowering.KernelCode;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Takes a block through a loop nest together. An innermost loop goes in rounds: while the threads run one round's turns
 * from shared memory, the next round's operands are on their way to their registers.
 */
final class Rounds {
    /** An inner loop with fewer turns would spend its time at barriers. */
    private static final int LEAST_INNER_TURNS = 8;

    /** Is told of the turns of a loop, in their order. */
    interface Listener {
        Listener NONE = new Listener() {};

        /** The values that it wants of each turn. */
        default List<Expr> results() {
            return List.of();
        }

        /** Takes the results of a whole group of turns, by turn and element. */
        default void group(Expr number, List<List<List<Expr>>> results) {}

        /** Takes those of one of the turns after the last whole group, by element. */
        default void straggler(List<List<Expr>> results) {}
    }

    private final Builder code;
    private final KernelCode kernel;
    private final Reuse reuse;
    private final TiledShape shape;
    private final RegisterTile tile;
    private final BlockFlag doubt;
    private final BlockFlag wanted;

    /** The same in all threads, so loops with barriers may end on it. */
    private final Var doubted;

    Rounds(Builder code, KernelCode kernel, Reuse reuse, TiledShape shape, RegisterTile tile) {
        this.code = code;
        this.kernel = kernel;
        this.reuse = reuse;
        this.shape = shape;
        this.tile = tile;
        this.doubt = new BlockFlag(code, "doubt");
        this.wanted = new BlockFlag(code, "wanted");
        this.doubted = code.mutable("doubted", Const.FALSE);
    }

    /** Runs the nest, and gives whether anything has failed in the block. Every load comes before its last barrier. */
    Expr run(Listener listener) {
        doubt.clear();
        run(reuse.nest().body().statements(), false, listener);
        return doubt.vote(failed());
    }

    private void run(List<Stmt> statements, boolean nested, Listener listener) {
        for (Stmt statement : statements) {
            if (!(statement instanceof LoopStmt.For loop)) {
                tile.run(statement);
                continue;
            }
            Operands operands = reuse.operands().get(loop.counter());
            if (operands == null) {
                plain(loop, turns(loop));
                continue;
            }
            if (nested) {
                tile.speculation().require(code, atLeast(tile.value(loop.to(), 0), Const.of(LEAST_INNER_TURNS)));
            }
            inRounds(operands, turns(loop), listener);
        }
    }

    /** A loop that was in a branch takes no turn unless some element of the block takes that branch. */
    private Expr turns(LoopStmt.For loop) {
        Expr turns = tile.value(loop.to(), 0);
        Expr guard = reuse.nest().guards().get(loop.counter());
        if (guard == null) {
            return turns;
        }
        wanted.clear();
        Expr any = tile.values(List.of(guard)).stream()
                .map(values -> values.get(0))
                .distinct()
                .reduce(Const.FALSE, Exprs::or);
        return code.let("turns", select(wanted.vote(any), turns, ZERO));
    }

    /** A thread leaves an innermost loop at its own failure, so the block must then agree before it goes on. */
    private void plain(LoopStmt.For loop, Expr turns) {
        Var turn = code.mutable("turn", ZERO);
        boolean innermost = LoopNest.isInnermost(loop);
        code.loop("turns", end -> {
            code.leaveIf(or(atLeast(turn, turns), innermost ? failed() : doubted), end);
            tile.bind(loop.counter(), element -> code.let("turn", turn));
            run(loop.body(), true, Listener.NONE);
            code.assign(turn, plus(turn, 1));
        });
        if (innermost) {
            code.assign(doubted, doubt.vote(failed()));
            barrier(code);
        }
    }

    private Expr failed() {
        return tile.speculation().failed();
    }

    /** The first round only fetches. The last stays in shared memory for the turns that fill no group. */
    private void inRounds(Operands operands, Expr turns, Listener listener) {
        List<OperandStore> stores = operands.fetched().stream()
                .map(reuse::varying)
                .distinct()
                .map(varying -> new OperandStore(code, kernel, reuse, shape, tile, operands, varying))
                .toList();
        Expr grouped = code.let("grouped", and(turns, Const.of(-shape.group())));
        Var first = code.mutable("first", Const.of(-shape.depth()));
        code.loop("rounds", end -> {
            stores.forEach(OperandStore::publish);
            code.assign(doubted, doubt.vote(failed()));
            Expr next = code.let("next", plus(first, shape.depth()));
            stores.forEach(store -> store.fetch(next, turns));
            Expr count = code.let("count", select(less(first, ZERO), ZERO, minus(min(next, grouped), first)));
            forRange(code, "step", ZERO, count, Const.of(shape.group()), step -> {
                List<List<List<Expr>>> results = IntStream.range(0, shape.group())
                        .mapToObj(i -> turn(operands, stores, first, plus(step, i), listener))
                        .toList();
                listener.group(shiftedDown(plus(first, step), Const.of(log2(shape.group()))), results);
            });
            barrier(code);
            code.leaveIf(or(atLeast(next, turns), doubted), end);
            code.assign(first, next);
        });
        if (shape.group() > 1) {
            Expr end = code.let("end", select(doubted, ZERO, minus(turns, first)));
            forRange(
                    code,
                    "step",
                    minus(grouped, first),
                    end,
                    ONE,
                    step -> listener.straggler(turn(operands, stores, first, step, listener)));
            barrier(code);
        }
    }

    private List<List<Expr>> turn(
            Operands operands, List<OperandStore> stores, Expr first, Expr step, Listener listener) {
        tile.bind(operands.loop().counter(), element -> code.let("turn", plus(first, step)));
        stores.forEach(store -> store.supply(step));
        operands.turn().forEach(tile::run);
        return tile.values(listener.results());
    }
}
