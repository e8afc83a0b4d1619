package dev.heddle.processor.cpu.spmd;

import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Label;
import dev.heddle.processor.ir.Rewriter;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.Walk;
import java.util.HashMap;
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
            Var innermost = current(assign.target());
            out.add(new Stmt.Assign(innermost, expression(assign.value())));
            for (Var outer = originals.get(innermost); outer != null; outer = originals.get(outer)) {
                out.add(new Stmt.Assign(outer, innermost));
            }
        } else {
            super.statement(statement, out);
        }
    }

    private Stmt wrapped(Stmt.Loop loop) {
        Set<Var> changed = new LinkedHashSet<>();
        Walk.all(Stmt.Assign.class, loop.body()).forEach(assign -> changed.add(assign.target()));
        Walk.statements(loop.body(), inner -> inner.declared().forEach(changed::remove));
        Builder code = new Builder();
        Map<Var, Var> outer = copies;
        Map<Var, Var> inner = new HashMap<>(outer);
        for (Var variable : changed) {
            Var copy = code.declare(variable.twin(), current(variable));
            originals.put(copy, current(variable));
            inner.put(variable, copy);
        }
        copies = inner;
        code.add(new Stmt.Loop(new Label(loop.label().name()), rewrite(loop.body())));
        copies = outer;
        return new Stmt.Block(loop.label(), code.statements());
    }

    private Var current(Var variable) {
        return copies.getOrDefault(variable, variable);
    }
}
