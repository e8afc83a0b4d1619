package dev.heddle.processor.gpu.fold;

import static dev.heddle.processor.ir.Exprs.and;
import static dev.heddle.processor.ir.Exprs.call;
import static dev.heddle.processor.ir.Exprs.equal;
import static dev.heddle.processor.ir.Exprs.less;
import static dev.heddle.processor.ir.Exprs.min;
import static dev.heddle.processor.ir.Exprs.not;
import static dev.heddle.processor.ir.Exprs.select;
import static dev.heddle.processor.ir.Exprs.shiftRightUnsigned;
import static dev.heddle.processor.ir.Exprs.xor;
import static dev.heddle.processor.lowering.Loops.ONE;
import static dev.heddle.processor.lowering.Loops.THREAD;
import static dev.heddle.processor.lowering.Loops.ZERO;
import static dev.heddle.processor.lowering.Loops.barrier;
import static dev.heddle.processor.lowering.Loops.forRange;
import static dev.heddle.processor.lowering.Loops.loadCell;
import static dev.heddle.processor.lowering.Loops.plus;
import static dev.heddle.processor.lowering.Loops.storeCell;
import static dev.heddle.processor.lowering.Loops.times;

import dev.heddle.processor.gpu.thread.Scheduled;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Intrinsic;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.loop.LoopStmt;
import dev.heddle.processor.ir.loop.LoopStmt.Atomic.Operation;
import dev.heddle.processor.ir.loop.Memory;
import dev.heddle.processor.lowering.KernelCode;
import dev.heddle.processor.lowering.Parameters;
import dev.heddle.runtime.format.Argument.Kind;
import dev.heddle.runtime.format.Argument.Mode;
import dev.heddle.runtime.format.GpuModule;
import dev.heddle.runtime.format.GpuModule.Schedule;
import dev.heddle.runtime.format.GpuModule.Size;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Sorts the elements of an ordered scatter into buckets by their cell, and keeps their order in each. A block has a stretch
 * of the elements, and each of its threads looks after one bucket. The first launch only counts, and the second lists.
 */
public final class PartitionSchedule {
    private static final int THREADS = GpuModule.BUCKETS;
    private static final int WORDS = THREADS / Integer.SIZE;

    private final Builder code = new Builder();
    private final Parameters parameters;
    private final MergeList list;
    private final Expr lists;

    /** For each word of threads and each bucket: which of those threads have an item for it. */
    private final Memory claims = Memory.shared("claims", Type.INT, WORDS * THREADS);

    /** The same once they are complete, and where in the list the first of those items goes. */
    private final Memory granted = Memory.shared("granted", Type.INT, WORDS * THREADS);

    private final Memory places = Memory.shared("places", Type.INT, WORDS * THREADS);

    private PartitionSchedule(KernelCode kernel) {
        parameters = kernel.parameters();
        list = new MergeList(code, kernel);
        lists = parameters.is(Mode.FINAL);
    }

    public static Scheduled build(KernelCode kernel) {
        return new PartitionSchedule(kernel).build();
    }

    private Scheduled build() {
        Var cursor = code.mutable("cursor", ZERO);
        start(cursor);
        Expr span = parameters.get(Kind.SPAN, 0);
        Expr first = code.let("first", times(parameters.block(), span));
        Expr end = code.let("end", min(plus(first, span), list.elementCount()));
        forRange(code, "round", first, end, Const.of(THREADS), round -> round(plus(round, THREAD), end, cursor));
        code.when(not(lists), () -> storeCell(code, list.memory(), count(parameters.block()), cursor));
        return new Scheduled(Schedule.PARTITION, Map.of(Size.THREADS, THREADS), List.of(), code.statements());
    }

    /** Finds where this block's part of each bucket starts. */
    private void start(Var cursor) {
        Var total = code.mutable("total", ZERO);
        code.when(
                lists,
                () -> forRange(code, "block", ZERO, parameters.get(Kind.TILES, 0), ONE, block -> {
                    code.assign(cursor, select(equal(block, parameters.block()), total, cursor));
                    code.assign(total, plus(total, loadCell(code, list.memory(), count(block))));
                }));
        storeCell(code, places, THREAD, total);
        IntStream.range(0, WORDS).forEach(word -> storeCell(code, claims, plus(THREAD, word * THREADS), ZERO));
        barrier(code);
        code.when(and(lists, less(THREAD, parameters.get(Kind.BINS))), () -> {
            Var start = code.mutable("start", ZERO);
            forRange(
                    code,
                    "bucket",
                    ZERO,
                    THREAD,
                    ONE,
                    bucket -> code.assign(start, plus(start, loadCell(code, places, bucket))));
            code.assign(cursor, plus(cursor, start));
            code.when(equal(parameters.block(), ZERO), () -> {
                storeCell(code, list.memory(), THREAD, start);
                storeCell(code, list.memory(), plus(THREAD, THREADS), plus(start, total));
            });
        });
    }

    private void round(Expr element, Expr end, Var cursor) {
        List<Var> item = list.newItem();
        Var present = code.mutable("present", Const.FALSE);
        code.when(less(element, end), () -> code.assign(present, list.compute(element, item)));
        Expr slot = code.let("slot", plus(times(Bits.word(THREAD), THREADS), bucket(list.key(item))));
        code.when(
                present,
                () -> code.add(new LoopStmt.Atomic(List.of(), Operation.OR, claims, slot, List.of(Bits.bit(THREAD)))));
        barrier(code);
        for (int word = 0; word < WORDS; word++) {
            Expr own = plus(THREAD, word * THREADS);
            Expr claimed = loadCell(code, claims, own);
            storeCell(code, claims, own, ZERO);
            storeCell(code, granted, own, claimed);
            storeCell(code, places, own, cursor);
            code.assign(cursor, plus(cursor, call(Intrinsic.BIT_COUNT, claimed)));
        }
        barrier(code);
        code.when(and(lists, present), () -> {
            Expr before = Bits.countBelow(loadCell(code, granted, slot), THREAD);
            list.store(code.let("place", plus(loadCell(code, places, slot), before)), item);
        });
    }

    /** Every byte of the key counts, and keys below the number of buckets get one each. */
    private Expr bucket(Expr key) {
        Expr half = code.let("hash", xor(key, shiftRightUnsigned(key, Const.of(Short.SIZE))));
        return and(xor(half, shiftRightUnsigned(half, Const.of(Byte.SIZE))), plus(parameters.get(Kind.BINS), -1));
    }

    /** Where a block's count for this thread's bucket is: after the buckets' starts and ends. */
    private static Expr count(Expr block) {
        return plus(times(plus(block, 2), THREADS), THREAD);
    }
}
