package dev.heddle.it.mpi;

import static dev.heddle.annotations.Edge.CLAMP;
import static dev.heddle.annotations.Edge.CONSTANT;
import static dev.heddle.annotations.Edge.MIRROR;
import static dev.heddle.annotations.Edge.REFLECT;
import static dev.heddle.annotations.Edge.WRAP;

import dev.heddle.annotations.Boundary;
import dev.heddle.annotations.Components;
import dev.heddle.annotations.Filter;
import dev.heddle.annotations.Histogram;
import dev.heddle.annotations.Index;
import dev.heddle.annotations.Interior;
import dev.heddle.annotations.Op;
import dev.heddle.annotations.Reduce;
import dev.heddle.annotations.Scan;
import dev.heddle.annotations.Scatter;
import dev.heddle.annotations.State;
import dev.heddle.annotations.Stencil;
import dev.heddle.annotations.Step;

/** Kernels that would notice where their grids are cut. */
final class Spread {
    record Stored(int position, int value) {}

    record Narrow(byte low, float sum, boolean odd, short high) {}

    static final Narrow NOTHING = new Narrow((byte) 0, 0, false, (short) 0);

    private Spread() {}

    @Stencil
    @Components(3)
    static int[] streamed(@State @Boundary(WRAP) int[][][] f, @Index int y, @Index int x) {
        return new int[] {f[0][y - 1][x] + f[1][y][x], f[1][y][x], f[2][y + 1][x]};
    }

    @Stencil
    static int blur(@State @Boundary(CLAMP) int[][] u, @Index int y, @Index int x) {
        return 3 * u[y - 1][x] + 5 * u[y + 1][x] + u[y][x + 1];
    }

    /** Uses its row, its grid's length and its step where the rows wrap. */
    @Stencil
    static int forced(@State @Boundary(WRAP) int[][] u, int[][] c, @Step int step, @Index int y, @Index int x) {
        return 3 * u[y - 2][x] + 5 * u[y + 1][x] + c[y][x] * (y + 7 * u.length) + step;
    }

    @Stencil
    static int clampedByHand(@State int[][] u, @Index int y, @Index int x) {
        return 3 * u[Math.max(y - 1, 0)][x] + 5 * u[Math.min(y + 2, u.length - 1)][x];
    }

    /** Its loop is not unrolled, and how far it looks depends on the cells. */
    @Stencil
    static int looping(@State @Boundary(MIRROR) int[][] u, @Index int y, @Index int x) {
        int sum = y;
        for (int dy = -3; dy <= (u[y][x] & 3); dy++) {
            sum = 31 * sum + u[y + dy][x];
        }
        return sum;
    }

    @Stencil
    static int window(@State @Boundary(WRAP) int[][] u, int radius, @Index int y, @Index int x) {
        int sum = y;
        for (int dy = -radius; dy <= radius; dy++) {
            sum = 31 * sum + u[y + dy][x];
        }
        return sum;
    }

    @Stencil
    static int drifting(@State @Boundary(REFLECT) int[][] u, int[][] c, @Step int step, @Index int y, @Index int x) {
        return 3 * u[y + step][x] + u[y][x] + c[c.length - 1 - y][x];
    }

    @Stencil
    static int restricted(@Boundary(WRAP) int[][] fine, @Index int y, @Index int x) {
        return fine[2 * y - 1][x] + 2 * fine[2 * y][x] + 3 * fine[2 * y + 1][x];
    }

    @Stencil
    static int prolonged(int[][] coarse, @Index int y, @Index int x) {
        return coarse[y / 2][x] + 3 * coarse[Math.min((y + 1) / 2, coarse.length - 1)][x];
    }

    /** From cells that are all equal it never fails, but it would on a row that had missed a step. */
    @Stencil
    static int fragile(@State @Boundary(WRAP) int[][] u, @Index int y, @Index int x) {
        return u[y][x] + 1 / (u[y - 1][x] == u[y + 1][x] && u[y][x] == u[y + 1][x] && y >= 0 ? 1 : 0);
    }

    /** The same, with an edge that throws at the cuts. */
    @Stencil
    static int fragileAtEdges(@State int[][] u, @Index int y, @Index int x) {
        boolean even = y == 0 || u[y - 1][x] == u[y][x];
        return even ? u[y][x] + 1 : u[y][x + 60];
    }

    @Stencil
    @Interior({1, 0})
    static int framed(@State int[][] u, @Index int y, @Index int x) {
        return 3 * u[y - 1][x] + 5 * u[y + 1][x] + y;
    }

    @Stencil
    static int mixed(@State @Boundary(WRAP) int[][] u, @Boundary(REFLECT) int[][] c, @Index int y, @Index int x) {
        return 3 * u[y - 1][x] + 5 * u[y + 2][x] + c[y - 3][x] * c[y + 2][x];
    }

    @Stencil
    static int beyond(
            @Boundary(WRAP) int[][] wrapped,
            @Boundary(MIRROR) int[][] mirrored,
            @Boundary(CLAMP) int[][] clamped,
            @Boundary(value = CONSTANT, fill = 9) int[][] padded,
            @Index int y,
            @Index int x) {
        return wrapped[y - 1][x]
                + 3 * mirrored[y - 2][x]
                + 5 * clamped[y + 1][x]
                + 7 * padded[y - 1][x]
                + padded.length;
    }

    @Stencil
    static int transposed(int[][] u, @Index int y, @Index int x) {
        return u[x][y] + y;
    }

    /** The vector is read both at the element and anywhere, while the matrix stays split. */
    @Stencil
    static int relax(int[][] matrix, @State int[] vector, @Index int i) {
        int sum = 3 * vector[i] + matrix.length;
        for (int j = 0; j < vector.length; j++) {
            sum += matrix[i][j] * vector[j];
        }
        return sum;
    }

    @Stencil
    static int lookUp(int[][] keys, int[] table, @Index int y, @Index int x) {
        return table[keys[y][x] & 255];
    }

    @Stencil
    static int quotients(int[][] u, @Index int y, @Index int x) {
        return 100 / u[y][x];
    }

    @Reduce(Op.SUM)
    static float slopes(@Boundary(WRAP) float[][] u, @Index int y, @Index int x) {
        return y * (u[y + 1][x] - u[y - 2][x]);
    }

    @Reduce(Op.SUM)
    static float sum(float[] u, @Index int i) {
        return u[i];
    }

    @Scan(Op.SUM)
    static float running(@Boundary(CLAMP) float[] u, @Index int i) {
        return u[i] + u[i + 1] / 3;
    }

    @Scan(value = Op.SUM, exclusive = true)
    static long offsets(int[] u, @Index int i) {
        return u[i] + (long) i;
    }

    @Scan(combine = "join", identity = "NOTHING", along = "y")
    static Narrow downwards(float[][] u, @Index int y, @Index int x) {
        return new Narrow((byte) (y - x), u[y][x], u[y][x] > 0, (short) (-99 * y));
    }

    @Histogram
    static int count(int[][] keys, @Index int y, @Index int x) {
        return keys[y][x];
    }

    @Scatter
    static Stored store(int[][] keys, @Index int y, @Index int x) {
        return new Stored(keys[y][x], y);
    }

    record Deposit(int y, int x, float value) {}

    @Scatter(Op.SUM)
    static Deposit deposit(int[][] cells, float[] values, @Index int p) {
        return new Deposit(cells[p][0], cells[p][1], values[p]);
    }

    @Filter
    static boolean rises(@Boundary(WRAP) float[] u, @Index int i) {
        return u[i] > u[i - 1] && i % 3 != 0;
    }

    static Narrow join(Narrow a, Narrow b) {
        return new Narrow(
                (byte) (a.low() + b.low()), a.sum() + b.sum(), a.odd() ^ b.odd(), (short) (a.high() + b.high()));
    }
}
