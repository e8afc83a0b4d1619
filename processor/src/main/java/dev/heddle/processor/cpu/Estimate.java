package dev.heddle.processor.cpu;

import dev.heddle.processor.cpu.spmd.ProvenReads;
import dev.heddle.processor.ir.BinaryOp;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Intrinsic;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.Walk;
import dev.heddle.processor.ir.loop.LoopExpr;
import dev.heddle.processor.ir.loop.LoopStmt;
import dev.heddle.processor.lowering.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What a function typically costs, in scalar instructions. It only has to rank the ways of computing one kernel, and to
 * say roughly whether a call repays more threads.
 */
final class Estimate {
    /** How often a loop is taken to go round. */
    private static final int TURNS = 8;

    /** Lanes that have left a loop wait for the last. */
    private static final double IDLING = 1.5;

    /** A processor issues half as many operations on vectors, or moves of a single lane, as operations on scalars. */
    private static final int VECTOR = 2;

    private static final int DIVISION = 8;

    /** A choice between scalars may become a branch that is mispredicted, and otherwise holds up what follows. */
    private static final int CHOICE = 6;

    private static final int FORMULA_CHAIN = 20;

    /** Copies of a longer one are not worth their build time. */
    private static final int MOST_FORMULA_STATEMENTS = 600;

    private final boolean takesColdPaths;

    private Estimate(boolean takesColdPaths) {
        this.takesColdPaths = takesColdPaths;
    }

    static int typical(Body body) {
        return new Estimate(false).rounded(body);
    }

    /** Where no array has dense rows, so that every read which hopes for them is gathered. */
    static int strided(Body body) {
        return new Estimate(true).rounded(body);
    }

    /** Of so many plain operations on vectors. */
    static int vectors(int operations) {
        return VECTOR * operations;
    }

    /** The most bytes of vectors that are live at once, which is about what may be spilled to the stack. */
    static int liveBytes(Body body) {
        List<Stmt> statements = Walk.all(Stmt.class, body.statements());
        Set<Expr> live = new HashSet<>(body.results());
        int bytes = live.stream().mapToInt(Estimate::vectorBytes).sum();
        int most = bytes;
        for (int i = statements.size() - 1; i >= 0; i--) {
            for (Var declared : statements.get(i).declared()) {
                bytes -= live.remove(declared) ? vectorBytes(declared) : 0;
            }
            List<Expr> used = new ArrayList<>();
            statements.get(i).operands().forEach(operand -> Walk.expressions(operand, used::add));
            for (Expr value : used) {
                bytes += value instanceof Var && live.add(value) ? vectorBytes(value) : 0;
            }
            most = Math.max(most, bytes);
        }
        return most;
    }

    /** The most operations that each wait for the one before, in one pass through the statements. */
    static int longestChain(List<? extends Stmt> statements) {
        Map<Expr, Integer> depths = new HashMap<>();
        for (Stmt statement : Walk.all(Stmt.class, List.copyOf(statements))) {
            int depth = statement.operands().stream()
                    .mapToInt(operand -> depth(operand, depths))
                    .max()
                    .orElse(0);
            statement.declared().forEach(variable -> depths.put(variable, depth));
            if (statement instanceof Stmt.Assign assign) {
                depths.merge(assign.target(), depth, Math::max);
            }
        }
        return depths.values().stream().max(Integer::compare).orElse(0);
    }

    /**
     * Whether the statements are like an elementary function: too long a chain for a processor to overlap it with the next
     * vector's, and too little beside it to fill the waits. Several vectors at once then take little more time than one.
     */
    static boolean isFormula(List<? extends Stmt> statements) {
        int longest = longestChain(statements), size = Walk.size(List.copyOf(statements));
        return longest >= FORMULA_CHAIN && 6 * longest >= size && size <= MOST_FORMULA_STATEMENTS;
    }

    private static int depth(Expr value, Map<Expr, Integer> depths) {
        return value.operands().stream()
                .mapToInt(operand -> 1 + depth(operand, depths))
                .max()
                .orElseGet(() -> depths.getOrDefault(value, 0));
    }

    private static int vectorBytes(Expr value) {
        return value.lanes() == 1 ? 0 : value.lanes() * Words.type(value.type()).bytes();
    }

    private int rounded(Body body) {
        return (int) Math.min(1 + of(body), 1 << 24);
    }

    private double of(Body body) {
        return of(body.statements())
                + body.results().stream().mapToDouble(Estimate::of).sum();
    }

    private double of(List<Stmt> statements) {
        return statements.stream().mapToDouble(this::of).sum();
    }

    private double of(Stmt statement) {
        double operands =
                statement.operands().stream().mapToDouble(Estimate::of).sum();
        if (statement instanceof Stmt.If branch) {
            return operands + Math.max(of(branch.ifTrue()), of(branch.ifFalse()));
        } else if (statement instanceof Stmt.Loop loop) {
            Optional<LoopStmt.For> proven = Walk.all(LoopStmt.For.class, loop.body()).stream()
                    .filter(turns -> ProvenReads.isTurns(turns)
                            && !takesColdPaths
                            && !Walk.any(loop.body(), Stmt.Loop.class::isInstance))
                    .findFirst();
            boolean divergent = Walk.any(loop.body(), Estimate::leavesWhenIdle);
            return TURNS
                    * (divergent ? IDLING : 1)
                    * of(proven.map(LoopStmt.For::body).orElse(loop.body()));
        } else if (statement instanceof LoopStmt.Call call) {
            return call.function().isCold() && !takesColdPaths
                    ? 0
                    : operands + of(call.function().body());
        } else if (statement instanceof Stmt.Declare declare) {
            return (double) declare.array().size() * declare.array().type().bytes() / Lanewise.VECTOR_BYTES;
        }
        boolean accesses = statement instanceof LoopStmt.Access
                || statement instanceof Stmt.Read
                || statement instanceof Stmt.Write;
        return operands
                + (accesses ? 1 : 0)
                + statement.nested().stream().mapToDouble(this::of).sum();
    }

    private static boolean leavesWhenIdle(Stmt statement) {
        return statement instanceof Stmt.If branch
                && branch.condition() instanceof Expr.Unary not
                && not.operand() instanceof LoopExpr.Any any
                && any.operand() instanceof Var;
    }

    private static double of(Expr value) {
        if (value instanceof Var || value instanceof Const) {
            return 0;
        }
        double operands = value.operands().stream().mapToDouble(Estimate::of).sum();
        if (value instanceof LoopExpr.Pack pack) {
            return operands
                    + VECTOR
                            * pack.operands().stream()
                                    .filter(lane -> !(lane instanceof Const))
                                    .count();
        } else if (value instanceof LoopExpr.Permute permute && permute.lanes() == 1) {
            return VECTOR;
        } else if (value instanceof Expr.Select && value.lanes() == 1) {
            return operands + CHOICE;
        } else if (value.operands().isEmpty() || value instanceof LoopExpr.Widened) {
            return operands;
        }
        int registers = (vectorBytes(value) + Lanewise.VECTOR_BYTES - 1) / Lanewise.VECTOR_BYTES;
        return operands + (isSlow(value) ? DIVISION : 1) * (registers == 0 ? 1 : VECTOR * registers);
    }

    private static boolean isSlow(Expr value) {
        return (value instanceof Expr.Call call
                        && (call.function() == Intrinsic.SQRT || call.function().isTranscendental()))
                || (value instanceof Expr.Binary binary
                        && (binary.op() == BinaryOp.DIVIDE || binary.op() == BinaryOp.REMAINDER)
                        && !(binary.right() instanceof Const && binary.type().isIntOrLong()));
    }
}
