package dev.heddle.processor.cpu;

import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Operator;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Tap;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.Walk;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A body that can be computed for many elements at once: statements that are the same along the row, and then single
 * operations that are not.
 *
 * @param varying what differs along the row besides the taps: the sources, and the operations' targets
 */
record StraightLine(List<Stmt> invariant, List<Stmt.Let> operations, List<Expr> results, Set<Expr> varying) {
    /**
     * Takes a body apart, unless it branches or loops, or may fail for some elements of a row and not for others.
     *
     * @param sources the variables that differ from element to element
     */
    static Optional<StraightLine> of(Body body, List<Var> sources) {
        StraightLine line =
                new StraightLine(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new HashSet<>(sources));
        Map<Expr, Expr> aliases = new HashMap<>();
        for (Stmt statement : body.statements()) {
            if (statement instanceof Stmt.Let let && !let.target().isMutable()) {
                aliases.put(let.target(), line.atom(let.value(), aliases));
            } else if (statement instanceof Stmt.Read
                    || statement instanceof Stmt.Divide
                    || statement instanceof Stmt.Check) {
                List<Expr> operands = line.atoms(statement.operands(), aliases);
                if (operands.stream().anyMatch(line::varies)) {
                    return Optional.empty();
                }
                line.invariant.add(statement.withOperands(operands));
            } else if (!(statement instanceof Stmt.Line)) {
                return Optional.empty();
            }
        }
        line.results.addAll(line.atoms(body.results(), aliases));
        return Optional.of(line);
    }

    static Optional<StraightLine> of(Operator operator) {
        return of(
                operator.body(),
                Stream.concat(operator.left().stream(), operator.right().stream())
                        .toList());
    }

    boolean passesTapsOnly() {
        return operations.isEmpty() && results.stream().allMatch(Tap.class::isInstance);
    }

    boolean varies(Expr atom) {
        return atom instanceof Tap || varying.contains(atom);
    }

    /** The invariant statements that these atoms need, and all that can fail. */
    List<Stmt> invariantFor(Collection<Expr> atoms) {
        Set<Expr> needed = new HashSet<>(atoms);
        Deque<Stmt> kept = new ArrayDeque<>();
        for (int i = invariant.size() - 1; i >= 0; i--) {
            Stmt statement = invariant.get(i);
            if (statement.failure() != null || statement.declared().stream().anyMatch(needed::contains)) {
                kept.addFirst(statement);
                statement.operands().forEach(operand -> Walk.expressions(operand, needed::add));
            }
        }
        return List.copyOf(kept);
    }

    private List<Expr> atoms(List<Expr> expressions, Map<Expr, Expr> aliases) {
        List<Expr> atoms = new ArrayList<>();
        expressions.forEach(expression -> atoms.add(atom(expression, aliases)));
        return atoms;
    }

    private Expr atom(Expr expression, Map<Expr, Expr> aliases) {
        if (expression.operands().isEmpty()) {
            return aliases.getOrDefault(expression, expression);
        }
        List<Expr> operands = atoms(expression.operands(), aliases);
        Stmt.Let let = new Stmt.Let(Var.value("", expression.type()), expression.withOperands(operands));
        if (operands.stream().anyMatch(this::varies)) {
            operations.add(let);
            varying.add(let.target());
        } else {
            invariant.add(let);
        }
        return let.target();
    }
}
