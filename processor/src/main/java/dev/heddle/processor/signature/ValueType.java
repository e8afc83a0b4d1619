package dev.heddle.processor.signature;

import dev.heddle.processor.ir.Type;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.NestingKind;
import javax.lang.model.element.RecordComponentElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;

/** A type that kernels hold in scalars: a primitive, an enum, or a record of such types. */
public sealed interface ValueType {
    /** The most primitives in one record, nested records included. */
    int MAX_LEAVES = 250;

    /** The primitives that make up a value, in declaration order. */
    List<Leaf> leaves();

    /** As a Java programmer writes it, without its package. */
    String displayName();

    /** Empty for any other type, and for records that are empty, generic, recursive or too wide. */
    static Optional<ValueType> of(TypeMirror type) {
        return of(type, new HashSet<>());
    }

    /** Whether it is a record, or an array of one, with more than {@link #MAX_LEAVES} leaves. */
    static boolean isTooWide(TypeMirror type) {
        return type instanceof ArrayType array
                ? isTooWide(array.getComponentType())
                : room(type, MAX_LEAVES, new HashSet<>()) < 0;
    }

    /** What is left of some room for leaves; it stops counting once that is negative. */
    private static int room(TypeMirror type, int before, Set<TypeElement> enclosing) {
        if (type.getKind() != TypeKind.DECLARED
                || !(((DeclaredType) type).asElement() instanceof TypeElement element)
                || element.getRecordComponents().isEmpty()
                || !enclosing.add(element)) {
            return before - 1;
        }
        int left = before;
        for (RecordComponentElement component : element.getRecordComponents()) {
            left = left < 0 ? left : room(component.asType(), left, enclosing);
        }
        enclosing.remove(element);
        return left;
    }

    private static Optional<ValueType> of(TypeMirror type, Set<TypeElement> enclosing) {
        if (type.getKind().isPrimitive()) {
            return Optional.of(new Primitive(Type.valueOf(type.getKind().name())));
        }
        if (type.getKind() != TypeKind.DECLARED
                || !(((DeclaredType) type).asElement() instanceof TypeElement element)) {
            return Optional.empty();
        } else if (element.getKind() == ElementKind.ENUM) {
            // A constant with a body has a class of its own.
            return element.getNestingKind() == NestingKind.ANONYMOUS
                    ? of(element.getSuperclass(), enclosing)
                    : Optional.of(new Enumeration(element));
        } else if (element.getKind() != ElementKind.RECORD
                || !element.getTypeParameters().isEmpty()
                || !enclosing.add(element)) {
            return Optional.empty();
        }
        List<Component> components = new ArrayList<>();
        List<Leaf> leaves = new ArrayList<>();
        for (RecordComponentElement component : element.getRecordComponents()) {
            String name = component.getSimpleName().toString();
            Optional<ValueType> part = of(component.asType(), enclosing);
            if (part.isEmpty() || leaves.size() + part.get().leaves().size() > MAX_LEAVES) {
                return Optional.empty();
            }
            components.add(new Component(name, part.get(), leaves.size()));
            part.get().leaves().forEach(leaf -> leaves.add(leaf.inside(name)));
        }
        enclosing.remove(element);
        return leaves.isEmpty()
                ? Optional.empty()
                : Optional.of(new Composite(element, List.copyOf(components), List.copyOf(leaves)));
    }

    record Primitive(Type type) implements ValueType {
        @Override
        public List<Leaf> leaves() {
            return List.of(new Leaf(List.of(), type, Optional.empty()));
        }

        @Override
        public String displayName() {
            return type.javaName();
        }
    }

    /** An enum, held as its ordinal. */
    record Enumeration(TypeElement element) implements ValueType {
        @Override
        public List<Leaf> leaves() {
            return List.of(new Leaf(List.of(), Type.INT, Optional.of(element)));
        }

        @Override
        public String displayName() {
            return element.getSimpleName().toString();
        }
    }

    record Composite(TypeElement element, List<Component> components, List<Leaf> leaves) implements ValueType {
        @Override
        public String displayName() {
            return element.getSimpleName().toString();
        }

        public Optional<Component> component(CharSequence name) {
            return components.stream()
                    .filter(component -> component.name().contentEquals(name))
                    .findFirst();
        }

        /** This record and those nested in it. */
        public Stream<Composite> records() {
            return Stream.concat(
                    Stream.of(this),
                    components.stream()
                            .flatMap(
                                    part -> part.type() instanceof Composite inner ? inner.records() : Stream.empty()));
        }
    }

    /**
     * A component of a record.
     *
     * @param offset the position of its first leaf among the record's
     */
    record Component(String name, ValueType type, int offset) {
        /** This component's share of a list that has one entry per leaf of the record. */
        public <T> List<T> slice(List<T> all) {
            return all.subList(offset, offset + type.leaves().size());
        }
    }

    /**
     * One primitive of a value.
     *
     * @param path the components that lead to it; empty where the value is the primitive
     * @param enumeration the enum that it is an ordinal of
     */
    record Leaf(List<String> path, Type type, Optional<TypeElement> enumeration) {
        private Leaf inside(String component) {
            return new Leaf(Stream.concat(Stream.of(component), path.stream()).toList(), type, enumeration);
        }

        /** Such as {@code box.low.x} for a value named {@code box}. */
        String selected(String value) {
            return Stream.concat(Stream.of(value), path.stream()).collect(Collectors.joining("."));
        }

        /** Such as {@code box_low_x} for a value named {@code box}. */
        public String name(String value) {
            return Stream.concat(Stream.of(value), path.stream())
                    .filter(part -> !part.isEmpty())
                    .collect(Collectors.joining("_"));
        }
    }
}
