package dev.heddle.processor.cpu.spmd;

import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Label;
import dev.heddle.processor.ir.Rewriter;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.Walk;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Wraps each loop in a block, which is what its breaks then leave, and gives it a copy of each variable that it changes.
 * Lanes that have left never see a copy again, so it needs no mask. That keeps a counter uniform in a loop which lanes
 * leave at different turns.
 */
final class LoopCopies extends Rewriter {
    /** The innermost copy of each variable that has one, and what each copy was made from. */
    private Map<Var, Var> copies = Map.of();

    private final Map<Var, Var> originals = new HashMap<>();

    /** What each variable holds that has not changed yet. A copy starts from that, and so does not inherit its shape. */
    private final Map<Var, Expr> initial = new HashMap<>();

    private LoopCopies() {}

    static Body introduce(Body body) {
        return new LoopCopies().rewrite(body);
    }

    @Override
    public Expr expression(Expr expression) {
        return expression instanceof Var variable ? current(variable) : super.expression(expression);
    }

    @Override
    protected void statement(Stmt statement, List<Stmt> out) {
        if (statement instanceof Stmt.Loop loop) {
            out.add(wrapped(loop));
        } else if (statement instanceof Stmt.Assign assign) {
            initial.remove(assign.target());
            Var innermost = current(assign.target());
            out.add(new Stmt.Assign(innermost, expression(assign.value())));
            for (Var outer = originals.get(innermost); outer != null; outer = originals.get(outer)) {
                out.add(new Stmt.Assign(outer, innermost));
            }
        } else {
            if (statement instanceof Stmt.Let let
                    && (let.value() instanceof Const || (let.value() instanceof Var source && !source.isMutable()))) {
                initial.put(let.target(), let.value());
            }
            super.statement(statement, out);
        }
    }

    private Stmt wrapped(Stmt.Loop loop) {
        Set<Var> changed = new LinkedHashSet<>();
        Walk.all(Stmt.Assign.class, loop.body()).forEach(assign -> changed.add(assign.target()));
        Walk.statements(loop.body(), inner -> inner.declared().forEach(changed::remove));
        Builder code = new Builder();
        List<Stmt> hoisted = invariantHead(loop.body(), changed);
        code.addAll(rewrite(hoisted));
        Map<Var, Var> outer = copies;
        Map<Var, Var> inner = new HashMap<>(outer);
        for (Var variable : changed) {
            Var copy = code.declare(variable.twin(), initial.getOrDefault(variable, current(variable)));
            initial.remove(variable);
            originals.put(copy, current(variable));
            inner.put(variable, copy);
        }
        copies = inner;
        code.add(new Stmt.Loop(
                new Label(loop.label().name()),
                rewrite(loop.body().stream()
                        .filter(kept -> kept instanceof Stmt.Line || !hoisted.contains(kept))
                        .toList())));
        copies = outer;
        return new Stmt.Block(loop.label(), code.statements());
    }

    /** What the first turn starts with and all others would repeat, such as the read of a bound. */
    private static List<Stmt> invariantHead(List<Stmt> body, Set<Var> changed) {
        Set<Expr> variant = new HashSet<>(changed);
        List<Stmt> head = new ArrayList<>();
        for (Stmt statement : body) {
            Set<Expr> used = new HashSet<>();
            Walk.expressions(List.of(statement), used::add);
            boolean invariant = Collections.disjoint(used, variant)
                    && statement.declared().stream().noneMatch(Var::isMutable);
            if (invariant
                    && (statement instanceof Stmt.Let
                            || statement instanceof Stmt.Line
                            || (statement instanceof Stmt.Read read && !(read.array() instanceof Array.Local)))) {
                head.add(statement);
            } else if (statement instanceof Stmt.Let) {
                variant.addAll(statement.declared());
            } else {
                break;
            }
        }
        return head;
    }

    private Var current(Var variable) {
        return copies.getOrDefault(variable, variable);
    }
}
