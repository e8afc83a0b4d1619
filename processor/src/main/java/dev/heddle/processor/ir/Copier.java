package dev.heddle.processor.ir;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Copies IR so that it can stand beside the original: the variables, labels and local arrays that it declares are
 * replaced by new ones. What it only uses stays, unless {@link #bind} says otherwise.
 */
public class Copier extends Rewriter {
    private final Map<Expr, Expr> replacements = new HashMap<>();
    private final Map<Label, Label> labels = new HashMap<>();
    private final Map<Array.Local, Array.Local> arrays = new HashMap<>();

    /** Replaces an expression without operands, such as a parameter or a tap, in the copy. */
    public final void bind(Expr leaf, Expr replacement) {
        replacements.put(leaf, replacement);
    }

    public final void bindAll(List<? extends Expr> leaves, List<? extends Expr> replacements) {
        for (int i = 0; i < leaves.size(); i++) {
            bind(leaves.get(i), replacements.get(i));
        }
    }

    @Override
    public Expr expression(Expr expression) {
        return expression.operands().isEmpty()
                ? replacements.getOrDefault(expression, expression)
                : super.expression(expression);
    }

    @Override
    protected void statement(Stmt statement, List<Stmt> out) {
        List<Expr> operands = expressions(statement.operands());
        Stmt renamed = renamed(statement);
        List<Var> declared = statement.declared().stream().map(Var::twin).toList();
        bindAll(statement.declared(), declared);
        List<List<Stmt>> nested = new ArrayList<>();
        for (List<Stmt> statements : statement.nested()) {
            nested.add(rewrite(statements));
        }
        out.add(renamed.rebuilt(declared, operands, nested));
    }

    /** The statement with the names replaced that are neither its operands nor the variables it declares. */
    private Stmt renamed(Stmt statement) {
        if (statement instanceof Stmt.Assign assign) {
            return new Stmt.Assign((Var) expression(assign.target()), assign.value());
        } else if (statement instanceof Stmt.Block block) {
            return new Stmt.Block(fresh(block.label()), block.body());
        } else if (statement instanceof Stmt.Loop loop) {
            return new Stmt.Loop(fresh(loop.label()), loop.body());
        } else if (statement instanceof Stmt.Break leave) {
            return new Stmt.Break(labels.getOrDefault(leave.label(), leave.label()));
        } else if (statement instanceof Stmt.Declare declare) {
            Array.Local twin = declare.array().twin();
            arrays.put(declare.array(), twin);
            return new Stmt.Declare(twin);
        } else if (statement instanceof Stmt.Read read && read.array() instanceof Array.Local array) {
            return new Stmt.Read(read.target(), arrays.getOrDefault(array, array), read.subscripts(), read.failure());
        } else if (statement instanceof Stmt.Write write) {
            Array.Local array = arrays.getOrDefault(write.array(), write.array());
            return new Stmt.Write(array, write.subscripts(), write.value(), write.failure());
        }
        return statement;
    }

    private Label fresh(Label label) {
        Label twin = new Label(label.name());
        labels.put(label, twin);
        return twin;
    }
}
