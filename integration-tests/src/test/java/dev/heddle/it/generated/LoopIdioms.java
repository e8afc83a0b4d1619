package dev.heddle.it.generated;

import dev.heddle.annotations.Edge;
import dev.heddle.it.generated.Plan.Parameter;
import dev.heddle.it.generated.Usage.Extent;
import dev.heddle.it.support.Primitive;
import java.util.ArrayList;
import java.util.List;

/** The idioms that loop or fold. Each writes statements, and returns the variable that holds their value. */
final class LoopIdioms {
    private static final Extent TRIPS = Extent.among(1, 2, 3, 7, 16, 17, 33, 70);

    private static final List<String> UNIFORM = List.of("""
            long $state = #I * 0x9E3779B97F4A7C15L + #X;
            T $r = #V;
            for (int $k = 0, $steps = 3 * #N; $k < $steps; $k++) {
                $state = $state * 6364136223846793005L + 1442695040888963407L;
                ...
                $r += (T) ($state >>> 58) - $r / 4;
            }
            """, """
            T $r = #V;
            for (int $k = 0; $k < #0; $k++) {
                T $w = #1;
                if ($w < -4) continue;
                ...
                if ($w > 12) #2;
                $r = $r / 2 + $w * #V;
            }
            """, """
            T $r = #V;
            int $count = 0;
            $outer: for (int $j = #N; $j >= 0; $j--) {
                for (int $k = $j; $k < #0; $k += 3) {
                    if (#1 > 9) continue $outer;
                    if (++$count > 11) break $outer;
                    ...
                    $r += #C ? $k : #1;
                }
                $r -= $j;
            }
            $r += $count;
            """, """
            T $r = 1;
            T $same = #U;
            if (#C) {
                for (int $k = 0; $k < #0; $k++) {
                    $same += #1;
                    ...
                    if (#C) $r += $same;
                }
            }
            $r -= $same;
            """);

    private static final List<String> DIVERGENT = List.of("""
            T $x = 0, $y = 0, $a = #V / 8, $b = #V / 16;
            int $k = 0;
            for (int $limit = 4 * #N; $k < $limit && $x * $x + $y * $y <= 40; $k++) {
                T $next = $x * $x - $y * $y + $a;
                ...
                $y = 2 * $x * $y + $b;
                $x = $next;
            }
            T $r = $k + $x;
            """, """
            int $n = (#I & 31) + 1, $k = 0;
            T $r = 0;
            while ($n != 1) {
                if (++$k > 20) #2;
                if ($n % 2 == 0) {
                    $n /= 2;
                    continue;
                }
                ...
                $n = 3 * $n + 1;
                $r += $k;
            }
            $r += $n - $k;
            """, """
            int $a = #I, $b = #I % 50;
            while ($b != 0) {
                int $rest = $a % $b;
                ...
                $a = $b;
                $b = $rest;
            }
            T $r = $a;
            """, """
            T $key = #V, $r = -1;
            int $low = 0, $high = #0 - 1;
            do {
                int $k = ($low + $high) >>> 1;
                T $found = #1;
                if ($found < $key) {
                    $low = $k + 1;
                } else if ($found > $key) {
                    ...
                    $high = $k - 1;
                } else {
                    $r = $k;
                    #2;
                }
            } while ($low <= $high);
            $r += 3 * $low;
            """, """
            T $r = 0, $bar = #V;
            int $k = 0;
            for (; $k < #0; $k++) {
                if (#1 > $bar + 3) #2;
                ...
                $r += #1;
            }
            if ($k < #0) $r -= #1;
            $r += $k;
            """, """
            T $r = #V;
            int $last = -1;
            $outer: for (int $j = #I & 1; $j < (#I & 7); $j++) {
                for (int $k = 0; $k < Math.min(#0, 5); $k++) {
                    if ((#X + $k) % 5 == $j) continue $outer;
                    if (#1 > $r + 6) break $outer;
                    if ($k + $j == (#I & 15)) #2;
                    ...
                    $last = $k;
                    $r += $j;
                }
                $r -= 1;
            }
            $r += 5 * $last;
            """, """
            T $r = #V;
            for (int $k = 0, $state = #I & 3; $k < Math.min(#0, 6); $k++) {
                switch ($state) {
                case 0: $state = 2;
                case 1: $r += #1; $state++; break;
                case 2: $state = #I & 7; continue;
                case 5: #return $r;
                default: $state = 0;
                }
                ...
                $r -= $state;
            }
            """);

    /** {@code #0} is the array's length, {@code #1} its cells' type. */
    private static final List<String> LOCAL = List.of("""
            #1[] $w = {#2};
            for (int $j = 1; $j < #0; $j++) {
                #1 $moved = $w[$j];
                int $k = $j;
                for (; $k > 0 && $w[$k - 1] > $moved; $k--) $w[$k] = $w[$k - 1];
                $w[$k] = $moved;
            }
            ...
            T $r = (T) $w[#0 / 2] - (T) $w[0];
            """, """
            #1[] $w = {#2};
            for (int $j = 0; $j < #0; $j++) {
                for (int $k = 1; $k < #0 - $j; $k++) {
                    if ($w[$k - 1] > $w[$k]) {
                        #1 $held = $w[$k];
                        $w[$k] = $w[$k - 1];
                        $w[$k - 1] = $held;
                    }
                }
            }
            ...
            T $r = (T) $w[#0 / 2] - (T) $w[#0 - 1];
            """, """
            #1[] $w = new #1[#0];
            int $used = Math.min(#0, 2 * #N);
            for (int $k = 0; $k < $used; $k++) {
                ...
                if ($k == 0 || #C) $w[$k] = (#1) (#V + $k);
            }
            T $r = (T) $w[#N % #0];
            for (int $k = $used - 1; $k > 0; $k--) $r = $r / 2 + (T) $w[$k] - (T) $w[$k - 1];
            """, """
            T $r = 0;
            for (int $j = #N / 2; $j >= 0; $j--) {
                #1[] $w = new #1[#0];
                for (int $k = 0; $k < 5; $k++) {
                    if (#C) $w[Math.floorMod(#I * $k + $j, #0)]++;
                    ...
                }
                for (#1 $count : $w) $r = 2 * $r + (T) $count;
            }
            """, """
            #1[] $w = new #1[#0];
            int $top = 0;
            T $r = 0;
            for (int $bits = #I * 0x9E3779B9 >>> 22; $bits != 0; $bits >>>= 1) {
                if (($bits & 1) == 1 && $top < #0) {
                    $w[$top++] = (#1) $bits;
                } else if ($top > 0) {
                    ...
                    $r += (T) $w[--$top];
                }
            }
            $r += $top;
            """, """
            #1[][] $w = new #1[3][#0];
            #1[] $given = {#2};
            for (int $k = 0; $k < #0; $k++) $w[(#X + $k) % 3][$k] = $given[$k];
            #1[] $row = $w[#C ? 0 : 2];
            $row[#N % #0] += 3;
            ...
            T $r = (T) $w[#N % 3][Math.floorMod(#I, #0)] + (T) $row[0];
            """);

    private LoopIdioms() {}

    /** The element of a reduction whose operands each skip an index, as in a matrix product. */
    static String sharedOperands(Sketch sketch, List<Integer> kept) {
        Dice dice = sketch.dice;
        int first = dice.below(kept.size());
        List<String> operands = new ArrayList<>();
        for (int i = 0; i < 2; i++) {
            List<Integer> axes = new ArrayList<>(Plan.axes(sketch.rank));
            if (i < kept.size()) {
                axes.remove(kept.get((first + i) % kept.size()));
            }
            if (axes.size() > 2 && dice.percent(30)) {
                axes.remove(dice.below(axes.size()));
            }
            List<Integer> order = dice.percent(50) ? axes : dice.shuffled(axes);
            List<String> subscripts =
                    new ArrayList<>(order.stream().map(Plan::index).toList());
            if (dice.percent(15)) {
                subscripts.set(0, subscripts.get(0) + dice.oneOf(" + 1", " - " + sketch.index()));
                operands.add(sketch.readAnywhere(sketch.array(sketch.cellType(), sketch.edge(), order), subscripts));
            } else {
                operands.add(sketch.read(sketch.array(order), subscripts));
            }
        }
        return sketch.write("""
                T $a = #0;
                T $b = #1;
                ...
                T $r = #2;
                """, operands.get(0), operands.get(1), product(dice));
    }

    /** The same as a loop in the body, and every pair of an axis's cells as in an N-body sum. */
    static String foldInALoop(Sketch sketch) {
        Dice dice = sketch.dice;
        int axis = sketch.someAxis();
        boolean pairs = dice.percent(30);
        int folded = pairs ? axis : sketch.axis(TRIPS);
        Parameter left = operand(sketch, axis, folded);
        Parameter right = pairs ? left : operand(sketch, (axis + 1) % sketch.rank, folded);
        String length = left.length(left.axes().lastIndexOf(folded));
        String index = Plan.index(axis);
        String loop =
                switch (dice.below(10)) {
                    case 0 -> "int $k = " + length + " - 1; $k >= 0; $k--";
                    case 1 -> "int $k = #N; $k < " + length + "; $k += 2";
                    case 2 -> "int $k = 0; $k <= Math.min(" + index + ", " + length + " - 1); $k++";
                    default -> "int $k = 0; $k < " + length + "; $k++";
                };
        return sketch.write(
                """
                T $r = #0;
                for (#1) {
                    #2
                    T $a = #3;
                    T $b = #4;
                    ...
                    #5;
                }
                """,
                dice.oneOf("0", "0", "0", "#U", "#V"),
                loop,
                pairs && dice.percent(60) ? "if ($k == " + index + ") continue;" : "",
                sketch.read(left, along(left, folded, "$k")),
                sketch.read(right, along(right, folded, pairs ? index : "$k")),
                dice.percent(80) ? "$r += " + product(dice) : "$r = Math.max($r, " + product(dice) + ")");
    }

    static String uniformLoop(Sketch sketch) {
        return overAList(sketch, UNIFORM);
    }

    static String divergentLoop(Sketch sketch) {
        return overAList(sketch, DIVERGENT);
    }

    /** Its subscripts are constant once unrolled, the same in all elements, or differ between them. */
    static String localArray(Sketch sketch) {
        Dice dice = sketch.dice;
        String template = dice.pick(LOCAL);
        Primitive cell = dice.percent(60) ? sketch.type : dice.number();
        int length = template.contains("#2") ? dice.oneOf(2, 3, 5, 9) : dice.oneOf(1, 3, 4, 8, 21, 100);
        String cells = template.contains("#2")
                ? sketch.listOf(length, ", ", i -> "(" + cell + ") " + ReadIdioms.tap(sketch, sketch.field(), 2))
                : "";
        return sketch.write(template, length, cell, cells);
    }

    /** A loop in a helper, which returns from inside it. */
    static String searchingHelper(Sketch sketch) {
        Parameter list = sketch.array(sketch.type, Edge.THROW, List.of(sketch.axis(TRIPS)));
        String helper = sketch.declare("""
                static T $r(T[] list, T bar) {
                    T sum = 0;
                    for (T value : list) {
                        if (value > bar) return sum - value;
                        sum += value;
                    }
                    return sum;
                }
                """);
        return sketch.write("T $r = #C ? #0(#1, #V) : #0(#1, #U);\n...", helper, list.name());
    }

    /** In the templates, {@code #0} is a list's length, {@code #1} its cell {@code $k}, and {@code #2} a way out. */
    private static String overAList(Sketch sketch, List<String> templates) {
        Parameter list = sketch.array(List.of(sketch.axis(Extent.among(1, 2, 5, 9, 20))));
        return sketch.write(
                sketch.dice.pick(templates),
                list.length(0),
                sketch.read(list, List.of("$k")),
                sketch.dice.oneOf("break", "break", "#return $r"));
    }

    private static Parameter operand(Sketch sketch, int skipped, int folded) {
        List<Integer> axes = new ArrayList<>(Plan.axes(sketch.rank));
        if (sketch.rank > 1 || folded == skipped || sketch.dice.percent(50)) {
            axes.remove(skipped);
        }
        axes.add(sketch.dice.below(axes.size() + 1), folded);
        return sketch.array(axes);
    }

    private static List<String> along(Parameter array, int folded, String subscript) {
        return array.axes().stream()
                .map(axis -> axis == folded ? subscript : Plan.index(axis))
                .toList();
    }

    private static String product(Dice dice) {
        return dice.percent(50)
                ? "$a * $b"
                : dice.oneOf(
                        "($a - $b) * ($a - $b)",
                        "$a + $b",
                        "Math.abs($a - $b)",
                        "($a > 0 ? $a * $b : $b)",
                        "#U * $a * $b",
                        "$a * $b + #X",
                        "(T) (($a - $b) / Math.sqrt(($a - $b) * ($a - $b) + 0.5f))");
    }
}
