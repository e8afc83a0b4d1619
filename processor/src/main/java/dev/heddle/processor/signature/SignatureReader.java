package dev.heddle.processor.signature;

import dev.heddle.annotations.Carry;
import dev.heddle.annotations.Components;
import dev.heddle.annotations.FastMath;
import dev.heddle.annotations.Filter;
import dev.heddle.annotations.Histogram;
import dev.heddle.annotations.Index;
import dev.heddle.annotations.Interior;
import dev.heddle.annotations.Op;
import dev.heddle.annotations.Reduce;
import dev.heddle.annotations.Scan;
import dev.heddle.annotations.Scatter;
import dev.heddle.annotations.Stencil;
import dev.heddle.annotations.Sweep;
import dev.heddle.processor.diagnostics.Message;
import dev.heddle.processor.ir.Type;
import dev.heddle.runtime.format.ComponentAxis;
import dev.heddle.runtime.format.KernelDescriptor.Kind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.type.ArrayType;
import org.jspecify.annotations.Nullable;

/** Reads and checks the declaration of one kernel. */
final class SignatureReader {
    private static final ValueType INT = new ValueType.Primitive(Type.INT);

    private final ExecutableElement method;
    private final Complaints complaints;
    private final @Nullable Reduce reduce;
    private final @Nullable Scan scan;
    private final @Nullable Sweep sweep;
    private final @Nullable Histogram histogram;
    private final List<String> indices;

    SignatureReader(ExecutableElement method, Complaints complaints) {
        this.method = method;
        this.complaints = complaints;
        reduce = method.getAnnotation(Reduce.class);
        scan = method.getAnnotation(Scan.class);
        sweep = method.getAnnotation(Sweep.class);
        histogram = method.getAnnotation(Histogram.class);
        indices = method.getParameters().stream()
                .filter(parameter -> parameter.getAnnotation(Index.class) != null)
                .map(parameter -> parameter.getSimpleName().toString())
                .toList();
    }

    Optional<Signature> read(String stem, WrittenConstants constants) {
        checkMethod();
        Kind kind = kind();
        ParameterReader reader = new ParameterReader(complaints, constants, kind);
        List<Parameter> parameters = method.getParameters().stream()
                .flatMap(parameter -> reader.read(parameter).stream())
                .toList();
        List<Integer> along = along();
        List<Integer> margins = margins();
        Optional<ComponentAxis> components = Optional.ofNullable(method.getAnnotation(Components.class))
                .map(given -> new ComponentAxis(given.value(), given.last()));
        Optional<ValueType> returned = components.isPresent() ? component(components.get()) : returned();
        Optional<ValueType> output = returned.flatMap(type -> output(kind, type));
        if (output.isEmpty()) {
            return Optional.empty();
        }
        Signature signature = new Signature(
                method,
                Names.qualified(method),
                stem,
                kind,
                parameters,
                returned.orElseThrow(),
                output.get(),
                components,
                combiner(returned.orElseThrow(), output.get()),
                along,
                margins,
                method.getAnnotation(FastMath.class) != null);
        checkState(signature);
        checkCarry(signature);
        signature
                .parameters(Parameter.Uniform.class)
                .forEach(uniform -> checkVisible(uniform.element(), uniform.type()));
        signature.parameters(Parameter.Cells.class).forEach(cells -> checkVisible(cells.element(), cells.type()));
        if (signature.outputRank() == 0) {
            checkVisible(method, output.get());
        }
        return complaints.any() ? Optional.empty() : Optional.of(signature);
    }

    private Optional<ValueType> returned() {
        Optional<ValueType> returned = ValueType.of(method.getReturnType());
        if (returned.isEmpty()) {
            complaints.addType(method, Message.RESULT_TYPE, method.getReturnType());
        }
        return returned;
    }

    /** The type of one of the components that the method returns. */
    private Optional<ValueType> component(ComponentAxis axis) {
        if (method.getAnnotation(Stencil.class) == null) {
            complaints.add(method, Message.MISPLACED_ANNOTATION, "Components", "a @Stencil");
        } else if (axis.count() < 1 || axis.count() > ValueType.MAX_LEAVES) {
            complaints.add(method, Message.COMPONENT_COUNT, axis.count(), ValueType.MAX_LEAVES);
        } else if (indices.size() < ParameterReader.MAX_RANK
                && method.getReturnType() instanceof ArrayType array
                && array.getComponentType().getKind().isPrimitive()) {
            return ValueType.of(array.getComponentType());
        } else {
            complaints.add(method, Message.COMPONENTS_SIGNATURE);
        }
        return Optional.empty();
    }

    private void checkMethod() {
        if (!method.getModifiers().contains(Modifier.STATIC)
                || method.getModifiers().contains(Modifier.NATIVE)
                || !method.getTypeParameters().isEmpty()) {
            complaints.add(method, Message.KERNEL_METHOD);
        }
        if (indices.isEmpty() || indices.size() > ParameterReader.MAX_RANK) {
            complaints.add(method, Message.INDEX_COUNT, indices.size());
        }
    }

    private Kind kind() {
        if (reduce != null) {
            return Kind.REDUCE;
        } else if (scan != null) {
            return scan.exclusive() ? Kind.EXCLUSIVE_SCAN : Kind.INCLUSIVE_SCAN;
        } else if (sweep != null) {
            return sweep.reverse() ? Kind.REVERSE_SWEEP : Kind.FORWARD_SWEEP;
        } else if (histogram != null) {
            return Kind.HISTOGRAM;
        } else if (method.getAnnotation(Filter.class) != null) {
            return Kind.FILTER;
        }
        return method.getAnnotation(Scatter.class) != null ? Kind.SCATTER : Kind.STENCIL;
    }

    private List<Integer> along() {
        List<String> names = List.of();
        if (reduce != null) {
            names = reduce.along().length == 0 ? indices : List.of(reduce.along());
        } else if (scan != null) {
            names = namedOrLast(scan.along());
        } else if (sweep != null) {
            names = namedOrLast(sweep.along());
        }
        Set<Integer> positions = new HashSet<>();
        for (String name : names) {
            if (!indices.contains(name) || !positions.add(indices.indexOf(name))) {
                complaints.add(method, Message.ALONG, name, String.join(", ", indices));
            }
        }
        return positions.stream().sorted().toList();
    }

    private List<String> namedOrLast(String name) {
        return indices.isEmpty() ? List.of() : List.of(name.isEmpty() ? indices.get(indices.size() - 1) : name);
    }

    private List<Integer> margins() {
        Interior interior = method.getAnnotation(Interior.class);
        List<Integer> given = interior == null
                ? List.of(0)
                : IntStream.of(interior.value()).boxed().toList();
        given.stream()
                .filter(cells -> cells < 0)
                .forEach(cells -> complaints.add(method, Message.NEGATIVE_INTERIOR, cells));
        return complaints.perAxis(method, "Interior", given, indices.size(), 0);
    }

    private Optional<ValueType> output(Kind kind, ValueType returned) {
        if (kind == Kind.FILTER) {
            if (indices.size() > 1 || !returned.equals(new ValueType.Primitive(Type.BOOLEAN))) {
                complaints.add(method, Message.FILTER_SIGNATURE);
                return Optional.empty();
            }
            return Optional.of(new ValueType.Primitive(Type.BYTE));
        } else if (kind != Kind.HISTOGRAM && kind != Kind.SCATTER) {
            return Optional.of(returned);
        } else if (kind == Kind.HISTOGRAM && returned.equals(INT)) {
            return Optional.of(new ValueType.Primitive(Type.LONG));
        }
        boolean scatter = kind == Kind.SCATTER;
        if (returned instanceof ValueType.Composite record) {
            List<ValueType> parts =
                    record.components().stream().map(ValueType.Component::type).toList();
            int coordinates = parts.size() - 1;
            if (coordinates >= 1
                    && coordinates <= (scatter ? ParameterReader.MAX_RANK : 1)
                    && parts.subList(0, coordinates).stream().allMatch(INT::equals)) {
                return Optional.of(parts.get(coordinates));
            }
        }
        complaints.add(
                method,
                Message.BINNED_RESULT,
                scatter ? "Scatter" : "Histogram",
                returned.displayName(),
                scatter ? "1 to 4 int coordinates" : "an int bin");
        return Optional.empty();
    }

    private Optional<Combiner> combiner(ValueType returned, ValueType output) {
        CombinerReader reader;
        if (reduce != null) {
            reader = new CombinerReader("Reduce", List.of(reduce.value()), reduce.combine(), reduce.identity());
        } else if (scan != null) {
            reader = new CombinerReader("Scan", List.of(scan.value()), scan.combine(), scan.identity());
        } else if (histogram != null) {
            CombinerReader sum = new CombinerReader("Histogram", List.of(Op.SUM), "", "");
            reader = new CombinerReader(
                    "Histogram", List.of(histogram.value()), histogram.combine(), histogram.identity());
            if (reader.namesNothing()) {
                reader = sum;
            } else if (returned.equals(INT) && !reader.equals(sum)) {
                complaints.add(method, Message.COUNT_OPERATOR);
                return Optional.empty();
            }
        } else {
            Scatter scatter = method.getAnnotation(Scatter.class);
            return scatter == null
                    ? Optional.empty()
                    : new CombinerReader("Scatter", List.of(scatter.value()), scatter.combine(), "")
                            .readWithoutIdentity(method, output, complaints);
        }
        return reader.read(method, output, complaints);
    }

    private void checkCarry(Signature signature) {
        long declared = method.getParameters().stream()
                .filter(parameter -> parameter.getAnnotation(Carry.class) != null)
                .count();
        if (sweep != null && declared != 1) {
            complaints.add(
                    method, Message.CARRY_COUNT, declared, signature.returned().displayName());
        }
        for (Parameter.Uniform uniform : signature.parameters(Parameter.Uniform.class)) {
            if (uniform.carry() && !uniform.type().equals(signature.returned())) {
                complaints.add(
                        uniform.element(),
                        Message.CARRY_TYPE,
                        uniform.name(),
                        signature.returned().displayName());
            }
        }
    }

    private void checkState(Signature signature) {
        if (!signature.hasState()) {
            return;
        }
        List<ValueType.Leaf> unmatched = new ArrayList<>(signature.output().leaves());
        for (Parameter.Cells cells : signature.parameters(Parameter.Cells.class)) {
            if (!cells.state()) {
                continue;
            }
            if (unmatched.removeAll(signature.leavesReplacing(cells))) {
                checkStateType(cells, signature.replacing(cells).orElseThrow().type(), signature.outputRank());
            } else {
                complaints.add(
                        cells.element(), Message.STATE_UNMATCHED, "No part of the result replaces " + cells.name());
            }
        }
        for (ValueType.Leaf leaf : unmatched) {
            complaints.add(
                    method,
                    Message.STATE_UNMATCHED,
                    "The component " + String.join(".", leaf.path()) + " has no state");
        }
    }

    private void checkStateType(Parameter.Cells state, ValueType result, int rank) {
        ValueType cell = result instanceof ValueType.Enumeration ? INT : result;
        if (!state.type().equals(cell) || state.rank() != rank) {
            String needed = cell.displayName() + "[]".repeat(rank);
            complaints.add(state.element(), Message.STATE_TYPE, state.name(), needed);
        }
    }

    /** The launcher takes records apart and builds them from outside the kernel's class. */
    private void checkVisible(Element place, ValueType type) {
        Visibility.hiddenIn(type, method)
                .forEach(hidden -> complaints.add(place, Message.PRIVATE_RECORD, hidden.getSimpleName()));
    }
}
