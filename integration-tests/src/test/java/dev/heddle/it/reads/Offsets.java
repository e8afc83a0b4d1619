package dev.heddle.it.reads;

import static dev.heddle.annotations.Edge.CLAMP;
import static dev.heddle.annotations.Edge.CONSTANT;
import static dev.heddle.annotations.Edge.MIRROR;
import static dev.heddle.annotations.Edge.REFLECT;
import static dev.heddle.annotations.Edge.WRAP;

import dev.heddle.annotations.Boundary;
import dev.heddle.annotations.Index;
import dev.heddle.annotations.Op;
import dev.heddle.annotations.Reduce;
import dev.heddle.annotations.Scan;
import dev.heddle.annotations.State;
import dev.heddle.annotations.Stencil;
import dev.heddle.annotations.Step;

/** Kernels whose subscripts depend on their arguments. */
final class Offsets {
    private Offsets() {}

    @Stencil
    static int wrapped(@State @Boundary(WRAP) int[][] u, int a, int b, @Index int y, @Index int x) {
        return 3 * u[y][x] + u[y + a][x + b] + y;
    }

    @Stencil
    static int clamped(@State @Boundary({CLAMP, MIRROR}) int[][] u, int a, int b, @Index int y, @Index int x) {
        return 3 * u[y + a][x + b] + u.length;
    }

    @Stencil
    static int mirrored(@State @Boundary({MIRROR, REFLECT}) int[][] u, int a, int b, @Index int y, @Index int x) {
        return 3 * u[y - a][x] + u[y + 1][x - b];
    }

    @Stencil
    static int padded(
            @State @Boundary(value = CONSTANT, fill = 9) int[][] u, int a, int b, @Index int y, @Index int x) {
        return 3 * u[y + a][x + b] + u[y][x];
    }

    /** Its offsets change with each step. */
    @Stencil
    static int drifting(@State @Boundary({REFLECT, CLAMP}) int[][] u, int a, @Step int b, @Index int y, @Index int x) {
        return 3 * u[y + b][x + a] + u[y][x - b % 3];
    }

    /** Loops upwards over offsets and downwards over subscripts, and tests the edges itself. */
    @Stencil
    static int window(@State int[][] u, int a, int b, @Index int y, @Index int x) {
        int sum = 0;
        for (int dy = -a; dy <= a; dy++) {
            for (int column = x + b; column >= x - b; column--) {
                int row = y + dy;
                row = row < 0 ? 0 : row >= u.length ? u.length - 1 : row;
                sum = 31 * sum + (column >= 0 && column < u[0].length ? u[row][column] : 1);
            }
        }
        return sum;
    }

    @Stencil
    static int strided(
            @Boundary(WRAP) int[][] wrapped,
            @Boundary(REFLECT) int[][] reflected,
            @Boundary(MIRROR) int[][] mirrored,
            @Boundary(CLAMP) int[][] clamped,
            @Boundary(value = CONSTANT, fill = 9) int[][] padded,
            int scale,
            int offset,
            @Index int y,
            @Index int x) {
        int row = scale * y + offset;
        return wrapped[row][x]
                + 3 * reflected[row][x / 2]
                + 5 * mirrored[row][2 * x + 1]
                + 7 * clamped[row][x]
                + 11 * padded[row][x]
                + wrapped.length;
    }

    @Stencil
    static int restricted(@Boundary(CLAMP) int[][] fine, @Index int y, @Index int x) {
        return fine[2 * y - 1][2 * x] + 2 * fine[2 * y][2 * x] + 3 * fine[2 * y + 1][2 * x + 1];
    }

    /** A state with a coefficient of half its size. */
    @Stencil
    static int corrected(@State @Boundary(CLAMP) int[][] u, int[][] coarse, @Index int y, @Index int x) {
        return u[y - 1][x] + 3 * u[y + 1][x] + coarse[y / 2][x >> 1];
    }

    @Stencil
    static int resampled(@Boundary(CLAMP) int[][] u, float scale, double shift, @Index int y, @Index int x) {
        return u[(int) (y * scale)][x] + 3 * u[y + (int) Math.ceil(shift)][x];
    }

    @Stencil
    static int shifted(int[][] u, int a, @Index int y, @Index int x) {
        return u[y + a][x];
    }

    /** Reads a row-major array from its end. */
    @Reduce(Op.SUM)
    static long flipped(int[] flat, int width, @Index int y, @Index int x) {
        return (long) flat[flat.length - 1 - (y * width + x)] * (y + 1);
    }

    @Scan(value = Op.SUM, exclusive = true)
    static int everyThird(int[] u, @Index int i) {
        return u[3 * i];
    }
}
