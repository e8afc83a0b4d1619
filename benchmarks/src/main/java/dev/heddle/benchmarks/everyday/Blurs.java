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

/** A mean of 3 x 3 pixels, with the colours as a short last axis and as part of the row. */
final class Blurs {
    private static final int COLOURS = 3;

    private Blurs() {}

    @Stencil
    static byte interleaved(@Boundary(Edge.CLAMP) byte[][][] image, @Index int y, @Index int x, @Index int c) {
        int sum = 0;
        for (int dy = -1; dy <= 1; dy++) {
            for (int dx = -1; dx <= 1; dx++) {
                sum += image[y + dy][x + dx][c] & 255;
            }
        }
        return (byte) (sum / 9);
    }

    static Workload ofPixels(int rows, int columns) {
        var image = new Operand<>(byte[][][].class, position -> Data.noise(position) >> 24, rows, columns, COLOURS);
        var padded = image.clamped(1, 1, 0);
        var out = Operand.zeros(byte[][][].class, rows, columns, COLOURS);
        return new EverydayWorkload(
                "blur-interleaved",
                out.shape,
                1,
                List.of(image),
                List.of(out),
                on -> BlursKernels.on(on.device).interleavedInto(on.grid(out), on.grid(image)),
                in -> interleavedByMethod(in.array(out), in.array(padded)),
                in -> interleavedByHand(in.array(out), in.array(image)));
    }

    private static void interleavedByMethod(byte[][][] out, byte[][][] padded) {
        parallel(0, out.length, y -> {
            for (int x = 0; x < out[y].length; x++) {
                for (int c = 0; c < COLOURS; c++) {
                    out[y][x][c] = interleaved(padded, y + 1, x + 1, c);
                }
            }
        });
    }

    /** Sums each column of three pixels once, with the colours packed into one long, and slides along the row. */
    private static void interleavedByHand(byte[][][] out, byte[][][] image) {
        parallel(0, out.length, y -> {
            byte[][] above = image[clamp(y - 1, out.length)], row = image[y], below = image[clamp(y + 1, out.length)];
            byte[][] target = out[y];
            long middle = packed(above[0]) + packed(row[0]) + packed(below[0]);
            long left = middle;
            for (int x = 0; x < row.length; x++) {
                int next = Math.min(x + 1, row.length - 1);
                long right = packed(above[next]) + packed(row[next]) + packed(below[next]);
                long sums = left + middle + right;
                byte[] pixel = target[x];
                pixel[0] = (byte) ((char) sums / 9);
                pixel[1] = (byte) ((char) (sums >> 16) / 9);
                pixel[2] = (byte) ((char) (sums >> 32) / 9);
                left = middle;
                middle = right;
            }
        });
    }

    private static long packed(byte[] pixel) {
        return (pixel[0] & 255L) | (pixel[1] & 255L) << 16 | (pixel[2] & 255L) << 32;
    }

    @Stencil
    static byte flat(@Boundary(Edge.CLAMP) byte[][] image, @Index int y, @Index int x) {
        int sum = 0;
        for (int dy = -1; dy <= 1; dy++) {
            for (int dx = -1; dx <= 1; dx++) {
                sum += image[y + dy][x + COLOURS * dx] & 255;
            }
        }
        return (byte) (sum / 9);
    }

    static Workload ofRows(int rows, int columns) {
        var image = new Operand<>(byte[][].class, position -> Data.noise(position) >> 24, rows, COLOURS * columns);
        var padded = image.clamped(1, COLOURS);
        var out = Operand.zeros(byte[][].class, rows, COLOURS * columns);
        return new EverydayWorkload(
                "blur-flat",
                out.shape,
                1,
                List.of(image),
                List.of(out),
                on -> BlursKernels.on(on.device).flatInto(on.grid(out), on.grid(image)),
                in -> flatByMethod(in.array(out), in.array(padded)),
                in -> flatByHand(in.array(out), in.array(image)));
    }

    private static void flatByMethod(byte[][] out, byte[][] padded) {
        parallel(0, out.length, y -> {
            byte[] target = out[y];
            for (int x = 0; x < target.length; x++) {
                target[x] = flat(padded, y + 1, x + COLOURS);
            }
        });
    }

    /** Sums each column once. */
    private static void flatByHand(byte[][] out, byte[][] image) {
        ThreadLocal<int[]> buffers = ThreadLocal.withInitial(() -> new int[out[0].length + 2 * COLOURS]);
        parallel(0, out.length, y -> {
            byte[] above = image[clamp(y - 1, out.length)], row = image[y], below = image[clamp(y + 1, out.length)];
            byte[] target = out[y];
            int[] columns = buffers.get();
            for (int x = 0; x < row.length; x++) {
                columns[x + COLOURS] = (above[x] & 255) + (row[x] & 255) + (below[x] & 255);
            }
            Arrays.fill(columns, 0, COLOURS, columns[COLOURS]);
            Arrays.fill(columns, row.length + COLOURS, columns.length, columns[row.length + COLOURS - 1]);
            for (int x = 0; x < target.length; x++) {
                target[x] = (byte) ((columns[x] + columns[x + COLOURS] + columns[x + 2 * COLOURS]) / 9);
            }
        });
    }
}
