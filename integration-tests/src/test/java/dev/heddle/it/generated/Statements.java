package dev.heddle.it.generated;

import static dev.heddle.it.support.Primitive.BOOLEAN;
import static dev.heddle.it.support.Primitive.INT;

import dev.heddle.it.support.Primitive;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes a method's body, one statement a line. Every loop ends, and javac finds every statement reachable. */
final class Statements {
    private final Dice dice;
    private final Expressions expressions;
    private final boolean plain;
    private final Function<Scope, String> result;
    private final StringBuilder text = new StringBuilder();
    private int names;
    private int budget;

    Statements(Dice dice, Expressions expressions, boolean plain, Function<Scope, String> result) {
        this.dice = dice;
        this.expressions = expressions;
        this.plain = plain;
        this.result = result;
    }

    String body(Scope scope, int size) {
        budget = size;
        while (budget > 0) {
            statement(scope, 2);
        }
        line(2, "return " + result.apply(scope) + ";");
        return text.toString();
    }

    private void statement(Scope scope, int indent) {
        budget--;
        int choice = dice.below(indent > 4 || budget <= 0 ? 55 : plain ? 85 : 100);
        if (choice < 15) {
            declaration(scope, indent);
        } else if (choice < 45) {
            expressions
                    .assignment(scope, 2)
                    .ifPresentOrElse(code -> line(indent, code.name() + ";"), () -> declaration(scope, indent));
        } else if (choice < 55) {
            String jump = scope.jumps.isEmpty() || dice.percent(20)
                    ? "return " + result.apply(scope)
                    : dice.pick(scope.jumps);
            line(indent, "if (" + condition(scope) + ") " + jump + ";");
        } else if (choice < 67) {
            branch(scope, indent);
        } else if (choice < 80) {
            loop(scope, indent);
        } else if (choice < 85) {
            localArray(scope, indent);
        } else if (choice < 90) {
            choice(scope, indent);
        } else if (choice < 93) {
            String label = name("block");
            line(indent, label + ": {");
            block(scope, indent, "break " + label);
            line(indent, "}");
        } else if (choice < 96) {
            forEach(scope, indent);
        } else {
            pair(scope, indent);
        }
    }

    private void block(Scope outer, int indent, String... jumps) {
        Scope scope = outer.nested();
        scope.jumps.addAll(List.of(jumps));
        for (int count = dice.between(1, 3); count > 0; count--) {
            statement(scope, indent + 1);
        }
    }

    private void declaration(Scope scope, int indent) {
        Scope.Variable variable = new Scope.Variable(name("v"), dice.type(), true);
        line(
                indent,
                variable.type() + " " + variable.name() + " = "
                        + expressions.of(variable.type(), scope, dice.between(1, 3)) + ";");
        scope.variables.add(variable);
    }

    private void pair(Scope scope, int indent) {
        if (!scope.pairs.isEmpty() && dice.percent(50)) {
            line(indent, dice.pick(scope.pairs) + " = " + expressions.pair(scope, 2) + ";");
            return;
        }
        String name = name("r");
        line(indent, dice.oneOf("Pair ", "var ") + name + " = " + expressions.pair(scope, 2) + ";");
        scope.pairs.add(name);
    }

    private void localArray(Scope scope, int indent) {
        Primitive type = dice.type();
        List<Integer> shape = dice.percent(20) ? List.of(2, dice.between(1, 3)) : List.of(dice.between(1, 5));
        String initial = shape.size() == 1 && dice.percent(60)
                ? Stream.generate(() -> expressions.of(type, scope, 1))
                        .limit(shape.get(0))
                        .collect(Collectors.joining(", ", "{", "}"))
                : "new " + type
                        + shape.stream().map(extent -> "[" + extent + "]").collect(Collectors.joining());
        Scope.Fixed array = new Scope.Fixed(name("w"), type, shape, true);
        line(indent, type + "[]".repeat(shape.size()) + " " + array.name() + " = " + initial + ";");
        scope.fixed.add(array);
    }

    private void branch(Scope scope, int indent) {
        line(indent, "if (" + condition(scope) + ") {");
        block(scope, indent);
        if (dice.percent(50)) {
            line(indent, "} else {");
            block(scope, indent);
        }
        line(indent, "}");
    }

    private void choice(Scope scope, int indent) {
        boolean arrows = dice.percent(50);
        List<String> cases =
                new ArrayList<>(List.of("case 0", "case 1, -1", "case 2").subList(0, dice.between(1, 3)));
        if (dice.percent(70)) {
            cases.add(dice.below(cases.size() + 1), "default");
        }
        line(indent, "switch (" + expressions.of(INT, scope, 1) + " % 4) {");
        for (String label : cases) {
            line(indent, label + (arrows ? " -> {" : ": {"));
            block(scope, indent, "break");
            line(indent, !arrows && dice.percent(60) ? "} break;" : "}");
        }
        line(indent, "}");
    }

    private void forEach(Scope outer, int indent) {
        List<Scope.Fixed> rows =
                outer.fixed.stream().filter(array -> array.shape().size() == 1).toList();
        if (rows.isEmpty()) {
            loop(outer, indent);
            return;
        }
        Scope.Fixed row = dice.pick(rows);
        Scope scope = outer.nested();
        String name = name("e");
        scope.variables.add(new Scope.Variable(name, row.type(), true));
        line(indent, "for (" + row.type() + " " + name + " : " + row.name() + ") {");
        block(scope, indent, "break", "continue");
        line(indent, "}");
    }

    private void loop(Scope outer, int indent) {
        String k = name("k");
        String label = name("loop");
        int least = dice.oneOf(0, 0, -1, -2, 1);
        int most = least + dice.oneOf(0, 1, 2, 2, 3, 4);
        String last = dice.percent(plain ? 5 : 40)
                ? "Math.min(" + most + ", " + expressions.of(INT, outer, 1) + ")"
                : "" + most;
        Scope scope = outer.nested();
        scope.variables.add(new Scope.Variable(k, INT, false));
        scope.counters.add(new Scope.Counter(k, least, most));
        String end = "}";
        switch (dice.below(6)) {
            case 0 ->
                line(
                        indent,
                        label + ": for (int " + k + " = " + last + "; " + k + " >= " + least + "; " + k + " -= "
                                + dice.between(1, 2) + ") {");
            case 1 -> {
                line(indent, "int " + k + " = " + (least - 1) + ";");
                line(indent, label + ": while (" + k + "++ < " + last + ") {");
            }
            case 2 -> {
                line(indent, "int " + k + " = " + least + ";");
                line(indent, label + ": do {");
                end = "} while (++" + k + " <= " + last + ");";
            }
            case 3 -> {
                line(indent, label + ": for (int " + k + " = " + least + "; ; " + k + "++) {");
                line(indent + 1, "if (" + k + " > " + last + ") break;");
            }
            default ->
                line(indent, label + ": for (int " + k + " = " + least + "; " + k + " <= " + last + "; " + k + "++) {");
        }
        block(scope, indent, "break", "continue", "break " + label, "continue " + label);
        line(indent, end);
    }

    private String condition(Scope scope) {
        return expressions.of(BOOLEAN, scope, dice.between(1, 2));
    }

    private String name(String stem) {
        return stem + names++;
    }

    private void line(int indent, String line) {
        text.append("    ".repeat(indent)).append(line).append('\n');
    }
}
