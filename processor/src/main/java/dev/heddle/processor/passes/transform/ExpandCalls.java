package dev.heddle.processor.passes.transform;

import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Rewriter;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Var;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Replaces each call of a transcendental function with a body that computes it. */
public final class ExpandCalls extends Rewriter {
    /** A function of one result that cannot fail. */
    public record Definition(List<Var> parameters, Body body) {}

    private final Function<Expr.Call, Definition> definitions;
    private List<Stmt> before = new ArrayList<>();

    private ExpandCalls(Function<Expr.Call, Definition> definitions) {
        this.definitions = definitions;
    }

    /** The body must be in normal form, so that no argument is computed twice. */
    public static Body run(Body body, Function<Expr.Call, Definition> definitions) {
        ExpandCalls pass = new ExpandCalls(definitions);
        List<Stmt> statements = pass.rewrite(body.statements());
        pass.before = statements;
        List<Expr> results = pass.expressions(body.results());
        return new Body(statements, results);
    }

    @Override
    protected void statement(Stmt statement, List<Stmt> out) {
        before = out;
        super.statement(statement, out);
    }

    @Override
    public Expr expression(Expr expression) {
        if (!(expression instanceof Expr.Call call && call.function().isTranscendental())) {
            return expression;
        }
        Definition definition = definitions.apply(call);
        Builder code = new Builder();
        Expr result = code.inline(definition.body(), definition.parameters(), call.operands())
                .get(0);
        before.addAll(code.statements());
        return result;
    }
}
