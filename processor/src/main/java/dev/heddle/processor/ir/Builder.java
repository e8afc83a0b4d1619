package dev.heddle.processor.ir;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Collects statements in order. Nested lists are written by callbacks that use the same builder. */
public final class Builder {
    private List<Stmt> statements = new ArrayList<>();

    public List<Stmt> statements() {
        return List.copyOf(statements);
    }

    public void add(Stmt statement) {
        statements.add(statement);
    }

    public void addAll(List<Stmt> more) {
        statements.addAll(more);
    }

    /** The statements that {@code writer} adds, which are kept out of this builder. */
    public List<Stmt> capture(Runnable writer) {
        List<Stmt> outer = statements;
        statements = new ArrayList<>();
        try {
            writer.run();
            return statements();
        } finally {
            statements = outer;
        }
    }

    public Var let(String name, Expr value) {
        return declare(Var.value(name, value.type()).withLanes(value.lanes()), value);
    }

    public Var mutable(String name, Expr initial) {
        return declare(Var.mutable(name, initial.type()).withLanes(initial.lanes()), initial);
    }

    /** The value as it is now, in a form that is free to repeat: a constant or a variable that never changes. */
    public Expr share(String name, Expr value) {
        boolean settled = value instanceof Const || (value instanceof Var variable && !variable.isMutable());
        return settled ? value : let(name, value);
    }

    public Var declare(Var variable, Expr value) {
        add(new Stmt.Let(variable, value));
        return variable;
    }

    public void assign(Var target, Expr value) {
        add(new Stmt.Assign(target, value));
    }

    public Var read(String name, Array array, List<Expr> subscripts, @Nullable Failure failure) {
        Var target = Var.value(name, array.type());
        add(new Stmt.Read(target, array, subscripts, failure));
        return target;
    }

    public void when(Expr condition, Runnable ifTrue) {
        when(condition, ifTrue, () -> {});
    }

    public void when(Expr condition, Runnable ifTrue, Runnable ifFalse) {
        add(new Stmt.If(condition, capture(ifTrue), capture(ifFalse)));
    }

    public void block(String name, Consumer<Label> body) {
        Label label = new Label(name);
        add(new Stmt.Block(label, capture(() -> body.accept(label))));
    }

    public void loop(String name, Consumer<Label> body) {
        Label label = new Label(name);
        add(new Stmt.Loop(label, capture(() -> body.accept(label))));
    }

    public void leaveIf(Expr condition, Label label) {
        when(condition, () -> add(new Stmt.Break(label)));
    }

    /** {@code for (name = from; name < to; name += step) body}. */
    public void count(String name, Expr from, Expr to, Expr step, Consumer<Var> body) {
        Var counter = mutable(name, from);
        loop(name, label -> {
            leaveIf(Exprs.atLeast(counter, to), label);
            body.accept(counter);
            assign(counter, Exprs.add(counter, step));
        });
    }

    /** Adds a copy of the body with arguments for its parameters, and gives the copy's results. */
    public List<Expr> inline(Body body, List<? extends Expr> parameters, List<? extends Expr> arguments) {
        Copier copier = new Copier();
        copier.bindAll(parameters, arguments);
        Body copy = copier.rewrite(body);
        addAll(copy.statements());
        return copy.results();
    }
}
