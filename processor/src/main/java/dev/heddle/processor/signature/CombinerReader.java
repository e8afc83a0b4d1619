package dev.heddle.processor.signature;

import dev.heddle.annotations.Op;
import dev.heddle.processor.diagnostics.Message;
import dev.heddle.processor.ir.Type;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeMirror;

/**
 * The operator attributes that reductions, scans, histograms and scatters share.
 *
 * @param annotation its simple name
 */
record CombinerReader(String annotation, List<Op> ops, String combine, String identity) {
    boolean namesNothing() {
        return ops.isEmpty() && combine.isEmpty() && identity.isEmpty();
    }

    Optional<Combiner> read(ExecutableElement kernel, ValueType type, Complaints complaints) {
        if (ops.size() == 1 && combine.isEmpty() && identity.isEmpty()) {
            type.leaves().forEach(leaf -> checkOperand(kernel, ops.get(0), leaf, complaints));
            return Optional.of(new Combiner.BuiltIn(ops.get(0)));
        } else if (!ops.isEmpty() || combine.isEmpty() || identity.isEmpty()) {
            complaints.add(kernel, Message.OPERATOR_CHOICE, annotation);
            return Optional.empty();
        }
        Optional<ExecutableElement> method = combineMethod(kernel, type, complaints);
        Optional<Element> neutral = staticMembers(kernel, type, identity)
                .filter(member -> isFunction(member, type, 0) || isConstant(member, type))
                .findFirst();

        if (neutral.isEmpty()) {
            complaints.add(kernel, Message.IDENTITY_NOT_FOUND, identity, type.displayName());
        }
        return method.flatMap(found -> neutral.map(start -> new Combiner.Custom(found, Optional.of(start))));
    }

    /** For a scatter, which need not name an operator at all. */
    Optional<Combiner> readWithoutIdentity(ExecutableElement kernel, ValueType type, Complaints complaints) {
        if (ops.size() + (combine.isEmpty() ? 0 : 1) > 1) {
            complaints.add(kernel, Message.SCATTER_OPERATORS);
            return Optional.empty();
        } else if (combine.isEmpty()) {
            return ops.isEmpty() ? Optional.empty() : read(kernel, type, complaints);
        }
        return combineMethod(kernel, type, complaints).map(found -> new Combiner.Custom(found, Optional.empty()));
    }

    private Optional<ExecutableElement> combineMethod(ExecutableElement kernel, ValueType type, Complaints complaints) {
        Optional<ExecutableElement> method = staticMembers(kernel, type, combine)
                .filter(member -> isFunction(member, type, 2))
                .map(ExecutableElement.class::cast)
                .findFirst();
        if (method.isEmpty()) {
            complaints.add(kernel, Message.COMBINE_NOT_FOUND, combine, type.displayName());
        }
        return method;
    }

    private static void checkOperand(ExecutableElement kernel, Op op, ValueType.Leaf leaf, Complaints complaints) {
        Type type = leaf.type();
        boolean bitwise = op == Op.AND || op == Op.OR || op == Op.XOR;
        if (leaf.enumeration().isPresent()) {
            complaints.add(
                    kernel, Message.OPERATOR_TYPE, op, leaf.enumeration().get().getSimpleName(), "its ordinal");
        } else if (bitwise ? type.isFloating() : type == Type.BOOLEAN) {
            String others = bitwise ? "SUM, PRODUCT, MIN or MAX" : "AND, OR or XOR";
            complaints.add(kernel, Message.OPERATOR_TYPE, op, type.javaName(), others);
        }
    }

    /** From the kernel's class outwards, and then in the record that is being combined. */
    private static Stream<Element> staticMembers(ExecutableElement kernel, ValueType type, String name) {
        Stream<Element> classes = Stream.iterate(
                kernel.getEnclosingElement(), TypeElement.class::isInstance, Element::getEnclosingElement);
        Stream<Element> record =
                type instanceof ValueType.Composite composite ? Stream.of(composite.element()) : Stream.empty();
        return Stream.concat(classes, record)
                .<Element>flatMap(owner -> owner.getEnclosedElements().stream())
                .filter(member -> member.getSimpleName().contentEquals(name)
                        && member.getModifiers().contains(Modifier.STATIC));
    }

    private static boolean isFunction(Element member, ValueType type, int arity) {
        return member instanceof ExecutableElement method
                && is(method.getReturnType(), type)
                && method.getParameters().size() == arity
                && method.getParameters().stream().allMatch(parameter -> is(parameter.asType(), type));
    }

    private static boolean isConstant(Element member, ValueType type) {
        return member instanceof VariableElement
                && member.getModifiers().contains(Modifier.FINAL)
                && is(member.asType(), type);
    }

    private static boolean is(TypeMirror mirror, ValueType type) {
        return ValueType.of(mirror).equals(Optional.of(type));
    }
}
