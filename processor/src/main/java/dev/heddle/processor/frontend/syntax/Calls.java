package dev.heddle.processor.frontend.syntax;

import static dev.heddle.processor.frontend.syntax.Sources.child;

import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.util.TreePath;
import dev.heddle.processor.diagnostics.Message;
import dev.heddle.processor.frontend.function.Reference;
import dev.heddle.processor.frontend.function.Refusal;
import dev.heddle.processor.frontend.function.Term;
import dev.heddle.processor.ir.BinaryOp;
import dev.heddle.processor.signature.ValueType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.ExecutableType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;

/** Translates method calls and {@code new}. */
final class Calls {
    private final Scope scope;
    private final Sources sources;
    private final Variables variables;

    Calls(Scope scope) {
        this.scope = scope;
        sources = scope.sources;
        variables = new Variables(scope);
    }

    Term invoke(TreePath path, MethodInvocationTree tree) {
        TreePath select = child(path, tree.getMethodSelect());
        if (!(sources.element(select) instanceof ExecutableElement method)
                || method.getKind() == ElementKind.CONSTRUCTOR) {
            throw Refusal.silent();
        } else if (method.getModifiers().contains(Modifier.STATIC)) {
            Term call = JdkCalls.isSpecial(sources.reference(method))
                    ? new JdkCalls(scope).special(path, method, tree.getArguments())
                    : staticCall(path, method, () -> arguments(path, method, tree.getArguments()));
            return variables.qualified(select, call);
        }
        Optional<TreePath> receiver = variables.receiver(select);
        TypeMirror type = receiver.map(sources::type).orElseGet(scope.owner::asType);
        Supplier<Term> self = () ->
                Expressions.valid(receiver.map(scope.expressions::translate).orElseGet(() -> scope.self(path)));
        if (type.getKind() == TypeKind.ARRAY && method.getSimpleName().contentEquals("clone")) {
            return new Term.Clone(self.get(), sources.site(path));
        }
        boolean inherited = receiver.map(TreePath::getLeaf).orElse(null) instanceof IdentifierTree name
                && name.getName().contentEquals("super");
        return instanceCall(
                path,
                method,
                type,
                inherited,
                self,
                parameters -> arguments(path, method, parameters, tree.getArguments()));
    }

    Term create(TreePath path, NewClassTree tree) {
        if (!(sources.element(path) instanceof ExecutableElement constructor)) {
            throw Refusal.silent();
        }
        return staticCall(path, constructor, () -> arguments(path, constructor, tree.getArguments()));
    }

    /** A static method or a constructor. Its arguments are translated only if it is not refused. */
    Term staticCall(TreePath path, ExecutableElement method, Supplier<List<Term>> arguments) {
        TypeElement owner = Sources.owner(method);
        if (method.getKind() == ElementKind.CONSTRUCTOR
                && ValueType.of(owner.asType()).isEmpty()) {
            throw scope.types.refusal(owner.asType(), path);
        } else if (owner.getKind() == ElementKind.ENUM && sources.key(method).startsWith("values()")) {
            return scope.enums.values(owner, path);
        } else if (sources.reference(method).isInJdk()) {
            new JdkCalls(scope).requireNumeric(path, method);
            return new Term.Call(sources.reference(method), arguments.get(), sources.site(path));
        }
        return call(path, sources.offered(method, path), method.getReturnType(), arguments.get());
    }

    /** Translates the arguments for these parameter types. */
    interface Arguments {
        List<Term> translate(List<? extends TypeMirror> parameters);
    }

    /** {@code inherited} is for a call through {@code super}. */
    Term instanceCall(
            TreePath path,
            ExecutableElement method,
            TypeMirror type,
            boolean inherited,
            Supplier<Term> receiver,
            Arguments arguments) {
        Reference callee = sources.reference(method);
        Optional<TypeElement> enumeration = JavaTypes.enumeration(type);
        boolean applies = method.getModifiers().contains(Modifier.ABSTRACT)
                && scope.types
                        .function(type)
                        .filter(found -> found.getSimpleName().equals(method.getSimpleName()))
                        .isPresent();
        if (enumeration.isPresent() && callee.owner().equals("java.lang.Enum")) {
            return enumMethod(path, callee, type, receiver, arguments);
        } else if (enumeration.isPresent()
                && !method.isDefault()
                && !callee.owner().equals("java.lang.Object")) {
            callee = scope.enums.target(enumeration.get(), method, inherited, path);
        } else if (isAccessor(method)) {
            if (!sources.hasCode(Sources.owner(method))) {
                return new Term.Field(receiver.get(), callee.name(), sources.site(path));
            }
        } else if (Sources.owner(method).getKind() == ElementKind.RECORD && !isGenerated(method)) {
            callee = sources.offered(method, path);
        } else if (!applies) {
            throw callee.isInJdk()
                    ? new JdkCalls(scope).refusal(path, method)
                    : sources.refusal(path, Message.INSTANCE_METHOD, callee.describe());
        }
        Term self = receiver.get();
        ExecutableType signature = scope.types.memberOf(type, method);
        List<Term> rest = arguments.translate(signature.getParameterTypes());
        return applies
                ? new Term.Apply(self, rest, sources.site(path))
                : call(
                        path,
                        callee,
                        signature.getReturnType(),
                        Stream.concat(Stream.of(self), rest.stream()).toList());
    }

    private Term enumMethod(
            TreePath path, Reference method, TypeMirror type, Supplier<Term> receiver, Arguments arguments) {
        return switch (method.name()) {
            case "ordinal" -> receiver.get();
            case "equals", "compareTo" ->
                new Term.Binary(
                        method.name().equals("equals") ? BinaryOp.EQUAL : BinaryOp.SUBTRACT,
                        receiver.get(),
                        arguments.translate(List.of(type)).get(0),
                        sources.site(path));
            default -> throw sources.refusal(path, Message.LIBRARY_METHOD, method.describe());
        };
    }

    private Term call(TreePath path, Reference callee, TypeMirror result, List<Term> arguments) {
        if (result.getKind() != TypeKind.VOID && arguments.stream().noneMatch(Term::isRefused)) {
            scope.types.require(result, path);
        }
        arguments.forEach(Expressions::valid);
        return new Term.Call(callee, arguments, sources.site(path));
    }

    static boolean isAccessor(ExecutableElement method) {
        return method.getParameters().isEmpty()
                && Sources.owner(method).getRecordComponents().stream()
                        .anyMatch(part -> part.getSimpleName().equals(method.getSimpleName()));
    }

    /** Whether it is a record's own {@code hashCode}, {@code equals} or {@code toString}. */
    private boolean isGenerated(ExecutableElement method) {
        return sources.classTree(Sources.owner(method)).isPresent()
                ? sources.declaration(method).isEmpty()
                : sources.key(method).equals("hashCode()I")
                        && sources.stored.find(sources.reference(method)).isEmpty();
    }

    List<Term> arguments(TreePath call, ExecutableElement method, List<? extends ExpressionTree> trees) {
        return arguments(call, method, ((ExecutableType) method.asType()).getParameterTypes(), trees);
    }

    private List<Term> arguments(
            TreePath call,
            ExecutableElement method,
            List<? extends TypeMirror> parameters,
            List<? extends ExpressionTree> trees) {
        int last = parameters.size() - 1;
        boolean spread = isSpread(sources, call, method, trees);
        // An enum's constructor may take what kernels cannot use, such as a label, and its function does not.
        boolean lenient = method.getKind() == ElementKind.CONSTRUCTOR
                && Sources.owner(method).getKind() == ElementKind.ENUM;
        if (spread ? trees.size() < last : trees.size() != parameters.size()) {
            throw Refusal.silent();
        }
        List<Term> arguments = new ArrayList<>();
        for (int i = 0; i <= last; i++) {
            if (lenient && !scope.types.admits(parameters.get(i))) {
                continue;
            }
            arguments.add(
                    spread && i == last
                            ? gathered(
                                    call,
                                    method.getParameters().get(last),
                                    parameters.get(last),
                                    trees.subList(last, trees.size()))
                            : scope.expressions.converted(child(call, trees.get(i)), parameters.get(i)));
        }
        return arguments;
    }

    private Term gathered(
            TreePath call, VariableElement parameter, TypeMirror array, List<? extends ExpressionTree> trees) {
        TypeMirror type = ((ArrayType) array).getComponentType();
        if (type.getKind() == TypeKind.ARRAY) {
            throw sources.refusal(call, Message.ARRAY_CHOICE);
        }
        List<Term> cells = trees.stream()
                .map(tree -> scope.expressions.converted(child(call, tree), type))
                .toList();
        cells.forEach(Expressions::valid);
        scope.types.require(array, call);
        return new Term.ArrayOf(
                parameter.getSimpleName().toString(),
                JavaTypes.zero(type),
                List.of(cells.size()),
                cells,
                sources.site(call));
    }

    /** Whether a call's last arguments are gathered into an array. */
    static boolean isSpread(
            Sources sources, TreePath call, ExecutableElement method, List<? extends ExpressionTree> trees) {
        int count = method.getParameters().size();
        return method.isVarArgs()
                && (trees.size() != count
                        || JavaTypes.rank(sources.type(child(call, trees.get(count - 1))))
                                < JavaTypes.rank(
                                        method.getParameters().get(count - 1).asType()));
    }
}
