package dev.heddle.processor.ir;

import java.util.ArrayList;
import java.util.List;

/** Rebuilds IR node by node. A subclass handles the nodes it cares for, and leaves the rest to {@code super}. */
public class Rewriter {
    public final Body rewrite(Body body) {
        List<Stmt> statements = rewrite(body.statements());
        return new Body(statements, expressions(body.results()));
    }

    public List<Stmt> rewrite(List<Stmt> statements) {
        List<Stmt> out = new ArrayList<>();
        for (Stmt statement : statements) {
            statement(statement, out);
        }
        return out;
    }

    /** Adds what replaces the statement to {@code out}: by default the statement with its parts rewritten. */
    protected void statement(Stmt statement, List<Stmt> out) {
        List<Expr> operands = expressions(statement.operands());
        List<List<Stmt>> nested = new ArrayList<>();
        for (List<Stmt> statements : statement.nested()) {
            nested.add(rewrite(statements));
        }
        out.add(statement.rebuilt(statement.declared(), operands, nested));
    }

    /** What replaces the expression: by default the expression with its operands rewritten. */
    public Expr expression(Expr expression) {
        List<Expr> operands = expression.operands();
        return operands.isEmpty() ? expression : expression.withOperands(expressions(operands));
    }

    public final List<Expr> expressions(List<? extends Expr> expressions) {
        List<Expr> rewritten = new ArrayList<>(expressions.size());
        for (Expr expression : expressions) {
            rewritten.add(expression(expression));
        }
        return rewritten;
    }
}
