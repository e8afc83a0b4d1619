package dev.heddle.processor.frontend;

import static dev.heddle.processor.frontend.Sources.child;

import com.sun.source.tree.BlockTree;
import com.sun.source.tree.BreakTree;
import com.sun.source.tree.ContinueTree;
import com.sun.source.tree.DoWhileLoopTree;
import com.sun.source.tree.EnhancedForLoopTree;
import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.ForLoopTree;
import com.sun.source.tree.IfTree;
import com.sun.source.tree.LabeledStatementTree;
import com.sun.source.tree.ReturnTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.SwitchTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.tree.WhileLoopTree;
import com.sun.source.tree.YieldTree;
import com.sun.source.util.TreePath;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Exprs;
import dev.heddle.processor.ir.Label;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import java.util.List;
import java.util.function.Consumer;
import javax.lang.model.element.Element;
import org.jspecify.annotations.Nullable;

/** Lowers statements. */
final class Statements {
    private final Frame frame;
    private final Emitter out;

    Statements(Frame frame) {
        this.frame = frame;
        out = frame.out;
    }

    void lowerAll(TreePath parent, List<? extends StatementTree> statements) {
        statements.forEach(statement -> lower(child(parent, statement)));
    }

    void lower(TreePath path) {
        out.spend();
        out.setLine(frame.sources.line(path));
        try {
            dispatch(path);
        } catch (Refusal refusal) {
            frame.lowering.note(refusal);
        }
    }

    private void dispatch(TreePath path) {
        Tree tree = path.getLeaf();
        switch (tree.getKind()) {
            case EMPTY_STATEMENT, CLASS, RECORD, ENUM, INTERFACE -> {}
            case BLOCK -> lowerAll(path, ((BlockTree) tree).getStatements());
            case VARIABLE -> declare(path, (VariableTree) tree);
            case EXPRESSION_STATEMENT ->
                frame.expressions.effect(child(path, ((ExpressionStatementTree) tree).getExpression()));
            case IF -> branch(path, (IfTree) tree);
            case SWITCH -> new Switches(frame).statement(path, (SwitchTree) tree);
            case WHILE_LOOP -> whileLoop(path, (WhileLoopTree) tree);
            case DO_WHILE_LOOP -> doLoop(path, (DoWhileLoopTree) tree);
            case FOR_LOOP -> forLoop(path, (ForLoopTree) tree);
            case ENHANCED_FOR_LOOP -> forEach(path, (EnhancedForLoopTree) tree);
            case LABELED_STATEMENT -> labelled(path, (LabeledStatementTree) tree);
            case BREAK -> out.leave(frame.jumps.breakTarget(((BreakTree) tree).getLabel()));
            case CONTINUE -> out.leave(frame.jumps.continueTarget(((ContinueTree) tree).getLabel()));
            case RETURN -> exit(path, ((ReturnTree) tree).getExpression());
            case YIELD -> exit(path, ((YieldTree) tree).getValue());
            default -> throw Refusal.ofSyntax(path);
        }
    }

    private void declare(TreePath path, VariableTree tree) {
        Element variable = frame.sources.element(path);
        Value value = Value.zero(variable.asType());
        if (tree.getInitializer() == null) {
            frame.lowering.cellType(variable.asType(), path);
        } else {
            value = frame.expressions.named(child(path, tree.getInitializer()), variable);
        }
        frame.define(variable, value, path);
    }

    private void branch(TreePath path, IfTree tree) {
        Expr condition = frame.expressions.scalar(child(path, tree.getCondition()), Type.BOOLEAN);
        List<Stmt> ifTrue = out.capture(() -> lower(child(path, tree.getThenStatement())));
        StatementTree otherwise = tree.getElseStatement();
        List<Stmt> ifFalse = otherwise == null ? List.of() : out.capture(() -> lower(child(path, otherwise)));
        out.add(new Stmt.If(condition, ifTrue, ifFalse));
    }

    private void labelled(TreePath path, LabeledStatementTree tree) {
        Label end = new Label(tree.getLabel().toString());
        out.block(
                end, () -> frame.jumps.inLabelled(tree.getLabel(), end, () -> lower(child(path, tree.getStatement()))));
    }

    private void exit(TreePath path, @Nullable ExpressionTree result) {
        Jumps.Exit exit = frame.jumps.exit(path.getLeaf().getKind());
        if (result != null) {
            TreePath value = child(path, result);
            exit.result().store(frame.expressions.converted(value, exit.result().type()), value);
        }
        out.leave(exit.label());
    }

    private void whileLoop(TreePath path, WhileLoopTree tree) {
        loop(path, tree.getStatement(), end -> test(path, tree.getCondition(), end), end -> {});
    }

    private void doLoop(TreePath path, DoWhileLoopTree tree) {
        loop(path, tree.getStatement(), end -> {}, end -> test(path, tree.getCondition(), end));
    }

    private void forLoop(TreePath path, ForLoopTree tree) {
        lowerAll(path, tree.getInitializer());
        loop(
                path,
                tree.getStatement(),
                end -> test(path, tree.getCondition(), end),
                end -> lowerAll(path, tree.getUpdate()));
    }

    private void forEach(TreePath path, EnhancedForLoopTree tree) {
        TreePath source = child(path, tree.getExpression());
        TreePath declaration = child(path, tree.getVariable());
        if (!(frame.expressions.lower(source).map(out::share) instanceof Value.View view)) {
            frame.lowering.note(Refusal.silent());
            loop(path, tree.getStatement(), end -> {}, end -> {});
            return;
        }
        Element variable = frame.sources.element(declaration);
        Var position = out.mutable("", Const.of(0));
        loop(
                path,
                tree.getStatement(),
                end -> {
                    out.leaveUnless(Exprs.less(position, view.length()), end);
                    Value.View element = view.at(position);
                    Value value = element.rank() > 0 ? element : new Subscripts(frame).read(element, source);
                    frame.define(variable, frame.lowering.convert(value, variable.asType(), declaration), declaration);
                },
                end -> out.assign(position, Exprs.add(position, Const.of(1))));
    }

    private void loop(TreePath path, StatementTree body, Consumer<Label> before, Consumer<Label> after) {
        Label end = new Label("loop");
        Label next = new Label("turn");
        out.loop(end, () -> {
            before.accept(end);
            out.block(next, () -> frame.jumps.inLoop(path, end, next, () -> lower(child(path, body))));
            after.accept(end);
        });
    }

    private void test(TreePath loop, @Nullable ExpressionTree condition, Label end) {
        if (condition != null) {
            TreePath path = child(loop, condition);
            out.setLine(frame.sources.line(path));
            out.leaveUnless(frame.expressions.scalar(path, Type.BOOLEAN), end);
        }
    }
}
