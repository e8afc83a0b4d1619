package dev.heddle.benchmarks.everyday;

import static dev.heddle.benchmarks.problem.Loops.parallel;

import dev.heddle.annotations.Index;
import dev.heddle.annotations.Interior;
import dev.heddle.annotations.Stencil;
import dev.heddle.benchmarks.problem.EverydayWorkload;
import dev.heddle.benchmarks.problem.OnDevice;
import dev.heddle.benchmarks.problem.OnHeap;
import dev.heddle.benchmarks.problem.Operand;
import dev.heddle.benchmarks.workload.Workload;
import dev.heddle.library.Points;
import dev.heddle.runtime.Grid;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Maxwell's equations on Yee's staggered grid. Each kernel updates its fields in place. */
final class Yee {
    private static final float COURANT = 0.5f;

    /** The cells of the absorbing layer. */
    private static final int LAYER = 10;

    private static final float DECAY = 0.9f;

    record Plane(float alongX, float alongY) {}

    /** A field in the layer, with the memory of the other field's derivative across it. */
    record Absorbed(float field, float memory) {}

    /** One side of the layer, which lies across the axis of its offsets. */
    private record Side(
            int top, int left, int down, int right, Operand<float[][]> ofMagnetic, Operand<float[][]> ofElectric) {
        static Side of(int top, int left, int down, int side) {
            int rows = down == 1 ? LAYER : side - 2;
            int columns = down == 1 ? side - 2 : LAYER;
            return new Side(
                    top,
                    left,
                    down,
                    1 - down,
                    Operand.zeros(float[][].class, rows, columns),
                    Operand.zeros(float[][].class, rows, columns));
        }

        Grid<float[][]> in(Grid<float[][]> field) {
            return field.slice(0, top, top + ofMagnetic.shape.get(0)).slice(1, left, left + ofMagnetic.shape.get(1));
        }

        /** Which magnetic field it touches. */
        <T> T either(T alongX, T alongY) {
            return down == 1 ? alongX : alongY;
        }
    }

    record Vector(float alongX, float alongY, float alongZ) {}

    private Yee() {}

    @Stencil
    @Interior(1)
    static Plane magnetic(float[][] hx, float[][] hy, float[][] ez, @Index int y, @Index int x) {
        return new Plane(
                hx[y][x] - COURANT * (ez[y + 1][x] - ez[y][x]), hy[y][x] + COURANT * (ez[y][x + 1] - ez[y][x]));
    }

    @Stencil
    @Interior(1)
    static float electric(float[][] ez, float[][] hx, float[][] hy, @Index int y, @Index int x) {
        return ez[y][x] + COURANT * (hy[y][x] - hy[y][x - 1] - (hx[y][x] - hx[y - 1][x]));
    }

    /** The correction of a convolutional layer, on a slab that lies at an offset in the other field. */
    @Stencil
    static Absorbed absorb(
            float[][] field,
            float[][] memory,
            float[][] other,
            int top,
            int left,
            int down,
            int right,
            @Index int y,
            @Index int x) {
        float next = DECAY * memory[y][x]
                + (DECAY - 1) * (other[y + top + down][x + left + right] - other[y + top][x + left]);
        return new Absorbed(field[y][x] + COURANT * (right - down) * next, next);
    }

    /** With a layer on all four sides, a source and a probe. */
    static Workload inASquare(int side, int steps) {
        var hx = Operand.fractions(float[][].class, 0, side, side);
        var hy = Operand.fractions(float[][].class, 1, side, side);
        var ez = Operand.fractions(float[][].class, 2, side, side);
        var wavelet = Operand.fractions(float[][].class, 3, steps, 1);
        var trace = Operand.zeros(float[][].class, steps, 1);
        int far = side - 1 - LAYER;
        List<Side> sides = List.of(
                Side.of(1, 1, 1, side), Side.of(far, 1, 1, side), Side.of(1, 1, 0, side), Side.of(1, far, 0, side));
        Consumer<OnHeap> loops = in -> {
            for (int step = 0; step < steps; step++) {
                stepByMethod(in.array(hx), in.array(hy), in.array(ez), sides, in);
                in.array(ez)[side / 2][side / 3] += in.array(wavelet)[step][0];
                in.array(trace)[step][0] = in.array(ez)[side / 3][side / 2];
            }
        };
        Consumer<OnDevice> calls = on -> {
            YeeKernels kernels = YeeKernels.on(on.device);
            Points source = on.points(wavelet, side / 2, side / 3);
            Points probe = on.points(trace, side / 3, side / 2);
            for (int step = 0; step < steps; step++) {
                kernels.magneticInto(on.grid(hx), on.grid(hy), on.grid(hx), on.grid(hy), on.grid(ez));
                for (Side s : sides) {
                    Grid<float[][]> slab = s.in(on.grid(s.either(hx, hy)));
                    kernels.absorbInto(
                            slab,
                            on.grid(s.ofMagnetic),
                            slab,
                            on.grid(s.ofMagnetic),
                            on.grid(ez),
                            s.top,
                            s.left,
                            s.down,
                            s.right);
                }
                kernels.electricInto(on.grid(ez), on.grid(ez), on.grid(hx), on.grid(hy));
                for (Side s : sides) {
                    Grid<float[][]> slab = s.in(on.grid(ez));
                    kernels.absorbInto(
                            slab,
                            on.grid(s.ofElectric),
                            slab,
                            on.grid(s.ofElectric),
                            on.grid(s.either(hx, hy)),
                            s.top - s.down,
                            s.left - s.right,
                            s.down,
                            s.right);
                }
                source.addInto(on.grid(ez), on.grid(wavelet), step);
                probe.sampleInto(on.grid(trace), step, on.grid(ez));
            }
        };
        List<Operand<?>> results = Stream.<Operand<?>>concat(
                        Stream.of(hx, hy, ez, trace),
                        sides.stream().flatMap(s -> Stream.of(s.ofMagnetic, s.ofElectric)))
                .toList();
        return new EverydayWorkload("yee2d", ez.shape, steps, List.of(wavelet), results, calls, loops, loops);
    }

    private static void stepByMethod(float[][] hx, float[][] hy, float[][] ez, List<Side> sides, OnHeap in) {
        int end = ez.length - 1;
        parallel(1, end, y -> {
            for (int x = 1; x < end; x++) {
                Plane next = magnetic(hx, hy, ez, y, x);
                hx[y][x] = next.alongX();
                hy[y][x] = next.alongY();
            }
        });
        sides.forEach(side -> absorbByMethod(side, side.either(hx, hy), in.array(side.ofMagnetic), ez, 0));
        parallel(1, end, y -> {
            for (int x = 1; x < end; x++) {
                ez[y][x] = electric(ez, hx, hy, y, x);
            }
        });
        sides.forEach(side -> absorbByMethod(side, ez, in.array(side.ofElectric), side.either(hx, hy), 1));
    }

    private static void absorbByMethod(Side side, float[][] field, float[][] memory, float[][] other, int back) {
        float[][] slab = new float[memory.length][];
        for (int y = 0; y < memory.length; y++) {
            slab[y] = Arrays.copyOfRange(field[side.top + y], side.left, side.left + memory[y].length);
            for (int x = 0; x < memory[y].length; x++) {
                Absorbed next = absorb(
                        slab,
                        memory,
                        other,
                        side.top - back * side.down,
                        side.left - back * side.right,
                        side.down,
                        side.right,
                        y,
                        x);
                field[side.top + y][side.left + x] = next.field();
                memory[y][x] = next.memory();
            }
        }
    }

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
