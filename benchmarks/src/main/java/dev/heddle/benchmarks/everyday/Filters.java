package dev.heddle.benchmarks.everyday;

import static dev.heddle.benchmarks.problem.Loops.clamp;
import static dev.heddle.benchmarks.problem.Loops.parallel;

import dev.heddle.annotations.Boundary;
import dev.heddle.annotations.Edge;
import dev.heddle.annotations.Index;
import dev.heddle.annotations.Stencil;
import dev.heddle.benchmarks.problem.EverydayWorkload;
import dev.heddle.benchmarks.problem.Operand;
import dev.heddle.benchmarks.workload.Data;
import dev.heddle.benchmarks.workload.Workload;
import java.util.Arrays;
import java.util.List;

/** Stencils whose offsets come from arguments, and one with casts and a root. */
final class Filters {
    private Filters() {}

    @Stencil
    static float gaussian(
            @Boundary(Edge.CLAMP) float[][] image, float[][] weights, int radius, @Index int y, @Index int x) {
        float sum = 0;
        for (int dy = -radius; dy <= radius; dy++) {
            for (int dx = -radius; dx <= radius; dx++) {
                sum += weights[dy + radius][dx + radius] * image[y + dy][x + dx];
            }
        }
        return sum;
    }

    static Workload smoothing(int side, int radius) {
        int width = 2 * radius + 1;
        var weights = new Operand<>(
                float[][].class,
                position -> bell(position / width - radius, radius) * bell(position % width - radius, radius),
                width,
                width);
        var image = Operand.fractions(float[][].class, 0, side, side);
        var padded = image.clamped(radius, radius);
        var out = Operand.zeros(float[][].class, side, side);
        return new EverydayWorkload(
                "gaussian",
                out.shape,
                1,
                List.of(image, weights),
                List.of(out),
                on -> FiltersKernels.on(on.device).gaussianInto(on.grid(out), on.grid(image), on.grid(weights), radius),
                in -> gaussianByMethod(in.array(out), in.array(padded), in.array(weights), radius),
                in -> gaussianByHand(in.array(out), in.array(image), in.array(weights), radius));
    }

    private static double bell(int distance, int radius) {
        double sigma = radius / 2.0;
        return StrictMath.exp(-distance * distance / (2 * sigma * sigma)) / (sigma * Math.sqrt(2 * Math.PI));
    }

    private static void gaussianByMethod(float[][] out, float[][] padded, float[][] weights, int radius) {
        parallel(0, out.length, y -> {
            float[] target = out[y];
            for (int x = 0; x < target.length; x++) {
                target[x] = gaussian(padded, weights, radius, y + radius, x + radius);
            }
        });
    }

    /** A weight at a time over the whole row, from a shifted copy, which lets the JIT compiler use vectors. */
    private static void gaussianByHand(float[][] out, float[][] image, float[][] weights, int radius) {
        ThreadLocal<float[]> buffers = ThreadLocal.withInitial(() -> new float[out[0].length]);
        parallel(0, out.length, y -> {
            float[] target = out[y], shifted = buffers.get();
            Arrays.fill(target, 0);
            for (int dy = -radius; dy <= radius; dy++) {
                for (int dx = -radius; dx <= radius; dx++) {
                    copyShifted(shifted, image[clamp(y + dy, image.length)], dx);
                    Products.addMultiple(target, weights[dy + radius][dx + radius], shifted);
                }
            }
        });
    }

    private static void copyShifted(float[] target, float[] row, int shift) {
        int from = Math.max(0, -shift), to = row.length - Math.max(0, shift);
        Arrays.fill(target, 0, from, row[0]);
        System.arraycopy(row, from + shift, target, from, to - from);
        Arrays.fill(target, to, row.length, row[row.length - 1]);
    }

    @Stencil
    static float difference(@Boundary(Edge.CLAMP) float[][] u, int shift, @Index int y, @Index int x) {
        return Math.abs(u[y][x + shift] - u[y][x]);
    }

    static Workload shifting(int side, int shift) {
        var u = Operand.fractions(float[][].class, 0, side, side);
        var padded = u.clamped(0, shift);
        var out = Operand.zeros(float[][].class, side, side);
        return new EverydayWorkload(
                "shift",
                out.shape,
                1,
                List.of(u),
                List.of(out),
                on -> FiltersKernels.on(on.device).differenceInto(on.grid(out), on.grid(u), shift),
                in -> differenceByMethod(in.array(out), in.array(padded), shift),
                in -> differenceByHand(in.array(out), in.array(u), shift));
    }

    private static void differenceByMethod(float[][] out, float[][] padded, int shift) {
        parallel(0, out.length, y -> {
            float[] target = out[y];
            for (int x = 0; x < target.length; x++) {
                target[x] = difference(padded, shift, y, x + shift);
            }
        });
    }

    private static void differenceByHand(float[][] out, float[][] u, int shift) {
        parallel(0, out.length, y -> {
            float[] target = out[y], row = u[y];
            copyShifted(target, row, shift);
            for (int x = 0; x < target.length; x++) {
                target[x] = Math.abs(target[x] - row[x]);
            }
        });
    }

    @Stencil
    static int sobel(@Boundary(Edge.CLAMP) int[][] p, @Index int y, @Index int x) {
        int right = p[y - 1][x + 1]
                + 2 * p[y][x + 1]
                + p[y + 1][x + 1]
                - p[y - 1][x - 1]
                - 2 * p[y][x - 1]
                - p[y + 1][x - 1];
        int down = p[y + 1][x - 1]
                + 2 * p[y + 1][x]
                + p[y + 1][x + 1]
                - p[y - 1][x - 1]
                - 2 * p[y - 1][x]
                - p[y - 1][x + 1];
        return Math.min(255, (int) Math.sqrt(right * right + down * down));
    }

    static Workload findingEdges(int rows, int columns) {
        var image = new Operand<>(int[][].class, position -> Data.noise(position) >>> 25, rows, columns);
        var padded = image.clamped(1, 1);
        var out = Operand.zeros(int[][].class, rows, columns);
        return new EverydayWorkload(
                "sobel",
                out.shape,
                1,
                List.of(image),
                List.of(out),
                on -> FiltersKernels.on(on.device).sobelInto(on.grid(out), on.grid(image)),
                in -> sobelByMethod(in.array(out), in.array(padded)),
                in -> sobelByHand(in.array(out), in.array(image)));
    }

    private static void sobelByMethod(int[][] out, int[][] padded) {
        parallel(0, out.length, y -> {
            int[] target = out[y];
            for (int x = 0; x < target.length; x++) {
                target[x] = sobel(padded, y + 1, x + 1);
            }
        });
    }

    private static void sobelByHand(int[][] out, int[][] image) {
        parallel(0, out.length, y -> {
            int[] above = image[clamp(y - 1, out.length)], row = image[y], below = image[clamp(y + 1, out.length)];
            int[] target = out[y];
            int last = row.length - 1;
            target[0] = gradient(above, row, below, 0, 0, 1);
            for (int x = 1; x < last; x++) {
                target[x] = gradient(above, row, below, x - 1, x, x + 1);
            }
            target[last] = gradient(above, row, below, last - 1, last, last);
        });
    }

    private static int gradient(int[] above, int[] row, int[] below, int west, int x, int east) {
        int falling = below[east] - above[west], rising = above[east] - below[west];
        int right = falling + rising + 2 * (row[east] - row[west]);
        int down = falling - rising + 2 * (below[x] - above[x]);
        return Math.min(255, (int) Math.sqrt(right * right + down * down));
    }
}
