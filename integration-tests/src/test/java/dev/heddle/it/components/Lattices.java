package dev.heddle.it.components;

import dev.heddle.annotations.Boundary;
import dev.heddle.annotations.Components;
import dev.heddle.annotations.Edge;
import dev.heddle.annotations.Index;
import dev.heddle.annotations.State;
import dev.heddle.annotations.Stencil;
import dev.heddle.annotations.Step;

/** Stencils that return arrays. */
public final class Lattices {
    static final int[] CY = {0, -1, 0, 1};
    static final int[] CX = {0, 0, 1, -1};

    private Lattices() {}

    /** Streams four components and mixes them, or reverses them in a solid. */
    @Stencil
    @Components(4)
    public static int[] stream(
            @State @Boundary(Edge.WRAP) int[][][] f, boolean[][] solid, @Step int time, @Index int y, @Index int x) {
        int[] in = new int[4];
        int sum = time;
        for (int q = 0; q < f.length; q++) {
            in[q] = f[q][y - CY[q]][x - CX[q]];
            sum += in[q];
        }
        if (solid[y][x]) {
            return new int[] {in[3], in[2], in[1], in[0]};
        }
        for (int q = 0; q < in.length; q++) {
            in[q] = 3 * in[q] + sum;
        }
        return in;
    }

    /** Interleaves three planes. */
    @Stencil
    @Components(value = 3, last = true)
    public static byte[] pixel(byte[][][] planes, int shift, @Index int y, @Index int x) {
        return shift > 0
                ? new byte[] {planes[0][y][x + 1], planes[1][y][x], planes[2][y][x]}
                : new byte[] {planes[2][y][x], planes[1][y][x], planes[0][y][x]};
    }

    /** Each cell says which component of its neighbour it takes. */
    @Stencil
    @Components(value = 2, last = true)
    public static int[] chase(@State @Boundary(Edge.WRAP) int[][] v, @Step int time, @Index int i) {
        return new int[] {v[i + 1][v[i][1]] + time, 3 * v[i][0] + 1};
    }
}
