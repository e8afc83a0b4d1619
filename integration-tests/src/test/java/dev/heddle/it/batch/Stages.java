package dev.heddle.it.batch;

import dev.heddle.annotations.Boundary;
import dev.heddle.annotations.Edge;
import dev.heddle.annotations.Index;
import dev.heddle.annotations.Op;
import dev.heddle.annotations.Reduce;
import dev.heddle.annotations.Scan;
import dev.heddle.annotations.State;
import dev.heddle.annotations.Stencil;
import dev.heddle.annotations.Step;

/** Kernels whose results change with any cell that is read too early or too late. */
final class Stages {
    record Levels(int now, int before) {}

    private Stages() {}

    static int mix(int[][] u, int salt, int y, int x) {
        return 3 * u[y][x] + (u[y - 2][x + 1] ^ 5 * u[y + 1][x - 1]) + salt;
    }

    @Stencil
    static int clamped(@State @Boundary(Edge.CLAMP) int[][] u, @Step int salt, @Index int y, @Index int x) {
        return mix(u, salt, y, x);
    }

    @Stencil
    static int wrapped(@State @Boundary(Edge.WRAP) int[][] u, @Step int salt, @Index int y, @Index int x) {
        return mix(u, salt, y, x);
    }

    @Stencil
    static int mirrored(@Boundary({Edge.MIRROR, Edge.CONSTANT}) int[][] u, int salt, @Index int y, @Index int x) {
        return mix(u, salt, y, x);
    }

    @Stencil
    static int gain(int[][] own, @Boundary(Edge.REFLECT) int[][] other, @Index int y, @Index int x) {
        return 7 * own[y][x] + other[y + 3][x] - other[y + 2][x - 1];
    }

    @Stencil
    static int slab(int[][] own, int[][] field, int top, int left, @Index int y, @Index int x) {
        return 3 * own[y][x] + field[y + top][x + left];
    }

    @Stencil
    static int blur(@Boundary(Edge.CLAMP) int[][] u, int radius, @Index int y, @Index int x) {
        int sum = 0;
        for (int d = -radius; d <= radius; d++) {
            sum = 3 * sum + u[y + d][x];
        }
        return sum;
    }

    @Stencil
    static int halved(int[][] own, int[][] u, @Index int y, @Index int x) {
        return own[y][x] + u[y / 2][x];
    }

    @Stencil
    static int checked(int[][] u, int forbidden, @Index int y, @Index int x) {
        return u[y][x] + 1 / (u[y][x] - forbidden);
    }

    @Stencil
    static Levels leap(@State @Boundary(Edge.CLAMP) int[][] now, @State int[][] before, @Index int y, @Index int x) {
        return new Levels(mix(now, before[y][x], y, x), now[y][x]);
    }

    @Stencil
    static int cube(
            @State @Boundary({Edge.CLAMP, Edge.WRAP, Edge.WRAP}) int[][][] u,
            @Index int z,
            @Index int y,
            @Index int x) {
        return 3 * u[z][y][x] + (u[z - 1][y + 1][x] ^ u[z + 1][y - 2][x + 1]);
    }

    @Stencil
    static int line(@State @Boundary(Edge.WRAP) int[] u, @Index int i) {
        return 3 * u[i] + (u[i - 1] ^ u[i + 2]);
    }

    @Scan(value = Op.SUM, along = "x")
    static int rightwards(int[][] u, @Index int y, @Index int x) {
        return u[y][x];
    }

    @Scan(value = Op.SUM, along = "y")
    static int downwards(int[][] u, @Index int y, @Index int x) {
        return u[y][x];
    }

    @Reduce(Op.SUM)
    static float total(int[][] u, @Index int y, @Index int x) {
        return u[y][x];
    }
}
