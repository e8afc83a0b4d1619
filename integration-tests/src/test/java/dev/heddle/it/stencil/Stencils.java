package dev.heddle.it.stencil;

import static dev.heddle.annotations.Edge.CLAMP;
import static dev.heddle.annotations.Edge.CONSTANT;
import static dev.heddle.annotations.Edge.MIRROR;
import static dev.heddle.annotations.Edge.REFLECT;
import static dev.heddle.annotations.Edge.WRAP;

import dev.heddle.annotations.Boundary;
import dev.heddle.annotations.Index;
import dev.heddle.annotations.Interior;
import dev.heddle.annotations.State;
import dev.heddle.annotations.Stencil;
import dev.heddle.annotations.Step;

/**
 * Stencils that between them have every type and rank, and every boundary rule on each of three axes. None is symmetric,
 * so a neighbour taken from the wrong side or axis shows.
 */
final class Stencils {
    record Trio(int a, float b, short c) {}

    record Wave(double before, double now) {}

    private Stencils() {}

    @Stencil
    static double doubles(@State @Boundary(MIRROR) double[] u, @Index int i) {
        return 0.4 * u[i] + 0.3 * u[i - 5] - 0.2 * u[i + 1] + 0.1 * u[i + 4];
    }

    @Stencil
    static long longs(@State @Boundary(WRAP) long[] u, @Index int i) {
        return 3 * u[i] + (u[i - 1] >>> 7) - 5 * u[i + 3];
    }

    @Stencil
    static float floats(@State @Boundary(CLAMP) float[][] u, @Index int y, @Index int x) {
        return 0.35f * u[y][x] + 0.3f * u[y - 1][x] - 0.2f * u[y + 2][x - 1] + 0.1f * u[y][x + 2] + u[y - 2][x - 2] / 7;
    }

    @Stencil
    static int ints(@State @Boundary({REFLECT, WRAP}) int[][] u, @Index int y, @Index int x) {
        return u[y][x] + 3 * u[y - 3][x + 1] + 5 * u[y + 1][x - 2] + 7 * u[y + 2][x + 3] + 11 * u[y][x - 1];
    }

    @Stencil
    static char chars(
            @State
                    @Boundary(
                            value = {CONSTANT, MIRROR},
                            fill = 65_535)
                    char[][] u,
            @Index int y,
            @Index int x) {
        return (char) (u[y][x] + (u[y - 1][x - 2] >> 1) + 3 * u[y + 2][x + 1] + Math.max(u[y][x + 2], u[y + 1][x]));
    }

    /** Has too many taps for one loop of the CPU's. */
    @Stencil
    static float wide(
            @State
                    @Boundary(
                            value = {WRAP, CONSTANT},
                            fill = -7)
                    float[][] u,
            @Index int y,
            @Index int x) {
        float sum = 0;
        for (int dy = -2; dy <= 3; dy++) {
            for (int dx = -3; dx <= 3; dx++) {
                sum += (7 * dy + dx + 0.5f) / 400 * u[y + dy][x + dx];
            }
        }
        return sum;
    }

    @Stencil
    static boolean booleans(
            @State
                    @Boundary(
                            value = {WRAP, CONSTANT, REFLECT},
                            fill = 1)
                    boolean[][][] u,
            @Index int z,
            @Index int y,
            @Index int x) {
        return u[z][y][x] ^ u[z - 1][y + 1][x + 2] ^ (u[z + 2][y][x - 2] && !u[z][y - 2][x + 1]);
    }

    @Stencil
    static short shorts(
            @State @Boundary({MIRROR, WRAP, CLAMP}) short[][][] u, @Index int z, @Index int y, @Index int x) {
        return (short) (u[z][y][x] + 3 * u[z - 2][y + 1][x] + 5 * u[z + 1][y - 2][x + 1] + (u[z][y][x - 2] >> 3));
    }

    @Stencil
    static Trio trio(
            @State @Boundary(CLAMP) int[][][] a,
            @State @Boundary(REFLECT) float[][][] b,
            @State @Boundary(MIRROR) short[][][] c,
            @Index int z,
            @Index int y,
            @Index int x) {
        return new Trio(
                a[z + 1][y - 2][x] + 3 * a[z - 1][y + 1][x + 1] + c[z][y - 1][x - 1],
                0.6f * b[z][y + 2][x - 1] - 0.3f * b[z - 1][y - 2][x + 2] + (a[z][y][x - 1] & 7),
                (short) (c[z - 1][y + 2][x + 1] + (b[z + 1][y][x] > 3 ? c[z + 1][y][x] : 9)));
    }

    @Stencil
    static byte bytes(
            @State
                    @Boundary(
                            value = {CLAMP, REFLECT, CONSTANT, WRAP},
                            fill = -128)
                    byte[][][][] u,
            @Index int w,
            @Index int z,
            @Index int y,
            @Index int x) {
        return (byte) (u[w][z][y][x]
                + 3 * u[w - 1][z + 1][y][x - 1]
                + 5 * u[w + 1][z][y - 1][x + 1]
                + (u[w][z - 1][y + 1][x] >> 1));
    }

    /** Its second state becomes its first unchanged, and {@code speed} is a coefficient. */
    @Stencil
    @Interior({1, 2})
    static Wave wave(
            @State double[][] before,
            @State double[][] now,
            float[][] speed,
            @Step int step,
            @Index int y,
            @Index int x) {
        double pull = now[y - 1][x + 1] + 2 * now[y + 1][x - 2] - 3 * now[y][x];
        return new Wave(now[y][x], now[y][x] - 0.5 * before[y][x] + speed[y][x + 2] / 200 * pull + step % 5);
    }

    /** Guards its own reads, which would throw. */
    @Stencil
    static int guarded(@State int[][] u, @Index int y, @Index int x) {
        int sum = u[y][x] + (x >= 2 ? 3 * u[y][x - 2] : y);
        if (y + 1 < u.length && x + 1 < u[y].length) {
            sum += 5 * u[y + 1][x + 1];
        }
        return sum + 7 * u[Math.max(y - 1, 0)][x];
    }

    @Stencil
    static byte life(@State @Boundary(WRAP) byte[][] alive, @Index int y, @Index int x) {
        int neighbours = -alive[y][x];
        for (int dy = -1; dy <= 1; dy++) {
            for (int dx = -1; dx <= 1; dx++) {
                neighbours += alive[y + dy][x + dx];
            }
        }
        return (byte) (neighbours == 3 || (neighbours == 2 && alive[y][x] == 1) ? 1 : 0);
    }
}
