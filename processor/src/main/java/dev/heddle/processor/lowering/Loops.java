package dev.heddle.processor.lowering;

import static dev.heddle.processor.ir.Exprs.and;
import static dev.heddle.processor.ir.Exprs.like;
import static dev.heddle.processor.ir.Exprs.select;

import dev.heddle.processor.ir.BinaryOp;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Folding;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.loop.LoopExpr;
import dev.heddle.processor.ir.loop.LoopFunction;
import dev.heddle.processor.ir.loop.LoopStmt;
import dev.heddle.processor.ir.loop.Memory;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Short ways to write the loop IR, for static import. Its arithmetic is for values that cannot overflow. */
public final class Loops {
    public static final Expr THREAD = LoopExpr.Place.THREAD;
    public static final Const ZERO = Const.of(0);
    public static final Const ONE = Const.of(1);

    private Loops() {}

    public static Expr plus(Expr left, Expr right) {
        return bounded(BinaryOp.ADD, left, right);
    }

    public static Expr plus(Expr left, int right) {
        return right < 0 ? minus(left, like(left, -right)) : plus(left, like(left, right));
    }

    public static Expr minus(Expr left, Expr right) {
        return bounded(BinaryOp.SUBTRACT, left, right);
    }

    public static Expr times(Expr left, Expr right) {
        return bounded(BinaryOp.MULTIPLY, left, right);
    }

    public static Expr times(Expr left, int right) {
        return times(left, like(left, right));
    }

    public static Expr shiftedUp(Expr value, Expr bits) {
        return bounded(BinaryOp.SHIFT_LEFT, value, bits);
    }

    public static Expr shiftedDown(Expr value, Expr bits) {
        return bounded(BinaryOp.SHIFT_RIGHT, value, bits);
    }

    public static Expr lowBits(Expr value, Expr bits) {
        return and(value, plus(shiftedUp(ONE, bits), -1));
    }

    public static Expr quotient(Expr dividend, Expr divisor) {
        return new LoopExpr.Unsigned(BinaryOp.DIVIDE, dividend, divisor);
    }

    public static Expr modulo(Expr dividend, Expr divisor) {
        return new LoopExpr.Unsigned(BinaryOp.REMAINDER, dividend, divisor);
    }

    /** Whether {@code 0 <= index < extent}. */
    public static Expr within(Expr index, Expr extent) {
        return new LoopExpr.Unsigned(BinaryOp.LESS, index, extent);
    }

    /** The bits of an {@code int} with zeros above them: for a subscript, its value. */
    public static Expr wide(Expr value) {
        return new LoopExpr.Widened(value);
    }

    public static Expr all(List<Expr> conditions) {
        Expr all = Const.TRUE;
        for (Expr condition : conditions) {
            all = and(all, condition);
        }
        return all;
    }

    public static int log2(int powerOfTwo) {
        return Integer.numberOfTrailingZeros(powerOfTwo);
    }

    /** Reads a cell of the memory's own type. */
    public static Var loadCell(Builder code, Memory memory, Expr index) {
        return loadAs(code, memory.type(), memory, index);
    }

    public static Var loadAs(Builder code, Type type, Memory memory, Expr index) {
        Var value = Var.value(memory.name(), type);
        code.add(new LoopStmt.Load(List.of(value), memory, index));
        return value;
    }

    public static Var loadLanes(Builder code, Memory memory, Expr index, int lanes) {
        Var value = Var.value(memory.name(), memory.type()).withLanes(lanes);
        code.add(new LoopStmt.Load(List.of(value), memory, index));
        return value;
    }

    /** The value with so many lanes, if it is a scalar. */
    public static Expr spread(Builder code, Expr value, int lanes) {
        return code.declare(Var.value("", value.type()).withLanes(lanes), value);
    }

    public static void storeCell(Builder code, Memory memory, Expr index, Expr value) {
        code.add(new LoopStmt.Store(memory, index, List.of(value)));
    }

    public static void barrier(Builder code) {
        code.add(new LoopStmt.Barrier());
    }

    public static void forRange(Builder code, String name, Expr from, Expr to, Expr step, Consumer<Expr> body) {
        Var counter = Var.mutable(name, from.type());
        code.add(new LoopStmt.For(counter, from, to, step, code.capture(() -> body.accept(counter))));
    }

    /** Shares the numbers below {@code count} out among the threads of a block. */
    public static void forBlock(Builder code, String name, Expr count, int threads, Consumer<Expr> body) {
        forRange(code, name, THREAD, count, Const.of(threads), body);
    }

    public static List<Expr> invoke(Builder code, String name, LoopFunction function, List<? extends Expr> arguments) {
        List<Var> results = new ArrayList<>();
        for (Expr result : function.body().results()) {
            results.add(Var.value(name, result.type()).withLanes(result.lanes()));
        }
        code.add(new LoopStmt.Call(results, function, List.copyOf(arguments)));
        return List.copyOf(results);
    }

    public static List<Var> mutables(Builder code, String name, List<? extends Expr> initial) {
        return initial.stream().map(value -> code.mutable(name, value)).toList();
    }

    /** No value may depend on another component's target. */
    public static void assignAll(Builder code, List<Var> targets, List<? extends Expr> values) {
        for (int i = 0; i < targets.size(); i++) {
            code.assign(targets.get(i), values.get(i));
        }
    }

    /** Gives each variable of a queue the value of the one after it. */
    public static void shift(Builder code, List<Var> queue) {
        assignAll(code, queue.subList(0, queue.size() - 1), queue.subList(1, queue.size()));
    }

    public static List<Expr> selectAll(
            Builder code, Expr condition, List<? extends Expr> ifTrue, List<? extends Expr> ifFalse) {
        return IntStream.range(0, ifTrue.size())
                .mapToObj(i -> code.share("value", select(condition, ifTrue.get(i), ifFalse.get(i))))
                .toList();
    }

    public static List<Expr> joined(List<? extends Expr> first, List<? extends Expr> second) {
        List<Expr> all = new ArrayList<>(first);
        all.addAll(second);
        return List.copyOf(all);
    }

    @SuppressWarnings("ReferenceEquality") // Folding gives the node itself back unless it has a simpler one.
    private static Expr bounded(BinaryOp op, Expr left, Expr right) {
        Expr plain = new Expr.Binary(op, left, right);
        Expr folded = Folding.fold(plain);
        return plain == folded ? new LoopExpr.Bounded(op, left, right) : folded;
    }
}
