package dev.heddle.processor.lowering;

import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.Walk;
import dev.heddle.processor.ir.loop.LoopStmt;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Drops the values that a schedule named and then had no use for, and with them the arguments that only they read. */
public final class UnusedValues {
    private final Set<Expr> used = new HashSet<>();

    private final Consumer<Expr> user = this::use;

    private UnusedValues() {}

    public static List<Stmt> remove(List<Stmt> statements) {
        return new UnusedValues().sweep(statements);
    }

    public static Body remove(Body body) {
        UnusedValues values = new UnusedValues();
        body.results().forEach(result -> Walk.expressions(result, values.user));
        return new Body(values.sweep(body.statements()), body.results());
    }

    private List<Stmt> sweep(List<Stmt> statements) {
        List<Stmt> kept = new ArrayList<>(statements.size());
        for (int i = statements.size() - 1; i >= 0; i--) {
            Stmt statement = statements.get(i);
            if (!isUnused(statement)) {
                kept.add(withNestedSwept(statement));
                Walk.operands(statement, user);
            }
        }
        Collections.reverse(kept);
        return kept;
    }

    private void use(Expr part) {
        if (part instanceof Var) {
            used.add(part);
        }
    }

    private Stmt withNestedSwept(Stmt statement) {
        List<List<Stmt>> nested = statement.nested();
        if (nested.isEmpty()) {
            return statement;
        }
        List<List<Stmt>> swept = new ArrayList<>(nested.size());
        for (List<Stmt> statements : nested) {
            swept.add(sweep(statements));
        }
        return statement.withNested(swept);
    }

    private boolean isUnused(Stmt statement) {
        if (statement instanceof LoopStmt.Load load) {
            for (Var variable : load.declared()) {
                if (!isUnused(variable)) {
                    return false;
                }
            }
            return true;
        }
        return statement instanceof Stmt.Let let && isUnused(let.target());
    }

    private boolean isUnused(Var variable) {
        return !variable.isMutable() && !used.contains(variable);
    }
}
