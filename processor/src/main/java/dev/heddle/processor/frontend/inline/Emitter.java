package dev.heddle.processor.frontend.inline;

import dev.heddle.processor.diagnostics.Message;
import dev.heddle.processor.diagnostics.Problem;
import dev.heddle.processor.frontend.function.Limits;
import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Exprs;
import dev.heddle.processor.ir.Failure;
import dev.heddle.processor.ir.Label;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Var;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Collects the statements of one body in order, with their source lines, and holds it to its limits. */
final class Emitter {
    /** Past a limit there is no use in looking for more errors. */
    static final class LimitException extends RuntimeException {
        private static final long serialVersionUID = 1;
        private final transient Problem problem;

        private LimitException(Problem problem) {
            super(null, null, false, false);
            this.problem = problem;
        }

        Problem problem() {
            return problem;
        }
    }

    /** A list of statements. It can be added to until the statement that holds it is written. */
    static final class Sequence {
        private final @Nullable Sequence parent;
        private final int depth;
        private final List<Stmt> statements = new ArrayList<>();
        private Stmt.@Nullable Line line;

        private Sequence(@Nullable Sequence parent) {
            this.parent = parent;
            depth = parent == null ? 0 : parent.depth + 1;
        }

        List<Stmt> statements() {
            return List.copyOf(statements);
        }

        boolean isEmpty() {
            return statements.isEmpty();
        }

        private boolean isWithin(Sequence other) {
            return this == other || (parent != null && parent.isWithin(other));
        }
    }

    /** Deeper expressions are cut with a variable. */
    private static final int MAX_HEIGHT = 5;

    private final Map<Array, Sequence> localArrays = new HashMap<>();
    private final Set<Label> left = new HashSet<>();
    private Sequence current = new Sequence(null);
    private Stmt.Line line;
    private int spent;

    Emitter(Stmt.Line line) {
        this.line = line;
    }

    Stmt.Line line() {
        return line;
    }

    /** Where the next statements come from. */
    void setLine(Stmt.Line newLine) {
        line = newLine;
    }

    void spend() {
        if (++spent > Limits.OPERATIONS) {
            throw new LimitException(Message.TOO_LARGE.with(Limits.OPERATIONS));
        }
    }

    void add(Stmt statement) {
        spend();
        if (!line.equals(current.line)) {
            current.statements.add(line);
        }
        current.statements.add(statement);
        current.line = statement.nested().isEmpty() ? line : null;
    }

    Sequence current() {
        return current;
    }

    Sequence nested() {
        if (current.depth >= Limits.NESTING) {
            throw new LimitException(Message.TOO_DEEP.with(Limits.NESTING));
        }
        return new Sequence(current);
    }

    <T> T valueIn(Sequence sequence, Supplier<T> writer) {
        Sequence outer = current;
        Stmt.Line outerLine = line;
        current = sequence;
        try {
            return writer.get();
        } finally {
            current = outer;
            line = outerLine;
        }
    }

    List<Stmt> writeIn(Sequence sequence, Runnable writer) {
        return valueIn(sequence, () -> {
            writer.run();
            return sequence.statements();
        });
    }

    /** The statements that {@code writer} adds, for a statement that is about to be written. */
    List<Stmt> capture(Runnable writer) {
        return writeIn(nested(), writer);
    }

    /** Writes statements that were captured, in line. */
    void splice(List<Stmt> statements) {
        if (!statements.isEmpty()) {
            current.statements.addAll(statements);
            current.line = null;
        }
    }

    void when(Expr condition, Runnable ifTrue) {
        add(new Stmt.If(condition, capture(ifTrue), List.of()));
    }

    /** A block if anything leaves it, and otherwise just its statements. */
    void block(Label label, Runnable body) {
        List<Stmt> statements = capture(body);
        if (left.contains(label)) {
            add(new Stmt.Block(label, statements));
        } else {
            splice(statements);
        }
    }

    void loop(Label label, Runnable body) {
        add(new Stmt.Loop(label, capture(body)));
    }

    /** {@code for (position = from; position < to; position++) body}. */
    void count(String name, Expr from, Expr to, Consumer<Var> body) {
        Var position = mutable("", from);
        Label end = new Label(name);
        loop(end, () -> {
            leaveUnless(Exprs.less(position, to), end);
            body.accept(position);
            assign(position, Exprs.add(position, Const.of(1)));
        });
    }

    void leave(Label label) {
        left.add(label);
        add(new Stmt.Break(label));
    }

    void leaveUnless(Expr condition, Label label) {
        if (!condition.equals(Const.TRUE)) {
            when(Exprs.not(condition), () -> leave(label));
        }
    }

    void check(Expr condition, Failure failure) {
        check(condition, List.of(), failure);
    }

    void check(Expr condition, List<Expr> bound, Failure failure) {
        if (!condition.equals(Const.TRUE)) {
            add(new Stmt.Check(condition, bound, failure));
        }
    }

    Var mutable(String name, Expr initial) {
        Var variable = Var.mutable(name, initial.type());
        add(new Stmt.Let(variable, initial));
        return variable;
    }

    void assign(Var target, Expr value) {
        add(new Stmt.Assign(target, value));
    }

    /** The value as it is now, in a form that is free to repeat: a constant or a variable that never changes. */
    Expr share(Expr value) {
        return isSettled(value) ? value : let("", value);
    }

    /** As {@link #share}, but under the user's name where the value has none yet. */
    Expr name(String name, Expr value) {
        boolean named = isSettled(value)
                && !(value instanceof Var variable && variable.name().isEmpty());
        return named ? value : let(name, value);
    }

    Expr shallow(Expr value) {
        return height(value) > MAX_HEIGHT ? let("", value) : value;
    }

    private Var let(String name, Expr value) {
        Var variable = Var.value(name, value.type());
        add(new Stmt.Let(variable, value));
        return variable;
    }

    private static boolean isSettled(Expr value) {
        return value instanceof Const || (value instanceof Var variable && !variable.isMutable());
    }

    private static int height(Expr value) {
        int height = 0;
        for (Expr operand : value.operands()) {
            height = Math.max(height, height(operand) + 1);
        }
        return height;
    }

    void declare(Array.Local array) {
        localArrays.put(array, current);
        add(new Stmt.Declare(array));
    }

    boolean isInScope(Array array, Sequence sequence) {
        Sequence home = localArrays.get(array);
        return home == null || sequence.isWithin(home);
    }
}
