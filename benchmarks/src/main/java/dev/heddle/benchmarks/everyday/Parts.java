package dev.heddle.benchmarks.everyday;

import static dev.heddle.benchmarks.problem.Loops.parallel;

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
import dev.heddle.runtime.Region;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** Calls on a small part of a grid: a slab at one face of a cube, and one row after another in place. */
final class Parts {
    private static final int THICKNESS = 10;

    private Parts() {}

    @Stencil
    @Interior(1)
    static float absorb(float[][][] u, float loss, @Index int z, @Index int y, @Index int x) {
        float around =
                u[z - 1][y][x] + u[z + 1][y][x] + u[z][y - 1][x] + u[z][y + 1][x] + u[z][y][x - 1] + u[z][y][x + 1];
        return loss * (u[z][y][x] + 0.1f * (around - 6 * u[z][y][x]));
    }

    /** A slab that is thin along one axis, named by a region or by views. */
    static Workload slab(String name, int side, int axis, boolean views) {
        float loss = 0.98f;
        var u = Operand.fractions(float[][][].class, 0, side, side, side);
        var out = Operand.zeros(float[][][].class, side, side, side);
        int[] ends = {side - 1, side - 1, side - 1};
        ends[axis] = 1 + THICKNESS;
        Region region = Region.between(new int[] {1, 1, 1}, ends);
        Consumer<OnDevice> inRegion =
                on -> PartsKernels.on(on.device).within(region).absorbInto(on.grid(out), on.grid(u), loss);
        Consumer<OnDevice> inViews = on -> PartsKernels.on(on.device)
                .absorbInto(
                        on.grid(out).slice(axis, 0, THICKNESS + 2), on.grid(u).slice(axis, 0, THICKNESS + 2), loss);
        return new EverydayWorkload(
                name,
                Arrays.stream(ends).mapToObj(end -> end - 1).toList(),
                1,
                List.of(u),
                List.of(out),
                views ? inViews : inRegion,
                in -> absorbByMethod(in.array(out), in.array(u), loss, ends),
                in -> absorbByHand(in.array(out), in.array(u), loss, ends));
    }

    private static void absorbByMethod(float[][][] out, float[][][] u, float loss, int[] ends) {
        int rows = ends[1], columns = ends[2];
        parallel(1, ends[0], z -> {
            for (int y = 1; y < rows; y++) {
                float[] target = out[z][y];
                for (int x = 1; x < columns; x++) {
                    target[x] = absorb(u, loss, z, y, x);
                }
            }
        });
    }

    private static void absorbByHand(float[][][] out, float[][][] u, float loss, int[] ends) {
        int rows = ends[1], columns = ends[2];
        parallel(1, ends[0], z -> {
            for (int y = 1; y < rows; y++) {
                float[] front = u[z - 1][y], back = u[z + 1][y], above = u[z][y - 1], below = u[z][y + 1];
                float[] row = u[z][y], target = out[z][y];
                for (int x = 1; x < columns; x++) {
                    float around = front[x] + back[x] + above[x] + below[x] + row[x - 1] + row[x + 1];
                    target[x] = loss * (row[x] + 0.1f * (around - 6 * row[x]));
                }
            }
        });
    }

    /** The cheapest way down to a cell, as in seam carving. */
    @Stencil
    static int cheapest(int[][] total, int[][] cost, @Index int y, @Index int x) {
        return cost[y][x] + Math.min(total[y - 1][x], Math.min(total[y - 1][x - 1], total[y - 1][x + 1]));
    }

    /** Java keeps to one thread, since a row takes less time than waking another. No loop by hand was faster. */
    static Workload rowByRow(int rows, int columns) {
        var cost = new Operand<>(int[][].class, position -> Data.noise(position) >>> 24, rows, columns);
        var total = cost.twin();
        Consumer<OnHeap> loop = in -> cheapestByMethod(in.array(total), in.array(cost));
        return new EverydayWorkload(
                "row-by-row",
                total.shape,
                1,
                List.of(cost),
                List.of(total),
                on -> {
                    PartsKernels kernels = PartsKernels.on(on.device);
                    Grid<int[][]> totals = on.grid(total), costs = on.grid(cost);
                    for (int y = 1; y < rows; y++) {
                        Region row = Region.between(new int[] {y, 1}, new int[] {y + 1, columns - 1});
                        kernels.within(row).cheapestInto(totals, totals, costs);
                    }
                },
                loop,
                loop);
    }

    private static void cheapestByMethod(int[][] total, int[][] cost) {
        for (int y = 1; y < total.length; y++) {
            int[] target = total[y];
            for (int x = 1; x < target.length - 1; x++) {
                target[x] = cheapest(total, cost, y, x);
            }
        }
    }
}
