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
 * Writes the stencils that solvers are made of, which {@link Program#of} meets too rarely: weighted sums of neighbours
 * with several states, coefficient grids, branches, steps and every boundary. All the GPU schedules are meant for these.
 */
final class SteppingWriter {
    private final Dice dice;
    private final Plan plan;
    private final Packing packing;
    private final int radius;

    /** Whether it has {@code @FastMath}, and sums of small whole numbers, which are the same in any grouping. */
    private final boolean regroupable;

    private SteppingWriter(Dice dice, boolean swept) {
        this.dice = dice;
        int rank = dice.oneOf(1, 2, 2, 2, 3, 3, 3);
        int margin = dice.oneOf(0, 0, 1, 2);
        radius = dice.oneOf(1, 1, 1, 2, 2, 4);
        int states = dice.oneOf(1, 1, 2, 3);
        regroupable = !swept && dice.percent(25);
        Primitive common = regroupable ? dice.oneOf(Primitive.FLOAT, Primitive.DOUBLE) : dice.number();
        List<Integer> axes = IntStream.range(0, rank).boxed().toList();
        List<Plan.Parameter> arrays = new ArrayList<>();
        for (int i = 0, count = states + dice.oneOf(0, 0, 1, 2); i < count; i++) {
            List<Integer> own = axes.subList(i < states || dice.percent(70) ? 0 : dice.below(rank), rank);
            List<Edge> edges = edges(dice, own.size(), margin);
            Primitive type = regroupable || dice.percent(80) ? common : dice.number();
            arrays.add(Plan.Parameter.of(dice, "a" + i, type, own, edges));
        }
        List<Primitive> results =
                arrays.stream().limit(states).map(Plan.Parameter::type).toList();
        Plan drawn = new Plan(
                rank,
                arrays,
                List.of(),
                results,
                swept ? Gathering.Sweep.random(dice, rank) : new Gathering.Stencil(),
                states,
                margin,
                dice.percent(40),
                false,
                Usage.tiled(rank));
        packing = Packing.random(dice, drawn);
        plan = packing.suited(drawn);
    }

    /** One seed in three gives a stencil with components. */
    static Program program(long seed) {
        return seed % 3 == 0 ? ComponentsWriter.program(seed) : program(seed, false);
    }

    static Program program(long seed, boolean swept) {
        SteppingWriter writer = new SteppingWriter(new Dice(seed), swept);
        return new Program(seed, writer.plan, writer.packing, writer.members());
    }

    static List<Edge> edges(Dice dice, int rank, int margin) {
        Edge common = margin > 0 && dice.percent(50) ? Edge.THROW : dice.oneOf(Edge.values());
        boolean mixed = dice.percent(40);
        return Stream.generate(() -> mixed ? dice.oneOf(Edge.values()) : common)
                .limit(rank)
                .toList();
    }

    private String members() {
        String values = IntStream.range(0, plan.states()).mapToObj(this::result).collect(joining(",\n            "));
        return plan.header().replace("@Stencil ", regroupable ? "@Stencil @FastMath " : "@Stencil ") + "        return "
                + (plan.states() == 1 ? values : "new Out(" + values + ")") + ";\n    }\n";
    }

    private String result(int state) {
        Primitive type = plan.results().get(state);
        if (state > 0 && dice.percent(50)) {
            return "(" + type + ") " + read(plan.arrays().get(state - 1), 0);
        }
        if (regroupable) {
            // The fraction keeps the result from zero, whose sign may differ.
            return "(" + type + ") (" + wholeSum(2) + " + 0.25f)";
        }
        String value = read(plan.arrays().get(state), 0) + " + " + sum(type, dice.between(2, 7));
        if (dice.percent(30)) {
            value = read(dice.pick(plan.arrays()), 1) + " > 0 ? " + value + " : " + sum(type, 2);
        }
        if (!plan.carried().isEmpty()) {
            value = "(" + value + ") + " + plan.carry(dice.below(plan.states())) + " / 2";
        }
        if (plan.stepped()) {
            value = "(" + value + ") + step";
        }
        if (dice.percent(20)) {
            value = "(" + value + ") - " + Plan.index(dice.below(plan.rank()));
        }
        return "(" + type + ") (" + value + ")";
    }

    /** Unequal weights tell the taps apart. Those of floats are small, so that many steps stay finite. */
    private String sum(Primitive type, int terms) {
        return Stream.generate(() -> {
                    String weight = type.isFloating() ? dice.between(1, 19) + "e-2f" : "" + (2 * dice.below(9) + 1);
                    Plan.Parameter array = dice.percent(60) ? plan.arrays().get(0) : dice.pick(plan.arrays());
                    return weight + " * " + read(array, radius);
                })
                .limit(terms)
                .collect(joining(" + "));
    }

    /** Sums within sums, added, subtracted, negated, and scaled by constants and by cells. */
    private String wholeSum(int depth) {
        if (depth == 0) {
            return "Math.signum(" + read(dice.percent(70) ? plan.arrays().get(0) : dice.pick(plan.arrays()), radius)
                    + ")";
        }
        StringBuilder sum = new StringBuilder(wholeSum(depth - 1));
        for (int terms = dice.between(1, 3); terms > 0; terms--) {
            String factor = dice.percent(20) ? wholeSum(0) : "" + dice.between(2, 9);
            sum.append(dice.oneOf(" + ", " - ", " + -"))
                    .append(factor)
                    .append(" * ")
                    .append(wholeSum(depth - 1));
        }
        return "(" + sum + ")";
    }

    private int room(Edge edge, int reach) {
        return edge == Edge.THROW ? Math.min(reach, plan.margin()) : reach;
    }

    private String read(Plan.Parameter array, int reach) {
        int moved = dice.percent(60) ? dice.pick(array.axes()) : -1;
        List<String> subscripts = new ArrayList<>();
        for (int axis = 0; axis < array.axes().size(); axis++) {
            int index = array.axes().get(axis);
            Sides sides = array.edges().get(axis);
            int offset = moved < 0 || moved == index
                    ? dice.between(-room(sides.lower(), reach), room(sides.upper(), reach))
                    : 0;
            subscripts.add(Plan.index(index) + (offset == 0 ? "" : offset > 0 ? " + " + offset : " - " + -offset));
        }
        return Reads.spelled(array, subscripts);
    }
}
