package dev.heddle.it.generated;

import static java.util.stream.Collectors.joining;

import dev.heddle.annotations.Edge;
import dev.heddle.it.support.Primitive;
import dev.heddle.runtime.format.Sides;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Writes solvers' stencils with {@code @Components}: a loop over the components that streams each by its own offsets, with
 * further sums across components, early returns, and subscripts that are computed or lie beyond an array's components.
 */
final class ComponentsWriter {
    private final Dice dice;
    private final Gathering.Components components;
    private final Primitive type;
    private final Plan plan;
    private final StringBuilder tables = new StringBuilder();

    /** Whether some components are chosen at run time, or by a boundary. */
    private final boolean irregular;

    private ComponentsWriter(Dice dice) {
        this.dice = dice;
        int rank = dice.oneOf(1, 2, 2, 2, 3);
        int count = dice.oneOf(1, 2, 3, 3, 4, 5);
        int margin = dice.oneOf(0, 0, 1);
        int states = dice.percent(70) ? 1 : 0;
        components = new Gathering.Components(count, dice.percent(40));
        type = dice.number();
        irregular = dice.percent(25);
        List<Plan.Parameter> arrays = new ArrayList<>(List.of(array("a0", components.kept(rank), margin)));
        if (dice.percent(60)) {
            Gathering.Components own = new Gathering.Components(count, dice.percent(40));
            arrays.add(
                    array("a1", dice.percent(70) ? own.inserted(rank + 1, Plan.axes(rank)) : Plan.axes(rank), margin));
        }
        Usage tiled = Usage.tiled(rank);
        List<Usage.Extent> extents = new ArrayList<>(tiled.extents());
        extents.add(Usage.Extent.among(count));
        extents.add(Usage.Extent.among(count, count, count + 2, Math.max(1, count - 1)));
        Usage usage = new Usage(
                extents,
                true,
                tiled.maxElements() / 2,
                tiled.maxSteps(),
                new Usage.Habits(5, 30, 25),
                tiled.edgePercents());
        plan = new Plan(
                rank,
                arrays,
                List.of(),
                List.of(type),
                components,
                states,
                margin,
                states > 0 && dice.percent(30),
                false,
                usage);
    }

    static Program program(long seed) {
        ComponentsWriter writer = new ComponentsWriter(new Dice(seed));
        return new Program(seed, writer.plan, Packing.NONE, writer.members());
    }

    private Plan.Parameter array(String name, List<Integer> axes, int margin) {
        return Plan.Parameter.of(dice, name, type, axes, SteppingWriter.edges(dice, axes.size(), margin));
    }

    private String members() {
        int count = components.count();
        Plan.Parameter field = plan.arrays().get(0);
        String early = dice.percent(30)
                ? "        if (" + read(field, "0", 0) + " > 0) return new " + type + "[] {"
                        + IntStream.range(0, count)
                                .mapToObj(q -> read(field, "" + (count - 1 - q), 1))
                                .collect(joining(", "))
                        + "};\n"
                : "";
        String across = Stream.generate(() -> weighted(dice.pick(plan.arrays())))
                .limit(dice.between(1, 4))
                .collect(joining(" + "));
        String streamed = read(field, "q", dice.oneOf(0, 1, 1, 2));
        String value =
                streamed + (type.isFloating() ? " * 0.5f" : " * 3") + " + sum - q" + (plan.stepped() ? " + step" : "");
        return tables + plan.header() + early
                + "        var sum = " + read(field, "0", 0) + " + " + across + ";\n"
                + "        " + type + "[] out = new " + type + "[" + count + "];\n"
                + "        for (int q = 0; q < out.length; q++) out[q] = (" + type + ") (" + value + ");\n"
                + "        return out;\n    }\n";
    }

    private String weighted(Plan.Parameter array) {
        String component = "" + dice.below(components.count());
        if (irregular && dice.percent(50)) {
            component = dice.oneOf(Plan.index(0) + " % " + components.count(), "-1", "" + components.count());
        }
        String weight = type.isFloating() ? dice.between(1, 19) + "e-2f" : "" + (2 * dice.below(9) + 1);
        return weight + " * " + read(array, component, dice.oneOf(0, 1, 2));
    }

    private String read(Plan.Parameter array, String component, int reach) {
        List<String> subscripts = new ArrayList<>();
        for (int axis = 0; axis < array.axes().size(); axis++) {
            int index = array.axes().get(axis);
            Sides sides = array.edges().get(axis);
            subscripts.add(
                    index >= plan.rank() ? component : Plan.index(index) + offset(sides, reach, component.equals("q")));
        }
        return Reads.spelled(array, subscripts);
    }

    /** In the loop, it comes from a table. */
    private String offset(Sides sides, int reach, boolean inLoop) {
        int before = sides.lower() == Edge.THROW ? Math.min(reach, plan.margin()) : reach;
        int after = sides.upper() == Edge.THROW ? Math.min(reach, plan.margin()) : reach;
        if (before == 0 && after == 0) {
            return "";
        } else if (!inLoop) {
            return " + " + dice.between(-before, after);
        }
        String name = "C" + tables.length();
        tables.append(Stream.generate(() -> "" + dice.between(-after, before))
                .limit(components.count())
                .collect(joining(", ", "    static final int[] " + name + " = {", "};\n")));
        return " - " + name + "[q]";
    }
}
