package dev.heddle.processor.signature;

import dev.heddle.annotations.Boundary;
import dev.heddle.annotations.Carry;
import dev.heddle.annotations.Edge;
import dev.heddle.annotations.Index;
import dev.heddle.annotations.State;
import dev.heddle.annotations.Step;
import dev.heddle.processor.diagnostics.Message;
import dev.heddle.processor.ir.Arithmetic;
import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Type;
import dev.heddle.runtime.format.KernelDescriptor.Kind;
import dev.heddle.runtime.format.Sides;
import java.lang.annotation.Annotation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;

/** Reads the parameters of one kernel, in order. */
final class ParameterReader {
    static final int MAX_RANK = 4;

    private static final double FIRST_ROUNDED_LONG = 0x1p53;

    private final Complaints complaints;
    private final WrittenConstants constants;
    private final Kind kind;
    private int arrays;

    ParameterReader(Complaints complaints, WrittenConstants constants, Kind kind) {
        this.constants = constants;
        this.complaints = complaints;
        this.kind = kind;
    }

    Optional<Parameter> read(VariableElement element) {
        TypeMirror type = element.asType();
        boolean array = type.getKind() == TypeKind.ARRAY;
        boolean integer = type.getKind() == TypeKind.INT;
        boolean index = has(element, Index.class, integer, "an int parameter");
        boolean step = has(element, Step.class, integer && !index, "an int parameter that is not an @Index");
        boolean state = has(
                element, State.class, array && kind.isStencilOrSweep(), "an array parameter of a @Stencil or @Sweep");
        boolean carry = has(
                element,
                Carry.class,
                kind.isSweep() && !array && !index && !step,
                "a parameter of a @Sweep that is no array, @Index or @Step");
        has(element, Boundary.class, array, "an array parameter");
        if (index) {
            return Optional.of(new Parameter.Coordinate(element));
        }
        Optional<Parameter> parameter = array
                ? array(element, state)
                : ValueType.of(type).map(value -> new Parameter.Uniform(element, value, step, carry));
        if (parameter.isEmpty()) {
            complaints.addType(element, Message.PARAMETER_TYPE, type);
        }
        return parameter;
    }

    private boolean has(VariableElement element, Class<? extends Annotation> annotation, boolean fits, String place) {
        boolean present = element.getAnnotation(annotation) != null;
        if (present && !fits) {
            complaints.add(element, Message.MISPLACED_ANNOTATION, annotation.getSimpleName(), place);
        }
        return present && fits;
    }

    private Optional<Parameter> array(VariableElement element, boolean state) {
        int rank = 0;
        TypeMirror cell = element.asType();
        for (; cell.getKind() == TypeKind.ARRAY; rank++) {
            cell = ((ArrayType) cell).getComponentType();
        }
        ValueType type = ValueType.of(cell).orElse(null);
        if (rank > MAX_RANK || type == null || type instanceof ValueType.Enumeration) {
            return Optional.empty();
        }
        Boundary boundary = element.getAnnotation(Boundary.class);
        List<Sides> edges = boundary == null ? Collections.nCopies(rank, Sides.THROW) : edges(element, boundary, rank);
        double fill = boundary == null ? 0 : boundary.fill();
        List<Array.Parameter> leaves = new ArrayList<>();
        for (ValueType.Leaf leaf : type.leaves()) {
            leaves.add(new Array.Parameter(
                    arrays++,
                    leaf.selected(element.getSimpleName().toString()),
                    leaf.type(),
                    edges,
                    fill(element, fill, leaf.type()),
                    leaves.isEmpty() ? null : leaves.get(0)));
            checkOdd(element, leaves.get(leaves.size() - 1), leaf);
            leaf.enumeration().ifPresent(enumeration -> checkOrdinal(element, fill, enumeration));
        }
        return Optional.of(new Parameter.Cells(element, type, List.copyOf(leaves), state));
    }

    private void checkOrdinal(VariableElement element, double fill, TypeElement enumeration) {
        long constants = enumeration.getEnclosedElements().stream()
                .filter(member -> member.getKind() == ElementKind.ENUM_CONSTANT)
                .count();
        if (fill < 0 || fill >= Math.max(1, constants)) {
            complaints.add(element, Message.FILL_ORDINAL, fill, enumeration.getSimpleName(), constants - 1);
        }
    }

    private List<Sides> edges(VariableElement element, Boundary boundary, int rank) {
        List<Edge> lower = complaints.perAxis(element, "Boundary", List.of(boundary.value()), rank, Edge.THROW);
        List<Edge> upper = boundary.upper().length == 0
                ? lower
                : complaints.perAxis(element, "Boundary", List.of(boundary.upper()), rank, Edge.THROW);
        List<Sides> edges = IntStream.range(0, rank)
                .mapToObj(axis -> new Sides(lower.get(axis), upper.get(axis)))
                .toList();
        IntStream.range(0, rank)
                .filter(axis ->
                        edges.get(axis).include(Edge.WRAP) && !edges.get(axis).areBoth(Edge.WRAP))
                .findFirst()
                .ifPresent(axis -> complaints.add(element, Message.ONE_SIDED_WRAP, axis));
        if (boundary.fill() != 0
                && Stream.of(boundary.value(), boundary.upper())
                        .flatMap(Stream::of)
                        .noneMatch(edge -> edge == Edge.CONSTANT || edge == Edge.REFLECT_ODD)) {
            complaints.add(element, Message.UNUSED_FILL, boundary.fill());
        }
        return edges;
    }

    /** Schedules apply the edges of a corner in any order, which must make no difference. */
    private void checkOdd(VariableElement element, Array.Parameter array, ValueType.Leaf leaf) {
        if (array.has(Edge.REFLECT_ODD)
                && (array.type() == Type.BOOLEAN || leaf.enumeration().isPresent())) {
            complaints.add(element, Message.ODD_TYPE);
        } else if (array.has(Edge.REFLECT_ODD)
                && array.has(Edge.CONSTANT)
                && !array.flipped(array.fill()).equals(array.fill())) {
            complaints.add(element, Message.ODD_FILL, Arithmetic.number(array.fill()));
        }
    }

    private Const fill(VariableElement element, double rounded, Type type) {
        Const given = Math.abs(rounded) < FIRST_ROUNDED_LONG ? Const.of(rounded) : asWritten(element, rounded);
        Const fill = type == Type.BOOLEAN ? Const.of(rounded != 0) : Arithmetic.cast(type, given);
        boolean fits = type.isFloating()
                ? Double.isInfinite(Arithmetic.number(fill)) == Double.isInfinite(rounded)
                : (double) fill.bits() == rounded || isUnsigned(fill, rounded);
        if (!fits) {
            complaints.add(
                    element,
                    Message.FILL_RANGE,
                    given.type() == Type.LONG ? given.bits() : (Object) rounded,
                    type.javaName());
        }
        return fill;
    }

    private static boolean isUnsigned(Const fill, double given) {
        Type type = fill.type();
        return (type == Type.BYTE || type == Type.SHORT)
                && (double) (fill.bits() & ((1 << (Byte.SIZE * type.bytes())) - 1)) == given;
    }

    private Const asWritten(VariableElement element, double rounded) {
        Optional<Const> written = constants.of(element, Boundary.class, "fill");
        if (written.isEmpty()) {
            complaints.add(element, Message.FILL_EXPRESSION);
        }
        return written.filter(value -> value.type() == Type.LONG).orElse(Const.of(rounded));
    }
}
