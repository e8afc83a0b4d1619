package dev.heddle.it.generated;

import dev.heddle.it.support.Cells;
import dev.heddle.it.support.Primitive;
import dev.heddle.it.support.Reflection;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** What a call must give, found by calling the method itself for every element. */
final class Oracle {
    /**
     * An exception of the method.
     *
     * @param element none in an operator
     * @param bounds the JVM's words for the index and the length, if it has any
     */
    record Thrown(Class<?> kind, int line, List<Integer> element, String bounds) {
        boolean explains(RuntimeException reported, int reportedLine, List<Integer> reportedElement) {
            return kind == Oracle.kind(reported)
                    && (line == reportedLine || line < 0)
                    && (element.isEmpty() || element.equals(reportedElement))
                    && reported.getMessage().startsWith(bounds);
        }
    }

    /**
     * @param results one array per output, or one value for a reduction over all indices; empty if elements fail
     * @param failures of which a device may report any
     */
    record Expected(List<Object> results, Set<Thrown> failures) {}

    private final Plan plan;
    private final Method method;
    private final Input input;
    private final int[] lower;
    private final int[] upper;
    private final Set<Thrown> failures = new LinkedHashSet<>();

    private Oracle(Plan plan, Method method, Input input) {
        this.plan = plan;
        this.method = method;
        this.input = input;
        lower = input.box().lower();
        upper = input.box().upper();
    }

    static Expected of(Plan plan, Method method, Input input) {
        Oracle oracle = new Oracle(plan, method, input);
        List<Object> results = oracle.results();
        return new Expected(oracle.failures.isEmpty() ? results : List.of(), oracle.failures);
    }

    private List<Object> results() {
        List<Object> arrays =
                new ArrayList<>(input.arrays().stream().map(Input.Laid::cells).toList());
        List<Object> scalars = new ArrayList<>(input.scalars());
        List<Object> results = step(arrays, scalars);
        for (int step = 1; step < input.steps() && failures.isEmpty(); step++) {
            for (int state = 0; state < plan.states(); state++) {
                arrays.set(state, results.get(state));
            }
            if (plan.stepped()) {
                scalars.add((Integer) scalars.remove(scalars.size() - 1) + 1);
            }
            results = step(arrays, scalars);
        }
        try {
            List<Object> gathered = plan.gathering().gather(method.getDeclaringClass(), results, lower, upper);
            return input.outputs().isEmpty() ? gathered : writtenInto(gathered);
        } catch (ArithmeticException e) {
            failures.add(new Thrown(kind(e), line(e), List.of(), ""));
            return List.of();
        }
    }

    private List<Object> writtenInto(List<Object> gathered) {
        List<Integer> kept = plan.gathering().kept(plan.rank());
        List<Object> outputs = new ArrayList<>();
        for (Object cells : gathered) {
            Object output = Cells.copy(input.outputs().get(outputs.size()).cells());
            Cells.forEach(
                    inOutput(lower, kept, 0),
                    inOutput(upper, kept, 1),
                    at -> Cells.set(output, at, Cells.get(cells, at)));
            outputs.add(output);
        }
        return outputs;
    }

    /** A corner of the box, on the axes of an output. The upper one has all the components, and the lower none. */
    private int[] inOutput(int[] corner, List<Integer> kept, int upperness) {
        return plan.gathering() instanceof Gathering.Components components
                ? components.inserted(upperness * components.count(), corner)
                : Plan.select(corner, kept);
    }

    private void store(Object output, int[] at, Object value) {
        if (plan.gathering() instanceof Gathering.Components components) {
            for (int component = 0; component < components.count(); component++) {
                Cells.set(output, components.inserted(component, at), Array.get(value, component));
            }
        } else {
            Cells.set(output, at, value);
        }
    }

    private List<Object> step(List<Object> arrays, List<Object> scalars) {
        List<Object> outputs = new ArrayList<>();
        for (Primitive type : plan.results()) {
            int position = outputs.size();
            outputs.add(
                    position < plan.states()
                            ? Cells.copy(arrays.get(position))
                            : Cells.filled(
                                    type, inOutput(input.shape(), Plan.axes(plan.rank()), 1), at -> type.cast(0)));
        }
        Map<List<Integer>, List<Object>> carries = new HashMap<>();
        Set<List<Integer>> failedLines = new HashSet<>();
        Cells.forEach(lower, upper, place -> {
            int[] at = place.clone();
            List<Integer> line = new ArrayList<>(Arrays.stream(place).boxed().toList());
            if (plan.gathering() instanceof Gathering.Sweep sweep) {
                int along = sweep.along();
                at[along] = sweep.reverse() ? lower[along] + upper[along] - 1 - place[along] : place[along];
                line.remove(along);
            }
            if (failedLines.contains(line)) {
                return;
            }
            List<Object> arguments = new ArrayList<>(arrays);
            arguments.addAll(plan.packed(carries.getOrDefault(line, input.carry()), method));
            arguments.addAll(scalars);
            Arrays.stream(at).forEach(arguments::add);
            try {
                List<Object> values = Reflection.components(Reflection.invoke(method, null, arguments));
                for (int i = 0; i < values.size(); i++) {
                    store(outputs.get(i), at, values.get(i));
                }
                carries.put(line, values.subList(0, plan.carried().size()));
            } catch (ArithmeticException | IndexOutOfBoundsException e) {
                failedLines.add(line);
                String bounds = e instanceof IndexOutOfBoundsException ? Objects.toString(e.getMessage(), "") : "";
                failures.add(
                        new Thrown(kind(e), line(e), Arrays.stream(at).boxed().toList(), bounds));
            }
        });
        return outputs;
    }

    static Class<?> kind(RuntimeException e) {
        return e instanceof IndexOutOfBoundsException ? IndexOutOfBoundsException.class : e.getClass();
    }

    /** Hot code may throw without a stack trace; those failures have line -1, which stands for any. */
    private int line(RuntimeException e) {
        return Stream.of(e.getStackTrace())
                .filter(frame -> frame.getClassName()
                        .startsWith(method.getDeclaringClass().getName()))
                .mapToInt(StackTraceElement::getLineNumber)
                .findFirst()
                .orElse(-1);
    }
}
