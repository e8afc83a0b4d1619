package dev.heddle.processor.frontend.syntax;

import com.sun.source.util.TreePath;
import dev.heddle.processor.diagnostics.Message;
import dev.heddle.processor.frontend.function.Refusal;
import dev.heddle.processor.frontend.function.Term;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.signature.ValueType;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.ExecutableType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;

/** Which of Java's types are in the language, and the conversions between them. */
final class JavaTypes {
    private final Sources sources;

    JavaTypes(Sources sources) {
        this.sources = sources;
    }

    /** Primitives, enums, records of those, arrays of all three, and functional interfaces over any of them. */
    boolean admits(TypeMirror type) {
        return admits(type, new HashSet<>());
    }

    boolean admitsSignature(ExecutableType method) {
        return admitsSignature(method, new HashSet<>());
    }

    private boolean admits(TypeMirror type, Set<Element> enclosing) {
        return ValueType.of(cell(type)).isPresent()
                || function(type)
                        .filter(method -> !enclosing.add(method) || admitsSignature(memberOf(type, method), enclosing))
                        .isPresent();
    }

    private boolean admitsSignature(ExecutableType method, Set<Element> enclosing) {
        return Stream.concat(Stream.of(method.getReturnType()), method.getParameterTypes().stream())
                .allMatch(type -> type.getKind() == TypeKind.VOID || admits(type, enclosing));
    }

    /** The one abstract method of a functional interface. */
    Optional<ExecutableElement> function(TypeMirror type) {
        if (type.getKind() != TypeKind.DECLARED
                || !(((DeclaredType) type).asElement() instanceof TypeElement element)
                || !sources.elements.isFunctionalInterface(element)) {
            return Optional.empty();
        }
        List<ExecutableElement> methods = ElementFilter.methodsIn(sources.elements.getAllMembers(element));
        return methods.stream()
                .filter(method -> method.getModifiers().contains(Modifier.ABSTRACT)
                        && !Set.of("equals(Ljava/lang/Object;)Z", "hashCode()I", "toString()Ljava/lang/String;")
                                .contains(sources.key(method))
                        && methods.stream().noneMatch(other -> sources.elements.overrides(other, method, element)))
                .findFirst();
    }

    /** The method's signature, with the receiver's type arguments. */
    ExecutableType memberOf(TypeMirror receiver, ExecutableElement method) {
        return (ExecutableType) sources.typeUtilities.asMemberOf((DeclaredType) receiver, method);
    }

    /** Refuses a type that is outside the language. */
    void require(TypeMirror type, TreePath place) {
        if (!type.getKind().isPrimitive() && !admits(type)) {
            throw refusal(type, place);
        }
    }

    Refusal refusal(TypeMirror type, TreePath place) {
        String name = cell(type).toString();
        if (cell(type).getKind() == TypeKind.ERROR) {
            return Refusal.silent();
        } else if (type.getKind() == TypeKind.NULL) {
            return sources.refusal(place, Message.CONSTRUCT, "null");
        } else if (name.equals("java.lang.String")) {
            return sources.refusal(place, Message.STRING);
        } else if (ValueType.isTooWide(type)) {
            return sources.refusal(place, Message.RECORD_TOO_LARGE, name, ValueType.MAX_LEAVES);
        }
        boolean box = name.matches("java\\.lang\\.(Boolean|Byte|Short|Character|Integer|Long|Float|Double)");
        return sources.refusal(place, box ? Message.BOXING : Message.OBJECT, name);
    }

    /** Java's conversion of a value to the type of a variable, parameter or cast. */
    Term convert(Term value, TypeMirror from, TypeMirror to, TreePath place) {
        if (value.isRefused()) {
            return value;
        }
        require(to, place);
        if (to.getKind().isPrimitive()) {
            return from.getKind() == to.getKind() ? value : new Term.Cast(primitive(to), value);
        } else if (!function(from)
                .map(Element::getSimpleName)
                .equals(function(to).map(Element::getSimpleName))) {
            // A record or an enum as an interface that it implements, or a closure as one with another method.
            throw refusal(to, place);
        }
        return value;
    }

    /** What a field of this type holds before it is assigned. An array or a closure has none. */
    static Term zero(TypeMirror type) {
        return ValueType.of(type).map(JavaTypes::zero).orElse(Term.nothing());
    }

    private static Term zero(ValueType type) {
        if (type instanceof ValueType.Composite record) {
            return new Term.Struct(
                    record.components().stream().map(ValueType.Component::name).toList(),
                    record.components().stream().map(part -> zero(part.type())).toList());
        }
        return new Term.Literal(Const.zero(type.leaves().get(0).type()));
    }

    static Type primitive(TypeMirror type) {
        return Type.valueOf(type.getKind().name());
    }

    /** The type itself, or what its innermost arrays hold. */
    static TypeMirror cell(TypeMirror type) {
        return type.getKind() == TypeKind.ARRAY ? cell(((ArrayType) type).getComponentType()) : type;
    }

    static int rank(TypeMirror type) {
        return type.getKind() == TypeKind.ARRAY ? 1 + rank(((ArrayType) type).getComponentType()) : 0;
    }

    /** The enum of which a value of this type is a constant. */
    static Optional<TypeElement> enumeration(TypeMirror type) {
        return ValueType.of(type).orElse(null) instanceof ValueType.Enumeration found
                ? Optional.of(found.element())
                : Optional.empty();
    }
}
