package dev.heddle.processor.lowering;

import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.Walk;
import dev.heddle.processor.ir.loop.LoopStmt;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Drops the values that a schedule named and then had no use for, and with them the arguments that only they read. */
public final class UnusedValues {
    private final Set<Expr> used = new HashSet<>();

    private UnusedValues() {}

    public static List<Stmt> remove(List<Stmt> statements) {
        return new UnusedValues().sweep(statements);
    }

    public static Body remove(Body body) {
        UnusedValues values = new UnusedValues();
        body.results().forEach(result -> Walk.expressions(result, values.used::add));
        return new Body(values.sweep(body.statements()), body.results());
    }

    private List<Stmt> sweep(List<Stmt> statements) {
        Deque<Stmt> kept = new ArrayDeque<>();
        for (int i = statements.size() - 1; i >= 0; i--) {
            Stmt statement = statements.get(i);
            if (statement.declared().stream().noneMatch(variable -> variable.isMutable() || used.contains(variable))) {
                if (statement instanceof Stmt.Let || statement instanceof LoopStmt.Load) {
                    continue;
                }
            }
            kept.addFirst(statement.withNested(
                    statement.nested().stream().map(this::sweep).toList()));
            statement
                    .operands()
                    .forEach(operand -> Walk.expressions(operand, part -> {
                        if (part instanceof Var) {
                            used.add(part);
                        }
                    }));
        }
        return List.copyOf(kept);
    }
}
