package dev.heddle.it.generated;

import static java.util.stream.Collectors.joining;

import dev.heddle.annotations.Edge;
import dev.heddle.it.support.Primitive;
import java.util.ArrayList;
import java.util.List;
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
        List<Primitive> scalars,
        List<Primitive> results,
        Gathering gathering,
        int states,
        int margin,
        boolean stepped,
        boolean risky) {

    /**
     * An array parameter.
     *
     * @param axes for each axis, the index that has its extent
     */
    record Parameter(String name, Primitive type, List<Integer> axes, List<Edge> edges, int fill) {
        boolean hasBoundary() {
            return edges.stream().anyMatch(edge -> edge != Edge.THROW);
        }

        String boundary() {
            if (!hasBoundary()) {
                return "";
            }
            return edges().stream()
                    .map(edge -> "Edge." + edge)
                    .collect(joining(", ", "@Boundary(value = {", fill() == 0 ? "}) " : "}, fill = " + fill() + ") "));
        }

        String declaration() {
            return type + "[]".repeat(axes.size()) + " " + name;
        }
    }

    static Plan random(Dice dice) {
        int rank = dice.oneOf(1, 1, 2, 2, 2, 3, 3, 4);
        List<Integer> all = IntStream.range(0, rank).boxed().toList();
        int resultCount = dice.percent(30) ? dice.between(2, 3) : 1;
        Gathering gathering = Gathering.random(dice, rank);
        int states = gathering instanceof Gathering.Stencil && dice.percent(35) ? resultCount : 0;

        List<Parameter> arrays = new ArrayList<>();
        for (int i = 0, count = Math.max(states, 1) + dice.oneOf(0, 0, 1, 2); i < count; i++) {
            arrays.add(
                    parameter(dice, "a" + i, i < Math.max(states, 1) || dice.percent(60) ? all : someAxes(dice, all)));
        }
        List<Primitive> results = states == 0
                ? gathering.results(dice, resultCount)
                : arrays.stream().limit(states).map(Parameter::type).toList();
        List<Primitive> scalars =
                Stream.generate(dice::type).limit(dice.below(4)).toList();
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
                dice.percent(20));
    }

    private static List<Integer> someAxes(Dice dice, List<Integer> all) {
        return Stream.generate(() -> dice.pick(all)).limit(dice.between(1, 2)).toList();
    }

    private static Parameter parameter(Dice dice, String name, List<Integer> axes) {
        Edge common = dice.percent(35) ? Edge.THROW : dice.oneOf(Edge.values());
        boolean mixed = dice.percent(20);
        List<Edge> edges = axes.stream()
                .map(axis -> mixed ? dice.oneOf(Edge.values()) : common)
                .toList();
        return new Parameter(name, dice.type(), axes, edges, edges.contains(Edge.CONSTANT) ? dice.below(2) : 0);
    }

    static String index(int position) {
        return "i" + position;
    }
}
