package dev.heddle.processor.lowering;

import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Rewriter;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.Walk;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Puts temporaries that are used once back into their expressions, so that emitted code reads like the Java it came from. */
public final class Nesting extends Rewriter {
    /** Keeps a line short enough to read, and trees shallow. */
    private static final int MAX_NODES = 16;

    private final Map<Expr, Integer> uses = new HashMap<>();

    /** Declarations that are held back until their use, or until the Java line or the list of statements ends. */
    private final Map<Var, Expr> waiting = new LinkedHashMap<>();

    private Nesting() {}

    public static Body nest(Body body) {
        Nesting nesting = new Nesting();
        Walk.expressions(body, part -> {
            if (part instanceof Var) {
                nesting.uses.merge(part, 1, Integer::sum);
            }
        });
        return nesting.rewrite(body);
    }

    @Override
    public List<Stmt> rewrite(List<Stmt> statements) {
        List<Stmt> out = super.rewrite(statements);
        release(out);
        return out;
    }

    @Override
    public Expr expression(Expr expression) {
        Expr held = expression instanceof Var variable ? waiting.remove(variable) : null;
        return held != null ? held : super.expression(expression);
    }

    @Override
    protected void statement(Stmt statement, List<Stmt> out) {
        Stmt nested = statement.withOperands(expressions(statement.operands()));
        if (nested instanceof Stmt.Let let && mayWait(let)) {
            waiting.put(let.target(), let.value());
            return;
        }
        if (nested instanceof Stmt.Line || !nested.nested().isEmpty()) {
            release(out);
        }
        out.add(nested.withNested(nested.nested().stream().map(this::rewrite).toList()));
    }

    private boolean mayWait(Stmt.Let let) {
        List<Expr> nodes = new ArrayList<>();
        Walk.expressions(let.value(), nodes::add);
        return let.target().name().isEmpty()
                && !let.target().isMutable()
                && let.target().lanes() == let.value().lanes()
                && uses.getOrDefault(let.target(), 0) == 1
                && nodes.size() <= MAX_NODES
                && nodes.stream().noneMatch(node -> node instanceof Var variable && variable.isMutable());
    }

    private void release(List<Stmt> out) {
        waiting.forEach((target, value) -> out.add(new Stmt.Let(target, value)));
        waiting.clear();
    }
}
