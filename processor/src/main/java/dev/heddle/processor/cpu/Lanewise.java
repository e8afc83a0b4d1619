package dev.heddle.processor.cpu;

import static dev.heddle.processor.ir.Exprs.cast;

import dev.heddle.processor.cpu.spmd.LaneOperations;
import dev.heddle.processor.ir.BinaryOp;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Tap;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.loop.LoopExpr;
import dev.heddle.processor.lowering.StraightLine;
import dev.heddle.processor.passes.range.IntWidth;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Vectorises a {@link StraightLine}: each operation is done on all lanes. Lanes that belong to no element hold
 * anything, which is harmless since no operation can fail.
 */
final class Lanewise {
    /** A vector is a cache line on every processor. The C compiler cuts it into registers. */
    static final int VECTOR_BYTES = 64;

    private final StraightLine line;
    private final IntWidth widths;

    /** The type in which sums and products are done where they fit it. */
    private final Type narrow;

    /** The greatest cell for which it is right, or -1 for any. */
    private final int mostCell;

    private Lanewise(StraightLine line, Type narrow, List<Tap> smallCells, int mostCell) {
        this.line = line;
        this.narrow = narrow;
        this.mostCell = mostCell;
        this.widths = new IntWidth(
                Stream.concat(line.invariant().stream(), line.operations().stream())
                        .toList(),
                smallCells,
                mostCell);
    }

    static Lanewise of(StraightLine line) {
        return new Lanewise(line, Type.SHORT, List.of(), -1);
    }

    StraightLine line() {
        return line;
    }

    /** As many as fill a vector with the widest cell, while no value in between takes more than two vectors. */
    int lanes(Stream<? extends Expr> cells) {
        int widest = cells.mapToInt(cell -> cell.type().bytes()).max().orElseThrow();
        for (Stmt.Let let : line.operations()) {
            widest = Math.max(
                    widest,
                    widths.fits(let.target(), narrow) ? 1 : let.target().type().bytes() / 2);
        }
        return VECTOR_BYTES / widest;
    }

    /**
     * The same in byte lanes, which is right while the cells are as small as a cellular automaton's. Nothing if no cells are
     * small enough, or if it would be no narrower.
     */
    Optional<Lanewise> onSmallBytes(List<Tap> taps) {
        if (taps.isEmpty() || taps.stream().anyMatch(tap -> tap.type() != Type.BYTE) || needsOnlyBytes()) {
            return Optional.empty();
        }
        return IntStream.iterate(Byte.MAX_VALUE, most -> most > 0, most -> most / 2)
                .mapToObj(most -> new Lanewise(line, Type.BYTE, taps, most))
                .filter(Lanewise::needsOnlyBytes)
                .findFirst();
    }

    /** Whether some of these vectors of bytes have a lane for which it is not right. */
    Expr isTooLarge(Builder code, List<Expr> cells) {
        Expr bits = cells.stream()
                .reduce((one, other) -> code.let("", new LoopExpr.Bounded(BinaryOp.OR, one, other)))
                .orElseThrow();
        return new LoopExpr.Any(new LoopExpr.Bounded(BinaryOp.AND, bits, new Const(Type.BYTE, ~mostCell)));
    }

    private boolean needsOnlyBytes() {
        return line.operations().stream()
                .map(Stmt.Let::target)
                .allMatch(value -> value.type().bytes() == 1 || widths.fits(value, Type.BYTE));
    }

    /** Emits one of the operations, given the values of its operands. */
    Expr apply(Builder code, Stmt.Let operation, UnaryOperator<Expr> valueOf) {
        Expr original = operation.value();
        List<Expr> operands = original.operands().stream().map(valueOf).toList();
        Expr value = original.withOperands(operands);
        // The C compiler narrows the other operations by itself, once these are.
        if (value.lanes() > 1
                && original instanceof Expr.Binary binary
                && Set.of(BinaryOp.ADD, BinaryOp.SUBTRACT, BinaryOp.MULTIPLY).contains(binary.op())
                && Stream.of(operation.target(), binary.left(), binary.right())
                        .allMatch(part -> widths.fits(part, narrow))) {
            value = cast(
                    Type.INT,
                    new LoopExpr.Bounded(binary.op(), cast(narrow, operands.get(0)), cast(narrow, operands.get(1))));
        }
        return code.let("", LaneOperations.legalise(code, value));
    }
}
