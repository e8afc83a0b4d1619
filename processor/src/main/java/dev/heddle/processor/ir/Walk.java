package dev.heddle.processor.ir;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Visits the nodes of the IR in program order, each before its parts. A build walks millions of them, mostly before the
 * JIT compiler has removed iterators and lists, so the commonest nodes are taken apart directly.
 */
public final class Walk {
    private Walk() {}

    public static void statements(List<Stmt> statements, Consumer<Stmt> visitor) {
        for (int i = 0, count = statements.size(); i < count; i++) {
            Stmt statement = statements.get(i);
            visitor.accept(statement);
            if (!isFlat(statement)) {
                for (List<Stmt> nested : statement.nested()) {
                    statements(nested, visitor);
                }
            }
        }
    }

    public static void expressions(Expr expression, Consumer<Expr> visitor) {
        visitor.accept(expression);
        if (expression instanceof Expr.Binary binary) {
            expressions(binary.left(), visitor);
            expressions(binary.right(), visitor);
        } else if (!(expression instanceof Var || expression instanceof Const)) {
            each(expression.operands(), visitor);
        }
    }

    /** Those that the statement itself computes. */
    public static void operands(Stmt statement, Consumer<Expr> visitor) {
        if (statement instanceof Stmt.Let let) {
            expressions(let.value(), visitor);
        } else {
            each(statement.operands(), visitor);
        }
    }

    public static void expressions(List<Stmt> statements, Consumer<Expr> visitor) {
        statements(statements, statement -> operands(statement, visitor));
    }

    public static void expressions(Body body, Consumer<Expr> visitor) {
        expressions(body.statements(), visitor);
        each(body.results(), visitor);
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
        for (int i = 0, count = statements.size(); i < count; i++) {
            Stmt statement = statements.get(i);
            if (test.test(statement)) {
                return true;
            }
            if (!isFlat(statement)) {
                for (List<Stmt> nested : statement.nested()) {
                    if (any(nested, test)) {
                        return true;
                    }
                }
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

    private static void each(List<Expr> expressions, Consumer<Expr> visitor) {
        for (int i = 0, count = expressions.size(); i < count; i++) {
            expressions(expressions.get(i), visitor);
        }
    }

    private static boolean isFlat(Stmt statement) {
        return statement instanceof Stmt.Let
                || statement instanceof Stmt.Assign
                || statement.nested().isEmpty();
    }
}
