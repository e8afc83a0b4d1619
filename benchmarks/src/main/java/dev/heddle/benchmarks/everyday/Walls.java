package dev.heddle.benchmarks.everyday;

import static dev.heddle.benchmarks.problem.Loops.parallel;

import dev.heddle.annotations.Boundary;
import dev.heddle.annotations.Edge;
import dev.heddle.annotations.Index;
import dev.heddle.annotations.State;
import dev.heddle.annotations.Stencil;
import dev.heddle.benchmarks.problem.EverydayWorkload;
import dev.heddle.benchmarks.problem.Loops;
import dev.heddle.benchmarks.problem.OnHeap;
import dev.heddle.benchmarks.problem.Operand;
import dev.heddle.benchmarks.workload.Paired;
import dev.heddle.benchmarks.workload.Workload;
import dev.heddle.runtime.Grid;
import java.lang.reflect.Array;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;

/** The heat equation between walls that flip values or differ at the two ends, each beside the same with {@code REFLECT}. */
public final class Walls {
    /** What lies just beyond each end of an axis, given the end's cell. */
    private record Ghosts(DoubleUnaryOperator lower, DoubleUnaryOperator upper) {
        static final Ghosts REFLECTED = new Ghosts(end -> end, end -> end);
        static final Ghosts ODD = new Ghosts(end -> 0 - end, end -> 0 - end);
        static final Ghosts OPEN = new Ghosts(end -> 0, end -> end);
    }

    private interface Steps<A> {
        void run(WallsKernels kernels, int steps, Grid<A> u);
    }

    private Walls() {}

    @Stencil
    static float reflectedPlate(@State @Boundary(Edge.REFLECT) float[][] u, @Index int y, @Index int x) {
        return plate(u, y, x);
    }

    @Stencil
    static float oddPlate(@State @Boundary(Edge.REFLECT_ODD) float[][] u, @Index int y, @Index int x) {
        return plate(u, y, x);
    }

    @Stencil
    static float openPlate(
            @State @Boundary(value = Edge.CONSTANT, upper = Edge.CLAMP) float[][] u, @Index int y, @Index int x) {
        return plate(u, y, x);
    }

    @Stencil
    static float reflectedBlock(
            @State @Boundary(Edge.REFLECT) float[][][] u, @Index int z, @Index int y, @Index int x) {
        return block(u, z, y, x);
    }

    @Stencil
    static float oddBlock(@State @Boundary(Edge.REFLECT_ODD) float[][][] u, @Index int z, @Index int y, @Index int x) {
        return block(u, z, y, x);
    }

    private static float plate(float[][] u, int y, int x) {
        return u[y][x] + 0.2f * (u[y - 1][x] + u[y + 1][x] + u[y][x - 1] + u[y][x + 1] - 4 * u[y][x]);
    }

    private static float block(float[][][] u, int z, int y, int x) {
        float around =
                u[z - 1][y][x] + u[z + 1][y][x] + u[z][y - 1][x] + u[z][y + 1][x] + u[z][y][x - 1] + u[z][y][x + 1];
        return u[z][y][x] + 0.1f * (around - 6 * u[z][y][x]);
    }

    public static List<Paired> all(boolean small) {
        int square = small ? 40 : 2048, cube = small ? 20 : 256;
        var plate = Operand.fractions(float[][].class, 1, square, square);
        var block = Operand.fractions(float[][][].class, 1, cube, cube, cube);
        Workload reflectedPlate = heat("reflect-2d", plate, 32, Ghosts.REFLECTED, WallsKernels::reflectedPlateSteps);
        Workload reflectedBlock = heat("reflect-3d", block, 8, Ghosts.REFLECTED, WallsKernels::reflectedBlockSteps);
        return List.of(
                new Paired(heat("odd-2d", plate, 32, Ghosts.ODD, WallsKernels::oddPlateSteps), reflectedPlate),
                new Paired(heat("upper-2d", plate, 32, Ghosts.OPEN, WallsKernels::openPlateSteps), reflectedPlate),
                new Paired(heat("odd-3d", block, 8, Ghosts.ODD, WallsKernels::oddBlockSteps), reflectedBlock));
    }

    private static <A> Workload heat(String name, Operand<A> u, int steps, Ghosts ghosts, Steps<A> kernel) {
        Consumer<OnHeap> loop = in -> IntStream.range(0, steps).forEach(step -> stepByMethod(in.array(u), ghosts));
        return new EverydayWorkload(
                name,
                u.shape,
                steps,
                List.of(),
                List.of(u),
                on -> kernel.run(WallsKernels.on(on.device), steps, on.grid(u)),
                loop,
                loop);
    }

    private static void stepByMethod(Object state, Ghosts ghosts) {
        Object old = padded(state, ghosts, end -> end);
        int side = Array.getLength(state);
        parallel(0, side, first -> {
            for (int second = 0; second < side; second++) {
                if (state instanceof float[][] u) {
                    u[first][second] = plate((float[][]) old, first + 1, second + 1);
                    continue;
                }
                for (int x = 0; x < side; x++) {
                    ((float[][][]) state)[first][second][x] = block((float[][][]) old, first + 1, second + 1, x + 1);
                }
            }
        });
    }

    /** A copy with changed values and one more cell at each end of every axis, since a direct call knows no boundary. */
    private static Object padded(Object array, Ghosts ghosts, DoubleUnaryOperator change) {
        int length = Array.getLength(array);
        Object copy = Array.newInstance(array.getClass().getComponentType(), length + 2);
        for (int i = -1; i <= length; i++) {
            DoubleUnaryOperator rule =
                    i < 0 ? change.andThen(ghosts.lower) : i == length ? change.andThen(ghosts.upper) : change;
            if (array instanceof float[] row) {
                ((float[]) copy)[i + 1] = (float) rule.applyAsDouble(row[Loops.clamp(i, length)]);
            } else {
                Array.set(copy, i + 1, padded(Array.get(array, Loops.clamp(i, length)), ghosts, rule));
            }
        }
        return copy;
    }
}
