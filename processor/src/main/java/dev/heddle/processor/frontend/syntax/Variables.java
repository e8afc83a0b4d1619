package dev.heddle.processor.frontend.syntax;

import static dev.heddle.processor.frontend.syntax.Sources.child;

import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.util.TreePath;
import dev.heddle.processor.diagnostics.Message;
import dev.heddle.processor.frontend.function.Refusal;
import dev.heddle.processor.frontend.function.Term;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.signature.Names;
import java.util.List;
import java.util.Optional;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.NestingKind;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeKind;

/** Translates the names of variables, fields and constants. */
final class Variables {
    private final Scope scope;
    private final Sources sources;

    Variables(Scope scope) {
        this.scope = scope;
        sources = scope.sources;
    }

    Term read(TreePath path) {
        Optional<TreePath> owner = receiver(path);
        if (owner.isPresent() && sources.type(owner.get()).getKind() == TypeKind.ARRAY) {
            return new Term.Length(Expressions.valid(scope.expressions.translate(owner.get())));
        }
        if (!(sources.element(path) instanceof VariableElement variable)) {
            throw Refusal.silent();
        } else if (isThis(path)) {
            return scope.self(path);
        } else if (variable.getConstantValue() != null) {
            Const value = Known.constant(variable.getConstantValue())
                    .orElseThrow(() -> scope.types.refusal(variable.asType(), path));
            boolean tracked = isStatic(variable) && !sources.reference(variable).isInJdk();
            return qualified(
                    path, tracked ? new Term.Folded(sources.reference(variable), value) : new Term.Literal(value));
        } else if (isLocal(path)) {
            return scope.read(variable, path);
        } else if (isStatic(variable)) {
            return qualified(path, constant(variable, path));
        }
        Term self = owner.map(scope.expressions::translate).orElseGet(() -> scope.self(path));
        return field(Expressions.valid(self), variable, path);
    }

    /** Whether a name is a variable of the function. In a constructor the fields are too. */
    boolean isLocal(TreePath name) {
        Element variable = sources.element(name);
        return !variable.getKind().isField() || (scope.has(variable) && isOwn(name));
    }

    /** Whether a member is named without a receiver, or through {@code this}. */
    boolean isOwn(TreePath member) {
        return receiver(member).map(owner -> isThis(Sources.bare(owner))).orElse(true);
    }

    private static boolean isThis(TreePath path) {
        CharSequence name = path.getLeaf() instanceof MemberSelectTree select
                ? select.getIdentifier()
                : path.getLeaf() instanceof IdentifierTree identifier ? identifier.getName() : "";
        return "this".contentEquals(name) || "super".contentEquals(name);
    }

    private static boolean isStatic(Element member) {
        return member.getModifiers().contains(Modifier.STATIC);
    }

    Term constant(VariableElement field, TreePath path) {
        requireFinal(field, path);
        if (field.getKind() == ElementKind.ENUM_CONSTANT
                && sources.reference(field).isInJdk()) {
            return Term.of(Enums.constants(Sources.owner(field)).indexOf(field));
        }
        return new Term.Constant(sources.offered(field, path), sources.site(path));
    }

    private Term field(Term self, VariableElement field, TreePath path) {
        TypeElement owner = Sources.owner(field);
        if (owner.getKind() == ElementKind.RECORD) {
            return new Term.Field(self, field.getSimpleName().toString(), sources.site(path));
        } else if (owner.getNestingKind() == NestingKind.ANONYMOUS) {
            throw sources.refusal(path, Message.CONSTRUCT, "a field of one enum constant");
        }
        requireFinal(field, path);
        return new Term.Call(sources.offered(field, path), List.of(self), sources.site(path));
    }

    private void requireFinal(VariableElement field, TreePath path) {
        scope.types.require(field.asType(), path);
        if (!field.getModifiers().contains(Modifier.FINAL)) {
            throw sources.refusal(path, Message.MUTABLE_STATIC, Names.qualified(field));
        }
    }

    /** First evaluates what stands before the dot of a static member, if it is an expression and not a class. */
    Term qualified(TreePath member, Term value) {
        return receiver(member)
                .map(owner -> Term.sequence(scope.expressions.translate(owner), value))
                .orElse(value);
    }

    /** What stands before the dot, if it is an expression. */
    Optional<TreePath> receiver(TreePath member) {
        return member.getLeaf() instanceof MemberSelectTree select
                ? Optional.of(child(member, select.getExpression())).filter(this::isValue)
                : Optional.empty();
    }

    boolean isValue(TreePath path) {
        return switch (path.getLeaf().getKind()) {
            case IDENTIFIER, MEMBER_SELECT -> sources.element(path) instanceof VariableElement;
            case PRIMITIVE_TYPE, ARRAY_TYPE, PARAMETERIZED_TYPE, ANNOTATED_TYPE -> false;
            default -> true;
        };
    }
}
