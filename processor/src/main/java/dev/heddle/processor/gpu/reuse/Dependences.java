package dev.heddle.processor.gpu.reuse;

import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.Walk;
import dev.heddle.processor.ir.loop.LoopStmt;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The indices on which each value of a loop nest may depend, as one bit for each. */
final class Dependences {
    private final Map<Var, Integer> indices = new HashMap<>();
    private final Map<Var, Stmt> definitions = new HashMap<>();
    private boolean settled;

    /** Takes the indices that differ between elements, by their position among the kernel's. */
    Dependences(LoopNest nest, Map<Var, Integer> positions) {
        positions.forEach((index, position) -> indices.put(index, 1 << position));
        Walk.statements(
                nest.body().statements(),
                statement -> LoopNest.defined(statement).ifPresent(value -> definitions.put(value, statement)));
        while (!settled) {
            settled = true;
            Walk.statements(nest.body().statements(), this::propagate);
        }
    }

    int of(Expr expression) {
        return of(List.of(expression));
    }

    /** For a branch, those of all that is in it. */
    int of(Stmt statement) {
        int[] all = {0};
        Walk.statements(List.of(statement), part -> all[0] |= of(part.operands()) | of(changed(part)));
        return all[0];
    }

    /** The statement that gives an immutable variable its value, unless that is a parameter or counts turns. */
    Optional<Stmt> definition(Var value) {
        return Optional.ofNullable(definitions.get(value));
    }

    private int of(List<? extends Expr> expressions) {
        return LoopNest.variables(List.copyOf(expressions)).stream()
                .mapToInt(variable -> indices.getOrDefault(variable, 0))
                .reduce(0, (first, second) -> first | second);
    }

    /** A branch is repeated as a whole, so each variable that it changes needs a copy for each repetition. */
    private void propagate(Stmt statement) {
        if (!(statement instanceof LoopStmt.For)) {
            int all = of(statement);
            LoopNest.defined(statement).ifPresent(value -> include(value, all));
            Walk.statements(List.of(statement), part -> changed(part).forEach(variable -> include(variable, all)));
        }
    }

    private void include(Var variable, int more) {
        int before = indices.getOrDefault(variable, 0);
        indices.put(variable, before | more);
        settled &= (before | more) == before;
    }

    private static List<Var> changed(Stmt statement) {
        return statement instanceof Stmt.Assign assign
                ? List.of(assign.target())
                : statement.declared().stream().filter(Var::isMutable).toList();
    }
}
