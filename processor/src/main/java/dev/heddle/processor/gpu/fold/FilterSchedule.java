package dev.heddle.processor.gpu.fold;

import static dev.heddle.processor.ir.Exprs.and;
import static dev.heddle.processor.ir.Exprs.call;
import static dev.heddle.processor.ir.Exprs.cast;
import static dev.heddle.processor.ir.Exprs.equal;
import static dev.heddle.processor.ir.Exprs.less;
import static dev.heddle.processor.ir.Exprs.notEqual;
import static dev.heddle.processor.ir.Exprs.or;
import static dev.heddle.processor.ir.Exprs.select;
import static dev.heddle.processor.ir.Exprs.shiftLeft;
import static dev.heddle.processor.lowering.Loops.ONE;
import static dev.heddle.processor.lowering.Loops.THREAD;
import static dev.heddle.processor.lowering.Loops.ZERO;
import static dev.heddle.processor.lowering.Loops.barrier;
import static dev.heddle.processor.lowering.Loops.forBlock;
import static dev.heddle.processor.lowering.Loops.forRange;
import static dev.heddle.processor.lowering.Loops.loadCell;
import static dev.heddle.processor.lowering.Loops.plus;
import static dev.heddle.processor.lowering.Loops.storeCell;
import static dev.heddle.processor.lowering.Loops.times;

import dev.heddle.processor.gpu.thread.Scheduled;
import dev.heddle.processor.gpu.tile.Tile;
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
import dev.heddle.runtime.format.GpuModule.Schedule;
import dev.heddle.runtime.format.GpuModule.Size;
import java.util.List;
import java.util.Map;

/**
 * A filter in two launches, between which the host learns the length of the result. The first reads the arrays and leaves
 * a bit for each element, and the second reads only those.
 *
 * <p>Output 0 has a count for each tile, which the host turns into the tile's place in the result, and then each tile's
 * words of bits. Output 1 is the result.
 */
public final class FilterSchedule {
    private static final int MARK_COST = 4;

    private final Builder code = new Builder();
    private final Parameters parameters;
    private final Memory marks;
    private final Memory words = Memory.shared("marks", Type.INT, Tile.THREADS);
    private final Expr tile;
    private final Expr wordCount;

    private FilterSchedule(KernelCode kernel) {
        parameters = kernel.parameters();
        marks = parameters.memory(Kind.OUTPUT, 0, 0, Type.INT);
        tile = code.let("tile", parameters.block());
        wordCount = parameters.get(Kind.SPAN, 0);
    }

    public static Scheduled mark(KernelCode kernel) {
        return new FilterSchedule(kernel).test(kernel);
    }

    public static Scheduled compact(KernelCode kernel) {
        return new FilterSchedule(kernel).list();
    }

    private Scheduled test(KernelCode kernel) {
        TileShape shape = TileShape.of(kernel, 0, new TileShape.Demands(List.of(), MARK_COST));
        Memory total = Memory.shared("passed", Type.INT, 1);
        storeCell(code, words, THREAD, ZERO);
        code.when(equal(THREAD, ZERO), () -> storeCell(code, total, ZERO, ZERO));
        barrier(code);
        TileReader reader = new TileReader(code, kernel, shape);
        Tile own = new Tile(code, parameters, tile, List.of());
        reader.bySource(
                () -> reader.readPatches(own, (run, elements) -> set(times(run.number(), shape.run()), elements)),
                () -> reader.forSingles(own, (slot, offsets) -> set(slot, List.of(reader.readSingle(offsets, null)))));
        barrier(code);
        code.when(less(THREAD, wordCount), () -> {
            Expr word = loadCell(code, words, THREAD);
            storeCell(code, marks, ownWord(), word);
            code.when(notEqual(word, ZERO), () -> atomic(Operation.ADD, total, ZERO, bitCount(word)));
        });
        barrier(code);
        code.when(equal(THREAD, ZERO), () -> storeCell(code, marks, tile, loadCell(code, total, ZERO)));
        return shape.scheduled(Schedule.MARK, Map.of(), code.statements());
    }

    /** Marks those of some neighbours that passed. They are a power of two, aligned, and so lie in one word. */
    private void set(Expr first, List<TileReader.Element> elements) {
        Expr bits = ZERO;
        for (int i = 0; i < elements.size(); i++) {
            Expr passed = notEqual(cast(Type.INT, elements.get(i).results().get(0)), ZERO);
            bits = code.let("bits", or(bits, select(and(elements.get(i).present(), passed), Const.of(1 << i), ZERO)));
        }
        Expr all = bits;
        code.when(notEqual(all, ZERO), () -> atomic(Operation.OR, words, Bits.word(first), shiftLeft(all, first)));
    }

    /** Neighbouring threads take neighbouring elements, so that their stores are neighbours too. */
    private Scheduled list() {
        Memory starts = Memory.shared("starts", Type.INT, Tile.THREADS);
        Memory indices = parameters.memory(Kind.OUTPUT, 1, 0, Type.INT);
        code.when(less(THREAD, wordCount), () -> storeCell(code, words, THREAD, loadCell(code, marks, ownWord())));
        barrier(code);
        code.when(
                less(THREAD, wordCount),
                () -> code.when(notEqual(loadCell(code, words, THREAD), ZERO), () -> {
                    Var start = code.mutable("start", loadCell(code, marks, tile));
                    forRange(
                            code,
                            "word",
                            ZERO,
                            THREAD,
                            ONE,
                            word -> code.assign(start, plus(start, bitCount(loadCell(code, words, word)))));
                    storeCell(code, starts, THREAD, start);
                }));
        barrier(code);
        Expr elements = code.let("elements", times(wordCount, Integer.SIZE));
        forBlock(code, "element", elements, Tile.THREADS, element -> {
            Expr word = loadCell(code, words, Bits.word(element));
            code.when(notEqual(and(word, Bits.bit(element)), ZERO), () -> {
                Expr place = plus(loadCell(code, starts, Bits.word(element)), Bits.countBelow(word, element));
                storeCell(code, indices, place, parameters.index(0, plus(times(tile, elements), element)));
            });
        });
        return new Scheduled(Schedule.COMPACT, Map.of(Size.THREADS, Tile.THREADS), List.of(), code.statements());
    }

    private Expr ownWord() {
        return plus(plus(parameters.get(Kind.TILES, 0), times(tile, wordCount)), THREAD);
    }

    private static Expr bitCount(Expr word) {
        return call(Intrinsic.BIT_COUNT, word);
    }

    private void atomic(Operation operation, Memory memory, Expr index, Expr value) {
        code.add(new LoopStmt.Atomic(List.of(), operation, memory, index, List.of(value)));
    }
}
