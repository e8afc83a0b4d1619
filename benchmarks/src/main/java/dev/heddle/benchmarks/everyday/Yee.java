package dev.heddle.benchmarks.everyday;

import static dev.heddle.benchmarks.everyday.Loops.parallel;

import dev.heddle.annotations.Index;
import dev.heddle.annotations.Interior;
import dev.heddle.annotations.Stencil;
import dev.heddle.benchmarks.workload.Workload;
import dev.heddle.runtime.Grid;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Maxwell's equations on Yee's staggered grid. Each kernel updates its fields in place. */
final class Yee {
    private static final float COURANT = 0.5f;

    record Vector(float alongX, float alongY, float alongZ) {}

    private Yee() {}

    @Stencil
    @Interior(1)
    static Vector magnetic3(
            float[][][] hx,
            float[][][] hy,
            float[][][] hz,
            float[][][] ex,
            float[][][] ey,
            float[][][] ez,
            @Index int z,
            @Index int y,
            @Index int x) {
        return new Vector(
                hx[z][y][x] - COURANT * (ez[z][y + 1][x] - ez[z][y][x] - (ey[z + 1][y][x] - ey[z][y][x])),
                hy[z][y][x] - COURANT * (ex[z + 1][y][x] - ex[z][y][x] - (ez[z][y][x + 1] - ez[z][y][x])),
                hz[z][y][x] - COURANT * (ey[z][y][x + 1] - ey[z][y][x] - (ex[z][y + 1][x] - ex[z][y][x])));
    }

    @Stencil
    @Interior(1)
    static Vector electric3(
            float[][][] ex,
            float[][][] ey,
            float[][][] ez,
            float[][][] hx,
            float[][][] hy,
            float[][][] hz,
            @Index int z,
            @Index int y,
            @Index int x) {
        return new Vector(
                ex[z][y][x] + COURANT * (hz[z][y][x] - hz[z][y - 1][x] - (hy[z][y][x] - hy[z - 1][y][x])),
                ey[z][y][x] + COURANT * (hx[z][y][x] - hx[z - 1][y][x] - (hz[z][y][x] - hz[z][y][x - 1])),
                ez[z][y][x] + COURANT * (hy[z][y][x] - hy[z][y][x - 1] - (hx[z][y][x] - hx[z][y - 1][x])));
    }

    static Workload inACube(int side, int steps) {
        List<Operand<float[][][]>> fields = IntStream.range(0, 6)
                .mapToObj(seed -> Operand.fractions(float[][][].class, seed, side, side, side))
                .toList();
        Consumer<OnHeap> loops = in -> {
            float[][][][] f = fields.stream().map(in::array).toArray(float[][][][]::new);
            for (int step = 0; step < steps; step++) {
                update(f[0], f[1], f[2], (z, y, x) -> magnetic3(f[0], f[1], f[2], f[3], f[4], f[5], z, y, x));
                update(f[3], f[4], f[5], (z, y, x) -> electric3(f[3], f[4], f[5], f[0], f[1], f[2], z, y, x));
            }
        };
        Consumer<OnDevice> calls = on -> {
            YeeKernels kernels = YeeKernels.on(on.device);
            List<Grid<float[][][]>> f = fields.stream().map(on::grid).toList();
            for (int step = 0; step < steps; step++) {
                kernels.magnetic3Into(
                        f.get(0), f.get(1), f.get(2), f.get(0), f.get(1), f.get(2), f.get(3), f.get(4), f.get(5));
                kernels.electric3Into(
                        f.get(3), f.get(4), f.get(5), f.get(3), f.get(4), f.get(5), f.get(0), f.get(1), f.get(2));
            }
        };
        return new EverydayWorkload(
                "yee3d", fields.get(0).shape, steps, List.of(), List.copyOf(fields), calls, loops, loops);
    }

    private interface Cell {
        Vector at(int z, int y, int x);
    }

    private static void update(float[][][] alongX, float[][][] alongY, float[][][] alongZ, Cell cell) {
        int end = alongX.length - 1;
        parallel(1, end, z -> {
            for (int y = 1; y < end; y++) {
                for (int x = 1; x < end; x++) {
                    Vector next = cell.at(z, y, x);
                    alongX[z][y][x] = next.alongX();
                    alongY[z][y][x] = next.alongY();
                    alongZ[z][y][x] = next.alongZ();
                }
            }
        });
    }
}
