package dev.heddle.it.generated;

import static dev.heddle.it.support.Primitive.BOOLEAN;
import static dev.heddle.it.support.Primitive.INT;
import static dev.heddle.it.support.Primitive.LONG;
import static java.util.stream.Collectors.joining;

import dev.heddle.annotations.Op;
import dev.heddle.it.generated.Gathering.Operator;
import dev.heddle.it.support.Operators;
import dev.heddle.it.support.Primitive;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Writes associative operators on records, whose components are {@code a0}, {@code a1} and so on. */
final class RecordOperators {
    private final Dice dice;
    private final Primitive type;

    private RecordOperators(Dice dice, Primitive type) {
        this.dice = dice;
        this.type = type;
    }

    /**
     * @param type of the numbers that become operands
     * @param failing whether it may overflow, which it then does in any grouping of all the operands
     */
    static Operator.Custom random(Dice dice, Primitive type, boolean failing) {
        RecordOperators writer = new RecordOperators(dice, type);
        return switch (dice.below(5)) {
            case 0, 1 -> writer.greatest(dice.oneOf(2, 3, 4, 4, 8));
            case 2 -> writer.matrixProduct(dice.oneOf(2, 2, 3));
            default -> writer.summary(failing);
        };
    }

    private Operator.Custom greatest(int count) {
        String least = Dice.literal(type, Operators.identity(Op.MAX, type));
        String merge =
                switch (dice.below(3)) {
                    case 0 ->
                        "Out top = left;\n" + list(count, "", i -> "top = with(top, right.a" + i + ");\n")
                                + "return top;";
                    case 1 ->
                        """
                        %1$s[] l = {%2$s}, r = {%3$s}, top = new %1$s[%4$s];
                        for (int k = 0, i = 0, j = 0; k < top.length; k++) top[k] = r[j] > l[i] ? r[j++] : l[i++];
                        return %5$s;""".formatted(
                                        type,
                                        list(count, ", ", i -> "left.a" + i),
                                        list(count, ", ", i -> "right.a" + i),
                                        count,
                                        out(count, i -> "top[" + i + "]"));
                    default -> "return " + out(count, RecordOperators::ranked) + ";";
                };
        String with = "static Out with(Out top, " + type + " v) {\n"
                + list(
                        count,
                        "",
                        place -> "    if (v > top.a" + place + ") return "
                                + out(count, i -> i == place ? "v" : "top.a" + (i < place ? i : i - 1)) + ";\n")
                + "    return top;\n}\n";
        return custom(
                Collections.nCopies(count, type), i -> least, i -> i == 0 ? "v == v ? v : 0" : least, merge, with);
    }

    /** The value in one place of two merged lists, without a branch. */
    private static String ranked(int place) {
        String value = "Math.max(left.a" + place + ", right.a" + place + ")";
        for (int i = 0; i < place; i++) {
            value = "Math.max(" + value + ", Math.min(left.a" + i + ", right.a" + (place - 1 - i) + "))";
        }
        return value;
    }

    /** Its operands do not commute, and have a determinant of 1 or -1, so that no product vanishes. */
    private Operator.Custom matrixProduct(int size) {
        Primitive entry = dice.oneOf(INT, LONG);
        List<String> operand = size == 2
                ? List.of("(int) v", "1", "1", "0")
                : List.of("(int) v", "1", "0", "at", "0", "1", "1", "0", "0");
        String product = out(
                size * size,
                i -> list(size, " + ", k -> "left.a" + (i - i % size + k) + " * right.a" + (k * size + i % size)));
        return custom(
                Collections.nCopies(size * size, entry),
                i -> i % (size + 1) == 0 ? "1" : "0",
                operand::get,
                "return " + product + ";",
                "");
    }

    /** A count, a flag that starts a segment, the place of the least value, and components of any type. */
    private Operator.Custom summary(boolean failing) {
        List<Primitive> types = new ArrayList<>(List.of(INT, BOOLEAN, type, INT));
        List<String> operands = new ArrayList<>(
                List.of(failing ? "at % 61 == 60 ? 1 << 29 : 1" : "1", "at % 11 == 0", "v == v ? v : 0", "at"));
        List<String> merged = new ArrayList<>(List.of(
                failing ? "Math.addExact(left.a0, right.a0)" : "left.a0 + right.a0",
                "left.a1 || right.a1",
                "lower ? right.a2 : left.a2",
                "lower ? right.a3 : left.a3"));
        for (int count = dice.oneOf(0, 1, 3, 8); count > 0; count--) {
            Primitive component = dice.number();
            boolean divides = !component.isFloating() && dice.percent(20);
            String merge = divides
                    ? "gcd((int) L, (int) R)"
                    : dice.oneOf("L + R", "L", "R", "Math.min(L, R)", "Math.max(L, R)", "right.a1 ? R : L + R");
            merged.add("(" + component + ") ("
                    + merge.replace("L", "left.a" + types.size()).replace("R", "right.a" + types.size()) + ")");
            operands.add("(" + component + ") " + (divides ? "(((int) v & 7) * 12)" : "(v + " + count + ")"));
            types.add(component);
        }
        return custom(
                types,
                i -> Expressions.converted("0", INT, types.get(i)),
                operands::get,
                """
                if (left.a0 == 0) return right;
                if (right.a0 == 0) return left;
                boolean lower = right.a2 < left.a2;
                return %s;""".formatted(out(types.size(), merged::get)),
                """
                static int gcd(int a, int b) {
                    while (b != 0) { int rest = a % b; a = b; b = rest; }
                    return a;
                }
                """);
    }

    private Operator.Custom custom(
            List<Primitive> types,
            IntFunction<String> identity,
            IntFunction<String> operand,
            String combine,
            String helpers) {
        String members =
                """
                static Out none() { return %s; }
                static Out operand(%s v, int at) { return %s; }
                static Out combine(Out left, Out right) {
                %s}
                """.formatted(out(types.size(), identity), type, out(types.size(), operand), combine.indent(4));
        return new Operator.Custom(types, (members + helpers).indent(4));
    }

    private static String out(int count, IntFunction<String> component) {
        return "new Out(" + list(count, ", ", component) + ")";
    }

    private static String list(int count, String separator, IntFunction<String> item) {
        return IntStream.range(0, count).mapToObj(item).collect(joining(separator));
    }
}
