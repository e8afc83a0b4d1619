package dev.heddle.processor.passes.transform;

import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Tap;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.passes.analysis.Definitions;
import dev.heddle.processor.passes.analysis.ScopedMap;
import java.util.ArrayList;
import java.util.List;

/**
 * What {@link Simplify} knows at one place: which variable already holds each operation's result, and what each mutable
 * variable holds. It is how common subexpressions come to be computed once.
 */
final class Values {
    /** A place to go back to. */
    record Mark(int known, int assigned) {}

    private final ScopedMap<Object, Expr> known = new ScopedMap<>();
    private final List<Var> assigned = new ArrayList<>();
    private final Definitions definitions = new Definitions();
    private final Algebra algebra;
    private int operations;

    Values(boolean fastMath) {
        algebra = new Algebra(definitions, fastMath);
    }

    /** A constant, tap or immutable variable with the expression's value. What it takes is added to {@code out}. */
    Expr operand(String name, Expr expression, List<Stmt> out) {
        if (expression instanceof Const || expression instanceof Tap) {
            return expression;
        } else if (expression instanceof Var variable) {
            return variable.isMutable() ? computed(variable.name(), variable, out) : variable;
        }
        Expr operation = expression.withOperands(operands(expression.operands(), out));
        Expr simpler = algebra.simplify(operation);
        return simpler.equals(operation) ? computed(name, operation, out) : operand(name, simpler, out);
    }

    List<Expr> operands(List<Expr> expressions, List<Stmt> out) {
        List<Expr> operands = new ArrayList<>(expressions.size());
        for (Expr expression : expressions) {
            operands.add(operand("", expression, out));
        }
        return operands;
    }

    private Expr computed(String name, Expr operation, List<Stmt> out) {
        Expr earlier = known.get(operation);
        if (earlier == null
                && operation instanceof Expr.Binary binary
                && binary.op().isCommutative()) {
            earlier = known.get(binary.swapped());
        }
        if (earlier != null) {
            return earlier;
        }
        Stmt.Let let = new Stmt.Let(Var.value(name, operation.type()), operation);
        definitions.add(let);
        known.put(operation, let.target());
        emit(let, out);
        return let.target();
    }

    /**
     * The result of a read or division, which is added to {@code out} unless one with the same key has already run. That
     * one would have failed first.
     */
    Expr once(Object key, Stmt statement, List<Stmt> out) {
        Expr earlier = known.get(key);
        if (earlier != null) {
            return earlier;
        }
        Var result = statement.declared().get(0);
        known.put(key, result);
        emit(statement, out);
        return result;
    }

    /** Adds a statement that does work at run time. */
    void emit(Stmt statement, List<Stmt> out) {
        operations++;
        out.add(statement);
    }

    /** How many such statements there are so far. */
    int operations() {
        return operations;
    }

    void discard(int count) {
        operations -= count;
    }

    void assign(Var variable, Expr operand) {
        known.put(variable, operand);
        assigned.add(variable);
    }

    void forget(Var variable) {
        known.remove(variable);
    }

    Mark mark() {
        return new Mark(known.mark(), assigned.size());
    }

    /** Goes on as if nothing since the mark had run. */
    void revert(Mark mark) {
        known.revert(mark.known());
    }

    /** Goes on where anything since the mark may or may not have run. */
    void join(Mark mark) {
        revert(mark);
        assigned.subList(mark.assigned(), assigned.size()).forEach(this::forget);
    }
}
