package dev.heddle.it.generated;

import dev.heddle.annotations.Edge;
import dev.heddle.it.generated.Usage.Extent;
import dev.heddle.it.support.Primitive;
import java.util.List;

/**
 * Writes operations that can fail, and adds their values to the kernel's {@code extra}. Its {@code gap} is zero in one
 * element at most, so a device must notice a single lane, and must not run one that is idle.
 */
final class Hazards {
    /** {@code #0} is an {@code int[]} parameter and {@code #1} a table of three. */
    private static final List<String> TRAPS = List.of(
            "extra += 1000 / gap;",
            "extra += (int) (#I % (long) gap);",
            "int $unused = #I % gap;",
            "extra += Math.floorMod(#I, gap);",
            "extra += Math.negateExact(gap ^ Integer.MIN_VALUE);",
            "extra += Math.addExact(Integer.MAX_VALUE, 1 - Math.abs(gap));",
            "extra += (int) Math.multiplyExact(gap == 0 ? 1L << 62 : #I, 2L);",
            "extra += Math.toIntExact((1L << 31) - Math.abs(gap));",
            "extra += #0[gap == 0 ? #0.length : 0];",
            "extra += #0[Math.min(Math.abs(gap), #0.length) - 1];",
            "extra += #1[Math.min(Math.abs(gap), 3) - 1];",
            "if (gap == 0) extra += 7 / (#N / 8);",
            "if (gap == 0) extra += #0[#0.length + #N];",
            """
            int[] $few = new int[4];
            $few[4 - Math.min(Math.abs(gap), 4)] = #X;
            extra += $few[1];
            """,
            """
            for (int $k = 0; $k < (#X & 3) + (gap == 0 ? 4 : 0); $k++) {
                extra += #1[$k];
            }
            """);

    private static final List<String> GUARDED =
            List.of("""
            int $d = #I % 4;
            if ($d != 0) extra += #I / $d;
            """, """
            long $d = #I & 3;
            extra += (int) ($d == 0 ? 5 : Long.MIN_VALUE % -$d + #I / $d);
            """, """
            int $d = #I % 3;
            if ($d != 0 && Integer.MIN_VALUE / $d < 0 || $d == 0 || #X % $d == 0) extra++;
            """, """
            int $d = #N;
            if ($d > 0) extra += #I % $d;
            """, """
            int $d = #N;
            if ((#X & 3) < $d) extra += 1000 / $d;
            """, """
            int $at = #I * (#C ? 1 : 70_000_001);
            if ($at >= 0 && $at < #0.length) extra += #0[$at];
            """, """
            int $at = #X + #O;
            extra += $at < 0 || $at >= #0.length ? 1 : #0[$at];
            """, """
            int $at = #O;
            if (#X % 7 <= $at && #X % 7 + $at < #0.length) extra += #0[$at];
            """, """
            int $at = #I;
            if (Integer.compareUnsigned($at, 3) < 0) extra += #1[$at];
            """, """
            int $n = #I << (#X & 31);
            if ($n > -46_341 && $n < 46_341) extra += Math.multiplyExact($n, $n);
            """, """
            for (int $at = #X; $at < #0.length && #0[$at] < 3; $at += 3) {
                extra += #0[$at];
            }
            """, """
            for (int $d = #I & 3; ; $d--) {
                if ($d == 0) break;
                extra += 99 / $d;
            }
            """, """
            int $d = #I % 5;
            if ($d == 0) #return (T) extra;
            extra += 77 / $d;
            """);

    private Hazards() {}

    /** Fails where {@code gap} is zero. */
    static void trap(Sketch sketch) {
        write(sketch, sketch.dice.pick(TRAPS));
    }

    /** Would fail in many elements but for its guard. */
    static void guarded(Sketch sketch) {
        write(sketch, sketch.dice.pick(GUARDED));
    }

    private static void write(Sketch sketch, String template) {
        String array = template.contains("#0")
                ? sketch.array(Primitive.INT, Edge.THROW, List.of(sketch.axis(Extent.among(1, 3, 9, 20))))
                        .name()
                : "";
        String table = template.contains("#1") ? sketch.declare("static final int[] $r = {4, -9, 2};") : "";
        sketch.write(template, array, table);
    }
}
