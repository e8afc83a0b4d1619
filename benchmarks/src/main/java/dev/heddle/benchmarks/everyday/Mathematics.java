package dev.heddle.benchmarks.everyday;

import static dev.heddle.benchmarks.problem.Loops.parallel;

import dev.heddle.annotations.Index;
import dev.heddle.annotations.Stencil;
import dev.heddle.benchmarks.problem.EverydayWorkload;
import dev.heddle.benchmarks.problem.OnHeap;
import dev.heddle.benchmarks.problem.Operand;
import dev.heddle.benchmarks.workload.Data;
import dev.heddle.benchmarks.workload.Workload;
import dev.heddle.library.PortableMath;
import dev.heddle.runtime.Grid;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** The library set: {@link PortableMath} over a grid and in finance, beside plain Java with {@link Math}. */
public final class Mathematics {
    private interface Launch<A> {
        void run(MathematicsKernels kernels, Grid<A> out, Grid<A> in);
    }

    private interface Row<A> {
        void compute(A in, A out, int y);
    }

    private Mathematics() {}

    public static List<Workload> all(boolean small) {
        int side = small ? 90 : 2048;
        var doubles = arguments(double[][].class, side);
        var floats = arguments(float[][].class, side);
        return List.of(
                over(
                        "exp-double",
                        doubles,
                        MathematicsKernels::expDoubleInto,
                        (in, out, y) -> Arrays.setAll(out[y], x -> expDouble(in, y, x)),
                        (in, out, y) -> exp(in[y], out[y])),
                over(
                        "log-double",
                        doubles,
                        MathematicsKernels::logDoubleInto,
                        (in, out, y) -> Arrays.setAll(out[y], x -> logDouble(in, y, x)),
                        (in, out, y) -> log(in[y], out[y])),
                over(
                        "sin-double",
                        doubles,
                        MathematicsKernels::sinDoubleInto,
                        (in, out, y) -> Arrays.setAll(out[y], x -> sinDouble(in, y, x)),
                        (in, out, y) -> sin(in[y], out[y])),
                over(
                        "exp-float",
                        floats,
                        MathematicsKernels::expFloatInto,
                        (in, out, y) -> IntStream.range(0, side).forEach(x -> out[y][x] = expFloat(in, y, x)),
                        inDoubles(Mathematics::exp)),
                over(
                        "log-float",
                        floats,
                        MathematicsKernels::logFloatInto,
                        (in, out, y) -> IntStream.range(0, side).forEach(x -> out[y][x] = logFloat(in, y, x)),
                        inDoubles(Mathematics::log)),
                over(
                        "sin-float",
                        floats,
                        MathematicsKernels::sinFloatInto,
                        (in, out, y) -> IntStream.range(0, side).forEach(x -> out[y][x] = sinFloat(in, y, x)),
                        inDoubles(Mathematics::sin)),
                Finance.ofClosedForms(small ? 100 : 1 << 21),
                Finance.ofPaths(small ? 2000 : 16_384, small ? 16 : 256));
    }

    @Stencil
    static double expDouble(double[][] a, @Index int y, @Index int x) {
        return PortableMath.exp(a[y][x]);
    }

    @Stencil
    static double logDouble(double[][] a, @Index int y, @Index int x) {
        return PortableMath.log(a[y][x]);
    }

    @Stencil
    static double sinDouble(double[][] a, @Index int y, @Index int x) {
        return PortableMath.sin(a[y][x]);
    }

    @Stencil
    static float expFloat(float[][] a, @Index int y, @Index int x) {
        return PortableMath.exp(a[y][x]);
    }

    @Stencil
    static float logFloat(float[][] a, @Index int y, @Index int x) {
        return PortableMath.log(a[y][x]);
    }

    @Stencil
    static float sinFloat(float[][] a, @Index int y, @Index int x) {
        return PortableMath.sin(a[y][x]);
    }

    private static void exp(double[] from, double[] to) {
        for (int x = 0; x < to.length; x++) {
            to[x] = Math.exp(from[x]);
        }
    }

    private static void log(double[] from, double[] to) {
        for (int x = 0; x < to.length; x++) {
            to[x] = Math.log(from[x]);
        }
    }

    private static void sin(double[] from, double[] to) {
        for (int x = 0; x < to.length; x++) {
            to[x] = Math.sin(from[x]);
        }
    }

    /** HotSpot runs a loop over {@code (float) Math.exp(a[x])} several times slower than these three. */
    private static Row<float[][]> inDoubles(BiConsumer<double[], double[]> function) {
        return (in, out, y) -> {
            float[] from = in[y], to = out[y];
            double[] wide = new double[to.length];
            for (int x = 0; x < to.length; x++) {
                wide[x] = from[x];
            }
            function.accept(wide, wide);
            for (int x = 0; x < to.length; x++) {
                to[x] = (float) wide[x];
            }
        };
    }

    private static <A> Operand<A> arguments(Class<A> type, int side) {
        return new Operand<>(type, position -> 0.01 + 50 * Data.fraction(position), side, side);
    }

    private static <A> Workload over(String name, Operand<A> in, Launch<A> launch, Row<A> method, Row<A> byHand) {
        Operand<A> out = in.twin();
        double tolerance = in.type == float[][].class ? 3 * Math.ulp(1f) : 3 * Math.ulp(1.0);
        return new EverydayWorkload(
                        name,
                        in.shape,
                        1,
                        List.of(in),
                        List.of(out),
                        on -> launch.run(MathematicsKernels.on(on.device), on.grid(out), on.grid(in)),
                        rows(method, in, out),
                        rows(byHand, in, out))
                .whosePeerNeedOnly(
                        (peer, exact) -> areClose((Object[]) peer.array(out), (Object[]) exact.array(out), tolerance));
    }

    private static <A> Consumer<OnHeap> rows(Row<A> row, Operand<A> in, Operand<A> out) {
        return heap -> {
            A from = heap.array(in), to = heap.array(out);
            parallel(0, in.shape.get(0), y -> row.compute(from, to, y));
        };
    }

    private static boolean areClose(Object[] rows, Object[] exact, double tolerance) {
        return IntStream.range(0, rows.length)
                .allMatch(y -> IntStream.range(0, Array.getLength(rows[y])).allMatch(x -> {
                    double wanted = Array.getDouble(exact[y], x);
                    return Math.abs(Array.getDouble(rows[y], x) - wanted) <= tolerance * Math.abs(wanted);
                }));
    }
}
