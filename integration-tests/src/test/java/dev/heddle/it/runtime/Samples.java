package dev.heddle.it.runtime;

import dev.heddle.annotations.Boundary;
import dev.heddle.annotations.Edge;
import dev.heddle.annotations.Index;
import dev.heddle.annotations.Interior;
import dev.heddle.annotations.Op;
import dev.heddle.annotations.Reduce;
import dev.heddle.annotations.Scan;
import dev.heddle.annotations.State;
import dev.heddle.annotations.Stencil;

/** Small kernels whose results can be told by eye. */
final class Samples {
    record Pair(int a, int b) {}

    private Samples() {}

    /** Reads both arrays only at its own cell. */
    @Stencil
    static Pair exchange(@State int[][] a, @State int[][] b, @Index int y, @Index int x) {
        return new Pair(b[y][x], a[y][x] + 2 * b[y][x]);
    }

    /** No subscript of {@code u} is bare, and those of {@code bias} are. */
    @Stencil
    @Interior({1, 0})
    static int shifted(@Boundary(Edge.CLAMP) int[][] u, int[] bias, @Index int y, @Index int x) {
        return u[y][x + 1] - u[y - 1][x] + bias[x];
    }

    /** No array gives its indices an extent. */
    @Stencil
    static long numbered(@Index int y, @Index int x) {
        return 10L * y + x;
    }

    /** Nor here. */
    @Stencil
    @Interior(1)
    static int framed(@Index int i) {
        return 10 + i;
    }

    @Scan(Op.SUM)
    static int through(int[][] u, @Index int y, @Index int x) {
        return u[y][x];
    }

    @Scan(value = Op.SUM, along = "y", exclusive = true)
    static int above(int[][] u, @Index int y, @Index int x) {
        return u[y][x];
    }

    @Scan(value = Op.SUM, exclusive = true)
    static int before(int[] u, @Index int i) {
        return u[i];
    }

    @Reduce(Op.SUM)
    static long sum(@Boundary(Edge.WRAP) int[] u, @Index int i) {
        return u[i];
    }
}
