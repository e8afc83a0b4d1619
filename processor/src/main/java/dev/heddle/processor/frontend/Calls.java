package dev.heddle.processor.frontend;

import static dev.heddle.processor.frontend.Sources.child;

import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.util.TreePath;
import dev.heddle.processor.diagnostics.Message;
import dev.heddle.processor.frontend.library.JdkMethods;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.signature.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;

/** Lowers method calls and {@code new}: the user's methods are inlined, and the JDK's are built from IR. */
final class Calls {
    private final Frame frame;
    private final Lowering lowering;
    private final Sources sources;

    Calls(Frame frame) {
        this.frame = frame;
        lowering = frame.lowering;
        sources = frame.sources;
    }

    /** As a message names a method. */
    static String describe(ExecutableElement method) {
        return method.getKind() == ElementKind.CONSTRUCTOR
                ? "the constructor of " + String.join(".", Names.nesting(owner(method)))
                : Names.qualified(method);
    }

    private static TypeElement owner(ExecutableElement method) {
        return (TypeElement) Objects.requireNonNull(method.getEnclosingElement());
    }

    Value invoke(TreePath path, MethodInvocationTree tree) {
        TreePath select = child(path, tree.getMethodSelect());
        if (!(sources.element(select) instanceof ExecutableElement method)) {
            throw Refusal.silent();
        }
        TypeElement owner = owner(method);
        boolean inRecord = owner.getKind() == ElementKind.RECORD;
        if (method.getKind() == ElementKind.CONSTRUCTOR) {
            // this(...), or else the implicit super().
            if (inRecord) {
                frame.setSelf(construct(path, method, tree.getArguments()));
            }
            return Value.Missing.VALUE;
        } else if (select.getLeaf() instanceof MemberSelectTree member
                && member.getIdentifier().contentEquals("clone")
                && sources.type(path).getKind() == TypeKind.ARRAY
                && !inRecord
                && !method.getModifiers().contains(Modifier.STATIC)) {
            return new NewArrays(frame, "copy").copy(child(select, member.getExpression()), path);
        } else if (owner.getQualifiedName().toString().startsWith("java.")) {
            return library(path, method, tree);
        } else if (method.getModifiers().contains(Modifier.STATIC)) {
            frame.expressions.qualifier(select);
            return lowering.inline(method, Value.Missing.VALUE, arguments(path, method, tree.getArguments()), path);
        } else if (!inRecord) {
            throw Refusal.at(path, Message.INSTANCE_METHOD, describe(method));
        }
        Value self = select.getLeaf() instanceof MemberSelectTree member
                ? frame.expressions.lower(child(select, member.getExpression()))
                : frame.self();
        if (sources.declaration(method).isEmpty()) {
            if (method.getParameters().isEmpty()
                    && owner.getRecordComponents().stream()
                            .anyMatch(part -> part.getSimpleName().equals(method.getSimpleName()))) {
                return Records.field(self, method.getSimpleName());
            } else if (sources.hasSource(owner)) {
                throw Refusal.at(path, Message.INSTANCE_METHOD, describe(method));
            }
        }
        return lowering.inline(method, self, arguments(path, method, tree.getArguments()), path);
    }

    Value create(TreePath path, NewClassTree tree) {
        lowering.valueType(sources.type(path), path);
        if (!(sources.element(path) instanceof ExecutableElement constructor)) {
            throw Refusal.silent();
        }
        return construct(path, constructor, tree.getArguments());
    }

    private Value construct(TreePath path, ExecutableElement constructor, List<? extends ExpressionTree> trees) {
        List<Value> arguments = arguments(path, constructor, trees);
        TypeElement record = owner(constructor);
        return sources.hasSource(record) && sources.declaration(constructor).isEmpty()
                ? Records.assemble(lowering.valueType(record.asType(), path), arguments)
                : lowering.inline(constructor, Value.Missing.VALUE, arguments, path);
    }

    private Value library(TreePath path, ExecutableElement method, MethodInvocationTree tree) {
        String owner = owner(method).getQualifiedName().toString();
        String name = method.getSimpleName().toString();
        boolean numeric = method.getModifiers().contains(Modifier.STATIC)
                && method.getReturnType().getKind().isPrimitive()
                && method.getParameters().stream()
                        .allMatch(parameter -> parameter.asType().getKind().isPrimitive());
        JdkMethods.Definition definition = JdkMethods.find(owner, name)
                .filter(unused -> numeric)
                .orElseThrow(() -> refuse(path, method, owner, name));
        frame.expressions.qualifier(child(path, tree.getMethodSelect()));
        List<Expr> arguments = arguments(path, method, tree.getArguments()).stream()
                .map(Operators::scalar)
                .toList();
        Builder code = new Builder();
        Expr result = definition.build(code, arguments, kind -> sources.failure(kind, describe(method), path));
        code.statements().forEach(frame.out::add);
        return lowering.convert(Value.of(frame.out.shallow(result)), method.getReturnType(), path);
    }

    private static Refusal refuse(TreePath path, ExecutableElement method, String owner, String name) {
        if (name.equals("random") || owner.contains("Random")) {
            return Refusal.at(path, Message.RANDOM, describe(method));
        } else if (owner.equals("java.lang.StrictMath")
                && JdkMethods.find("java.lang.Math", name).isPresent()) {
            return Refusal.at(path, Message.STRICT_MATH, name);
        } else if (name.equals("valueOf") && !owner.equals("java.lang.String")) {
            return Refusal.ofType(path, method.getReturnType());
        }
        return Refusal.at(path, Message.LIBRARY_METHOD, describe(method));
    }

    private List<Value> arguments(TreePath call, ExecutableElement method, List<? extends ExpressionTree> trees) {
        List<? extends VariableElement> parameters = method.getParameters();
        int last = parameters.size() - 1;
        boolean spread = isSpread(sources, call, method, trees);
        List<Value> arguments = new ArrayList<>();
        for (int i = 0; i < (spread ? last : trees.size()); i++) {
            arguments.add(frame.expressions.converted(
                    child(call, trees.get(i)), parameters.get(i).asType()));
        }
        if (spread) {
            TypeMirror type = ((ArrayType) parameters.get(last).asType()).getComponentType();
            if (type.getKind() == TypeKind.ARRAY) {
                throw Refusal.at(call, Message.ARRAY_CHOICE);
            }
            List<Value> cells = trees.subList(last, trees.size()).stream()
                    .map(tree -> frame.expressions.converted(child(call, tree), type))
                    .toList();
            arguments.add(
                    new NewArrays(frame, parameters.get(last).getSimpleName().toString())
                            .filled(lowering.valueType(type, call), List.of(cells.size()), cells, call));
        }
        return arguments;
    }

    /** Whether a call's last arguments are gathered into an array. */
    static boolean isSpread(
            Sources sources, TreePath call, ExecutableElement method, List<? extends ExpressionTree> trees) {
        int count = method.getParameters().size();
        return method.isVarArgs()
                && (trees.size() != count
                        || rank(sources.type(child(call, trees.get(count - 1))))
                                < rank(method.getParameters().get(count - 1).asType()));
    }

    static int rank(TypeMirror type) {
        return type.getKind() == TypeKind.ARRAY ? 1 + rank(((ArrayType) type).getComponentType()) : 0;
    }
}
