package dev.heddle.it.generated;

import static java.util.stream.Collectors.joining;

import dev.heddle.annotations.Edge;
import dev.heddle.it.support.Primitive;
import dev.heddle.it.support.Reflection;
import dev.heddle.runtime.format.Sides;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The signature of a generated kernel: all that is needed to call it.
 *
 * @param states how many of the first arrays are {@code @State}, each replaced by the result in its position
 * @param margin of {@code @Interior}
 * @param stepped whether the kernel takes a {@code @Step} after its scalars
 * @param risky whether the body may do what can fail
 */
record Plan(
        int rank,
        List<Parameter> arrays,
        List<Scalar> scalars,
        List<Primitive> results,
        Gathering gathering,
        int states,
        int margin,
        boolean stepped,
        boolean risky,
        Usage usage) {
    /** Greater than the extent of any axis but the first. */
    private static final int RADIX = 137;

    /** What a scalar parameter is for, which limits its values. */
    enum Role {
        ANY,
        OFFSET,
        COUNT,
        DIVISOR,
        /** The serial number of the element that is to fail. */
        TRAP
    }

    record Scalar(Primitive type, Role role) {}

    /**
     * An array parameter.
     *
     * @param axes for each axis, the position of its extent in the {@link Usage}
     */
    record Parameter(String name, Primitive type, List<Integer> axes, List<Sides> edges, int fill) {
        /** Takes the rule of each axis's low side. Now and then the high side gets another. */
        static Parameter of(Dice dice, String name, Primitive type, List<Integer> axes, List<Edge> lower) {
            boolean lopsided = lower.stream().anyMatch(edge -> edge != Edge.THROW) && dice.percent(40);
            List<Sides> edges = new ArrayList<>();
            for (Edge edge : lower) {
                Edge other = lopsided ? dice.oneOf(Edge.values()) : edge;
                edges.add(new Sides(
                        suiting(type, edge), suiting(type, edge == Edge.WRAP || other == Edge.WRAP ? edge : other)));
            }
            boolean filled =
                    edges.stream().anyMatch(sides -> sides.include(Edge.CONSTANT) || sides.include(Edge.REFLECT_ODD));
            int largest = type == Primitive.BOOLEAN ? 1 : type.isNarrow() ? 200 : 3;
            return new Parameter(name, type, axes, edges, filled ? dice.oneOf(0, 1, largest) : 0);
        }

        private static Edge suiting(Primitive type, Edge edge) {
            return type == Primitive.BOOLEAN && edge == Edge.REFLECT_ODD ? Edge.REFLECT : edge;
        }

        boolean mayThrow(int axis) {
            return edges.get(axis).include(Edge.THROW);
        }

        boolean hasBoundary() {
            return edges.stream().anyMatch(sides -> !sides.areBoth(Edge.THROW));
        }

        String boundary() {
            if (!hasBoundary()) {
                return "";
            }
            String lower = rules(Sides::lower);
            String upper = rules(Sides::upper);
            return "@Boundary(value = " + lower + (upper.equals(lower) ? "" : ", upper = " + upper)
                    + (fill == 0 ? "" : ", fill = " + fill) + ") ";
        }

        private String rules(Function<Sides, Edge> side) {
            return edges.stream().map(sides -> "Edge." + side.apply(sides)).collect(joining(", ", "{", "}"));
        }

        Parameter laidLike(Parameter other) {
            return new Parameter(name, type, other.axes, other.edges, other.fill);
        }

        String length(int axis) {
            return name + "[0]".repeat(axis) + ".length";
        }

        String declaration() {
            return type + "[]".repeat(axes.size()) + " " + name;
        }
    }

    static Plan random(Dice dice, boolean swept) {
        int rank = dice.oneOf(1, 1, 2, 2, 2, 3, 3, 4);
        List<Integer> all = axes(rank);
        int resultCount = dice.percent(30) ? dice.between(2, 3) : 1;
        Gathering gathering = swept ? Gathering.Sweep.random(dice, rank) : Gathering.random(dice, rank, true);
        int states = gathering.isStencilOrSweep() && dice.percent(35) ? resultCount : 0;

        List<Parameter> arrays = new ArrayList<>();
        for (int i = 0, count = Math.max(states, 1) + dice.oneOf(0, 0, 1, 2); i < count; i++) {
            arrays.add(
                    parameter(dice, "a" + i, i < Math.max(states, 1) || dice.percent(60) ? all : someAxes(dice, all)));
        }
        List<Primitive> results = states == 0
                ? gathering.results(dice, resultCount)
                : arrays.stream().limit(states).map(Parameter::type).toList();
        List<Scalar> scalars = Stream.generate(() -> new Scalar(dice.type(), Role.ANY))
                .limit(dice.below(4))
                .toList();
        int margin = dice.percent(20) ? dice.between(1, 2) : 0;
        return new Plan(
                rank,
                arrays,
                scalars,
                results,
                gathering,
                states,
                margin,
                states > 0 && dice.percent(40),
                dice.percent(20),
                Usage.small(rank));
    }

    Plan with(List<Parameter> allArrays, List<Scalar> allScalars, List<Usage.Extent> extents) {
        Usage extended = new Usage(
                extents, usage.sized(), usage.maxElements(), usage.maxSteps(), usage.habits(), usage.edgePercents());
        return new Plan(rank, allArrays, allScalars, results, gathering, states, margin, stepped, risky, extended);
    }

    /** The types of the components of a sweep's carry, which comes before the scalars. */
    List<Primitive> carried() {
        return gathering instanceof Gathering.Sweep ? results : List.of();
    }

    /** The source of one of those. */
    String carry(int component) {
        return results.size() == 1 ? "carry" : "carry.a" + component + "()";
    }

    /** The carry as the argument that a kernel takes after its arrays, if there is one. */
    List<Object> packed(List<Object> carry, Method kernel) {
        return carry.size() <= 1 ? carry : List.of(Reflection.construct(kernel.getReturnType(), carry));
    }

    /** The record {@code Out}, if there are several results, and the first line of the kernel. */
    String header() {
        List<String> parameters = new ArrayList<>();
        for (Parameter array : arrays) {
            parameters.add((parameters.size() < states ? "@State " : "") + array.boundary() + array.declaration());
        }
        if (!carried().isEmpty()) {
            parameters.add("@Carry " + (results.size() == 1 ? results.get(0) : "Out") + " carry");
        }
        IntStream.range(0, scalars.size())
                .forEach(i -> parameters.add(scalars.get(i).type() + " s" + i));
        if (stepped) {
            parameters.add("@Step int step");
        }
        axes(rank).forEach(axis -> parameters.add("@Index int " + index(axis)));
        String record = IntStream.range(0, results.size())
                .mapToObj(i -> results.get(i) + " a" + i)
                .collect(joining(", ", "    public record Out(", ") {}\n"));
        boolean single = results.size() == 1;
        return (single ? "" : record) + "    " + gathering.annotation() + " "
                + (margin > 0 ? "@Interior(" + margin + ") " : "") + "public static "
                + (single ? results.get(0) : "Out") + (gathering instanceof Gathering.Components ? "[]" : "") + " k("
                + String.join(", ", parameters) + ") {\n";
    }

    private static List<Integer> someAxes(Dice dice, List<Integer> all) {
        return Stream.generate(() -> dice.pick(all)).limit(dice.between(1, 2)).toList();
    }

    private static Parameter parameter(Dice dice, String name, List<Integer> axes) {
        Edge common = dice.percent(35) ? Edge.THROW : dice.oneOf(Edge.values());
        return parameter(dice, name, dice.type(), common, axes, dice.percent(20));
    }

    /** Now and then, some axes of an array with a boundary have other rules. */
    static Parameter parameter(Dice dice, String name, Primitive type, Edge common, List<Integer> axes) {
        return parameter(dice, name, type, common, axes, common != Edge.THROW && dice.percent(20));
    }

    private static Parameter parameter(
            Dice dice, String name, Primitive type, Edge common, List<Integer> axes, boolean mixed) {
        List<Edge> edges = axes.stream()
                .map(axis -> mixed ? dice.oneOf(Edge.values()) : common)
                .toList();
        return Parameter.of(dice, name, type, axes, edges);
    }

    static List<Integer> axes(int rank) {
        return IntStream.range(0, rank).boxed().toList();
    }

    static int[] select(int[] perAxis, List<Integer> axes) {
        return axes.stream().mapToInt(axis -> perAxis[axis]).toArray();
    }

    /** A number that tells the elements apart. */
    static int serialNumber(int[] at) {
        return IntStream.of(at).reduce(0, (number, subscript) -> number * RADIX + subscript);
    }

    /** The same as source. */
    static String serialNumber(int rank) {
        return rank == 1 ? index(0) : "(" + serialNumber(rank - 1) + " * " + RADIX + " + " + index(rank - 1) + ")";
    }

    static String index(int position) {
        return "i" + position;
    }
}
