package dev.heddle.benchmarks.everyday;

import static dev.heddle.benchmarks.problem.Loops.clamp;
import static dev.heddle.benchmarks.problem.Loops.parallel;

import dev.heddle.annotations.Boundary;
import dev.heddle.annotations.Edge;
import dev.heddle.annotations.Index;
import dev.heddle.annotations.Interior;
import dev.heddle.annotations.Stencil;
import dev.heddle.benchmarks.problem.EverydayWorkload;
import dev.heddle.benchmarks.problem.OnDevice;
import dev.heddle.benchmarks.problem.OnHeap;
import dev.heddle.benchmarks.problem.Operand;
import dev.heddle.benchmarks.workload.Data;
import dev.heddle.benchmarks.workload.Workload;
import dev.heddle.runtime.Grid;
import java.util.List;
import java.util.function.Consumer;

/** The batch set: programs of several kernels to a step, on grids far beyond the caches. */
public final class Chains {
    private static final float RATE = 0.1f;

    private Chains() {}

    public static List<Workload> all(boolean small) {
        int square = small ? 70 : 4000;
        return List.of(
                Yee.inASquare(square, 32),
                Yee.inACube(small ? 20 : 256, 8),
                threeStages(square, 8),
                sharpening(small ? 27 : 2160, small ? 80 : 3840));
    }

    /** One stage of the strong-stability-preserving Runge-Kutta method, for the heat equation. */
    @Stencil
    @Interior(1)
    static float stage(float[][] start, float[][] u, float kept, @Index int y, @Index int x) {
        float change = u[y - 1][x] + u[y + 1][x] + u[y][x - 1] + u[y][x + 1] - 4 * u[y][x];
        return kept * start[y][x] + (1 - kept) * (u[y][x] + RATE * change);
    }

    private static Workload threeStages(int side, int steps) {
        var u = Operand.fractions(float[][].class, 0, side, side);
        var first = u.twin();
        var second = u.twin();
        Consumer<OnHeap> loops = in -> {
            for (int step = 0; step < steps; step++) {
                stageByMethod(in.array(first), in.array(u), in.array(u), 0);
                stageByMethod(in.array(second), in.array(u), in.array(first), 0.75f);
                stageByMethod(in.array(u), in.array(u), in.array(second), 1 / 3f);
            }
        };
        Consumer<OnDevice> calls = on -> {
            ChainsKernels kernels = ChainsKernels.on(on.device);
            for (int step = 0; step < steps; step++) {
                kernels.stageInto(on.grid(first), on.grid(u), on.grid(u), 0);
                kernels.stageInto(on.grid(second), on.grid(u), on.grid(first), 0.75f);
                kernels.stageInto(on.grid(u), on.grid(u), on.grid(second), 1 / 3f);
            }
        };
        return new EverydayWorkload(
                "three-stages", u.shape, steps, List.of(first, second), List.of(u), calls, loops, loops);
    }

    private static void stageByMethod(float[][] out, float[][] start, float[][] u, float kept) {
        parallel(1, out.length - 1, y -> {
            for (int x = 1; x < out[y].length - 1; x++) {
                out[y][x] = stage(start, u, kept, y, x);
            }
        });
    }

    @Stencil
    static float blurAcross(@Boundary(Edge.CLAMP) float[][] image, @Index int y, @Index int x) {
        return binomial(image[y][x - 2], image[y][x - 1], image[y][x], image[y][x + 1], image[y][x + 2]);
    }

    @Stencil
    static float blurDown(@Boundary(Edge.CLAMP) float[][] image, @Index int y, @Index int x) {
        return binomial(image[y - 2][x], image[y - 1][x], image[y][x], image[y + 1][x], image[y + 2][x]);
    }

    @Stencil
    static float sharpen(float[][] image, float[][] blurred, @Index int y, @Index int x) {
        return image[y][x] + 1.5f * (image[y][x] - blurred[y][x]);
    }

    private static float binomial(float a, float b, float c, float d, float e) {
        return (a + e + 4 * (b + d) + 6 * c) * 0.0625f;
    }

    private static Workload sharpening(int rows, int columns) {
        var image = new Operand<>(float[][].class, Data::fraction, rows, columns);
        var out = Operand.zeros(float[][].class, rows, columns);
        Consumer<OnHeap> loops = in -> sharpenByMethod(in.array(out), in.array(image));
        Consumer<OnDevice> calls = on -> {
            ChainsKernels kernels = ChainsKernels.on(on.device);
            try (Grid<float[][]> across = kernels.blurAcross(on.grid(image));
                    Grid<float[][]> blurred = kernels.blurDown(across)) {
                kernels.sharpenInto(on.grid(out), on.grid(image), blurred);
            }
        };
        return new EverydayWorkload("pipeline", out.shape, 1, List.of(image), List.of(out), calls, loops, loops);
    }

    private static void sharpenByMethod(float[][] out, float[][] image) {
        int rows = image.length;
        int columns = image[0].length;
        float[][] across = new float[rows][columns];
        float[][] blurred = new float[rows][columns];
        parallel(0, rows, y -> {
            float[] row = image[y];
            for (int x = 0; x < columns; x++) {
                across[y][x] = binomial(
                        row[clamp(x - 2, columns)],
                        row[clamp(x - 1, columns)],
                        row[x],
                        row[clamp(x + 1, columns)],
                        row[clamp(x + 2, columns)]);
            }
        });
        parallel(0, rows, y -> {
            for (int x = 0; x < columns; x++) {
                blurred[y][x] = binomial(
                        across[clamp(y - 2, rows)][x],
                        across[clamp(y - 1, rows)][x],
                        across[y][x],
                        across[clamp(y + 1, rows)][x],
                        across[clamp(y + 2, rows)][x]);
                out[y][x] = sharpen(image, blurred, y, x);
            }
        });
    }
}
