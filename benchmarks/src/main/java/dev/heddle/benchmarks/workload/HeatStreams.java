package dev.heddle.benchmarks.workload;

import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/** The float heat stencils as parallel streams over rows, with the edges taken out of the inner loop. */
final class HeatStreams {
    private HeatStreams() {}

    /** What takes one step from its second array to its first, for the formulas that have a stream. */
    static Optional<BiConsumer<Object, Object>> of(String formula) {
        return switch (formula) {
            case "heat2d" -> Optional.of((to, from) -> heat2d((float[][]) to, (float[][]) from, 0.2f));
            case "heat3d" -> Optional.of((to, from) -> heat3d((float[][][]) to, (float[][][]) from, 0.1f));
            default -> Optional.empty();
        };
    }

    private static void heat2d(float[][] to, float[][] from, float alpha) {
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

    private static void heat3d(float[][][] to, float[][][] from, float alpha) {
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
