package dev.heddle.it.generated;

import static dev.heddle.it.support.Primitive.BOOLEAN;
import static dev.heddle.it.support.Primitive.BYTE;
import static dev.heddle.it.support.Primitive.INT;

import dev.heddle.annotations.Edge;
import dev.heddle.it.generated.Plan.Parameter;
import dev.heddle.it.generated.Plan.Role;
import dev.heddle.it.generated.Usage.Extent;
import dev.heddle.it.support.Primitive;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A kernel's body while idioms write it, and the parameters that they ask for. They write templates, in which
 *
 * <ul>
 *   <li>{@code T} is the type to compute in, and {@code $name} is a name of the template's own;
 *   <li>{@code #0} to {@code #9} are the template's arguments;
 *   <li>{@code #V}, {@code #I} and {@code #C} are a {@code T}, an {@code int} and a condition that differ between
 *       elements, and {@code #X} is an index;
 *   <li>{@code #U}, {@code #O}, {@code #N} and {@code #D} are new scalar parameters: a {@code T}, an offset, a small
 *       count and a positive divisor;
 *   <li>{@code #return value;} ends the element, and a line {@code ...} is room for more statements.
 * </ul>
 */
final class Sketch {
    private static final Pattern ARGUMENT = Pattern.compile("#(\\d)");
    private static final Pattern HOLE = Pattern.compile("#([VICXUOND])");
    private static final Pattern RETURN = Pattern.compile("#return (.*);");

    final Dice dice;
    final Primitive type;
    final int rank;
    final List<Extent> extents;
    final List<Parameter> arrays;
    final List<Plan.Scalar> scalars = new ArrayList<>();
    final StringBuilder members = new StringBuilder();
    final StringBuilder body = new StringBuilder();

    /** What random expressions may use. */
    final Scope scope = new Scope();

    final Expressions expressions;

    private final Plan frame;
    private final Reads reads;
    private final boolean bare;
    private final UnaryOperator<String> element;
    private final Filler filler;
    private int templates;
    private int indent = 2;

    /** Writes into the room that a template leaves. */
    interface Filler {
        void fill(Sketch sketch);
    }

    /**
     * @param frame the signature before any idiom has added to it
     * @param bare whether to do without random expressions
     * @param element makes the kernel's result of a {@code T}
     */
    Sketch(Dice dice, Plan frame, Primitive type, boolean bare, UnaryOperator<String> element, Filler filler) {
        this.dice = dice;
        this.frame = frame;
        this.type = type;
        this.bare = bare;
        this.element = element;
        this.filler = filler;
        rank = frame.rank();
        extents = new ArrayList<>(frame.usage().extents());
        arrays = new ArrayList<>(frame.arrays());
        expressions = new Expressions(dice, frame, List.of(), true);
        reads = new Reads(dice, frame, at -> index());
        indices().forEach(index -> scope.variables.add(new Scope.Variable(index, INT, false)));
    }

    /** Adds statements, and returns the name of their {@code $r}, in which an idiom leaves its value. */
    String write(String template, Object... arguments) {
        int number = templates++;
        for (String line : expand(template, number, arguments).lines().toList()) {
            String code = line.strip();
            if (code.equals("...")) {
                filler.fill(this);
                continue;
            }
            indent -= code.startsWith("}") ? 1 : 0;
            body.append("    ".repeat(indent)).append(code).append('\n');
            indent += code.endsWith("{") ? 1 : 0;
        }
        return "r_" + number;
    }

    /** Adds members to the class, and returns the name of their {@code $r}. */
    String declare(String template, Object... arguments) {
        int number = templates++;
        members.append(expand(template, number, arguments).indent(4));
        return "r_" + number;
    }

    /** An axis for arrays that is no index's. */
    int axis(Extent extent) {
        extents.add(extent);
        return extents.size() - 1;
    }

    Parameter array(Primitive cell, Edge edge, List<Integer> axes) {
        Parameter array = Plan.parameter(dice, "a" + arrays.size(), cell, edge, axes);
        arrays.add(array);
        return array;
    }

    /** An array without a boundary, most often of {@code T}. */
    Parameter array(List<Integer> axes) {
        return array(cellType(), Edge.THROW, axes);
    }

    /** The first array that has a cell for each element. */
    Parameter field() {
        return arrays.stream()
                .filter(array -> array.axes().equals(Plan.axes(rank)))
                .findFirst()
                .orElseGet(() -> array(cellType(), edge(), Plan.axes(rank)));
    }

    Primitive cellType() {
        return dice.percent(65) ? type : dice.type();
    }

    Edge edge() {
        return dice.percent(25) ? Edge.THROW : dice.oneOf(Edge.values());
    }

    String scalar(Primitive scalarType, Role role) {
        scalars.add(new Plan.Scalar(scalarType, role));
        return "s" + (scalars.size() - 1);
    }

    String index() {
        return Plan.index(someAxis());
    }

    /** The last axis more often than another. */
    int someAxis() {
        return dice.percent(40) ? rank - 1 : dice.below(rank);
    }

    List<String> indices() {
        return subscripts(Plan::index);
    }

    List<String> subscripts(IntFunction<String> subscript) {
        return Plan.axes(rank).stream().map(subscript::apply).toList();
    }

    /** The indices, with another subscript on one axis. */
    List<String> indicesWith(int axis, String subscript) {
        return subscripts(other -> other == axis ? subscript : Plan.index(other));
    }

    /** A cell as a {@code T}, at subscripts that are in range. */
    String read(Parameter array, List<String> subscripts) {
        return widened(Reads.spelled(array, subscripts), array.type());
    }

    /** The same at any subscripts, through the boundary, a guard or a clamp. */
    String readAnywhere(Parameter array, List<String> subscripts) {
        return widened(reads.anywhere(array, subscripts), array.type());
    }

    String widened(String code, Primitive from) {
        return from == BYTE && dice.percent(60)
                ? Expressions.converted("(" + code + " & 0xFF)", INT, type)
                : Expressions.converted(code, from, type);
    }

    /** A small constant {@code T}. */
    String weight() {
        return type.isFloating() ? dice.between(1, 40) + "e-2f" : String.valueOf(2 * dice.below(6) + 1);
    }

    String listOf(int count, String separator, IntFunction<String> item) {
        return String.join(
                separator,
                Stream.iterate(0, i -> i + 1).limit(count).map(item::apply).toList());
    }

    private String expand(String template, int number, Object... arguments) {
        String text = replace(ARGUMENT, template, position -> String.valueOf(arguments[Integer.parseInt(position)]))
                .replaceAll("\\$(\\w+)", "$1_" + number)
                .replaceAll("\\bT\\b", type.toString());
        return replace(RETURN, replace(HOLE, text, this::hole), value -> "return " + element.apply(value) + ";");
    }

    private static String replace(Pattern pattern, String text, UnaryOperator<String> replacement) {
        return pattern.matcher(text).replaceAll(match -> Matcher.quoteReplacement(replacement.apply(match.group(1))));
    }

    private String hole(String kind) {
        return switch (kind) {
            case "V" -> varying(type);
            case "I" -> varying(INT);
            case "C" ->
                dice.percent(50)
                        ? varying(BOOLEAN)
                        : "(" + varying(INT) + dice.oneOf(" % 3 == 0)", " > 0)", " > 12)", " != 1)");
            case "X" -> index();
            case "U" -> scalar(type, Role.ANY);
            case "O" -> scalar(INT, Role.OFFSET);
            case "N" -> scalar(INT, Role.COUNT);
            default -> scalar(INT, Role.DIVISOR);
        };
    }

    private String varying(Primitive wanted) {
        if (!bare && !frame.arrays().isEmpty() && dice.percent(25)) {
            // As a subscript, a bare or shifted index would give that index another extent.
            String value = expressions.of(wanted, scope, 1);
            return wanted == INT ? "(" + value + " ^ 1)" : value;
        }
        Parameter field = field();
        String cell = Expressions.converted(Reads.spelled(field, indices()), field.type(), wanted);
        return wanted == BOOLEAN || dice.percent(60) ? cell : "(" + cell + dice.oneOf(" + ", " - ") + index() + ")";
    }
}
