package dev.heddle.processor.ir;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Visits the nodes of the IR in program order, each before its parts. */
public final class Walk {
    private Walk() {}

    public static void statements(List<Stmt> statements, Consumer<Stmt> visitor) {
        for (Stmt statement : statements) {
            visitor.accept(statement);
            for (List<Stmt> nested : statement.nested()) {
                statements(nested, visitor);
            }
        }
    }

    public static void expressions(Expr expression, Consumer<Expr> visitor) {
        visitor.accept(expression);
        for (Expr operand : expression.operands()) {
            expressions(operand, visitor);
        }
    }

    public static void expressions(List<Stmt> statements, Consumer<Expr> visitor) {
        statements(statements, statement -> statement.operands().forEach(operand -> expressions(operand, visitor)));
    }

    public static void expressions(Body body, Consumer<Expr> visitor) {
        expressions(body.statements(), visitor);
        body.results().forEach(result -> expressions(result, visitor));
    }

    /** The statements of one kind, at any depth. */
    public static <T extends Stmt> List<T> all(Class<T> kind, List<Stmt> statements) {
        List<T> found = new ArrayList<>();
        statements(statements, statement -> {
            if (kind.isInstance(statement)) {
                found.add(kind.cast(statement));
            }
        });
        return found;
    }

    public static boolean any(List<Stmt> statements, Predicate<Stmt> test) {
        for (Stmt statement : statements) {
            if (test.test(statement) || statement.nested().stream().anyMatch(nested -> any(nested, test))) {
                return true;
            }
        }
        return false;
    }

    /** The number of statements at any depth, not counting {@link Stmt.Line}s. */
    public static int size(List<Stmt> statements) {
        int size = 0;
        for (Stmt statement : statements) {
            size += statement instanceof Stmt.Line ? 0 : 1;
            for (List<Stmt> nested : statement.nested()) {
                size += size(nested);
            }
        }
        return size;
    }
}
