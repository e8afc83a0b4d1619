package dev.heddle.it.serving;

import dev.heddle.annotations.Boundary;
import dev.heddle.annotations.Edge;
import dev.heddle.annotations.Histogram;
import dev.heddle.annotations.Index;
import dev.heddle.annotations.Interior;
import dev.heddle.annotations.Op;
import dev.heddle.annotations.Reduce;
import dev.heddle.annotations.Scan;
import dev.heddle.annotations.Scatter;
import dev.heddle.annotations.State;
import dev.heddle.annotations.Stencil;

/** A kernel for each way in which a call takes memory. */
final class Workloads {
    record Wave(int u, int before) {}

    record Stored(int position, int value) {}

    private Workloads() {}

    @Stencil
    static int blur(@State @Boundary(Edge.CLAMP) int[][] u, @Index int y, @Index int x) {
        return 3 * u[y - 1][x] + 5 * u[y + 1][x] + u[y][x + 1];
    }

    @Stencil
    @Interior(1)
    static Wave wave(@State int[][] u, @State int[][] before, @Index int y, @Index int x) {
        return new Wave(u[y - 1][x] + u[y + 1][x] + u[y][x - 1] - before[y][x], u[y][x]);
    }

    @Stencil
    static Wave turned(int[][] u, int[][] before, @Index int y, @Index int x) {
        return new Wave(u[y][x] + before[u.length - 1 - y][x], before[y][x] - u[u.length - 1 - y][x]);
    }

    @Stencil
    static int shuffled(@State int[][] u, int[][] keys, @Index int y, @Index int x) {
        return 3 * u[y][x] + u[(keys[y][x] >>> 1) % u.length][x];
    }

    @Stencil
    static int tallied(int[][] u, @Index int y, @Index int x) {
        int[] tally = new int[64];
        for (int rest = u[y][x]; rest != 0; rest >>>= 6) {
            tally[rest & 63]++;
        }
        return u[y][x] + tally[x & 63];
    }

    @Scan(value = Op.SUM, along = "y")
    static int down(int[][] u, @Index int y, @Index int x) {
        return u[y][x];
    }

    @Scan(Op.SUM)
    static int across(int[][] u, @Index int y, @Index int x) {
        return u[y][x];
    }

    @Reduce(Op.SUM)
    static long total(int[][] u, @Index int y, @Index int x) {
        return u[y][x];
    }

    @Reduce(value = Op.SUM, along = "y")
    static int columns(int[][] u, @Index int y, @Index int x) {
        return u[y][x];
    }

    @Histogram
    static int lowBits(int[][] u, @Index int y, @Index int x) {
        return u[y][x] & 255;
    }

    @Scatter
    static Stored diagonal(int[][] u, @Index int y, @Index int x) {
        return new Stored(y == x ? y : -1, u[y][x]);
    }
}
