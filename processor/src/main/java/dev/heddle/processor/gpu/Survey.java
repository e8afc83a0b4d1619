package dev.heddle.processor.gpu;

import dev.heddle.processor.gpu.thread.Vectors;
import dev.heddle.processor.ir.BinaryOp;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Intrinsic;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.Walk;
import dev.heddle.processor.ir.loop.Ambient;
import dev.heddle.processor.ir.loop.LoopExpr;
import dev.heddle.processor.ir.loop.LoopFunction;
import dev.heddle.processor.ir.loop.LoopStmt;
import dev.heddle.runtime.format.GpuModule.Need;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** What an entry or function uses and needs. Entries run to thousands of statements, so one walk finds it all. */
final class Survey {
    private final boolean fastMath;

    /** Those of the functions, which a kernel's entries have in common. */
    private final Map<LoopFunction, Survey> known;

    private final Consumer<Expr> nodes = this::node;
    private final Set<Ambient> ambients = new HashSet<>();
    private final Set<Need> needs = EnumSet.noneOf(Need.class);
    private long localBytes;
    private boolean shuffles;
    private boolean asksToWait;

    Survey(Body body, boolean fastMath, Map<LoopFunction, Survey> known) {
        this.fastMath = fastMath;
        this.known = known;
        Walk.statements(body.statements(), this::statement);
        body.results().forEach(result -> Walk.expressions(result, nodes));
    }

    Set<Ambient> ambients() {
        return ambients;
    }

    /** What a device must have to give Java's results. */
    Set<Need> needs() {
        return needs;
    }

    /** Of its local arrays. Each call counts, since functions are inlined. */
    long localBytes() {
        return localBytes;
    }

    boolean shuffles() {
        return shuffles;
    }

    /** Whether it depends on {@link LoopExpr.Place#BLOCKS_MAY_WAIT}. */
    boolean asksToWait() {
        return asksToWait;
    }

    private void statement(Stmt statement) {
        Walk.operands(statement, nodes);
        if (statement instanceof Stmt.Let || statement instanceof Stmt.Assign) {
            return;
        }
        for (Var variable : statement.declared()) {
            type(variable.type());
        }
        if (statement instanceof LoopStmt.Access access) {
            ambients.add(access.memory());
            if (access instanceof LoopStmt.Atomic atomic && atomic.type() == Type.LONG) {
                needs.add(Need.LONG_ATOMICS);
            }
        } else if (statement instanceof LoopStmt.Call call) {
            call(call.function());
        } else if (statement instanceof Stmt.Declare declare) {
            // An array may start on a boundary of its own.
            localBytes += (long) declare.array().size() * declare.array().type().bytes() + Vectors.BYTES;
        } else if (statement instanceof LoopStmt.Shuffle) {
            shuffles = true;
        }
    }

    private void call(LoopFunction function) {
        Survey called = known.get(function);
        if (called == null) {
            called = new Survey(function.body(), fastMath, known);
            known.put(function, called);
        }
        ambients.addAll(function.ambients());
        needs.addAll(called.needs);
        localBytes += called.localBytes;
    }

    private void node(Expr node) {
        if (node instanceof LoopExpr.Bounded) {
            return;
        }
        Type type = node.type();
        type(type);
        if (node instanceof LoopExpr.Uniform uniform) {
            ambients.add(uniform);
        } else if (node == LoopExpr.Place.BLOCKS_MAY_WAIT) {
            asksToWait = true;
        } else if (!fastMath && !(node instanceof Var || node instanceof Const || node instanceof Expr.Select)) {
            operation(node, type);
        }
    }

    private void operation(Expr node, Type type) {
        List<Expr> operands = node.operands();
        if (!operands.isEmpty() && (type == Type.FLOAT || operands.get(0).type() == Type.FLOAT)) {
            needs.add(Need.FLOAT_DENORMALS);
            if ((node instanceof Expr.Binary binary && binary.op() == BinaryOp.DIVIDE)
                    || (node instanceof Expr.Call call && call.function() == Intrinsic.SQRT)) {
                needs.add(Need.EXACT_FLOAT_DIVIDE_AND_SQRT);
            }
        }
    }

    private void type(Type type) {
        if (type == Type.DOUBLE) {
            needs.add(Need.DOUBLE);
        }
    }
}
