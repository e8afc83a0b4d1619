package dev.heddle.processor.lowering;

import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Gathering;
import dev.heddle.processor.ir.KernelForms;
import dev.heddle.processor.ir.Operator;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Tap;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.Walk;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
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
public record StraightLine(List<Stmt> invariant, List<Stmt.Let> operations, List<Expr> results, Set<Expr> varying) {
    /**
     * Takes a body apart, unless it branches or loops, or may fail for some elements of a row and not for others.
     *
     * @param sources the variables that differ from element to element
     */
    public static Optional<StraightLine> of(Body body, List<Var> sources) {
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
        line.orderByNeed();
        return Optional.of(line);
    }

    /** The interior body along a row, unless its elements choose their own cell or wait for each other. */
    public static Optional<StraightLine> of(KernelForms forms) {
        Gathering gathering = forms.general().gathering();
        List<Var> indices = forms.general().indices();
        return gathering instanceof Gathering.Histogram
                        || gathering instanceof Gathering.Scatter
                        || gathering instanceof Gathering.Sweep
                ? Optional.empty()
                : of(forms.interior(), List.of(indices.get(indices.size() - 1)));
    }

    public static Optional<StraightLine> of(Operator operator) {
        return of(
                operator.body(),
                Stream.concat(operator.left().stream(), operator.right().stream())
                        .toList());
    }

    public boolean passesTapsOnly() {
        return operations.isEmpty() && results.stream().allMatch(Tap.class::isInstance);
    }

    public boolean varies(Expr atom) {
        return atom instanceof Tap || varying.contains(atom);
    }

    /** The invariant statements that these atoms need, and all that can fail. */
    public List<Stmt> invariantFor(Collection<Expr> atoms) {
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

    /**
     * Puts each operation just before its first use, so that few values are live wherever a loop is split. Inlining leaves
     * all of an expression's calls ahead of its arithmetic.
     */
    private void orderByNeed() {
        Map<Expr, Stmt.Let> waiting = new HashMap<>();
        Map<Expr, Integer> depths = new HashMap<>();
        Comparator<Expr> byDepth = Comparator.comparingInt(atom -> depths.getOrDefault(atom, 0));
        for (Stmt.Let let : operations) {
            waiting.put(let.target(), let);
            depths.put(
                    let.target(),
                    1 + depths.getOrDefault(Collections.max(let.value().operands(), byDepth), 0));
        }
        operations.clear();
        // A stack of its own, since a sum may be thousands of terms deep.
        Deque<Expr> needed = new ArrayDeque<>(results);
        while (!needed.isEmpty()) {
            Stmt.Let let = waiting.get(needed.peek());
            Optional<Expr> missing = let == null
                    ? Optional.empty()
                    : let.value().operands().stream()
                            .filter(waiting::containsKey)
                            .max(byDepth);
            if (missing.isPresent()) {
                needed.push(missing.get());
            } else if (waiting.remove(needed.pop()) != null) {
                operations.add(let);
            }
        }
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
