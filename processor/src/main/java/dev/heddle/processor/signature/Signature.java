package dev.heddle.processor.signature;

import dev.heddle.runtime.format.KernelDescriptor.Kind;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import javax.lang.model.element.ExecutableElement;

/**
 * All that a kernel's declaration says.
 *
 * @param name as users know it, such as {@code Heat.diffuse}
 * @param stem names the kernel's resources
 * @param returned the method's own result
 * @param output what a cell of the output holds: for a histogram or scatter, the result without its position
 * @param along the indices that a reduction or scan runs along, in ascending order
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
        return isBinned() ? coordinates().size() : margins.size() - (kind == Kind.REDUCE ? along.size() : 0);
    }

    public boolean hasState() {
        return parameters(Parameter.Cells.class).stream().anyMatch(Parameter.Cells::state);
    }

    /** The position of the array that this part of the output replaces in the next step. */
    public OptionalInt stateOf(ValueType.Leaf leaf) {
        return parameters(Parameter.Cells.class).stream()
                .filter(cells -> cells.state() && replaces(leaf, cells))
                .mapToInt(cells -> cells.array().position())
                .findFirst();
    }

    static boolean replaces(ValueType.Leaf leaf, Parameter.Cells state) {
        return leaf.path().isEmpty() || leaf.path().equals(List.of(state.name()));
    }

    /** Changes with anything that a launcher and its kernel have to agree on. */
    public String fingerprint() {
        StringJoiner text = new StringJoiner(";").add(kind.name()).add(along.toString());
        for (Parameter parameter : parameters) {
            text.add(parameter.name());
            if (parameter instanceof Parameter.Uniform uniform) {
                text.add(describe(uniform.type()));
            } else if (parameter instanceof Parameter.Cells cells) {
                text.add(cells.array().type().name() + cells.array().rank() + cells.state());
            }
        }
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
