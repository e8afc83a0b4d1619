package dev.heddle.it.mpi;

import dev.heddle.it.support.Cells;
import dev.heddle.it.support.Primitive;
import dev.heddle.it.support.PromisedOrder;
import java.util.Random;

/** What {@link Cubes} computes, with its boundary rules spelled out. */
final class PlainCubes {
    interface Cell {
        int at(int z, int y, int x);
    }

    private PlainCubes() {}

    static int[][][] cells(int[] shape, Cell cell) {
        int[][][] cells = new int[shape[0]][shape[1]][shape[2]];
        Cells.forEach(new int[3], shape, at -> cells[at[0]][at[1]][at[2]] = cell.at(at[0], at[1], at[2]));
        return cells;
    }

    static int[][][] random(int[] shape, Random random) {
        return (int[][][]) Cells.random(Primitive.INT, shape, random);
    }

    static int[][][] star(int[][][] u) {
        return cells(
                Cells.shape(u),
                (z, y, x) -> 3 * clamped(u, z - 1, y, x)
                        + 5 * clamped(u, z + 1, y, x)
                        + 7 * clamped(u, z, y - 1, x)
                        + 9 * clamped(u, z, y + 1, x)
                        + 11 * clamped(u, z, y, x - 1)
                        + 13 * clamped(u, z, y, x + 1));
    }

    static int[][][] diagonal(int[][][] u, int[][][] c) {
        return cells(
                Cells.shape(u),
                (z, y, x) -> 3 * wrapped(u, z - 1, y + 1, x - 2) + 5 * wrapped(u, z + 1, y, x + 1) + c[z][y][x]);
    }

    static int[][][] placed(int[][][] u, int[] profile, int far) {
        int[] shape = Cells.shape(u);
        return cells(shape, (z, y, x) -> {
            int read =
                    x + far < 0 || x + far >= shape[2] ? 0 : wrapped(u, z + far, mirrored(y - far, shape[1]), x + far);
            return read * (z + 3 * y + 5 * x) + shape[1] * shape[2] + profile[x];
        });
    }

    static int[][][] coarsened(int[][][] fine, int[] shape) {
        return cells(
                shape,
                (z, y, x) -> clamped(fine, 2 * z, 2 * y - 1, 2 * x) + 3 * clamped(fine, 2 * z + 1, 2 * y, 2 * x + 1));
    }

    static int[][][] remembered(int[][][] slab, int[][][] u, int[] corner) {
        Cell bounded = (z, y, x) -> y < 0 || y >= u[0].length ? 0 : clamped(u, z, y, Math.floorMod(x, u[0][0].length));
        return cells(
                Cells.shape(slab),
                (z, y, x) -> 3 * slab[z][y][x]
                        + bounded.at(z + corner[0] - 1, y + corner[1] + 1, x + corner[2])
                        + 5 * bounded.at(z + corner[0], y + corner[1], x + corner[2] - 1));
    }

    static float norm(int[][][] u) {
        int[] shape = Cells.shape(u);
        return PromisedOrder.fold(
                0,
                shape[0],
                z -> PromisedOrder.fold(
                        0,
                        shape[1],
                        y -> PromisedOrder.fold(
                                0, shape[2], x -> (clamped(u, z, y + 1, x) % 1000 + x) / 7f, Float::sum),
                        Float::sum),
                Float::sum);
    }

    static int[][][] upwards(int first, int[][][] u) {
        int[] shape = Cells.shape(u);
        int[][][] swept = new int[shape[0]][shape[1]][shape[2]];
        Cells.forEach(new int[3], shape, at -> {
            int z = shape[0] - 1 - at[0];
            int y = at[1];
            int x = at[2];
            int below = at[0] == 0 ? first : swept[z + 1][y][x];
            swept[z][y][x] = 3 * below + clamped(u, z, y - 1, x) + clamped(u, z - 1, y, x + 1) + x;
        });
        return swept;
    }

    /** One step, in place. */
    static void yee(float[][] hx, float[][] hy, float[][] ez) {
        int[] shape = Cells.shape(ez);
        Cells.forEach(new int[2], shape, at -> {
            int y = at[0];
            int x = at[1];
            hx[y][x] -= 0.5f * ((y + 1 < shape[0] ? ez[y + 1][x] : 0) - ez[y][x]);
            hy[y][x] += 0.5f * ((x + 1 < shape[1] ? ez[y][x + 1] : 0) - ez[y][x]);
        });
        Cells.forEach(new int[2], shape, at -> {
            int y = at[0];
            int x = at[1];
            ez[y][x] += 0.5f * (hy[y][x] - (x > 0 ? hy[y][x - 1] : 0) - (hx[y][x] - (y > 0 ? hx[y - 1][x] : 0)));
        });
    }

    static int mirrored(int y, int rows) {
        return rows == 1 ? 0 : y < 0 ? mirrored(-y, rows) : y >= rows ? mirrored(2 * rows - 2 - y, rows) : y;
    }

    private static int clamped(int[][][] u, int z, int y, int x) {
        int[][] plane = u[Math.max(0, Math.min(z, u.length - 1))];
        int[] row = plane[Math.max(0, Math.min(y, plane.length - 1))];
        return row[Math.max(0, Math.min(x, row.length - 1))];
    }

    private static int wrapped(int[][][] u, int z, int y, int x) {
        return u[Math.floorMod(z, u.length)][Math.floorMod(y, u[0].length)][Math.floorMod(x, u[0][0].length)];
    }
}
