package dev.heddle.processor.gpu;

import dev.heddle.processor.ir.BinaryOp;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Intrinsic;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.Walk;
import dev.heddle.processor.ir.loop.LoopEntry;
import dev.heddle.processor.ir.loop.LoopFunction;
import dev.heddle.processor.ir.loop.LoopStmt;
import dev.heddle.runtime.format.GpuModule.Need;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Finds what a device without warps must have to run entries with Java's results. */
final class Needs {
    private final boolean fastMath;
    private final Set<Need> needs = EnumSet.noneOf(Need.class);
    private final Set<LoopFunction> visited = new HashSet<>();

    private Needs(boolean fastMath) {
        this.fastMath = fastMath;
    }

    static List<Need> of(List<LoopEntry> entries, boolean fastMath) {
        Needs finder = new Needs(fastMath);
        for (LoopEntry entry : entries) {
            entry.parameters().forEach(parameter -> finder.visit(parameter.type()));
            finder.visit(new Body(entry.statements(), List.of()));
        }
        return List.copyOf(finder.needs);
    }

    private void visit(Body body) {
        Walk.expressions(body, this::visit);
        Walk.statements(body.statements(), statement -> {
            for (Var variable : statement.declared()) {
                visit(variable.type());
            }
            if (statement instanceof LoopStmt.Atomic atomic && atomic.type() == Type.LONG) {
                needs.add(Need.LONG_ATOMICS);
            } else if (statement instanceof LoopStmt.Call call && visited.add(call.function())) {
                visit(call.function().body());
            }
        });
    }

    private void visit(Expr expression) {
        Type type = expression.type();
        visit(type);
        if (fastMath || expression instanceof Var || expression instanceof Expr.Select) {
            return;
        }
        List<Expr> operands = expression.operands();
        if (!operands.isEmpty() && (type == Type.FLOAT || operands.get(0).type() == Type.FLOAT)) {
            needs.add(Need.FLOAT_DENORMALS);
            if ((expression instanceof Expr.Binary binary && binary.op() == BinaryOp.DIVIDE)
                    || (expression instanceof Expr.Call call && call.function() == Intrinsic.SQRT)) {
                needs.add(Need.EXACT_FLOAT_DIVIDE_AND_SQRT);
            }
        }
    }

    private void visit(Type type) {
        if (type == Type.DOUBLE) {
            needs.add(Need.DOUBLE);
        }
    }
}
