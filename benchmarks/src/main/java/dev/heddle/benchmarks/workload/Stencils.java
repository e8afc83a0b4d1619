package dev.heddle.benchmarks.workload;

import dev.heddle.annotations.Boundary;
import dev.heddle.annotations.Edge;
import dev.heddle.annotations.Index;
import dev.heddle.annotations.State;
import dev.heddle.annotations.Stencil;
import dev.heddle.benchmarks.workload.StencilWorkload.Formula;
import java.util.stream.IntStream;

/** The stencils: each as a kernel, and as a parallel stream over rows with the edges taken out of the inner loop. */
public final class Stencils {
    public static final Formula<float[][]> HEAT_2D = new Formula<>(
            "heat2d",
            float[][].class,
            (kernels, to, from) -> kernels.heat2dInto(to, from, 0.2f),
            (kernels, steps, state) -> kernels.heat2dSteps(steps, state, 0.2f),
            (to, from) -> streamHeat2d(to, from, 0.2f));

    public static final Formula<float[][][]> HEAT_3D = new Formula<>(
            "heat3d",
            float[][][].class,
            (kernels, to, from) -> kernels.heat3dInto(to, from, 0.1f),
            (kernels, steps, state) -> kernels.heat3dSteps(steps, state, 0.1f),
            (to, from) -> streamHeat3d(to, from, 0.1f));

    private Stencils() {}

    @Stencil
    static float heat2d(@State @Boundary(Edge.CLAMP) float[][] u, float alpha, @Index int y, @Index int x) {
        return u[y][x] + alpha * (u[y - 1][x] + u[y + 1][x] + u[y][x - 1] + u[y][x + 1] - 4 * u[y][x]);
    }

    @Stencil
    static float heat3d(
            @State @Boundary(Edge.CLAMP) float[][][] u, float alpha, @Index int z, @Index int y, @Index int x) {
        float around =
                u[z - 1][y][x] + u[z + 1][y][x] + u[z][y - 1][x] + u[z][y + 1][x] + u[z][y][x - 1] + u[z][y][x + 1];
        return u[z][y][x] + alpha * (around - 6 * u[z][y][x]);
    }

    private static void streamHeat2d(float[][] to, float[][] from, float alpha) {
        IntStream.range(0, from.length).parallel().forEach(y -> {
            float[] out = to[y], row = from[y], up = clamped(from, y - 1), down = clamped(from, y + 1);
            int last = row.length - 1;
            out[0] = row[0] + alpha * (up[0] + down[0] + row[0] + row[1] - 4 * row[0]);
            for (int x = 1; x < last; x++) {
                out[x] = row[x] + alpha * (up[x] + down[x] + row[x - 1] + row[x + 1] - 4 * row[x]);
            }
            out[last] = row[last] + alpha * (up[last] + down[last] + row[last - 1] + row[last] - 4 * row[last]);
        });
    }

    private static void streamHeat3d(float[][][] to, float[][][] from, float alpha) {
        int rows = from[0].length;
        IntStream.range(0, from.length * rows).parallel().forEach(i -> {
            int z = i / rows, y = i % rows;
            float[] out = to[z][y], row = from[z][y], up = clamped(from[z], y - 1), down = clamped(from[z], y + 1);
            float[] front = clamped(from, z - 1)[y], back = clamped(from, z + 1)[y];
            int n = row.length - 1;
            out[0] = row[0] + alpha * (front[0] + back[0] + up[0] + down[0] + row[0] + row[1] - 6 * row[0]);
            for (int x = 1; x < n; x++) {
                out[x] = row[x] + alpha * (front[x] + back[x] + up[x] + down[x] + row[x - 1] + row[x + 1] - 6 * row[x]);
            }
            out[n] = row[n] + alpha * (front[n] + back[n] + up[n] + down[n] + row[n - 1] + row[n] - 6 * row[n]);
        });
    }

    private static <T> T clamped(T[] rows, int index) {
        return rows[Math.max(0, Math.min(index, rows.length - 1))];
    }
}
