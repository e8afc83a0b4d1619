package dev.heddle.it.sweep;

import dev.heddle.annotations.Boundary;
import dev.heddle.annotations.Carry;
import dev.heddle.annotations.Edge;
import dev.heddle.annotations.Index;
import dev.heddle.annotations.State;
import dev.heddle.annotations.Step;
import dev.heddle.annotations.Sweep;

/** Few sweeps that between them run along each kind of axis, in both directions. */
final class Recurrences {
    record Pivot(double ratio, double rest) {}

    record Wave(float u, float before) {}

    private Recurrences() {}

    @Sweep(reverse = true)
    static long fromTheEnd(@Carry long later, int[] v, @Index int i) {
        return later + v[i];
    }

    @Sweep
    static Wave swing(@Carry Wave last, @State Wave[] waves, @Index int i) {
        return new Wave(last.before() + waves[i].u(), last.u() * waves[i].before());
    }

    /** The first half of Thomas's algorithm, for rows of {@code -1, b, -1}. */
    @Sweep
    static Pivot eliminate(@Carry Pivot left, double[][] b, double[][] d, @Index int y, @Index int x) {
        double pivot = b[y][x] + left.ratio();
        return new Pivot(-1 / pivot, (d[y][x] + left.rest()) / pivot);
    }

    @Sweep(along = "x", reverse = true)
    static double substitute(@Carry double next, double[][] c, double[][] d, @Index int y, @Index int x) {
        return d[y][x] - c[y][x] * next;
    }

    @Sweep(along = "y", reverse = true)
    static double substituteUp(@Carry double next, double[][] c, double[][] d, @Index int y, @Index int x) {
        return substitute(next, c, d, y, x);
    }

    /** It reads old values on both sides along its lines, and beside them. */
    @Sweep(along = "z", reverse = true)
    static Wave rise(
            @State @Boundary(Edge.WRAP) float[][][] u,
            @State float[][][] before,
            @Carry Wave below,
            @Step int t,
            @Index int z,
            @Index int y,
            @Index int x) {
        float around = u[z - 1][y][x] + 2 * u[z + 1][y][x] + 3 * u[z][y - 1][x + 1];
        return new Wave(
                0.1f * around - 0.2f * before[z][y][x] + 0.3f * below.u() + 0.1f * below.before() + t, u[z][y][x]);
    }

    /** The carry is a subscript. The loop would never end on a carry of 0, which is what a failure leaves. */
    @Sweep(along = "y")
    static int chase(@Carry int column, int[][] links, @Index int y, @Index int x) {
        int odd = column;
        while (odd % 2 == 0) {
            odd /= 2;
        }
        return links[y][(odd + x) % links[0].length] + links[y][column];
    }
}
