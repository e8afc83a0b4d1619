package dev.heddle.it.generated;

import dev.heddle.it.support.Primitive;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * Writes reads of arrays in the ways people do: at offsets, behind guards, through clamps. A read of an array with a
 * boundary is written between markers, since the oracle has to spell it differently.
 */
final class Reads {
    static final Pattern BOUNDED = Pattern.compile("«a(\\d+)\\|([^«»]*)»");

    private final Dice dice;
    private final Plan plan;
    private final Function<Scope, String> integers;

    Reads(Dice dice, Plan plan, Function<Scope, String> integers) {
        this.dice = dice;
        this.plan = plan;
        this.integers = integers;
    }

    String parameter(Plan.Parameter array, Scope scope) {
        List<String> subscripts = new ArrayList<>();
        List<String> guards = new ArrayList<>();
        boolean clamps = dice.percent(20);
        for (int axis = 0; axis < array.axes().size(); axis++) {
            String index = Plan.index(array.axes().get(axis));
            String length = array.length(axis);
            boolean throwing = array.mayThrow(axis);
            int offset = dice.percent(3) ? dice.between(-70, 70) : dice.oneOf(0, 0, 0, 1, -1, 1, -1, 2, -2, 3);
            boolean counted = !scope.counters.isEmpty() && dice.percent(50);
            String at = counted
                    ? index
                            + dice.oneOf(" + ", " - ")
                            + dice.pick(scope.counters).name()
                    : index + (offset == 0 ? "" : offset > 0 ? " + " + offset : " - " + -offset);
            if (dice.percent(4)) {
                // Where only some axes throw, Java has no say in whether a later subscript fails first.
                String anywhere =
                        array.hasBoundary() ? "(" + at + ") * " + dice.literal(Primitive.INT) : integers.apply(scope);
                subscripts.add(throwing ? confined(anywhere, length) : anywhere);
            } else if (!throwing
                    || (!counted && Math.abs(offset) <= plan.margin())
                    || (plan.risky() && dice.percent(5))) {
                subscripts.add(at);
            } else if (clamps) {
                subscripts.add(clamped(at, length));
            } else {
                subscripts.add(at);
                guards.add(counted ? inside(at, length) : guard(index, offset, length));
            }
        }
        return guarded(array, subscripts, guards);
    }

    /** A read at subscripts that may be out of range, and that have no side effects. */
    String anywhere(Plan.Parameter array, List<String> wanted) {
        List<String> subscripts = new ArrayList<>(wanted);
        List<String> guards = new ArrayList<>();
        boolean clamps = dice.percent(40);
        for (int axis = 0; axis < wanted.size(); axis++) {
            String at = wanted.get(axis);
            if (!array.mayThrow(axis) || at.equals(Plan.index(array.axes().get(axis)))) {
                continue;
            }
            if (clamps) {
                subscripts.set(axis, clamped(at, array.length(axis)));
            } else {
                guards.add(inside(at, array.length(axis)));
            }
        }
        return guarded(array, subscripts, guards);
    }

    private String guarded(Plan.Parameter array, List<String> subscripts, List<String> guards) {
        String read = spelled(array, subscripts);
        if (guards.isEmpty()) {
            return read;
        }
        String guard = String.join(" && ", guards);
        String otherwise = dice.literal(array.type());
        return dice.percent(70)
                ? "(" + guard + " ? " + read + " : " + otherwise + ")"
                : "(!(" + guard + ") ? " + otherwise + " : " + read + ")";
    }

    static String spelled(Plan.Parameter array, List<String> subscripts) {
        return array.hasBoundary()
                ? "«" + array.name() + "|" + String.join("§", subscripts) + "»"
                : array.name() + "[" + String.join("][", subscripts) + "]";
    }

    String fixed(Scope.Fixed array, Scope scope) {
        StringBuilder read = new StringBuilder(array.name());
        for (int extent : array.shape()) {
            List<Scope.Counter> fitting = scope.counters.stream()
                    .filter(counter -> counter.most() - counter.least() < extent + slip())
                    .toList();
            String subscript;
            if (!fitting.isEmpty() && dice.percent(80)) {
                Scope.Counter counter = dice.pick(fitting);
                subscript = counter.name() + " - (" + counter.least() + ")";
            } else if (dice.percent(55)) {
                subscript = String.valueOf(dice.below(extent + slip()));
            } else if (dice.percent(40)) {
                subscript = integers.apply(scope) + " & " + (Integer.highestOneBit(extent) - 1 + slip());
            } else {
                subscript = confined(integers.apply(scope), String.valueOf(extent));
            }
            read.append('[').append(subscript).append(']');
        }
        return read.toString();
    }

    /** Now and then 1, to make a risky kernel's guard wrong by as little as can be. */
    private int slip() {
        return plan.risky() && dice.percent(12) ? 1 : 0;
    }

    private String guard(String index, int offset, String length) {
        int reach = Math.abs(offset) - slip();
        if (offset < 0) {
            return reach == 1 && dice.percent(40)
                    ? index + " != 0"
                    : dice.oneOf(index + " >= " + reach, (reach - 1) + " < " + index);
        }
        return reach == 1 && dice.percent(40)
                ? index + " != " + length + " - 1"
                : dice.oneOf(index + " + " + reach + " < " + length, index + " < " + length + " - " + reach);
    }

    private String inside(String at, String length) {
        return at + " >= " + -slip() + " && " + at + (slip() == 0 ? " < " : " <= ") + length;
    }

    private String clamped(String at, String length) {
        String last = length + " - " + (1 - slip());
        return dice.oneOf(
                "Math.min(Math.max(" + at + ", 0), " + last + ")",
                "Math.max(" + -slip() + ", Math.min(" + last + ", " + at + "))",
                "(" + at + " < 0 ? 0 : " + at + " > " + last + " ? " + last + " : " + at + ")",
                "Math.floorMod(" + at + ", " + length + ")");
    }

    private String confined(String value, String length) {
        if (slip() > 0) {
            return dice.oneOf("(" + value + ") % " + length, "Math.abs(" + value + ") % " + length);
        }
        return dice.oneOf(
                "Math.floorMod(" + value + ", " + length + ")",
                "((" + value + ") >>> 1) % " + length,
                "Math.max(0, Math.min(" + value + ", " + length + " - 1))");
    }
}
