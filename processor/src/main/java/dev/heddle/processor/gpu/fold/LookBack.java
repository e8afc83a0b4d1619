package dev.heddle.processor.gpu.fold;

import static dev.heddle.processor.ir.Exprs.and;
import static dev.heddle.processor.ir.Exprs.call;
import static dev.heddle.processor.ir.Exprs.cast;
import static dev.heddle.processor.ir.Exprs.equal;
import static dev.heddle.processor.ir.Exprs.greater;
import static dev.heddle.processor.ir.Exprs.max;
import static dev.heddle.processor.ir.Exprs.min;
import static dev.heddle.processor.ir.Exprs.notEqual;
import static dev.heddle.processor.lowering.Loops.ONE;
import static dev.heddle.processor.lowering.Loops.THREAD;
import static dev.heddle.processor.lowering.Loops.ZERO;
import static dev.heddle.processor.lowering.Loops.all;
import static dev.heddle.processor.lowering.Loops.assignAll;
import static dev.heddle.processor.lowering.Loops.barrier;
import static dev.heddle.processor.lowering.Loops.loadCell;
import static dev.heddle.processor.lowering.Loops.lowBits;
import static dev.heddle.processor.lowering.Loops.minus;
import static dev.heddle.processor.lowering.Loops.mutables;
import static dev.heddle.processor.lowering.Loops.plus;
import static dev.heddle.processor.lowering.Loops.shiftedDown;
import static dev.heddle.processor.lowering.Loops.shiftedUp;
import static dev.heddle.processor.lowering.Loops.storeCell;
import static dev.heddle.processor.lowering.Loops.times;

import dev.heddle.processor.gpu.thread.Accumulator;
import dev.heddle.processor.gpu.thread.Atomics;
import dev.heddle.processor.gpu.thread.SharedValues;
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
    record Ends(List<Var> before, List<Var> through) {}

    /**
     * The neighbouring threads that hold one segment's slots.
     *
     * @param isActive whether the segment is in the index space
     * @param cellAt numbers the same segment in the tile at another position
     */
    record Team(Expr size, Expr lane, Expr isActive, Function<Expr, Expr> cellAt) {
        Expr leads() {
            return and(isActive, equal(lane, ZERO));
        }
    }

    /** A call has at most 2 to this power tiles. */
    private static final int POSITION_BITS = 30;

    private final Builder code;
    private final Parameters parameters;
    private final Accumulator accumulator;
    private final SharedValues mailbox;

    /** The mailbox has a place for each thread. */
    LookBack(Builder code, Parameters parameters, Accumulator accumulator, SharedValues mailbox) {
        this.mailbox = mailbox;
        this.code = code;
        this.parameters = parameters;
        this.accumulator = accumulator;
    }

    /** Visits the aligned blocks that make up the first {@code count} things, largest first: its last thing and its size. */
    static void forBlocksOf(Builder code, Expr count, BiConsumer<Expr, Expr> visitor) {
        Var rest = code.mutable("rest", count);
        code.loop("blocks", done -> {
            code.leaveIf(equal(rest, ZERO), done);
            Expr size = code.let("size", shiftedUp(ONE, topBit(rest)));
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
     * Publishes each segment's total and finds its ends, which only its first thread learns. The whole block takes part.
     *
     * @param position of the tile along the scanned axis
     */
    Ends exchange(Expr position, Team team, List<Expr> total) {
        Expr length = code.let("length", lowestBit(plus(position, 1)));
        List<Var> run = mutables(code, "run", total);
        fetch(
                position,
                plus(length, -1),
                false,
                team,
                (size, earlier) -> assignAll(code, run, accumulator.fold(code, earlier, run)));
        code.when(team.leads(), () -> publish(team.cellAt().apply(position), run));

        List<Var> before = mutables(code, "before", accumulator.absent());
        List<Var> beforeRun = mutables(code, "before run", accumulator.absent());
        fetch(position, position, true, team, (size, next) -> {
            assignAll(code, before, accumulator.append(code, before, next));
            code.when(greater(size, length), () -> assignAll(code, beforeRun, before));
        });
        List<Var> through = mutables(code, "through", accumulator.absent());
        code.when(team.leads(), () -> assignAll(code, through, accumulator.append(code, beforeRun, run)));
        return new Ends(before, through);
    }

    /**
     * Shows each team's first thread the totals for some bits of the position, with their sizes. Each lane waits for the
     * total of one bit, so a round takes the time of one load.
     */
    private void fetch(
            Expr position, Expr bits, boolean largestFirst, Team team, BiConsumer<Expr, List<Expr>> visitor) {
        Expr lanes = code.let("lanes", min(team.size(), Const.of(POSITION_BITS)));
        Var rest = code.mutable("rest", bits);
        code.loop("rounds", fetched -> {
            code.leaveIf(equal(rest, ZERO), fetched);
            Expr lowest = code.let(
                    "lowest", largestFirst ? max(ZERO, minus(plus(topBit(rest), 1), lanes)) : topBit(lowestBit(rest)));
            Var round = code.mutable("round", lowBits(shiftedDown(rest, lowest), lanes));
            code.assign(rest, minus(rest, shiftedUp(round, lowest)));
            Expr wanted = notEqual(and(shiftedDown(round, min(team.lane(), lanes)), ONE), ZERO);
            code.when(and(team.isActive(), wanted), () -> {
                Expr bit = code.let("bit", plus(lowest, team.lane()));
                mailbox.put(THREAD, await(team.cellAt().apply(plus(shiftedUp(shiftedDown(position, bit), bit), -1))));
            });
            barrier(code);
            code.when(
                    team.leads(),
                    () -> code.loop("totals", visited -> {
                        code.leaveIf(equal(round, ZERO), visited);
                        Expr lane = code.let("lane", topBit(largestFirst ? round : lowestBit(round)));
                        code.assign(round, minus(round, shiftedUp(ONE, lane)));
                        visitor.accept(shiftedUp(ONE, plus(lowest, lane)), mailbox.get(plus(THREAD, lane)));
                    }));
            barrier(code);
        });
    }

    private static Expr topBit(Expr value) {
        return minus(Const.of(Integer.SIZE - 1), call(Intrinsic.LEADING_ZEROS, value));
    }

    private static Expr lowestBit(Expr value) {
        return and(value, minus(ZERO, value));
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
