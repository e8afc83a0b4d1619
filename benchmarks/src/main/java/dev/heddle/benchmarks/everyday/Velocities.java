package dev.heddle.benchmarks.everyday;

import static dev.heddle.benchmarks.problem.Loops.parallel;

import dev.heddle.annotations.Boundary;
import dev.heddle.annotations.Components;
import dev.heddle.annotations.Edge;
import dev.heddle.annotations.Index;
import dev.heddle.annotations.State;
import dev.heddle.annotations.Stencil;
import dev.heddle.benchmarks.problem.EverydayWorkload;
import dev.heddle.benchmarks.problem.OnDevice;
import dev.heddle.benchmarks.problem.OnHeap;
import dev.heddle.benchmarks.problem.Operand;
import dev.heddle.benchmarks.workload.Data;
import dev.heddle.benchmarks.workload.Paired;
import dev.heddle.benchmarks.workload.Workload;
import dev.heddle.runtime.Grid;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Stencils with {@code @Components}: two lattices in periodic boxes, and a filter of interleaved pixels. */
public final class Velocities {
    /** The first nine are those of a plane. */
    private static final int[] CX = {0, 1, -1, 0, 0, 1, -1, 1, -1, 0, 0, 1, -1, 1, -1, 0, 0, 0, 0};

    private static final int[] CY = {0, 0, 0, -1, 1, -1, -1, 1, 1, 0, 0, 0, 0, 0, 0, 1, -1, 1, -1};
    private static final int[] CZ = {0, 0, 0, 0, 0, 0, 0, 0, 0, 1, -1, 1, -1, -1, 1, 1, -1, -1, 1};
    private static final float OMEGA = 1.2f;

    record Nine(float o, float e, float w, float n, float s, float ne, float nw, float se, float sw) {}

    record Colour(float red, float green, float blue) {}

    private Velocities() {}

    @Stencil
    @Components(19)
    static float[] d3q19(@State @Boundary(Edge.WRAP) float[][][][] f, @Index int z, @Index int y, @Index int x) {
        float[] g = new float[19];
        for (int q = 0; q < 19; q++) {
            g[q] = f[q][z - CZ[q]][y - CY[q]][x - CX[q]];
        }
        return collided(g, 1 / 3f, 1 / 18f);
    }

    @Stencil
    @Components(9)
    static float[] d2q9(@State @Boundary(Edge.WRAP) float[][][] f, @Index int y, @Index int x) {
        float[] g = new float[9];
        for (int q = 0; q < 9; q++) {
            g[q] = f[q][y - CY[q]][x - CX[q]];
        }
        return collided(g, 4 / 9f, 1 / 9f);
    }

    @Stencil
    static Nine d2q9Apart(
            @State @Boundary(Edge.WRAP) float[][] o,
            @State @Boundary(Edge.WRAP) float[][] e,
            @State @Boundary(Edge.WRAP) float[][] w,
            @State @Boundary(Edge.WRAP) float[][] n,
            @State @Boundary(Edge.WRAP) float[][] s,
            @State @Boundary(Edge.WRAP) float[][] ne,
            @State @Boundary(Edge.WRAP) float[][] nw,
            @State @Boundary(Edge.WRAP) float[][] se,
            @State @Boundary(Edge.WRAP) float[][] sw,
            @Index int y,
            @Index int x) {
        float[] in = {
            o[y][x],
            e[y][x - 1],
            w[y][x + 1],
            n[y + 1][x],
            s[y - 1][x],
            ne[y + 1][x - 1],
            nw[y + 1][x + 1],
            se[y - 1][x - 1],
            sw[y - 1][x + 1]
        };
        float[] g = collided(in, 4 / 9f, 1 / 9f);
        return new Nine(g[0], g[1], g[2], g[3], g[4], g[5], g[6], g[7], g[8]);
    }

    /** Takes the weights of the velocities that rest and that follow an axis. */
    private static float[] collided(float[] g, float resting, float straight) {
        float density = 0, u = 0, v = 0, w = 0;
        for (int q = 0; q < g.length; q++) {
            density += g[q];
            u += CX[q] * g[q];
            v += CY[q] * g[q];
            w += CZ[q] * g[q];
        }
        u /= density;
        v /= density;
        w /= density;
        float rest = 1 - 1.5f * (u * u + v * v + w * w);
        for (int q = 0; q < g.length; q++) {
            int axes = CX[q] * CX[q] + CY[q] * CY[q] + CZ[q] * CZ[q];
            float weight = axes == 0 ? resting : axes == 1 ? straight : 1 / 36f;
            float along = CX[q] * u + CY[q] * v + CZ[q] * w;
            g[q] += OMEGA * (weight * density * (rest + along * (3 + 4.5f * along)) - g[q]);
        }
        return g;
    }

    @Stencil
    @Components(value = 3, last = true)
    static float[] soften(@Boundary(Edge.WRAP) float[][][] image, @Index int y, @Index int x) {
        float[] pixel = new float[3];
        for (int c = 0; c < 3; c++) {
            pixel[c] = 0.5f * image[y][x][c] + 0.25f * (image[y][x - 1][c] + image[y - 1][x][2 - c]);
        }
        return pixel;
    }

    @Stencil
    static Colour softenApart(
            @Boundary(Edge.WRAP) float[][] r,
            @Boundary(Edge.WRAP) float[][] g,
            @Boundary(Edge.WRAP) float[][] b,
            @Index int y,
            @Index int x) {
        return new Colour(
                0.5f * r[y][x] + 0.25f * (r[y][x - 1] + b[y - 1][x]),
                0.5f * g[y][x] + 0.25f * (g[y][x - 1] + g[y - 1][x]),
                0.5f * b[y][x] + 0.25f * (b[y][x - 1] + r[y - 1][x]));
    }

    /** One step from one grid into another. */
    public static Workload inThreeDimensions(boolean small) {
        int[] shape = small ? new int[] {19, 4, 5, 20} : new int[] {19, 128, 128, 256};
        var from = new Operand<>(float[][][][].class, Velocities::amount, shape);
        var to = Operand.zeros(float[][][][].class, shape);
        Consumer<OnHeap> loop = in -> {
            float[][][][] f = wrapped(in.array(from)), next = in.array(to);
            parallel(
                    0,
                    shape[1],
                    z -> eachOf(shape[2], shape[3], (y, x) -> {
                        float[] g = d3q19(f, z + 1, y + 1, x + 1);
                        IntStream.range(0, g.length).forEach(q -> next[q][z][y][x] = g[q]);
                    }));
        };
        return new EverydayWorkload(
                "d3q19",
                from.shape,
                1,
                List.of(from),
                List.of(to),
                on -> kernels(on).d3q19Into(on.grid(to), on.grid(from)),
                loop,
                loop);
    }

    /** Each beside the same kernel with separate arrays. */
    public static List<Paired> paired(boolean small) {
        int side = small ? 24 : 1024;
        return List.of(plane("d2q9-steps", 16, side), plane("d2q9-once", 1, side), pixels(2 * side));
    }

    private static Paired plane(String name, int steps, int side) {
        var f = new Operand<>(float[][][].class, Velocities::amount, 9, side, side);
        List<Operand<float[][]>> planes = IntStream.range(0, 9)
                .mapToObj(q -> new Operand<>(float[][].class, cell -> amount(q * side * side + cell), side, side))
                .toList();
        Consumer<OnHeap> together = in -> stepsByMethod(in.array(f), steps);
        Consumer<OnHeap> apart =
                in -> stepsByMethod(planes.stream().map(in::array).toArray(float[][][]::new), steps);
        Consumer<OnDevice> launchApart = on -> {
            List<Grid<float[][]>> g = planes.stream().map(on::grid).toList();
            kernels(on)
                    .d2q9ApartSteps(
                            steps, g.get(0), g.get(1), g.get(2), g.get(3), g.get(4), g.get(5), g.get(6), g.get(7),
                            g.get(8));
        };
        List<Integer> shape = List.of(side, side);
        return new Paired(
                new EverydayWorkload(
                        name,
                        shape,
                        steps,
                        List.of(),
                        List.of(f),
                        on -> kernels(on).d2q9Steps(steps, on.grid(f)),
                        together,
                        together),
                new EverydayWorkload(
                        name + "-apart", shape, steps, List.of(), List.copyOf(planes), launchApart, apart, apart));
    }

    private static void stepsByMethod(float[][][] f, int steps) {
        for (int step = 0; step < steps; step++) {
            float[][][] old = wrapped(f);
            eachOf(f[0].length, f[0].length, (y, x) -> {
                float[] g = d2q9(old, y + 1, x + 1);
                IntStream.range(0, g.length).forEach(q -> f[q][y][x] = g[q]);
            });
        }
    }

    private static Paired pixels(int side) {
        var image = new Operand<>(float[][][].class, Data::fraction, side, side, 3);
        var out = Operand.zeros(float[][][].class, side, side, 3);
        List<Operand<float[][]>> from = IntStream.range(0, 3)
                .mapToObj(c -> new Operand<>(float[][].class, cell -> Data.fraction(3 * cell + c), side, side))
                .toList();
        List<Operand<float[][]>> to = from.stream().map(Operand::twin).toList();
        Consumer<OnHeap> together = in -> {
            float[][][]
                    old =
                            around(Arrays.stream(in.array(image))
                                    .map(Velocities::around)
                                    .toArray(float[][][]::new)),
                    next = in.array(out);
            eachOf(side, side, (y, x) -> next[y][x] = soften(old, y + 1, x + 1));
        };
        Consumer<OnHeap> apart = in -> {
            float[][][] old = wrapped(from.stream().map(in::array).toArray(float[][][]::new)),
                    next = to.stream().map(in::array).toArray(float[][][]::new);
            eachOf(side, side, (y, x) -> {
                Colour colour = softenApart(old[0], old[1], old[2], y + 1, x + 1);
                next[0][y][x] = colour.red;
                next[1][y][x] = colour.green;
                next[2][y][x] = colour.blue;
            });
        };
        Consumer<OnDevice> launchApart = on -> kernels(on)
                .softenApartInto(
                        on.grid(to.get(0)),
                        on.grid(to.get(1)),
                        on.grid(to.get(2)),
                        on.grid(from.get(0)),
                        on.grid(from.get(1)),
                        on.grid(from.get(2)));
        List<Integer> shape = List.of(side, side);
        return new Paired(
                new EverydayWorkload(
                        "interleaved",
                        shape,
                        1,
                        List.of(image),
                        List.of(out),
                        on -> kernels(on).softenInto(on.grid(out), on.grid(image)),
                        together,
                        together),
                new EverydayWorkload(
                        "planar", shape, 1, List.copyOf(from), List.copyOf(to), launchApart, apart, apart));
    }

    private static double amount(int position) {
        return (1 + Data.fraction(position) / 64) / 16;
    }

    private static VelocitiesKernels kernels(OnDevice on) {
        return VelocitiesKernels.on(on.device);
    }

    private static void eachOf(int rows, int columns, BiConsumer<Integer, Integer> cell) {
        parallel(0, rows, y -> IntStream.range(0, columns).forEach(x -> cell.accept(y, x)));
    }

    /** A copy whose components have one more cell at each end of every axis, since a direct call knows no boundary. */
    @SuppressWarnings("unchecked") // Each component is replaced with an array of its own type.
    private static <T> T[] wrapped(T[] components) {
        T[] copy = components.clone();
        Arrays.setAll(copy, q -> (T) (copy[q] instanceof Object[] rows ? around(wrapped(rows)) : around(copy[q])));
        return copy;
    }

    /** The same along one axis. */
    @SuppressWarnings("unchecked") // It is made from the array's own class.
    private static <A> A around(A array) {
        int length = Array.getLength(array);
        Object copy = Array.newInstance(array.getClass().getComponentType(), length + 2);
        System.arraycopy(array, length - 1, copy, 0, 1);
        System.arraycopy(array, 0, copy, 1, length);
        System.arraycopy(array, 0, copy, length + 1, 1);
        return (A) copy;
    }
}
