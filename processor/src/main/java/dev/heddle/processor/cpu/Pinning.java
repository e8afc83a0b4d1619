package dev.heddle.processor.cpu;

import static dev.heddle.processor.ir.Exprs.less;
import static dev.heddle.processor.lowering.Loops.ZERO;
import static dev.heddle.processor.lowering.Loops.forRange;
import static dev.heddle.processor.lowering.Loops.minus;
import static dev.heddle.processor.lowering.Loops.plus;
import static dev.heddle.processor.lowering.Loops.spread;
import static dev.heddle.processor.lowering.Loops.times;

import dev.heddle.processor.cpu.spmd.LaneOperations;
import dev.heddle.processor.cpu.spmd.ProvenReads;
import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Rewriter;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.Walk;
import dev.heddle.processor.ir.loop.LoopExpr;
import dev.heddle.processor.ir.loop.LoopFunction;
import dev.heddle.processor.ir.loop.LoopStmt;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Fits the functions that an entry calls to a JVM thread which holds arrays pinned. Their local arrays move to scratch
 * memory, where a value with lanes takes as many cells. Their loops use up fuel, and pause for the collector when it runs out: the runtime keeps a call short by
 * giving it few elements, which does not help where one element runs for long.
 */
public final class Pinning extends Rewriter {
    /** What a {@link LoopStmt.Pause} calls. It is no argument: every entry is handed it. */
    public static final LoopExpr.Uniform HOST = new LoopExpr.Uniform("host", Type.LONG);

    /** In units of {@link #cost}: about a millisecond at most, and a hundred times what a pause takes in vector code. */
    private static final int FUEL = 1 << 21;

    private static final int READ_COST = 16;

    private static final int TRANSCENDENTAL_COST = 256;

    /** A remainder takes two turns of a loop for each power of two between its operands. */
    private static final int REMAINDER_COST = 4096;

    private static final int CLEARED_AT_ONCE = 16;

    private final Scratch scratch;

    /** The fuel between calls. */
    private final Run tank;

    private final Map<LoopFunction, LoopFunction> fitted = new HashMap<>();

    Pinning(Scratch scratch) {
        this.scratch = scratch;
        this.tank = scratch.fixedInt();
    }

    /** An estimate of the operations, with one turn of each loop. */
    static int cost(List<Stmt> statements) {
        long cost = 1;
        for (Stmt statement : Walk.all(Stmt.class, statements)) {
            if (statement instanceof Stmt.Declare declare) {
                cost += declare.array().size();
            } else if (statement instanceof Stmt.Read
                    || statement instanceof Stmt.Divide
                    || statement instanceof LoopStmt.Load) {
                cost += READ_COST;
            } else if (statement instanceof LoopStmt.Call call
                    && !call.function().isCold()) {
                cost += cost(call.function().body().statements());
            } else {
                cost += statement.operands().stream().mapToInt(Pinning::cost).sum();
            }
        }
        return (int) Math.min(cost, 1 << 24);
    }

    private static int cost(Expr expression) {
        int own = LaneOperations.isRemainder(expression)
                ? REMAINDER_COST
                : expression instanceof Expr.Call call && call.function().isTranscendental()
                        ? TRANSCENDENTAL_COST
                        : expression.operands().isEmpty() ? 0 : 1;
        return own + expression.operands().stream().mapToInt(Pinning::cost).sum();
    }

    @Override
    protected void statement(Stmt statement, List<Stmt> out) {
        if (statement instanceof LoopStmt.Call call) {
            LoopFunction function = fitted.get(call.function());
            if (function == null) {
                // Fitting one adds those that it calls.
                function = fit(call.function());
                fitted.put(call.function(), function);
            }
            out.add(new LoopStmt.Call(call.declared(), function, call.operands()));
        } else {
            super.statement(statement, out);
        }
    }

    private LoopFunction fit(LoopFunction function) {
        List<Stmt> statements = function.body().statements();
        Builder code = new Builder();
        boolean loops = Walk.any(statements, Stmt.Loop.class::isInstance);
        Var fuel = code.mutable("fuel", loops ? tank.load(code, ZERO, 1).get(0) : ZERO);
        code.addAll(new Inside(fuel).rewrite(statements));
        if (loops) {
            tank.store(code, ZERO, List.of(fuel));
        }
        List<Stmt> all = code.statements();
        return new LoopFunction(
                function.name(),
                function.parameters(),
                new Body(
                        loops ? all : all.subList(1, all.size()),
                        function.body().results()),
                function.isCold());
    }

    private final class Inside extends Rewriter {
        private final Var fuel;
        private final Map<Array, Run> arrays = new HashMap<>();

        Inside(Var fuel) {
            this.fuel = fuel;
        }

        @Override
        protected void statement(Stmt statement, List<Stmt> out) {
            Builder code = new Builder();
            if (statement instanceof Stmt.Loop loop) {
                code.add(new Stmt.Loop(loop.label(), code.capture(() -> {
                    burn(code, Const.of(cost(loop.body())));
                    code.addAll(rewrite(loop.body()));
                })));
            } else if (statement instanceof LoopStmt.For turns && ProvenReads.isTurns(turns)) {
                // Proven turns are paid for together. They lie in a loop, which pauses after them.
                code.assign(fuel, minus(fuel, times(turns.to(), Math.min(cost(turns.body()), FUEL >> 6))));
                code.add(turns.withNested(List.of(rewrite(turns.body()))));
            } else if (statement instanceof Stmt.Declare declare) {
                Array.Local array = declare.array();
                forRange(
                        code,
                        "cell",
                        ZERO,
                        Const.of(array.size()),
                        Const.of(CLEARED_AT_ONCE),
                        cell -> cells(array)
                                .store(code, cell, List.of(spread(code, Const.zero(array.type()), CLEARED_AT_ONCE))));
            } else if (statement instanceof Stmt.Read read && read.array() instanceof Array.Local array) {
                code.declare(
                        read.target(),
                        cells(array)
                                .load(
                                        code,
                                        position(array, read.subscripts()),
                                        read.target().lanes())
                                .get(0));
            } else if (statement instanceof Stmt.Write write) {
                cells(write.array()).store(code, position(write.array(), write.subscripts()), List.of(write.value()));
            } else if (statement instanceof LoopStmt.Call) {
                Pinning.this.statement(statement, out);
            } else {
                super.statement(statement, out);
            }
            out.addAll(code.statements());
        }

        private void burn(Builder code, Expr amount) {
            code.assign(fuel, minus(fuel, amount));
            code.when(less(fuel, ZERO), () -> {
                code.add(new LoopStmt.Pause(HOST));
                code.assign(fuel, Const.of(FUEL));
            });
        }

        private Run cells(Array.Local array) {
            return arrays.computeIfAbsent(
                    array, key -> scratch.take(List.of(array.type()), array.size() + CLEARED_AT_ONCE));
        }

        private static Expr position(Array.Local array, List<Expr> subscripts) {
            Expr position = ZERO;
            for (int axis = 0; axis < subscripts.size(); axis++) {
                position = plus(times(position, array.shape().get(axis)), subscripts.get(axis));
            }
            return position;
        }
    }
}
