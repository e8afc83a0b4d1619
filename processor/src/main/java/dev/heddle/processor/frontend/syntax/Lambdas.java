package dev.heddle.processor.frontend.syntax;

import static dev.heddle.processor.frontend.syntax.Sources.child;

import com.sun.source.tree.BlockTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.util.TreePath;
import dev.heddle.processor.diagnostics.Message;
import dev.heddle.processor.frontend.function.Local;
import dev.heddle.processor.frontend.function.Refusal;
import dev.heddle.processor.frontend.function.Term;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.type.ExecutableType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;

/** Translates lambdas and method references to closures. */
final class Lambdas {
    private final Scope outer;
    private final Scope scope;
    private final Sources sources;

    Lambdas(Scope outer) {
        this.outer = outer;
        scope = outer.inner();
        sources = outer.sources;
    }

    Term translate(TreePath path) {
        TypeMirror type = sources.type(path);
        scope.types.require(type, path);
        ExecutableType signature =
                scope.types.memberOf(type, scope.types.function(type).orElseThrow(Refusal::silent));
        return path.getLeaf() instanceof LambdaExpressionTree lambda
                ? lambda(path, lambda, signature.getReturnType())
                : reference(path, (MemberReferenceTree) path.getLeaf(), signature);
    }

    private Term lambda(TreePath path, LambdaExpressionTree tree, TypeMirror result) {
        List<Local> parameters = tree.getParameters().stream()
                .map(parameter -> scope.declare(sources.element(child(path, parameter))))
                .toList();
        TreePath body = child(path, tree.getBody());
        if (tree.getBody() instanceof BlockTree block) {
            Jumps.Exit exit = new Jumps.Exit("lambda", result, Term.nothing());
            return scope.closure(parameters, scope.statements.body(body, block.getStatements(), exit));
        }
        Term value = result.getKind() == TypeKind.VOID
                ? scope.expressions.effect(body)
                : scope.expressions.converted(body, result);
        return scope.closure(parameters, new Term.Statement(sources.site(body), value));
    }

    private Term reference(TreePath path, MemberReferenceTree tree, ExecutableType signature) {
        TreePath qualifier = child(path, tree.getQualifierExpression());
        if (!(sources.element(path) instanceof ExecutableElement method)
                || sources.type(qualifier).getKind() == TypeKind.ARRAY) {
            throw sources.refusal(path, Message.LAMBDA);
        }
        List<? extends TypeMirror> types = signature.getParameterTypes();
        List<Local> parameters = types.stream().map(type -> Local.temporary()).toList();
        boolean creates = method.getKind() == ElementKind.CONSTRUCTOR;
        boolean hasReceiver = !creates && !method.getModifiers().contains(Modifier.STATIC);
        boolean bound = hasReceiver && new Variables(outer).isValue(qualifier);
        int first = hasReceiver && !bound ? 1 : 0;
        Calls.Arguments arguments = wanted -> {
            if (wanted.size() != types.size() - first) {
                throw sources.refusal(path, Message.LAMBDA);
            }
            return IntStream.range(first, types.size())
                    .mapToObj(i -> argument(parameters.get(i), types.get(i), wanted.get(i - first), path))
                    .toList();
        };
        Calls calls = new Calls(scope);
        TypeMirror result = creates ? Sources.owner(method).asType() : method.getReturnType();
        Term call;
        if (hasReceiver) {
            TypeMirror receiver = bound ? sources.type(qualifier) : types.get(0);
            Supplier<Term> self = () -> new Term.Get(
                    bound
                            ? scope.capture(Expressions.valid(outer.expressions.translate(qualifier)))
                            : parameters.get(0));
            call = calls.instanceCall(
                    path, method, receiver, qualifier.getLeaf().toString().equals("super"), self, arguments);
            result = scope.types.memberOf(receiver, method).getReturnType();
        } else {
            call = calls.staticCall(
                    path, method, () -> arguments.translate(((ExecutableType) method.asType()).getParameterTypes()));
        }
        boolean discarded = signature.getReturnType().getKind() == TypeKind.VOID;
        Term body = discarded ? call : scope.types.convert(call, result, signature.getReturnType(), path);
        return scope.closure(parameters, new Term.Statement(sources.site(path), body));
    }

    /** A method of variable arity must be given its array. */
    private Term argument(Local parameter, TypeMirror type, TypeMirror wanted, TreePath path) {
        if (JavaTypes.rank(type) != JavaTypes.rank(wanted)) {
            throw sources.refusal(path, Message.LAMBDA);
        }
        return scope.types.convert(new Term.Get(parameter), type, wanted, path);
    }
}
