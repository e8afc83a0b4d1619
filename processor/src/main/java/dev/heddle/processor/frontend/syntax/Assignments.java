package dev.heddle.processor.frontend.syntax;

import static dev.heddle.processor.frontend.syntax.Sources.child;

import com.sun.source.tree.ArrayAccessTree;
import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.CompoundAssignmentTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import dev.heddle.processor.frontend.function.Local;
import dev.heddle.processor.frontend.function.Refusal;
import dev.heddle.processor.frontend.function.Site;
import dev.heddle.processor.frontend.function.Term;
import dev.heddle.processor.ir.BinaryOp;
import java.util.Set;
import java.util.function.UnaryOperator;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.Modifier;

/** Translates assignments, compound assignments, increments and decrements. */
final class Assignments {
    private final Scope scope;
    private final Sources sources;

    Assignments(Scope scope) {
        this.scope = scope;
        sources = scope.sources;
    }

    /** {@code used} says whether the expression's own value is needed. */
    Term translate(TreePath path, boolean used) {
        TreePath left =
                Sources.bare(child(path, Sources.assigned(path.getLeaf()).orElseThrow()));
        if (left.getLeaf() instanceof ArrayAccessTree access) {
            Term array = Expressions.valid(scope.expressions.translate(child(left, access.getExpression())));
            Term index = scope.expressions.translate(child(left, access.getIndex()));
            Site site = sources.accessSite(left);
            if (path.getLeaf() instanceof AssignmentTree && !used) {
                return new Term.Store(array, index, assigned(path, left), site);
            }
            return Scope.holding(
                    array,
                    row -> Scope.holding(
                            index,
                            at -> update(
                                    path,
                                    left,
                                    used,
                                    new Term.Element(row, at, site),
                                    value -> new Term.Store(row, at, value, site))));
        }
        Variables variables = new Variables(scope);
        Element variable = sources.element(left);
        if (!variables.isLocal(left)) {
            if (!used && variables.isOwn(left) && isIgnored(variable, path)) {
                return Term.nothing();
            }
            // Reading it gives the reason: a mutable static, or a field of some other object.
            variables.read(left);
            throw Refusal.silent();
        }
        Local local = scope.local(variable, left);
        return update(
                path,
                left,
                used,
                scope.read(variable, left),
                value -> new Term.Assign(local, value, sources.site(left)));
    }

    /** An enum's constructor may set fields that kernels cannot read, such as a label. */
    private boolean isIgnored(Element field, TreePath assignment) {
        return field.getModifiers().contains(Modifier.FINAL)
                && Sources.owner(field).getKind() == ElementKind.ENUM
                && Set.of(field).containsAll(new Reassignments(sources, assignment).assigned());
    }

    private Term assigned(TreePath path, TreePath left) {
        return scope.expressions.converted(
                child(path, ((AssignmentTree) path.getLeaf()).getExpression()), sources.type(left));
    }

    private Term update(TreePath path, TreePath left, boolean used, Term read, UnaryOperator<Term> write) {
        Tree.Kind kind = path.getLeaf().getKind();
        if (used && (kind == Tree.Kind.POSTFIX_INCREMENT || kind == Tree.Kind.POSTFIX_DECREMENT)) {
            return Scope.holding(read, before -> Term.sequence(write.apply(combined(path, left, before)), before));
        }
        Term value = kind == Tree.Kind.ASSIGNMENT ? assigned(path, left) : combined(path, left, read);
        return used ? Scope.holding(value, after -> Term.sequence(write.apply(after), after)) : write.apply(value);
    }

    private Term combined(TreePath path, TreePath left, Term before) {
        Tree.Kind kind = path.getLeaf().getKind();
        Term result;
        if (path.getLeaf() instanceof CompoundAssignmentTree compound) {
            TreePath right = child(path, compound.getExpression());
            result = new Term.Binary(
                    Expressions.operator(kind), before, scope.expressions.operand(right, left), sources.site(right));
        } else {
            boolean up = kind == Tree.Kind.PREFIX_INCREMENT || kind == Tree.Kind.POSTFIX_INCREMENT;
            result = new Term.Binary(up ? BinaryOp.ADD : BinaryOp.SUBTRACT, before, Term.of(1), sources.site(path));
        }
        return new Term.Cast(JavaTypes.primitive(sources.type(left)), result);
    }
}
