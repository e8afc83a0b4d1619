package dev.heddle.it.gpu;

import static dev.heddle.annotations.Edge.CLAMP;
import static dev.heddle.annotations.Edge.CONSTANT;
import static dev.heddle.annotations.Edge.MIRROR;
import static dev.heddle.annotations.Edge.REFLECT;
import static dev.heddle.annotations.Edge.WRAP;

import dev.heddle.annotations.Boundary;
import dev.heddle.annotations.FastMath;
import dev.heddle.annotations.Index;
import dev.heddle.annotations.Interior;
import dev.heddle.annotations.State;
import dev.heddle.annotations.Stencil;
import dev.heddle.annotations.Step;

/**
 * Stencils with state that between them reach every path of the schedules for {@code Steps}, with every boundary rule
 * both along the first axis and across it. Only the heat kernels and {@code acoustic} are symmetric.
 */
final class Steppers {
    record Wave(double before, double now) {}

    record History(int now, int before, int earlier) {}

    record Pressure(float u, float before) {}

    private Steppers() {}

    @Stencil
    static float plate(@State @Boundary(CLAMP) float[][] u, @Index int y, @Index int x) {
        return u[y][x] + 0.2f * (u[y - 1][x] + u[y + 1][x] + u[y][x - 1] + u[y][x + 1] - 4 * u[y][x]);
    }

    @Stencil
    static float block(@State @Boundary(CLAMP) float[][][] u, @Index int z, @Index int y, @Index int x) {
        float around =
                u[z - 1][y][x] + u[z + 1][y][x] + u[z][y - 1][x] + u[z][y + 1][x] + u[z][y][x - 1] + u[z][y][x + 1];
        return u[z][y][x] + 0.1f * (around - 6 * u[z][y][x]);
    }

    @Stencil
    static int swirl(
            @State @Boundary({REFLECT, MIRROR}) int[][] u,
            @Boundary(WRAP) int[] weight,
            @Step int step,
            @Index int y,
            @Index int x) {
        int pull = u[y - 2][x] + 3 * u[y + 2][x] + 5 * u[y + 1][x - 1] + 7 * u[y][x + 1];
        return u[y][x] > 0 ? pull + step * y : pull * weight[x + 1] - x;
    }

    @Stencil
    static byte torus(@State @Boundary(WRAP) byte[][] u, @Index int y, @Index int x) {
        return (byte) (u[y][x] + 3 * u[y - 1][x + 1] + 5 * u[y + 1][x - 1] + (u[y][x - 2] >> 1) + x - y);
    }

    @Stencil
    @Interior({1, 2})
    static Wave wave(@State double[][] before, @State double[][] now, float[][] speed, @Index int y, @Index int x) {
        double pull = now[y - 1][x] + 2 * now[y + 1][x] + now[y][x - 2] - 3 * now[y][x + 1];
        return new Wave(now[y][x], now[y][x] - 0.5 * before[y][x] + speed[y][x] / 200 * pull);
    }

    @Stencil
    static int cube(
            @State
                    @Boundary(
                            value = {MIRROR, WRAP, CONSTANT},
                            fill = 9)
                    int[][][] u,
            @Index int z,
            @Index int y,
            @Index int x) {
        return u[z - 1][y][x]
                + 3 * u[z + 1][y][x]
                + 5 * u[z][y - 1][x + 1]
                + 7 * u[z][y + 1][x]
                + 9 * u[z][y][x - 1]
                + z * y;
    }

    @Stencil
    static int slab(
            @State
                    @Boundary(
                            value = {CONSTANT, REFLECT, CLAMP},
                            fill = -3)
                    int[][][] u,
            @Index int z,
            @Index int y,
            @Index int x) {
        return u[z - 1][y][x + 1] + 3 * u[z + 1][y][x] + 5 * u[z][y - 2][x] + 7 * u[z][y][x - 1];
    }

    /** Reads whole vectors beside its own, of arrays whose edges differ. */
    @Stencil
    static int far(
            @State @Boundary({CLAMP, REFLECT}) int[][] u,
            @Boundary(WRAP) int[][] v,
            @Boundary(MIRROR) short[] weight,
            @Index int y,
            @Index int x) {
        int along = u[y][x - 6] + 3 * u[y][x - 1] + 5 * u[y][x + 2] + 7 * u[y][x + 5];
        return along + 9 * u[y + 1][x] + 11 * v[y - 1][x + 3] + 13 * v[y][x - 2] + v[y][x] * weight[x + 2];
    }

    /** Takes its planes in order, so that partial sums can stand in for them. */
    @Stencil
    static float box(
            @State
                    @Boundary(
                            value = {WRAP, CONSTANT, REFLECT},
                            fill = 2)
                    float[][][] u,
            @Index int z,
            @Index int y,
            @Index int x) {
        float sum = z;
        for (int dz = -1; dz <= 1; dz++) {
            for (int dy = -1; dy <= 1; dy++) {
                for (int dx = -1; dx <= 1; dx++) {
                    sum += (9 * dz + 3 * dy + dx + 0.5f) * 0.01f * u[z + dz][y + dy][x + dx];
                }
            }
        }
        return sum - z;
    }

    /** Its sum goes back and forth between planes. */
    @Stencil
    @FastMath
    @Interior(4)
    static float star(float[][][] u, float[][][] scale, float h, @Index int z, @Index int y, @Index int x) {
        float sum = 0;
        for (int r = 1; r <= 4; r++) {
            sum += h / r * (u[z - r][y][x] + 2 * u[z + r][y][x] - u[z][y - r][x] + 3 * u[z][y + r][x] + u[z][y][x - r]);
        }
        return u[z][y][x] - scale[z][y][x] * sum;
    }

    /** Has the taps of the benchmarks' wave. */
    @Stencil
    static Pressure acoustic(
            @State @Boundary(CLAMP) float[][][] u,
            @State float[][][] before,
            float[][][] speed,
            @Index int z,
            @Index int y,
            @Index int x) {
        float sum = 0;
        for (int r = 1; r <= 4; r++) {
            sum += u[z - r][y][x] + u[z + r][y][x] + u[z][y - r][x] + u[z][y + r][x] + u[z][y][x - r] + u[z][y][x + r];
        }
        return new Pressure(2 * u[z][y][x] - before[z][y][x] + speed[z][y][x] * sum, u[z][y][x]);
    }

    /** Has a local array of 64 bytes. */
    @Stencil
    static int tally(@State @Boundary(CLAMP) int[] u, @Index int i) {
        int[] counts = new int[16];
        counts[u[i - 1] & 15]++;
        counts[u[i + 1] & 15]++;
        return counts[u[i] & 15];
    }

    /** Guards its own reads, and divides by zero where a cell is 0. */
    @Stencil
    static int guarded(@State int[][] u, @Index int y, @Index int x) {
        int sum = 1000 / u[y][x] + (x > 0 ? 3 * u[y][x - 1] : y) + (y + 1 < u.length ? u[y + 1][x] : 0);
        return sum | 1;
    }

    @Stencil
    static History line(
            @State @Boundary(MIRROR) int[] now,
            @State int[] before,
            @State @Boundary(WRAP) int[] earlier,
            @Index int i) {
        return new History(now[i - 2] + 3 * now[i + 1] + 5 * before[i] + 7 * earlier[i - 1], now[i], before[i]);
    }
}
