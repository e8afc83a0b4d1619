package dev.heddle.processor.gpu.thread;

import static dev.heddle.processor.ir.Exprs.and;
import static dev.heddle.processor.ir.Exprs.cast;
import static dev.heddle.processor.ir.Exprs.equal;
import static dev.heddle.processor.ir.Exprs.like;
import static dev.heddle.processor.ir.Exprs.not;
import static dev.heddle.processor.ir.Exprs.notEqual;
import static dev.heddle.processor.ir.Exprs.or;
import static dev.heddle.processor.ir.Exprs.shiftLeft;
import static dev.heddle.processor.ir.Exprs.shiftRight;
import static dev.heddle.processor.ir.Exprs.xor;
import static dev.heddle.processor.lowering.Loops.ONE;
import static dev.heddle.processor.lowering.Loops.ZERO;
import static dev.heddle.processor.lowering.Loops.times;

import dev.heddle.annotations.Op;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.loop.LoopStmt;
import dev.heddle.processor.ir.loop.LoopStmt.Atomic.Operation;
import dev.heddle.processor.ir.loop.Memory;
import dev.heddle.processor.lowering.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Indivisible updates of cells of any type, made from the few atomics that every target has. */
public final class Atomics {
    /**
     * A place for a value. Memory of a narrow type is reached through the {@code int} around the cell; other memory
     * holds the value as a word.
     */
    public record Cell(Memory memory, Expr index, Type type) {
        private int cellsPerWord() {
            return Math.max(1, Integer.BYTES / memory.type().bytes());
        }

        private Expr wordIndex() {
            return and(index, like(index, -cellsPerWord()));
        }

        private Expr shift() {
            return times(and(cast(Type.INT, index), Const.of(cellsPerWord() - 1)), Byte.SIZE * type.bytes());
        }

        private Expr extract(Expr word) {
            return Words.fromWord(type, shiftRight(word, shift()));
        }

        private Expr insert(Expr word, Expr value) {
            return cellsPerWord() == 1
                    ? Words.toWord(value)
                    : or(
                            and(word, not(shiftLeft(Words.fieldMask(type), shift()))),
                            shiftLeft(Words.toField(value), shift()));
        }
    }

    private Atomics() {}

    static Expr compareAndSwap(Builder code, Memory memory, Expr index, Expr expected, Expr value) {
        return fetch(code, Operation.COMPARE_AND_SWAP, value.type(), memory, index, expected, value);
    }

    public static Expr fetch(Builder code, Operation operation, Type type, Memory memory, Expr index, Expr... values) {
        Var found = Var.value("found", type);
        code.add(new LoopStmt.Atomic(List.of(found), operation, memory, index, List.of(values)));
        return found;
    }

    public static Expr load(Builder code, Cell cell) {
        return cell.extract(loadWord(code, cell));
    }

    public static void store(Builder code, Cell cell, Expr value) {
        if (cell.cellsPerWord() == 1) {
            apply(code, Operation.STORE, cell, value);
        } else {
            update(code, cell, old -> value);
        }
    }

    /** Replaces the value by a function of it, trying again until no other thread comes between. */
    static void update(Builder code, Cell cell, UnaryOperator<Expr> function) {
        Var seen = code.mutable("seen", loadWord(code, cell));
        code.loop("update", done -> {
            Expr next = code.let("next", cell.insert(seen, function.apply(cell.extract(seen))));
            code.leaveIf(equal(next, seen), done);
            Expr found = compareAndSwap(code, cell.memory(), cell.wordIndex(), seen, next);
            code.leaveIf(equal(found, seen), done);
            code.assign(seen, found);
        });
    }

    /** Merges into one component of an operator that treats its components apart, or has only one. */
    public static void merge(Builder code, Accumulator accumulator, int component, Cell cell, Expr value) {
        Optional<Operation> own = nativeOperation(accumulator.operator().builtIn(), cell.type());
        if (own.isPresent()) {
            apply(code, own.get(), cell, value);
            return;
        }
        update(code, cell, old -> {
            List<Expr> left = new ArrayList<>(accumulator.operator().identity());
            List<Expr> right = new ArrayList<>(left);
            left.set(component, old);
            right.set(component, value);
            return accumulator.apply(code, left, right).get(component);
        });
    }

    /** Float additions are left out because the hardware's flush denormals, and others because OpenCL lacks them. */
    public static Optional<Operation> nativeOperation(@Nullable Op op, Type type) {
        if (op == null || op == Op.PRODUCT || !(type == Type.INT || (type == Type.LONG && op == Op.SUM))) {
            return Optional.empty();
        }
        return Optional.of(op == Op.SUM ? Operation.ADD : Operation.valueOf(op.name()));
    }

    /**
     * Runs the action while holding a lock. The action must stay inside the loop, or a warp that runs in lockstep would
     * wait for its own lane. Both ways to the loop's test therefore bring a value that no compiler can predict.
     */
    public static void locked(Builder code, Memory locks, Expr index, Runnable action) {
        code.loop("lock", released -> {
            Expr held = compareAndSwap(code, locks, index, ZERO, ONE);
            Var done = code.mutable("done", xor(held, ONE));
            code.when(equal(held, ZERO), () -> {
                code.add(new LoopStmt.Fence(locks.isShared()));
                action.run();
                code.add(new LoopStmt.Fence(locks.isShared()));
                code.assign(done, fetch(code, Operation.EXCHANGE, Type.INT, locks, index, ZERO));
            });
            code.leaveIf(notEqual(done, ZERO), released);
        });
    }

    private static Expr loadWord(Builder code, Cell cell) {
        return fetch(code, Operation.LOAD, Words.type(cell.type()), cell.memory(), cell.wordIndex());
    }

    private static void apply(Builder code, Operation operation, Cell cell, Expr value) {
        code.add(new LoopStmt.Atomic(List.of(), operation, cell.memory(), cell.index(), List.of(Words.toWord(value))));
    }
}
