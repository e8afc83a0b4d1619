package dev.heddle.processor.frontend.syntax;

import static dev.heddle.processor.frontend.syntax.Sources.child;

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
import com.sun.source.tree.ThrowTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.tree.WhileLoopTree;
import com.sun.source.tree.YieldTree;
import com.sun.source.util.TreePath;
import dev.heddle.processor.diagnostics.Message;
import dev.heddle.processor.frontend.function.Local;
import dev.heddle.processor.frontend.function.Refusal;
import dev.heddle.processor.frontend.function.Site;
import dev.heddle.processor.frontend.function.Term;
import dev.heddle.processor.ir.BinaryOp;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Label;
import dev.heddle.processor.ir.UnaryOp;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import javax.lang.model.element.Element;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.TypeKind;
import org.jspecify.annotations.Nullable;

/** Translates statements. */
final class Statements {
    private final Scope scope;
    private final Sources sources;

    Statements(Scope scope) {
        this.scope = scope;
        sources = scope.sources;
    }

    /** Refuses a kind of syntax. */
    static Refusal refusal(Sources sources, TreePath place) {
        Tree.Kind kind = place.getLeaf().getKind();
        return switch (kind) {
            case THROW, TRY, ASSERT -> sources.refusal(place, Message.EXCEPTION);
            case INSTANCE_OF -> sources.refusal(place, Message.CONSTRUCT, "instanceof");
            case ERRONEOUS -> Refusal.silent();
            default ->
                sources.refusal(
                        place,
                        Message.CONSTRUCT,
                        kind.name().toLowerCase(Locale.ROOT).replace('_', ' '));
        };
    }

    /** The block of a method, a constructor or a lambda, with the value that it returns. */
    Term body(TreePath block, List<? extends StatementTree> all, Jumps.Exit exit) {
        return scope.jumps.withExit(Tree.Kind.RETURN, exit, () -> {
            ExpressionTree result =
                    !all.isEmpty() && all.get(all.size() - 1) instanceof ReturnTree last ? last.getExpression() : null;
            Term first = translateAll(block, result == null ? all : all.subList(0, all.size() - 1));
            if (first.endsInJump()) {
                return exit.around(first);
            }
            TreePath end = result == null ? block : child(block, all.get(all.size() - 1));
            Site site = sources.site(result == null ? end : child(end, result));
            Term value = result == null ? exit.implicit() : scope.expressions.converted(child(end, result), exit.type);
            // With one exit the result needs no variable, so it stays a constant or a bare index if it is one.
            boolean direct = !exit.isTaken() && !value.equals(Term.nothing());
            Term last = direct ? value : exit.store(value, site);
            Term whole = Term.sequence(first, result == null ? last : new Term.Statement(sources.site(end), last));
            return direct ? whole : exit.around(whole);
        });
    }

    /** What follows a jump is left out. Java allows that only where a test for null has decided on the jump. */
    Term translateAll(TreePath parent, List<? extends StatementTree> statements) {
        List<Term> terms = new ArrayList<>();
        for (StatementTree statement : statements) {
            if (terms.isEmpty() || !terms.get(terms.size() - 1).endsInJump()) {
                terms.add(translate(child(parent, statement)));
            }
        }
        return Term.sequence(terms);
    }

    Term translate(TreePath path) {
        if (path.getLeaf() instanceof BlockTree block) {
            return translateAll(path, block.getStatements());
        }
        Term term = scope.attempt(() -> dispatch(path));
        return term.equals(Term.nothing()) ? term : new Term.Statement(sources.site(path), term);
    }

    private Term dispatch(TreePath path) {
        Tree tree = path.getLeaf();
        return switch (tree.getKind()) {
            case EMPTY_STATEMENT, CLASS, RECORD, ENUM, INTERFACE -> Term.nothing();
            case VARIABLE -> declare(path, (VariableTree) tree);
            case EXPRESSION_STATEMENT ->
                scope.expressions.effect(child(path, ((ExpressionStatementTree) tree).getExpression()));
            case IF -> branch(path, (IfTree) tree);
            case SWITCH -> new Switches(scope).statement(path, (SwitchTree) tree);
            case WHILE_LOOP -> whileLoop(path, (WhileLoopTree) tree);
            case DO_WHILE_LOOP -> doLoop(path, (DoWhileLoopTree) tree);
            case FOR_LOOP -> forLoop(path, (ForLoopTree) tree);
            case ENHANCED_FOR_LOOP -> forEach(path, (EnhancedForLoopTree) tree);
            case LABELED_STATEMENT -> labelled(path, (LabeledStatementTree) tree);
            case BREAK -> new Term.Break(scope.jumps.breakTarget(((BreakTree) tree).getLabel()));
            case CONTINUE -> new Term.Break(scope.jumps.continueTarget(((ContinueTree) tree).getLabel()));
            case RETURN -> exit(path, ((ReturnTree) tree).getExpression());
            case YIELD -> exit(path, ((YieldTree) tree).getValue());
            case THROW -> new Throws(scope).translate(path, (ThrowTree) tree);
            default -> throw refusal(sources, path);
        };
    }

    private Term declare(TreePath path, VariableTree tree) {
        VariableElement variable = (VariableElement) sources.element(path);
        if (variable.getConstantValue() != null) {
            return Term.nothing();
        }
        // A switch declares its variables before its cases.
        boolean declared = scope.has(variable);
        Local local = declared ? scope.local(variable, path) : scope.declare(variable);
        Term value = tree.getInitializer() != null
                ? scope.expressions.named(child(path, tree.getInitializer()), variable)
                : scope.attempt(() -> scope.types.convert(
                        JavaTypes.zero(variable.asType()), variable.asType(), variable.asType(), path));
        if (!scope.types.admits(variable.asType())) {
            scope.declareRefused(variable);
        }
        return declared ? new Term.Assign(local, value, sources.site(path)) : new Term.Let(local, value);
    }

    private Term branch(TreePath path, IfTree tree) {
        Term condition = scope.expressions.translate(child(path, tree.getCondition()));
        Optional<Boolean> decided = Known.byNullTests(condition);
        if (decided.isPresent()) {
            return Term.sequence(
                    condition, optional(path, decided.get() ? tree.getThenStatement() : tree.getElseStatement()));
        }
        return new Term.If(condition, optional(path, tree.getThenStatement()), optional(path, tree.getElseStatement()));
    }

    private Term optional(TreePath parent, @Nullable StatementTree statement) {
        return statement == null ? Term.nothing() : translate(child(parent, statement));
    }

    private Term labelled(TreePath path, LabeledStatementTree tree) {
        Label end = new Label(tree.getLabel().toString());
        return new Term.Block(
                end, scope.jumps.inLabelled(tree.getLabel(), end, () -> translate(child(path, tree.getStatement()))));
    }

    private Term exit(TreePath path, @Nullable ExpressionTree result) {
        Jumps.Exit exit = scope.jumps.exit(path.getLeaf().getKind());
        if (result == null) {
            return exit.leave(exit.implicit(), sources.site(path));
        }
        TreePath value = child(path, result);
        return exit.leave(scope.expressions.converted(value, exit.type), sources.site(value));
    }

    private Term whileLoop(TreePath path, WhileLoopTree tree) {
        Label end = new Label("loop");
        return new Term.Loop(
                end, Term.sequence(test(path, tree.getCondition(), end), turn(path, tree.getStatement(), end)));
    }

    private Term doLoop(TreePath path, DoWhileLoopTree tree) {
        Label end = new Label("loop");
        return new Term.Loop(
                end, Term.sequence(turn(path, tree.getStatement(), end), test(path, tree.getCondition(), end)));
    }

    private Term forLoop(TreePath path, ForLoopTree tree) {
        Label end = new Label("loop");
        return Term.sequence(
                translateAll(path, tree.getInitializer()),
                new Term.Loop(
                        end,
                        Term.sequence(
                                test(path, tree.getCondition(), end),
                                turn(path, tree.getStatement(), end),
                                translateAll(path, tree.getUpdate()))));
    }

    private Term forEach(TreePath path, EnhancedForLoopTree tree) {
        TreePath source = child(path, tree.getExpression());
        TreePath declaration = child(path, tree.getVariable());
        Site site = sources.site(source);
        Element variable = sources.element(declaration);
        Term iterated = scope.expressions.translate(source);
        Label end = new Label("loop");
        if (iterated.isRefused() || !(sources.type(source) instanceof ArrayType type)) {
            scope.declareRefused(variable);
            turn(path, tree.getStatement(), end);
            boolean iterable = !iterated.isRefused() && sources.type(source).getKind() == TypeKind.DECLARED;
            throw iterable ? sources.refusal(source, Message.CONSTRUCT, "an iterator") : Refusal.silent();
        }
        Local position = new Local("", true);
        Term at = new Term.Get(position);
        return Scope.holding(iterated, array -> {
            Term cell = scope.types.convert(
                    new Term.Element(array, at, site), type.getComponentType(), variable.asType(), declaration);
            Term body = Term.sequence(
                    leaveUnless(new Term.Binary(BinaryOp.LESS, at, new Term.Length(array), site), end),
                    new Term.Let(scope.declare(variable), cell),
                    turn(path, tree.getStatement(), end),
                    new Term.Assign(position, new Term.Binary(BinaryOp.ADD, at, Term.of(1), site), site));
            return Term.sequence(new Term.Let(position, Term.of(0)), new Term.Loop(end, body));
        });
    }

    private Term turn(TreePath loop, StatementTree body, Label end) {
        Label next = new Label("turn");
        return new Term.Block(next, scope.jumps.inLoop(loop, end, next, () -> translate(child(loop, body))));
    }

    private Term test(TreePath loop, @Nullable ExpressionTree condition, Label end) {
        if (condition == null) {
            return Term.nothing();
        }
        TreePath path = child(loop, condition);
        Term holds = scope.expressions.translate(path);
        boolean endless = Known.toJavac(holds).equals(Optional.of(Const.TRUE));
        return new Term.Statement(sources.site(path), endless ? holds : leaveUnless(holds, end));
    }

    private static Term leaveUnless(Term condition, Label end) {
        return new Term.If(new Term.Unary(UnaryOp.NOT, condition), new Term.Break(end), Term.nothing());
    }
}
