package dev.heddle.processor.cpu.spmd;

import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.Walk;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Follows an index through a body's data, without regard to its branches. */
public final class Dependence {
    private Dependence() {}

    /** The index and the variables that are computed from it. What comes from a local array counts too. */
    public static Set<Expr> on(Var index, Body body) {
        Set<Expr> dependent = new HashSet<>(Set.of(index));
        for (int known = 0; known < dependent.size(); ) {
            known = dependent.size();
            Walk.statements(body.statements(), statement -> {
                if (uses(statement, dependent)
                        || (statement instanceof Stmt.Read read && read.array() instanceof Array.Local)) {
                    dependent.addAll(
                            statement instanceof Stmt.Assign assign ? List.of(assign.target()) : statement.declared());
                }
            });
        }
        return dependent;
    }

    /** Whether some branch looks at one of these variables. */
    static boolean steers(Set<Expr> variables, Body body) {
        return Walk.any(body.statements(), statement -> statement instanceof Stmt.If && uses(statement, variables));
    }

    private static boolean uses(Stmt statement, Set<Expr> variables) {
        return statement.operands().stream().anyMatch(operand -> uses(operand, variables));
    }

    private static boolean uses(Expr value, Set<Expr> variables) {
        return value instanceof Var
                ? variables.contains(value)
                : value.operands().stream().anyMatch(operand -> uses(operand, variables));
    }
}
