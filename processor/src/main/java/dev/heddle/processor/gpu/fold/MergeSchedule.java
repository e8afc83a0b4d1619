package dev.heddle.processor.gpu.fold;

import static dev.heddle.processor.ir.Exprs.and;
import static dev.heddle.processor.ir.Exprs.atLeast;
import static dev.heddle.processor.ir.Exprs.call;
import static dev.heddle.processor.ir.Exprs.equal;
import static dev.heddle.processor.ir.Exprs.less;
import static dev.heddle.processor.ir.Exprs.multiply;
import static dev.heddle.processor.ir.Exprs.not;
import static dev.heddle.processor.ir.Exprs.notEqual;
import static dev.heddle.processor.ir.Exprs.or;
import static dev.heddle.processor.ir.Exprs.select;
import static dev.heddle.processor.ir.Exprs.shiftLeft;
import static dev.heddle.processor.ir.Exprs.shiftRightUnsigned;
import static dev.heddle.processor.ir.Exprs.xor;
import static dev.heddle.processor.lowering.Loops.ONE;
import static dev.heddle.processor.lowering.Loops.THREAD;
import static dev.heddle.processor.lowering.Loops.ZERO;
import static dev.heddle.processor.lowering.Loops.all;
import static dev.heddle.processor.lowering.Loops.assignAll;
import static dev.heddle.processor.lowering.Loops.barrier;
import static dev.heddle.processor.lowering.Loops.forRange;
import static dev.heddle.processor.lowering.Loops.loadCell;
import static dev.heddle.processor.lowering.Loops.log2;
import static dev.heddle.processor.lowering.Loops.mutables;
import static dev.heddle.processor.lowering.Loops.plus;
import static dev.heddle.processor.lowering.Loops.storeCell;
import static dev.heddle.processor.lowering.Loops.times;

import dev.heddle.processor.gpu.thread.Accumulator;
import dev.heddle.processor.gpu.thread.Scheduled;
import dev.heddle.processor.gpu.tile.PatchBudget;
import dev.heddle.processor.gpu.tile.Tile;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Gathering;
import dev.heddle.processor.ir.Intrinsic;
import dev.heddle.processor.ir.Operator;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.loop.LoopStmt;
import dev.heddle.processor.ir.loop.LoopStmt.Atomic.Operation;
import dev.heddle.processor.ir.loop.Memory;
import dev.heddle.processor.lowering.KernelCode;
import dev.heddle.processor.lowering.Parameters;
import dev.heddle.processor.lowering.Words;
import dev.heddle.runtime.format.Argument.Source;
import dev.heddle.runtime.format.GpuModule;
import dev.heddle.runtime.format.GpuModule.Schedule;
import dev.heddle.runtime.format.GpuModule.Size;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Merges the elements of a scatter in index order. A block goes through one bucket of a {@link PartitionSchedule}, or
 * through all the elements, in rounds of one item a thread. Each cell belongs to one thread, which takes its items in turn,
 * so no update is atomic and none needs a fence.
 */
public final class MergeSchedule {
    private static final int GOLDEN_RATIO = 0x9E3779B9;

    /** So many neighbours of one cell are loaded together, so that only the operator's own latency parts them. */
    private static final int RUN = 16;

    private static final int MOST_RUN_WORDS = 4;
    private static final int MOST_RUN_COST = 16;

    private final Builder code = new Builder();
    private final Parameters parameters;
    private final Operator operator;
    private final Accumulator accumulator;
    private final MergeList list;
    private final int threads;

    /** A run for each {@code int} of the round's items. */
    private final Memory items;

    /** For each word of threads and each owner: which of those threads have an item for it. */
    private final Memory claims;

    /** The cell that this thread has in registers. Its first subscript is -1 while there is none. */
    private final List<Var> held;

    private final List<Var> total;

    private MergeSchedule(KernelCode kernel, Gathering.Merge merge) {
        parameters = kernel.parameters();
        operator = merge.operator();
        accumulator = new Accumulator(kernel, operator);
        list = new MergeList(code, kernel);
        int fitting = Tile.THREADS;
        while (fitting > 2 && fitting * (list.width() + words(fitting)) * Integer.BYTES > TileShape.SHARED_BYTES) {
            fitting /= 2;
        }
        threads = fitting;
        items = Memory.shared("items", Type.INT, list.width() * threads);
        claims = Memory.shared("claims", Type.INT, words(threads) * threads);
        held = mutables(code, "held", Collections.nCopies(merge.coordinates(), Const.of(-1)));
        total = mutables(code, "total", operator.identity());
    }

    public static Scheduled build(KernelCode kernel, Gathering.Merge merge) {
        return new MergeSchedule(kernel, merge).inRounds();
    }

    /** The plain loop on one thread, for a processor that stands in for a GPU. */
    public static Scheduled serial(KernelCode kernel, Gathering.Merge merge) {
        return new MergeSchedule(kernel, merge).singly();
    }

    private static int words(int threads) {
        return Math.max(1, threads / Integer.SIZE);
    }

    /** A second thread stands idle, since pocl 7 can run a part of a loop twice in a block of one. */
    private Scheduled singly() {
        code.when(equal(THREAD, ZERO), this::mergeAllInOrder);
        return new Scheduled(Schedule.SERIAL, Map.of(Size.THREADS, 2), List.of(), code.statements());
    }

    private void mergeAllInOrder() {
        forRange(code, "element", ZERO, list.elementCount(), ONE, element -> {
            List<Var> item = list.newItem();
            code.when(list.compute(element, item), () -> {
                List<Expr> position = list.position(item);
                store(position, accumulator.apply(code, load(position), list.value(item)));
            });
        });
    }

    /** Each round fetches the next one's items before it merges its own, so the first has none. */
    private Scheduled inRounds() {
        Expr listed = parameters.is(Source.PARTIALS);
        Var start = code.mutable("start", ZERO);
        Var end = code.mutable("end", list.elementCount());
        code.when(listed, () -> {
            code.assign(start, loadCell(code, list.memory(), parameters.block()));
            code.assign(end, loadCell(code, list.memory(), plus(parameters.block(), GpuModule.BUCKETS)));
        });
        IntStream.range(0, words(threads)).forEach(word -> storeCell(code, claims, plus(THREAD, word * threads), ZERO));
        List<Var> item = list.newItem();
        Var present = code.mutable("present", Const.FALSE);
        Expr last = code.let("last", select(less(start, end), plus(end, threads), start));
        forRange(code, "round", start, last, Const.of(threads), round -> {
            code.when(present, () -> offer(item));
            barrier(code);
            Expr next = code.let("next", plus(round, THREAD));
            code.assign(present, less(next, end));
            code.when(
                    present,
                    () -> code.when(
                            listed,
                            () -> assignAll(code, item, list.load(next)),
                            () -> code.assign(present, list.compute(next, item))));
            takeOwn();
            barrier(code);
        });
        release();
        return new Scheduled(Schedule.MERGE, Map.of(Size.THREADS, threads), List.of(), code.statements());
    }

    private void offer(List<Var> item) {
        for (int word = 0; word < item.size(); word++) {
            storeCell(code, items, plus(THREAD, word * threads), item.get(word));
        }
        Expr owner = shiftRightUnsigned(
                multiply(list.key(item), Const.of(GOLDEN_RATIO)), Const.of(Integer.SIZE - log2(threads)));
        Expr slot = plus(times(Bits.word(THREAD), threads), owner);
        code.add(new LoopStmt.Atomic(List.of(), Operation.OR, claims, slot, List.of(Bits.bit(THREAD))));
    }

    /** One loop over all words, so that a warp waits for memory only as often as its busiest lane does. */
    private void takeOwn() {
        Var word = code.mutable("word", Const.of(-1));
        Var claimed = code.mutable("claimed", ZERO);
        code.loop("merge", done -> {
            code.loop("seek", found -> {
                code.leaveIf(or(notEqual(claimed, ZERO), equal(word, Const.of(words(threads) - 1))), found);
                code.assign(word, plus(word, 1));
                Expr slot = code.let("slot", plus(times(word, threads), THREAD));
                code.assign(claimed, loadCell(code, claims, slot));
                storeCell(code, claims, slot, ZERO);
            });
            code.leaveIf(equal(claimed, ZERO), done);
            Expr bit = code.let("bit", call(Intrinsic.TRAILING_ZEROS, claimed));
            Expr first = code.let("first", plus(times(word, Integer.SIZE), bit));
            List<Expr> item = item(first);
            hold(list.position(item));
            Var taken = code.mutable("taken", Bits.bit(bit));
            assignAll(code, total, accumulator.apply(code, total, list.value(item)));
            if (list.width() <= MOST_RUN_WORDS && PatchBudget.cost(operator.body()) <= MOST_RUN_COST) {
                Expr run = Const.of((1 << RUN) - 1);
                code.when(
                        equal(and(shiftRightUnsigned(claimed, bit), run), run),
                        () -> takeRun(first, () -> code.assign(taken, shiftLeft(run, bit))));
            }
            code.assign(claimed, xor(claimed, taken));
        });
    }

    /** Takes the rest of a run if all of it is for the cell that is held. */
    private void takeRun(Expr first, Runnable taken) {
        List<List<Expr>> run =
                IntStream.range(1, RUN).mapToObj(i -> item(plus(first, i))).toList();
        code.when(all(run.stream().map(item -> isHeld(list.position(item))).toList()), () -> {
            run.forEach(item -> assignAll(code, total, accumulator.apply(code, total, list.value(item))));
            taken.run();
        });
    }

    private List<Expr> item(Expr thread) {
        return IntStream.range(0, list.width())
                .<Expr>mapToObj(word -> loadCell(code, items, plus(thread, word * threads)))
                .toList();
    }

    private Expr isHeld(List<Expr> position) {
        return all(IntStream.range(0, held.size())
                .mapToObj(axis -> equal(held.get(axis), position.get(axis)))
                .toList());
    }

    private void hold(List<Expr> position) {
        code.when(not(isHeld(position)), () -> {
            release();
            assignAll(code, held, position);
            assignAll(code, total, load(position));
        });
    }

    private void release() {
        code.when(atLeast(held.get(0), ZERO), () -> store(held, total));
    }

    private List<Expr> load(List<Expr> position) {
        return IntStream.range(0, total.size())
                .mapToObj(i -> Words.fromCell(
                        total.get(i).type(), loadCell(code, parameters.output(i), parameters.outputCell(i, position))))
                .toList();
    }

    private void store(List<? extends Expr> position, List<? extends Expr> value) {
        for (int i = 0; i < value.size(); i++) {
            storeCell(code, parameters.output(i), parameters.outputCell(i, position), Words.toCell(value.get(i)));
        }
    }
}
