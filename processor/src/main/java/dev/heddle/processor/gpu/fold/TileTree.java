package dev.heddle.processor.gpu.fold;

import static dev.heddle.processor.ir.Exprs.equal;
import static dev.heddle.processor.ir.Exprs.greater;
import static dev.heddle.processor.ir.Exprs.min;
import static dev.heddle.processor.lowering.Loops.ONE;
import static dev.heddle.processor.lowering.Loops.THREAD;
import static dev.heddle.processor.lowering.Loops.ZERO;
import static dev.heddle.processor.lowering.Loops.assignAll;
import static dev.heddle.processor.lowering.Loops.barrier;
import static dev.heddle.processor.lowering.Loops.forBlock;
import static dev.heddle.processor.lowering.Loops.forRange;
import static dev.heddle.processor.lowering.Loops.log2;
import static dev.heddle.processor.lowering.Loops.lowBits;
import static dev.heddle.processor.lowering.Loops.minus;
import static dev.heddle.processor.lowering.Loops.mutables;
import static dev.heddle.processor.lowering.Loops.plus;
import static dev.heddle.processor.lowering.Loops.shiftedDown;
import static dev.heddle.processor.lowering.Loops.shiftedUp;
import static dev.heddle.processor.lowering.Loops.times;

import dev.heddle.processor.gpu.thread.Accumulator;
import dev.heddle.processor.gpu.thread.SharedValues;
import dev.heddle.processor.gpu.tile.Tile;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.loop.LoopStmt;
import dev.heddle.processor.lowering.KernelCode;
import dev.heddle.processor.lowering.Parameters;
import dev.heddle.processor.lowering.Words;
import dev.heddle.runtime.format.Argument.Kind;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Folds the segments of a tile in the promised order.
 *
 * <p>Padded to powers of two and laid end to end, last axis lowest, the folded axes form one binary tree, and a segment
 * is a subtree of it. Each thread folds its neighbouring slots, shuffles fold a warp, and one thread a segment does the
 * few levels above. Afterwards every slot holds the total of the largest aligned block that it ends.
 */
final class TileTree {
    /**
     * A folded segment.
     *
     * @param number in its tile
     * @param lastSlot the rank of the slot that holds its total
     * @param coordinates among all segments of the launch
     */
    record Segment(Expr number, Expr lastSlot, List<Expr> coordinates, List<Expr> total) {}

    private final Builder code;
    private final Parameters parameters;
    private final Accumulator accumulator;
    private final TileShape shape;
    private final SharedValues slots;
    private final Expr usedSlots;
    private final Expr depth;

    TileTree(Builder code, KernelCode kernel, Accumulator accumulator, TileShape shape) {
        this.code = code;
        this.parameters = kernel.parameters();
        this.usedSlots = shape.usedSlots(kernel);
        this.accumulator = accumulator;
        this.shape = shape;
        this.slots = new SharedValues(code, "slots", accumulator.types(), shape.tileSlots());
        this.depth = parameters.get(Kind.DEPTH);
    }

    /** The slots by rank. */
    SharedValues slots() {
        return slots;
    }

    /** Folds the slots once all threads have written theirs, and visits each segment that is in the index space. */
    void fold(Tile tile, Consumer<Segment> visitor) {
        barrier(code);
        Expr first = code.let("first", times(THREAD, shape.slots()));
        List<List<Var>> own = IntStream.range(0, shape.slots())
                .mapToObj(slot -> mutables(code, "block", slots.get(plus(first, slot))))
                .toList();
        foldOwn(own);
        int levels = log2(shape.slots());
        if (shape.threads() >= LoopStmt.SHUFFLE_WIDTH) {
            foldWarp(own.get(own.size() - 1));
            levels += log2(LoopStmt.SHUFFLE_WIDTH);
        }
        for (int slot = own.size() - 1; slot >= 0; slot -= 2) {
            slots.put(plus(first, slot), own.get(slot));
        }
        barrier(code);
        int done = levels;
        forBlock(code, "segment", shiftedDown(usedSlots, depth), shape.threads(), number -> {
            Expr start = code.let("start", shiftedUp(number, depth));
            Expr end = code.let("end", plus(start, shiftedUp(ONE, depth)));
            List<Expr> coordinates = tile.segment(code, start);
            code.when(parameters.allBelow(coordinates, Kind.SEGMENTS), () -> {
                foldAlone(start, end, done);
                visitor.accept(new Segment(number, plus(end, -1), coordinates, slots.get(plus(end, -1))));
            });
        });
    }

    private void foldOwn(List<List<Var>> own) {
        for (int level = 0; level < log2(own.size()); level++) {
            int half = 1 << level;
            code.when(greater(depth, Const.of(level)), () -> {
                for (int end = 2 * half - 1; end < own.size(); end += 2 * half) {
                    assignAll(code, own.get(end), accumulator.fold(code, own.get(end - half), own.get(end)));
                }
            });
        }
    }

    private void foldWarp(List<Var> block) {
        Expr levels =
                code.let("levels", min(plus(depth, -log2(shape.slots())), Const.of(log2(LoopStmt.SHUFFLE_WIDTH))));
        forRange(code, "level", ZERO, levels, ONE, level -> {
            List<Expr> sent = Words.split(block);
            List<Var> received =
                    sent.stream().map(word -> Var.value("left", Type.INT)).toList();
            code.add(new LoopStmt.Shuffle(received, shiftedUp(ONE, level), sent));
            code.when(
                    equal(lowBits(plus(THREAD, 1), plus(level, 1)), ZERO),
                    () -> assignAll(
                            code, block, accumulator.fold(code, Words.join(accumulator.types(), received), block)));
        });
    }

    private void foldAlone(Expr start, Expr end, int firstLevel) {
        forRange(code, "level", Const.of(firstLevel), depth, ONE, level -> {
            Expr half = code.let("half", shiftedUp(ONE, level));
            forRange(
                    code,
                    "last",
                    plus(plus(start, times(half, 2)), -1),
                    end,
                    times(half, 2),
                    last -> slots.put(last, accumulator.fold(code, slots.get(minus(last, half)), slots.get(last))));
        });
    }
}
