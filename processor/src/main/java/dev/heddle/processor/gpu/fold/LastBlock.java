package dev.heddle.processor.gpu.fold;

import static dev.heddle.processor.ir.Exprs.and;
import static dev.heddle.processor.ir.Exprs.call;
import static dev.heddle.processor.ir.Exprs.equal;
import static dev.heddle.processor.ir.Exprs.less;
import static dev.heddle.processor.ir.Exprs.min;
import static dev.heddle.processor.ir.Exprs.not;
import static dev.heddle.processor.lowering.Loops.ONE;
import static dev.heddle.processor.lowering.Loops.THREAD;
import static dev.heddle.processor.lowering.Loops.ZERO;
import static dev.heddle.processor.lowering.Loops.all;
import static dev.heddle.processor.lowering.Loops.assignAll;
import static dev.heddle.processor.lowering.Loops.barrier;
import static dev.heddle.processor.lowering.Loops.forRange;
import static dev.heddle.processor.lowering.Loops.loadCell;
import static dev.heddle.processor.lowering.Loops.log2;
import static dev.heddle.processor.lowering.Loops.lowBits;
import static dev.heddle.processor.lowering.Loops.minus;
import static dev.heddle.processor.lowering.Loops.modulo;
import static dev.heddle.processor.lowering.Loops.mutables;
import static dev.heddle.processor.lowering.Loops.plus;
import static dev.heddle.processor.lowering.Loops.quotient;
import static dev.heddle.processor.lowering.Loops.shiftedDown;
import static dev.heddle.processor.lowering.Loops.shiftedUp;
import static dev.heddle.processor.lowering.Loops.storeCell;
import static dev.heddle.processor.lowering.Loops.times;
import static dev.heddle.processor.lowering.Loops.wide;

import dev.heddle.processor.gpu.thread.Accumulator;
import dev.heddle.processor.gpu.thread.Atomics;
import dev.heddle.processor.gpu.thread.SharedValues;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Intrinsic;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.loop.LoopStmt;
import dev.heddle.processor.ir.loop.LoopStmt.Atomic.Operation;
import dev.heddle.processor.ir.loop.Memory;
import dev.heddle.processor.lowering.Loops;
import dev.heddle.processor.lowering.Parameters;
import dev.heddle.processor.lowering.Words;
import dev.heddle.runtime.format.Argument.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Finishes a reduction over all indices in the launch that began it, with no block waiting for another.
 *
 * <p>The blocks' totals form a box, which is cut into aligned groups of one total a thread: subtrees of the promised order.
 * A block publishes its total and counts itself in with its group. The one that comes last folds the group, and goes on
 * with that total in the box of the groups, until one is left. Each counter is a word of the locks, and ends as zero.
 */
final class LastBlock {
    private final Builder code;
    private final Parameters parameters;
    private final Accumulator accumulator;
    private final SharedValues slots;
    private final int groupBits;

    /** Of the current level, by axis: how many totals there are, and which is this block's. */
    private final List<Var> counts = new ArrayList<>();

    private final List<Var> own = new ArrayList<>();

    LastBlock(Builder code, Parameters parameters, Accumulator accumulator, SharedValues slots, int threads) {
        this.code = code;
        this.parameters = parameters;
        this.accumulator = accumulator;
        this.slots = slots;
        this.groupBits = log2(threads);
    }

    /** Takes over once the tile has been folded into its last slot. */
    void finish() {
        barrier(code);
        List<Var> total = mutables(code, "total", slots.get(plus(shiftedUp(ONE, parameters.get(Kind.DEPTH)), -1)));
        Expr rest = parameters.block();
        for (int axis = parameters.rank() - 1; axis >= 0; axis--) {
            counts.add(0, code.mutable("totals", parameters.get(Kind.TOTALS, axis)));
            own.add(0, code.mutable("own", modulo(rest, counts.get(0))));
            rest = code.let("rest", quotient(rest, counts.get(0)));
        }
        Var firstCell = code.mutable("first cell", ZERO);
        Var firstCounter = code.mutable("first counter", ZERO);
        Var isLast = code.mutable("is last", Const.TRUE);
        code.loop("levels", done -> {
            code.leaveIf(equal(product(counts), ONE), done);
            List<Expr> bits = shareBits();
            List<Expr> group = byAxis("group", axis -> shiftedDown(own.get(axis), bits.get(axis)));
            List<Expr> groups =
                    byAxis("groups", axis -> plus(shiftedDown(plus(counts.get(axis), -1), bits.get(axis)), 1));
            List<Expr> corner = byAxis("corner", axis -> shiftedUp(group.get(axis), bits.get(axis)));
            Expr members = product(byAxis(
                    "members", axis -> min(shiftedUp(ONE, bits.get(axis)), minus(counts.get(axis), corner.get(axis)))));
            code.assign(
                    isLast,
                    arrive(
                            total,
                            plus(firstCell, flat(own, counts)),
                            plus(firstCounter, flat(group, groups)),
                            members));
            code.leaveIf(not(isLast), done);
            slots.put(THREAD, member(firstCell, corner, bits));
            assignAll(code, total, foldSlots());
            code.assign(firstCell, plus(firstCell, product(counts)));
            code.assign(firstCounter, plus(firstCounter, product(groups)));
            assignAll(code, own, group);
            assignAll(code, counts, groups);
        });
        code.when(and(isLast, equal(THREAD, ZERO)), () -> {
            parameters.storeOutputs(code, List.of(), accumulator.components(total));
            Expr failure = Atomics.load(code, new Atomics.Cell(parameters.buffer(Kind.FAILURE), ZERO, Type.INT));
            storeCell(code, parameters.buffer(Kind.FAILURE_COPY), ZERO, failure);
        });
    }

    /** From the last axis to the first, each takes the bits that cover it, if so many are left. */
    private List<Expr> shareBits() {
        List<Expr> bits = new ArrayList<>();
        Expr free = Const.of(groupBits);
        for (int axis = counts.size() - 1; axis > 0; axis--) {
            Expr covering = minus(Const.of(Integer.SIZE), call(Intrinsic.LEADING_ZEROS, plus(counts.get(axis), -1)));
            bits.add(0, code.let("bits", min(free, covering)));
            free = code.let("free", minus(free, bits.get(0)));
        }
        bits.add(0, free);
        return bits;
    }

    /** Publishes the block's total, and tells all its threads whether the group is now complete. */
    private Expr arrive(List<Var> total, Expr cell, Expr counter, Expr members) {
        Memory missing = Memory.shared("missing", Type.INT, 1);
        Memory counters = parameters.buffer(Kind.LOCKS);
        code.when(equal(THREAD, ZERO), () -> {
            List<Expr> words = Words.split(accumulator.components(total));
            for (int word = 0; word < words.size(); word++) {
                Atomics.store(code, place(cell, word), words.get(word));
            }
            code.add(new LoopStmt.Fence(false));
            Expr earlier = Atomics.fetch(code, Operation.ADD, Type.INT, counters, counter, ONE);
            Expr later = code.let("later", minus(members, plus(earlier, 1)));
            code.when(equal(later, ZERO), () -> {
                Atomics.store(code, new Atomics.Cell(counters, counter, Type.INT), ZERO);
                code.add(new LoopStmt.Fence(false));
            });
            storeCell(code, missing, ZERO, later);
        });
        barrier(code);
        return equal(loadCell(code, missing, ZERO), ZERO);
    }

    /** This thread's total of the group. */
    private List<Var> member(Expr firstCell, List<Expr> corner, List<Expr> bits) {
        List<Expr> coordinates = new ArrayList<>();
        Expr rest = THREAD;
        for (int axis = bits.size() - 1; axis >= 0; axis--) {
            coordinates.add(0, code.let("member", plus(corner.get(axis), lowBits(rest, bits.get(axis)))));
            rest = shiftedDown(rest, bits.get(axis));
        }
        List<Var> value = mutables(code, "member", accumulator.absent());
        code.when(all(byAxis("inside", axis -> less(coordinates.get(axis), counts.get(axis)))), () -> {
            Expr cell = code.let("cell", plus(firstCell, flat(coordinates, counts)));
            List<Expr> words = IntStream.range(0, Words.count(parameters.outputTypes()))
                    .mapToObj(word -> Atomics.load(code, place(cell, word)))
                    .toList();
            assignAll(code, value, accumulator.of(code, Words.join(parameters.outputTypes(), words), Const.TRUE));
        });
        return value;
    }

    private List<Expr> foldSlots() {
        barrier(code);
        forRange(code, "level", ZERO, Const.of(groupBits), ONE, level -> {
            code.when(
                    equal(lowBits(plus(THREAD, 1), plus(level, 1)), ZERO),
                    () -> slots.put(
                            THREAD,
                            accumulator.fold(
                                    code, slots.get(minus(THREAD, shiftedUp(ONE, level))), slots.get(THREAD))));
            barrier(code);
        });
        return slots.get(Const.of((1 << groupBits) - 1));
    }

    /** Atomics go past the caches that only one multiprocessor sees. */
    private Atomics.Cell place(Expr cell, int word) {
        Expr index = plus(times(wide(cell), Words.count(parameters.outputTypes())), word);
        return new Atomics.Cell(parameters.buffer(Kind.PARTIALS), index, Type.INT);
    }

    private List<Expr> byAxis(String name, IntFunction<Expr> value) {
        return IntStream.range(0, counts.size())
                .mapToObj(axis -> code.share(name, value.apply(axis)))
                .toList();
    }

    private static Expr flat(List<? extends Expr> coordinates, List<? extends Expr> extents) {
        Expr flat = coordinates.get(0);
        for (int axis = 1; axis < coordinates.size(); axis++) {
            flat = plus(times(flat, extents.get(axis)), coordinates.get(axis));
        }
        return flat;
    }

    private static Expr product(List<? extends Expr> factors) {
        return factors.stream().map(Expr.class::cast).reduce(Loops::times).orElseThrow();
    }
}
