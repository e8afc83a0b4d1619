package dev.heddle.processor.frontend.syntax;

import static dev.heddle.processor.frontend.syntax.Sources.child;

import com.sun.source.tree.CaseTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.SwitchExpressionTree;
import com.sun.source.tree.SwitchTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import dev.heddle.processor.diagnostics.Message;
import dev.heddle.processor.frontend.function.Local;
import dev.heddle.processor.frontend.function.Refusal;
import dev.heddle.processor.frontend.function.Site;
import dev.heddle.processor.frontend.function.Term;
import dev.heddle.processor.ir.BinaryOp;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Label;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.UnaryOp;
import java.util.ArrayList;
import java.util.List;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeMirror;

/**
 * Translates a switch to one {@code if} per case, in a row. A case runs if it matches, or if the one before it ran and
 * falls through, so the nesting stays the same for any number of cases.
 */
final class Switches {
    private static final Term FALSE = new Term.Literal(Const.FALSE);

    private final Scope scope;
    private final Sources sources;

    Switches(Scope scope) {
        this.scope = scope;
        sources = scope.sources;
    }

    Term statement(TreePath path, SwitchTree tree) {
        Label end = new Label("switch");
        return Scope.holding(
                selector(Sources.bare(child(path, tree.getExpression()))),
                selector -> new Term.Block(
                        end,
                        scope.jumps.inSwitch(
                                end,
                                () -> cases(
                                        path,
                                        tree.getExpression(),
                                        selector,
                                        tree.getCases(),
                                        scope.statements::translate))));
    }

    Term expression(TreePath path, SwitchExpressionTree tree, TypeMirror type) {
        Jumps.Exit exit = new Jumps.Exit("switch", type, Term.nothing());
        Arm arm = body -> body.getLeaf() instanceof ExpressionTree
                ? new Term.Statement(
                        sources.site(body), exit.store(scope.expressions.converted(body, type), sources.site(body)))
                : scope.statements.translate(body);
        TreePath value = Sources.bare(child(path, tree.getExpression()));
        Term whole = Scope.holding(
                selector(value),
                selector -> exit.around(scope.jumps.withExit(
                        Tree.Kind.YIELD,
                        exit,
                        () -> cases(path, tree.getExpression(), selector, tree.getCases(), arm))));
        if (!scope.types.admits(type)) {
            // Each arm has been refused.
            throw Refusal.silent();
        }
        boolean exhaustive = tree.getCases().stream()
                .noneMatch(label -> label.getExpressions().isEmpty());
        return JavaTypes.enumeration(sources.type(value))
                .filter(enumeration -> exhaustive)
                .map(enumeration -> Term.sequence(scope.enums.unlessGrown(enumeration, path), whole))
                .orElse(whole);
    }

    private interface Arm {
        Term translate(TreePath body);
    }

    private Term selector(TreePath path) {
        return scope.attempt(() -> {
            Term value = Expressions.valid(scope.expressions.translate(path));
            if (!isAdmitted(path)) {
                throw sources.refusal(path, Message.CONSTRUCT, "a switch on anything but an integer or an enum");
            }
            return new Term.Cast(Type.INT, value);
        });
    }

    private boolean isAdmitted(TreePath selector) {
        return sources.findType(selector)
                .filter(type -> type.getKind().isPrimitive()
                        ? JavaTypes.primitive(type).promoted() == Type.INT
                        : JavaTypes.enumeration(type).isPresent())
                .isPresent();
    }

    private Term cases(TreePath path, ExpressionTree value, Term selector, List<? extends CaseTree> cases, Arm arm) {
        // If the selector is refused, the labels are left out: each string would be refused again.
        boolean admitted = isAdmitted(child(path, value));
        List<Term> terms = new ArrayList<>();
        List<Term> matches = new ArrayList<>();
        for (CaseTree tree : cases) {
            matches.add(admitted ? held(match(child(path, tree), selector), terms) : FALSE);
            declareVariables(child(path, tree), terms);
        }
        Term fallsIn = FALSE;
        for (int i = 0; i < cases.size(); i++) {
            CaseTree tree = cases.get(i);
            TreePath casePath = child(path, tree);
            Term match =
                    tree.getExpressions().isEmpty() ? new Term.Unary(UnaryOp.NOT, any(matches, path)) : matches.get(i);
            Term runs = held(fallsIn.equals(FALSE) ? match : any(List.of(fallsIn, match), path), terms);
            boolean arrow = tree.getCaseKind() == CaseTree.CaseKind.RULE;
            Term body = arrow
                    ? arm.translate(child(casePath, tree.getBody()))
                    : scope.statements.translateAll(casePath, tree.getStatements());
            terms.add(new Term.If(runs, body, Term.nothing()));
            fallsIn = arrow || body.endsInJump() ? FALSE : runs;
        }
        return Term.sequence(terms);
    }

    private static Term held(Term value, List<Term> terms) {
        if (value instanceof Term.Get) {
            return value;
        }
        Local held = Local.temporary();
        terms.add(new Term.Let(held, value));
        return new Term.Get(held);
    }

    private Term match(TreePath path, Term selector) {
        CaseTree tree = (CaseTree) path.getLeaf();
        // The tree API of Java 17 shows a pattern as a case without labels.
        if (tree.getExpressions().isEmpty() && !tree.toString().stripLeading().startsWith("default")) {
            throw sources.refusal(path, Message.CONSTRUCT, "a pattern");
        }
        return any(
                tree.getExpressions().stream()
                        .map(label -> child(path, label))
                        .<Term>map(
                                label -> new Term.Binary(BinaryOp.EQUAL, selector, label(label), sources.site(label)))
                        .toList(),
                path);
    }

    private Term label(TreePath path) {
        return sources.findElement(path).orElse(null) instanceof VariableElement constant
                        && constant.getKind() == ElementKind.ENUM_CONSTANT
                ? new Variables(scope).constant(constant, path)
                : scope.expressions.translate(path);
    }

    private Term any(List<Term> conditions, TreePath place) {
        Site site = sources.site(place);
        return conditions.stream()
                .reduce((left, right) -> new Term.Binary(BinaryOp.OR, left, right, site))
                .orElse(FALSE);
    }

    /** A variable declared in one case is in scope in the later ones. */
    private void declareVariables(TreePath path, List<Term> terms) {
        CaseTree tree = (CaseTree) path.getLeaf();
        if (tree.getCaseKind() == CaseTree.CaseKind.STATEMENT) {
            tree.getStatements().stream()
                    .filter(VariableTree.class::isInstance)
                    .flatMap(statement -> sources.findElement(child(path, statement)).stream())
                    .filter(scope::isAssigned)
                    .forEach(variable ->
                            terms.add(new Term.Let(scope.declare(variable), JavaTypes.zero(variable.asType()))));
        }
    }
}
