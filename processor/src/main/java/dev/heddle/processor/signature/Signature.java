package dev.heddle.processor.signature;

import dev.heddle.runtime.format.ComponentAxis;
import dev.heddle.runtime.format.KernelDescriptor.Kind;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.lang.model.element.ExecutableElement;

/**
 * All that a kernel's declaration says.
 *
 * @param name as users know it, such as {@code Heat.diffuse}
 * @param stem names the kernel's resources
 * @param returned the method's own result, or with components one of those
 * @param output what a cell of the output holds: for a histogram or scatter, the result without its position
 * @param along the indices that a reduction, scan or sweep runs along, in ascending order
 * @param margins per index, what {@code @Interior} leaves out
 */
public record Signature(
        ExecutableElement method,
        String name,
        String stem,
        Kind kind,
        List<Parameter> parameters,
        ValueType returned,
        ValueType output,
        Optional<ComponentAxis> components,
        Optional<Combiner> combiner,
        List<Integer> along,
        List<Integer> margins,
        boolean fastMath) {

    public <T extends Parameter> List<T> parameters(Class<T> kind) {
        return parameters.stream().filter(kind::isInstance).map(kind::cast).toList();
    }

    /** Whether each element says where in the output it goes. */
    public boolean isBinned() {
        return kind == Kind.HISTOGRAM || kind == Kind.SCATTER;
    }

    /** The names of the results that say where in the output an element goes. */
    public List<String> coordinates() {
        if (!isBinned()) {
            return List.of();
        }
        return returned instanceof ValueType.Composite record
                ? record.components().stream()
                        .limit(record.components().size() - 1L)
                        .map(ValueType.Component::name)
                        .toList()
                : List.of("bin");
    }

    /** 0 for a reduction over all indices. */
    public int outputRank() {
        return isBinned()
                ? coordinates().size()
                : margins.size() - (kind == Kind.REDUCE ? along.size() : 0) + (components.isPresent() ? 1 : 0);
    }

    public boolean hasState() {
        return parameters(Parameter.Cells.class).stream().anyMatch(Parameter.Cells::state);
    }

    /** Whether its output is one grid of records, and not one grid for each component. */
    public boolean givesRecords() {
        return kind.isStencilOrSweep()
                && output instanceof ValueType.Composite
                && parameters(Parameter.Cells.class).stream()
                        .anyMatch(cells -> cells.type().equals(output));
    }

    /** The records that a launcher can give the runtime as the cells of a grid. */
    public List<ValueType.Composite> gridRecords() {
        return Stream.concat(
                        parameters(Parameter.Cells.class).stream().map(Parameter.Cells::type),
                        Stream.of(output).filter(this::canName))
                .filter(ValueType.Composite.class::isInstance)
                .map(ValueType.Composite.class::cast)
                .toList();
    }

    /** Whether its launcher can name a type and all those in it. */
    public boolean canName(ValueType type) {
        return Visibility.hiddenIn(type, method).isEmpty();
    }

    /** The position of the array that this part of the output replaces in the next step. */
    public OptionalInt stateOf(ValueType.Leaf leaf) {
        for (Parameter.Cells cells : parameters(Parameter.Cells.class)) {
            int position = cells.state() ? leavesReplacing(cells).indexOf(leaf) : -1;
            if (position >= 0) {
                return OptionalInt.of(cells.arrays().get(position).position());
            }
        }
        return OptionalInt.empty();
    }

    /** The part of the output that replaces a state: the whole, or else the component of its name. */
    Optional<ValueType.Component> replacing(Parameter.Cells state) {
        return output instanceof ValueType.Composite record && !record.equals(state.type())
                ? record.component(state.name())
                : Optional.of(new ValueType.Component(state.name(), output, 0));
    }

    List<ValueType.Leaf> leavesReplacing(Parameter.Cells state) {
        return replacing(state).map(part -> part.slice(output.leaves())).orElse(List.of());
    }

    /** Changes with anything that a launcher and its kernel have to agree on. */
    public String fingerprint() {
        StringJoiner text = new StringJoiner(";").add(kind.name()).add(along.toString());
        for (Parameter parameter : parameters) {
            text.add(parameter.name());
            if (parameter instanceof Parameter.Uniform uniform) {
                text.add(describe(uniform.type()) + (uniform.carry() ? " carried" : ""));
            } else if (parameter instanceof Parameter.Cells cells) {
                String cell = cells.type() instanceof ValueType.Primitive primitive
                        ? primitive.type().name()
                        : describe(cells.type());
                text.add(cell + cells.rank() + cells.state());
            }
        }
        components.ifPresent(axis -> text.add(axis.count() + " components " + (axis.last() ? "last" : "first")));
        if (coordinates().size() > 1) {
            text.add(coordinates().size() + " coordinates");
        }
        return Names.hash(text.add(describe(output)).toString()).substring(0, 16);
    }

    private static String describe(ValueType type) {
        return type.leaves().stream()
                .map(leaf -> leaf.name("") + ":" + leaf.type().name())
                .collect(Collectors.joining(","));
    }
}
