package dev.heddle.it.reads;

import dev.heddle.annotations.Boundary;
import dev.heddle.annotations.Edge;
import dev.heddle.annotations.Histogram;
import dev.heddle.annotations.Index;
import dev.heddle.annotations.Interior;
import dev.heddle.annotations.Op;
import dev.heddle.annotations.Reduce;
import dev.heddle.annotations.Scatter;
import dev.heddle.annotations.Stencil;

/** Kernels that are meant to be run on the grid that they read. */
final class Sweeps {
    record Stored(int position, int value) {}

    private Sweeps() {}

    @Stencil
    static int cheapest(@Boundary(Edge.CLAMP) int[][] g, @Index int y, @Index int x) {
        return x + Math.min(g[y - 1][x], Math.min(g[y - 1][x - 1], g[y - 1][x + 1]));
    }

    /** Native code tries bytes in narrow lanes first, and computes a vector again if they were too large. */
    @Stencil
    static byte running(@Boundary(Edge.CLAMP) byte[][] g, @Index int y, @Index int x) {
        return (byte) (g[y][x] + g[y - 1][x - 1] + g[y - 1][x + 1] > 3 ? g[y][x] + 1 : g[y - 1][x]);
    }

    @Stencil
    static int eliminated(int[][] a, int k, @Index int i, @Index int j) {
        return a[i][j] - a[i][k] * a[k][j];
    }

    @Stencil
    @Interior(1)
    static int redBlack(int[][] u, int colour, @Index int y, @Index int x) {
        return ((y + x) & 1) == colour ? u[y - 1][x] + u[y + 1][x] + 3 * u[y][x - 1] + u[y][x + 1] : u[y][x];
    }

    /** For the even columns, from the odd ones. */
    @Stencil
    static int between(@Boundary(Edge.CONSTANT) int[][] u, @Index int y, @Index int x) {
        return u[y][2 * x - 1] + 3 * u[y][2 * x + 1];
    }

    @Stencil
    static int chased(int[][] g, @Index int y, @Index int x) {
        return g[Math.floorMod(g[y][x], g.length)][x] + 1;
    }

    @Reduce(value = Op.SUM, along = "x")
    static int rowTotal(int[][] u, @Index int y, @Index int x) {
        return u[y][x] + u[u.length - 1 - y][0];
    }

    @Scatter
    static Stored reversed(int[] u, @Index int i) {
        return new Stored(i % 3 == 0 ? -1 : u.length - 1 - i, u[i]);
    }

    @Histogram
    static int counted(long[] u, @Index int i) {
        return (int) u[i];
    }
}
