package dev.heddle.processor.gpu.fold;

import static dev.heddle.processor.ir.Exprs.and;
import static dev.heddle.processor.ir.Exprs.call;
import static dev.heddle.processor.ir.Exprs.cast;
import static dev.heddle.processor.ir.Exprs.equal;
import static dev.heddle.processor.ir.Exprs.greater;
import static dev.heddle.processor.ir.Exprs.notEqual;
import static dev.heddle.processor.lowering.Loops.ONE;
import static dev.heddle.processor.lowering.Loops.THREAD;
import static dev.heddle.processor.lowering.Loops.ZERO;
import static dev.heddle.processor.lowering.Loops.all;
import static dev.heddle.processor.lowering.Loops.assignAll;
import static dev.heddle.processor.lowering.Loops.barrier;
import static dev.heddle.processor.lowering.Loops.loadCell;
import static dev.heddle.processor.lowering.Loops.minus;
import static dev.heddle.processor.lowering.Loops.mutables;
import static dev.heddle.processor.lowering.Loops.plus;
import static dev.heddle.processor.lowering.Loops.shiftedUp;
import static dev.heddle.processor.lowering.Loops.storeCell;
import static dev.heddle.processor.lowering.Loops.times;

import dev.heddle.processor.gpu.thread.Accumulator;
import dev.heddle.processor.gpu.thread.Atomics;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Intrinsic;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.loop.LoopExpr;
import dev.heddle.processor.ir.loop.LoopStmt.Atomic.Operation;
import dev.heddle.processor.ir.loop.Memory;
import dev.heddle.processor.lowering.Parameters;
import dev.heddle.processor.lowering.Words;
import dev.heddle.runtime.format.Argument.Kind;
import dev.heddle.runtime.format.Argument.Mode;
import java.util.Collections;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * Lets a scan finish in one pass, with each block waiting for what earlier ones publish.
 *
 * <p>In Merrill and Garland's decoupled look-back the grouping depends on timing. Here a tile publishes the total of the
 * largest aligned run of tiles that it ends, as in a Fenwick tree, and reads one such total per bit of its own number.
 * That is the promised order for any operator, and no chain of waits is longer than that number has bits.
 *
 * <p>The partial results start as zeros. Their first {@code long} hands out tile numbers, so that a block waits only for
 * blocks that are running. After it, every 32 bits of a total travel in a {@code long} with a mark, and need no fence.
 */
final class LookBack {
    /** The running totals before and through a tile's segment. */
    record Ends(List<Var> before, List<Expr> through) {}

    private final Builder code;
    private final Parameters parameters;
    private final Accumulator accumulator;

    LookBack(Builder code, Parameters parameters, Accumulator accumulator) {
        this.code = code;
        this.parameters = parameters;
        this.accumulator = accumulator;
    }

    /** Visits the aligned blocks that make up the first {@code count} things, largest first: its last thing and its size. */
    static void forBlocksOf(Builder code, Expr count, BiConsumer<Expr, Expr> visitor) {
        Var rest = code.mutable("rest", count);
        code.loop("blocks", done -> {
            code.leaveIf(equal(rest, ZERO), done);
            Expr size = code.let(
                    "size", shiftedUp(ONE, minus(Const.of(Integer.SIZE - 1), call(Intrinsic.LEADING_ZEROS, rest))));
            code.assign(rest, minus(rest, size));
            visitor.accept(code.let("last", plus(minus(count, rest), -1)), size);
        });
    }

    Expr isChosen() {
        return and(LoopExpr.Place.BLOCKS_MAY_WAIT, parameters.is(Mode.LOOK_BACK));
    }

    Expr tileNumber() {
        Var number = code.mutable("tile", parameters.block());
        code.when(isChosen(), () -> {
            Memory ticket = Memory.shared("ticket", Type.INT, 1);
            code.when(
                    equal(THREAD, ZERO),
                    () -> storeCell(
                            code,
                            ticket,
                            ZERO,
                            Atomics.fetch(code, Operation.ADD, Type.INT, parameters.buffer(Kind.PARTIALS), ZERO, ONE)));
            barrier(code);
            code.assign(number, loadCell(code, ticket, ZERO));
        });
        return number;
    }

    /**
     * Publishes a segment's total and finds its ends.
     *
     * @param position of its tile along the scanned axis
     * @param cellAt numbers the same segment in the tile at another position
     */
    Ends exchange(Expr position, Function<Expr, Expr> cellAt, List<Expr> total) {
        List<Var> run = mutables(code, "run", total);
        Var length = code.mutable("length", ONE);
        code.loop("run", done -> {
            code.leaveIf(equal(and(position, length), ZERO), done);
            assignAll(code, run, accumulator.fold(code, await(cellAt.apply(minus(position, length))), run));
            code.assign(length, times(length, 2));
        });
        publish(cellAt.apply(position), run);
        List<Var> before = mutables(code, "before", accumulator.absent());
        List<Var> beforeRun = mutables(code, "before run", accumulator.absent());
        forBlocksOf(code, position, (last, size) -> {
            assignAll(code, before, accumulator.append(code, before, await(cellAt.apply(last))));
            code.when(greater(size, length), () -> assignAll(code, beforeRun, before));
        });
        return new Ends(before, accumulator.append(code, beforeRun, run));
    }

    private void publish(Expr cell, List<Var> value) {
        List<Expr> words = Words.split(accumulator.components(value));
        for (int word = 0; word < words.size(); word++) {
            Atomics.store(code, place(cell, word), Words.pair(words.get(word), ONE));
        }
    }

    private List<Expr> await(Expr cell) {
        List<Type> types = parameters.outputTypes();
        List<Var> words = mutables(code, "published", Collections.nCopies(Words.count(types), Const.of(0L)));
        code.loop("wait", done -> {
            for (int word = 0; word < words.size(); word++) {
                code.assign(words.get(word), Atomics.load(code, place(cell, word)));
            }
            code.leaveIf(
                    all(words.stream().map(word -> notEqual(word, Const.of(0L))).toList()), done);
        });
        return accumulator.of(
                code,
                Words.join(
                        types, words.stream().map(word -> cast(Type.INT, word)).toList()),
                Const.TRUE);
    }

    private Atomics.Cell place(Expr cell, int word) {
        Expr longs = plus(times(cell, Words.count(parameters.outputTypes())), 1 + word);
        return new Atomics.Cell(parameters.buffer(Kind.PARTIALS), times(longs, 2), Type.LONG);
    }
}
