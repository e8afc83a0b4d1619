package dev.heddle.it.generated;

import static dev.heddle.it.support.Primitive.BOOLEAN;
import static dev.heddle.it.support.Primitive.DOUBLE;
import static dev.heddle.it.support.Primitive.FLOAT;
import static dev.heddle.it.support.Primitive.INT;
import static dev.heddle.it.support.Primitive.LONG;

import dev.heddle.annotations.Edge;
import dev.heddle.it.support.Primitive;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Writes well-typed expressions. It leaves out what Heddle does not promise bit for bit: transcendental functions, and
 * whatever shows the sign or payload of a NaN.
 */
final class Expressions {
    /** In a form, T stands for an operand of the result's type, N for one no wider, and I, L, F, D for those types. */
    private static final Pattern OPERAND = Pattern.compile("\\b[TNILFD]\\b");

    private static final List<String> ARITHMETIC = List.of(
            "(T + N)",
            "(N + T)",
            "(T + T)",
            "(T - N)",
            "(N - T)",
            "(T * N)",
            "(T * T)",
            "(-T)",
            "Math.abs(T)",
            "Math.min(T, T)",
            "Math.max(T, N)");
    private static final List<String> BITWISE = List.of(
            "(T & N)",
            "(N | T)",
            "(T ^ T)",
            "(~T)",
            "(T << I)",
            "(T >> I)",
            "(T >>> I)",
            "(T >> 3)",
            "(T >>> 29)",
            "(T & 7)",
            "(T / 3)",
            "(T % 5)",
            "(T / -1)",
            "(T / (T | 1))",
            "(T % ((T & 15) + 1))",
            "Math.floorMod(T, -6)",
            "Math.floorDiv(T, T | 2)");
    private static final List<String> FAILING = List.of(
            "(T / T)",
            "(T % N)",
            "(T / (T & 63))",
            "Math.addExact(T, T)",
            "Math.multiplyExact(T, T)",
            "Math.negateExact(T)",
            "Math.floorMod(T, T)");
    private static final List<String> FLOATING =
            List.of("(T / N)", "(T / T)", "(T / 4)", "(T * T + T)", "(0 + T)", "(T - 0)");
    private static final Map<Primitive, List<String>> RARE = Map.of(
            INT,
                    List.of(
                            "Integer.bitCount(I)",
                            "Long.numberOfLeadingZeros(L)",
                            "Integer.numberOfTrailingZeros(I)",
                            "Integer.rotateLeft(I, I)",
                            "Integer.compareUnsigned(I, I)",
                            "Math.round(F)",
                            "Float.floatToIntBits(F)",
                            "Double.compare(D, D)",
                            "(I << L)",
                            "((int) Math.floor(F))",
                            "Integer.signum(I)"),
            LONG,
                    List.of(
                            "Math.round(D)",
                            "Math.multiplyHigh(L, L)",
                            "Long.reverseBytes(L)",
                            "Double.doubleToLongBits(D)",
                            "(L >>> L)",
                            "Integer.toUnsignedLong(I)",
                            "((long) I * I)"),
            FLOAT,
                    List.of(
                            "((float) Math.sqrt(F))",
                            "((float) Math.floor(F))",
                            "((float) Math.rint(F))",
                            "((float) (0.25 * F))",
                            "((float) (0.1 * F))",
                            "((float) ((double) F / F))",
                            "Math.fma(F, F, F)",
                            "(F % F)",
                            "Math.signum(F)",
                            "Math.nextUp(F)"),
            DOUBLE,
                    List.of(
                            "Math.sqrt(D)",
                            "Math.ceil(D)",
                            "Math.rint(D)",
                            "Math.floor(N)",
                            "Math.fma(D, D, D)",
                            "(D % D)",
                            "Math.ulp(D)"));

    private final Dice dice;
    private final Plan plan;
    private final Reads reads;
    private final List<Primitive> pair;
    private final boolean plain;
    private int yields;

    /**
     * @param pair the types of the record {@code Pair}'s components {@code p} and {@code q}
     * @param plain whether to keep to what typical stencils do
     */
    Expressions(Dice dice, Plan plan, List<Primitive> pair, boolean plain) {
        this.dice = dice;
        this.plan = plan;
        this.pair = pair;
        this.plain = plain;
        this.reads = new Reads(dice, plan, scope -> dice.percent(50) ? variable(INT, scope) : of(INT, scope, 1));
    }

    String of(Primitive type, Scope scope, int depth) {
        if (depth <= 0 || dice.percent(10)) {
            return leaf(type, scope);
        }
        int below = depth - 1;
        int choice = dice.below(plain ? 80 : 100);
        if (choice < 8) {
            return "(" + of(BOOLEAN, scope, below) + " ? " + of(type, scope, below) + " : " + of(type, scope, below)
                    + ")";
        } else if (choice < 14) {
            Primitive from = dice.type();
            return converted(of(from, scope, below), from, type);
        } else if (choice < 20 && !scope.helpers.isEmpty()) {
            Scope.Helper helper = dice.pick(scope.helpers);
            return converted(call(helper, scope, below), helper.result(), type);
        } else if (choice < 80) {
            return type == BOOLEAN ? condition(scope, below) : arithmetic(type, scope, below);
        } else if (choice < 90) {
            return sideEffect(type, scope, below);
        } else if (choice < 94) {
            // javac can take a yield of a parenthesis for a call.
            String held = "y" + yields++;
            return "(switch (" + of(INT, scope, below) + " % 4) { case 0, -2 -> " + of(type, scope, below)
                    + "; case 1 -> { " + type + " " + held + " = "
                    + of(type, scope, below) + "; yield " + held + "; } default -> " + of(type, scope, below)
                    + "; })";
        }
        int component = dice.below(2);
        return converted(pair(scope, below) + (component == 0 ? ".p()" : ".q()"), pair.get(component), type);
    }

    String pair(Scope scope, int depth) {
        if (depth > 0 && dice.percent(40)) {
            return dice.percent(50)
                    ? pair(scope, depth - 1) + ".mixed(" + pair(scope, depth - 1) + ")"
                    : "(" + of(BOOLEAN, scope, depth - 1) + " ? " + pair(scope, depth - 1) + " : "
                            + pair(scope, depth - 1) + ")";
        }
        return !scope.pairs.isEmpty() && dice.percent(70)
                ? dice.pick(scope.pairs)
                : "new Pair(" + of(pair.get(0), scope, depth - 1) + ", " + of(pair.get(1), scope, depth - 1) + ")";
    }

    /** An assignment, or nothing if there is nothing to assign to. */
    Optional<Scope.Variable> assignment(Scope scope, int depth) {
        return target(scope).map(target -> {
            Primitive type = target.type();
            String name = target.name();
            String code;
            if (type == BOOLEAN) {
                code = name + dice.oneOf(" = ", " &= ", " |= ", " ^= ") + of(BOOLEAN, scope, depth);
            } else if (dice.percent(15)) {
                code = dice.oneOf(name + "++", name + "--", "++" + name, "--" + name);
            } else if (dice.percent(30)) {
                code = name + " = " + of(type, scope, depth);
            } else if (!type.isFloating() && dice.percent(30)) {
                code = name + dice.oneOf(" ^= ", " |= ", " <<= ", " >>= ", " >>>= ") + of(INT, scope, depth);
            } else {
                code = name
                        + dice.oneOf(" += ", " += ", " -= ", " *= ")
                        + of(dice.percent(70) ? type : dice.number(), scope, depth);
            }
            return new Scope.Variable(code, type, false);
        });
    }

    private Optional<Scope.Variable> target(Scope scope) {
        List<Scope.Fixed> arrays =
                scope.fixed.stream().filter(Scope.Fixed::writable).toList();
        if (!arrays.isEmpty() && dice.percent(35)) {
            Scope.Fixed array = dice.pick(arrays);
            return Optional.of(new Scope.Variable(reads.fixed(array, scope), array.type(), true));
        }
        List<Scope.Variable> variables =
                scope.variables.stream().filter(Scope.Variable::assignable).toList();
        return variables.isEmpty() ? Optional.empty() : Optional.of(dice.pick(variables));
    }

    private String sideEffect(Primitive type, Scope scope, int depth) {
        return assignment(scope, depth)
                .map(assignment -> converted("(" + assignment.name() + ")", assignment.type(), type))
                .orElseGet(() -> leaf(type, scope));
    }

    private String call(Scope.Helper helper, Scope scope, int depth) {
        List<String> arguments = new ArrayList<>();
        plan.arrays().forEach(array -> arguments.add(array.name()));
        boolean anywhere = plan.arrays().stream()
                .noneMatch(array -> array.edges().stream().anyMatch(sides -> sides.include(Edge.THROW)));
        for (int index = 0; index < plan.rank(); index++) {
            arguments.add(Plan.index(index) + (anywhere ? dice.oneOf("", " + 1", " - 1") : ""));
        }
        helper.parameters().forEach(type -> arguments.add(of(type, scope, depth)));
        return helper.name() + "(" + String.join(", ", arguments) + ")";
    }

    private String condition(Scope scope, int depth) {
        if (depth > 0 && dice.percent(40)) {
            return "(" + dice.oneOf("", "", "!") + of(BOOLEAN, scope, depth)
                    + dice.oneOf(" && ", " || ", " && ", " || ", " & ", " | ", " ^ ", " == ")
                    + of(BOOLEAN, scope, depth) + ")";
        }
        Primitive type = dice.percent(25) ? INT : dice.number();
        String comparison = "(" + of(type, scope, depth) + dice.oneOf(" < ", " <= ", " > ", " >= ", " == ", " != ")
                + of(noWider(type), scope, depth - 1) + ")";
        return dice.percent(15) ? "(!" + comparison + ")" : comparison;
    }

    private String arithmetic(Primitive type, Scope scope, int depth) {
        if (type.isNarrow()) {
            return converted(arithmetic(INT, scope, depth), INT, type);
        }
        List<String> forms = dice.percent(55) ? ARITHMETIC : type.isFloating() ? FLOATING : BITWISE;
        if (dice.percent(plain ? 4 : 15)) {
            forms = RARE.get(type);
        } else if (plan.risky() && !type.isFloating() && dice.percent(10)) {
            forms = FAILING;
        }
        return OPERAND.matcher(dice.pick(forms)).replaceAll(operand -> {
            Primitive wanted =
                    switch (operand.group()) {
                        case "T" -> type;
                        case "N" -> noWider(type);
                        case "I" -> INT;
                        case "L" -> LONG;
                        case "F" -> FLOAT;
                        default -> DOUBLE;
                    };
            return of(wanted, scope, depth);
        });
    }

    private Primitive noWider(Primitive type) {
        Primitive other = dice.number();
        return other.compareTo(type) < 0 ? other : type;
    }

    private String leaf(Primitive type, Scope scope) {
        int choice = dice.below(100);
        if (choice < 35) {
            Plan.Parameter array = dice.pick(plan.arrays());
            return converted(reads.parameter(array, scope), array.type(), type);
        } else if (choice < 45 && !scope.fixed.isEmpty()) {
            Scope.Fixed array = dice.pick(scope.fixed);
            return converted(reads.fixed(array, scope), array.type(), type);
        }
        return choice < 82 ? variable(type, scope) : dice.literal(type);
    }

    /** Favours the latest variables, so that little of a body is dead. */
    private String variable(Primitive type, Scope scope) {
        int count = scope.variables.size();
        Scope.Variable variable = scope.variables.get(Math.max(dice.below(count), dice.below(count)));
        return converted(variable.name(), variable.type(), type);
    }

    static String converted(String code, Primitive from, Primitive to) {
        if (from == to) {
            return code;
        } else if (to == BOOLEAN) {
            return "(" + code + " > 1)";
        }
        return "((" + to + ") " + (from == BOOLEAN ? "(" + code + " ? 3 : 0)" : code) + ")";
    }
}
