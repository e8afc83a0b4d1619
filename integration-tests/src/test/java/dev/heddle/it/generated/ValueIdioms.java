package dev.heddle.it.generated;

import static dev.heddle.it.support.Primitive.DOUBLE;
import static dev.heddle.it.support.Primitive.FLOAT;
import static dev.heddle.it.support.Primitive.INT;

import dev.heddle.annotations.Edge;
import dev.heddle.it.generated.Plan.Parameter;
import dev.heddle.it.support.Primitive;
import java.util.List;

/** The idioms that differ in what they compute. Each writes statements, and returns the variable that holds their value. */
final class ValueIdioms {
    private ValueIdioms() {}

    /** Chains of casts between any types, from cells and from indices. */
    static String casts(Sketch sketch) {
        Dice dice = sketch.dice;
        String sum = sketch.listOf(dice.between(2, 4), " + ", term -> {
            Primitive type = dice.oneOf(Primitive.values());
            String code;
            if (dice.percent(25)) {
                code = Expressions.converted("(#X * " + dice.literal(INT) + ")", INT, type);
            } else {
                Parameter array = sketch.array(type, Edge.THROW, Plan.axes(sketch.rank));
                code = Reads.spelled(array, sketch.indices());
            }
            for (int casts = dice.between(1, 3); casts > 0; casts--) {
                if (type.isFloating() && dice.percent(50)) {
                    code = "(" + code + " * " + dice.oneOf("40", "5e3f", "3e8f", "1e18f") + ")";
                }
                Primitive next = dice.oneOf(Primitive.values());
                code = Expressions.converted(code, type, next);
                type = next;
            }
            // Few bits of a huge term, so that it leaves the others visible.
            return "(T) (Double.doubleToLongBits(" + Expressions.converted(code, type, DOUBLE) + ") % 1009)";
        });
        return sketch.write("T $r = #0;\n...", sum);
    }

    static String roots(Sketch sketch) {
        Dice dice = sketch.dice;
        return sketch.write(
                """
                T $x = #0 - #1;
                T $y = #V;
                ...
                T $r = (T) #2;
                """,
                ReadIdioms.tap(sketch, sketch.field(), 1),
                ReadIdioms.tap(sketch, sketch.field(), 1),
                dice.oneOf(
                        "Math.sqrt($x * $x + $y * $y)",
                        "Math.min(255, (int) Math.sqrt($x * $x + $y * $y))",
                        "($y / (float) Math.sqrt($x))",
                        "($x > 0 ? 100 / Math.sqrt($x) : $y)",
                        "Math.round(100 * Math.sqrt(Math.abs($x)) + $y)",
                        "(Math.floor($x / 3.0) + Math.sqrt(#X + Math.sqrt(#N)))"));
    }

    /** More inlined code than HotSpot compiles in one method. */
    static String manyHelpers(Sketch sketch) {
        Dice dice = sketch.dice;
        String limiter = sketch.declare(dice.oneOf("""
                static T $r(T a, T b) {
                    if (a * b <= 0) return a + b / 2;
                    return Math.abs(a) < Math.abs(b) ? a + 1 : b - a / 2;
                }
                """, """
                static T $r(T a, T b) {
                    return (a * 3 + b) / 4 + Math.max(a, b) / 8 - (a - b) / 16;
                }
                """));
        Primitive mixed = dice.oneOf(INT, FLOAT);
        String twice = sketch.declare("""
                static T $r(T a, T b, #1 c) {
                    return #0(#0(a, b), (T) c) - 1;
                }
                """, limiter, mixed);
        List<String> taps = List.of("$a", "$b", "$c");
        String calls = sketch.listOf(
                dice.oneOf(12, 24, 36),
                "\n",
                call -> "$r = " + twice + "($r, " + dice.pick(taps) + ", (" + mixed + ") " + dice.pick(taps) + " + "
                        + call + ");" + (call % 12 == 5 ? "\n..." : ""));
        return sketch.write(
                """
                T $r = #V;
                T $a = #0;
                T $b = #1;
                T $c = #U;
                #2
                """, ReadIdioms.tap(sketch, sketch.field(), 1), ReadIdioms.tap(sketch, sketch.field(), 1), calls);
    }
}
