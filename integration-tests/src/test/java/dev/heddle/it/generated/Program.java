package dev.heddle.it.generated;

import static java.util.stream.Collectors.joining;

import dev.heddle.it.support.Boundaries;
import dev.heddle.it.support.Primitive;
import dev.heddle.runtime.format.Sides;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A generated class with one kernel, {@code k}. The seed decides all of it.
 *
 * @param members the class's body, with {@link Reads}' markers
 */
record Program(long seed, Plan plan, Packing packing, String members) {
    static Program of(long seed) {
        return of(seed, false);
    }

    static Program of(long seed, boolean swept) {
        Dice dice = new Dice(seed);
        Plan drawn = Plan.random(dice, swept);
        Packing packing = Packing.random(dice, drawn);
        Plan plan = packing.suited(drawn);
        return new Program(seed, plan, packing, new Writer(dice, plan).members());
    }

    String name() {
        return "K" + Long.toUnsignedString(seed);
    }

    String source() {
        String spelled = Reads.BOUNDED
                .matcher(members)
                .replaceAll(read -> "a" + read.group(1) + "[" + read.group(2).replace("§", "][") + "]");
        return "import dev.heddle.annotations.*;\npublic class " + name() + " {\n" + packing.rewritten(plan, spelled)
                + "}\n";
    }

    /** A direct call knows nothing of boundaries, so a kernel that has some needs a twin as its oracle. So does one with records. */
    boolean needsTwin() {
        return members.contains("«") || !packing.isEmpty();
    }

    String oracleName() {
        return name() + (needsTwin() ? "Twin" : "");
    }

    /** The same code on the same lines, without annotations and with the boundary rules spelled out. */
    String twinSource() {
        String spelled = Reads.BOUNDED.matcher(members).replaceAll(read -> {
            Plan.Parameter array = plan.arrays().get(Integer.parseInt(read.group(1)));
            return "((" + array.type() + ") Boundaries.read(" + array.name() + ", \""
                    + array.edges().stream().map(Sides::toString).collect(joining(" ")) + "\", " + array.fill() + ", "
                    + read.group(2).replace("§", ", ") + "))";
        });
        return "import " + Boundaries.class.getName() + ";\npublic class " + oracleName() + " {\n"
                + spelled.replaceAll("@\\w+(\\([^)]*\\))? ", "") + "}\n";
    }

    private static final class Writer {
        private final Dice dice;
        private final Plan plan;
        private final boolean plain;
        private final List<Primitive> pair;
        private final Expressions expressions;
        private final Scope shared = new Scope();
        private final StringBuilder text = new StringBuilder();

        Writer(Dice dice, Plan plan) {
            this.dice = dice;
            this.plan = plan;
            plain = dice.percent(45);
            pair = List.of(dice.number(), dice.type());
            expressions = new Expressions(dice, plan, pair, plain);
        }

        String members() {
            if (!plain) {
                text.append("    record Pair(" + pair.get(0) + " p, " + pair.get(1)
                        + " q) { Pair mixed(Pair o) { return new Pair((" + pair.get(0)
                        + ") (p - o.p), p < o.p() ? q : o.q); } }\n");
            }
            for (int count = dice.below(3); count > 0; count--) {
                table("TABLE" + count);
            }
            for (int count = dice.oneOf(0, 0, 1, 2); count > 0; count--) {
                helper("helper" + count);
            }
            kernel();
            return text.toString();
        }

        private void table(String name) {
            Primitive type = dice.type();
            List<Integer> shape = dice.percent(25) ? List.of(dice.between(2, 3), 3) : List.of(dice.between(1, 8));
            text.append("    static final " + type + "[]".repeat(shape.size()) + " " + name + " = "
                    + values(type, shape) + ";\n");
            shared.fixed.add(new Scope.Fixed(name, type, shape, false));
        }

        private String values(Primitive type, List<Integer> shape) {
            return shape.isEmpty()
                    ? dice.literal(type)
                    : Stream.generate(() -> values(type, shape.subList(1, shape.size())))
                            .limit(shape.get(0))
                            .collect(joining(", ", "{", "}"));
        }

        private void helper(String name) {
            Scope.Helper helper = new Scope.Helper(
                    name,
                    dice.type(),
                    Stream.generate(dice::type).limit(dice.between(1, 2)).toList());
            Scope scope = shared.nested();
            List<String> parameters = new ArrayList<>(
                    plan.arrays().stream().map(Plan.Parameter::declaration).toList());
            parameters.addAll(indices(scope));
            parameters.addAll(scalars(helper.parameters(), scope));
            text.append("    static " + helper.result() + " " + name + "(" + String.join(", ", parameters) + ") {\n");
            text.append(new Statements(dice, expressions, plain, at -> result(helper.result(), at))
                    .body(scope, dice.below(4)));
            text.append("    }\n");
            shared.helpers.add(helper);
        }

        private void kernel() {
            Scope scope = shared.nested();
            indices(scope);
            scalars(plan.scalars().stream().map(Plan.Scalar::type).toList(), scope);
            if (plan.stepped()) {
                scope.variables.add(new Scope.Variable("step", Primitive.INT, false));
            }
            text.append(plan.header());
            // This read gives every index its extent.
            Primitive first = plan.arrays().get(0).type();
            text.append(IntStream.range(0, plan.rank())
                    .mapToObj(Plan::index)
                    .collect(joining("][", "        " + first + " own = a0[", "];\n")));
            scope.variables.add(new Scope.Variable("own", first, true));
            for (int i = 0; i < plan.carried().size(); i++) {
                text.append("        " + plan.carried().get(i) + " carried" + i + " = " + plan.carry(i) + ";\n");
                scope.variables.add(
                        new Scope.Variable("carried" + i, plan.carried().get(i), true));
            }
            text.append(
                    new Statements(dice, expressions, plain, this::element).body(scope, dice.oneOf(0, 1, 2, 4, 6, 9)));
            text.append("    }\n");
        }

        private String element(Scope scope) {
            List<String> components = new ArrayList<>();
            plan.results().forEach(type -> components.add(result(type, scope)));
            if (plan.gathering() instanceof Gathering.Histogram) {
                // Some bins lie outside the output, on either side.
                components.set(0, "(" + components.get(0) + ") % " + (Gathering.Histogram.BINS + 2));
            } else if (plan.gathering() instanceof Gathering.Scatter scatter) {
                for (int axis = 0; axis < scatter.extents().size(); axis++) {
                    components.set(
                            axis,
                            "((" + components.get(axis) + ") & 255) % "
                                    + (scatter.extents().get(axis) + 2) + " - 1");
                }
            }
            return components.size() == 1 ? components.get(0) : "new Out(" + String.join(", ", components) + ")";
        }

        /** Mixes in a variable, so that the statements before it matter. */
        private String result(Primitive type, Scope scope) {
            String value = expressions.of(type, scope, dice.between(1, 2));
            for (Scope.Variable variable : scope.variables) {
                if (variable.assignable() && dice.percent(60)) {
                    String term = Expressions.converted(variable.name(), variable.type(), type);
                    value = "(" + value + (type.isFloating() ? " + " : " ^ ") + term + ")";
                }
            }
            return type.isNarrow() ? "(" + type + ") " + value : value;
        }

        private List<String> indices(Scope scope) {
            List<String> names =
                    IntStream.range(0, plan.rank()).mapToObj(Plan::index).toList();
            names.forEach(name -> scope.variables.add(new Scope.Variable(name, Primitive.INT, false)));
            return names.stream().map(name -> "int " + name).toList();
        }

        private static List<String> scalars(List<Primitive> types, Scope scope) {
            List<String> declarations = new ArrayList<>();
            for (Primitive type : types) {
                Scope.Variable variable = new Scope.Variable("s" + declarations.size(), type, true);
                scope.variables.add(variable);
                declarations.add(type + " " + variable.name());
            }
            return declarations;
        }
    }
}
