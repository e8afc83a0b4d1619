package dev.heddle.benchmarks.everyday;

import static dev.heddle.benchmarks.problem.Loops.parallel;

import dev.heddle.annotations.Carry;
import dev.heddle.annotations.Index;
import dev.heddle.annotations.Sweep;
import dev.heddle.benchmarks.problem.EverydayWorkload;
import dev.heddle.benchmarks.problem.OnDevice;
import dev.heddle.benchmarks.problem.OnHeap;
import dev.heddle.benchmarks.problem.Operand;
import dev.heddle.benchmarks.workload.Data;
import dev.heddle.benchmarks.workload.Workload;
import dev.heddle.runtime.Grid;
import java.util.List;
import java.util.function.Consumer;

/** The sweep set: Thomas's algorithm for a system in each row or each column, with its own three diagonals. */
public final class Tridiagonal {
    /** An equation after elimination: its unknown, plus {@code ratio} times the next, is {@code rest}. */
    record Reduced(double ratio, double rest) {}

    private static final Reduced NONE = new Reduced(0, 0);

    private final Operand<double[][]> below;
    private final Operand<double[][]> diagonal;
    private final Operand<double[][]> above;
    private final Operand<double[][]> known;
    private final Operand<double[][]> ratios;
    private final Operand<double[][]> unknown;

    private Tridiagonal(int side) {
        below = Operand.fractions(double[][].class, 1, side, side);
        diagonal = new Operand<>(double[][].class, position -> 3 + Data.fraction(position), side, side);
        above = Operand.fractions(double[][].class, 2, side, side);
        known = Operand.fractions(double[][].class, 3, side, side);
        ratios = Operand.zeros(double[][].class, side, side);
        unknown = Operand.zeros(double[][].class, side, side);
    }

    public static List<Workload> all(boolean small) {
        Tridiagonal systems = new Tridiagonal(small ? 70 : 2000);
        return List.of(
                systems.workload("rows", systems::solveRows, in -> systems.byMethod(in, true), systems::rowsByHand),
                systems.workload(
                        "columns", systems::solveColumns, in -> systems.byMethod(in, false), systems::columnsByHand));
    }

    @Sweep(along = "x")
    static Reduced eliminate(
            @Carry Reduced previous,
            double[][] a,
            double[][] b,
            double[][] c,
            double[][] d,
            @Index int y,
            @Index int x) {
        double scale = 1 / (b[y][x] - a[y][x] * previous.ratio());
        return new Reduced(c[y][x] * scale, (d[y][x] - a[y][x] * previous.rest()) * scale);
    }

    @Sweep(along = "x", reverse = true)
    static double substitute(@Carry double next, double[][] ratio, double[][] rest, @Index int y, @Index int x) {
        return rest[y][x] - ratio[y][x] * next;
    }

    @Sweep(along = "y")
    static Reduced eliminateDown(
            @Carry Reduced previous,
            double[][] a,
            double[][] b,
            double[][] c,
            double[][] d,
            @Index int y,
            @Index int x) {
        return eliminate(previous, a, b, c, d, y, x);
    }

    @Sweep(along = "y", reverse = true)
    static double substituteUp(@Carry double next, double[][] ratio, double[][] rest, @Index int y, @Index int x) {
        return substitute(next, ratio, rest, y, x);
    }

    private Workload workload(String name, Consumer<OnDevice> calls, Consumer<OnHeap> method, Consumer<OnHeap> hand) {
        return new EverydayWorkload(
                name, unknown.shape, 1, List.of(below, diagonal, above, known), List.of(unknown), calls, method, hand);
    }

    private void solveRows(OnDevice on) {
        TridiagonalKernels kernels = TridiagonalKernels.on(on.device);
        Grid<double[][]> x = on.grid(unknown);
        kernels.eliminateInto(
                on.grid(ratios), x, NONE, on.grid(below), on.grid(diagonal), on.grid(above), on.grid(known));
        kernels.substituteInto(x, 0, on.grid(ratios), x);
    }

    private void solveColumns(OnDevice on) {
        TridiagonalKernels kernels = TridiagonalKernels.on(on.device);
        Grid<double[][]> x = on.grid(unknown);
        kernels.eliminateDownInto(
                on.grid(ratios), x, NONE, on.grid(below), on.grid(diagonal), on.grid(above), on.grid(known));
        kernels.substituteUpInto(x, 0, on.grid(ratios), x);
    }

    private void byMethod(OnHeap in, boolean alongRows) {
        double[][] a = in.array(below), b = in.array(diagonal), c = in.array(above), d = in.array(known);
        double[][] ratio = in.array(ratios), out = in.array(unknown);
        parallel(0, out.length, line -> {
            Reduced reduced = NONE;
            for (int i = 0; i < out.length; i++) {
                int y = alongRows ? line : i, x = alongRows ? i : line;
                reduced = eliminate(reduced, a, b, c, d, y, x);
                ratio[y][x] = reduced.ratio();
                out[y][x] = reduced.rest();
            }
            double next = 0;
            for (int i = out.length - 1; i >= 0; i--) {
                int y = alongRows ? line : i, x = alongRows ? i : line;
                next = substitute(next, ratio, out, y, x);
                out[y][x] = next;
            }
        });
    }

    /** Solves each row while it is in cache, so the ratios never go to memory. */
    private void rowsByHand(OnHeap in) {
        double[][] as = in.array(below),
                bs = in.array(diagonal),
                cs = in.array(above),
                ds = in.array(known),
                outs = in.array(unknown);
        ThreadLocal<double[]> buffers = ThreadLocal.withInitial(() -> new double[outs[0].length]);
        parallel(0, outs.length, y -> {
            double[] a = as[y], b = bs[y], c = cs[y], d = ds[y], out = outs[y], kept = buffers.get();
            double ratio = 0, rest = 0;
            for (int x = 0; x < out.length; x++) {
                double scale = 1 / (b[x] - a[x] * ratio);
                ratio = c[x] * scale;
                rest = (d[x] - a[x] * rest) * scale;
                kept[x] = ratio;
                out[x] = rest;
            }
            double next = 0;
            for (int x = out.length - 1; x >= 0; x--) {
                next = out[x] - kept[x] * next;
                out[x] = next;
            }
        });
    }

    /** Each thread takes a strip of columns row by row, in inner loops that C2 can vectorise. */
    private void columnsByHand(OnHeap in) {
        double[][] a = in.array(below), b = in.array(diagonal), c = in.array(above), d = in.array(known);
        double[][] ratio = in.array(ratios), out = in.array(unknown);
        double[] zeros = new double[out[0].length];
        int strips = Runtime.getRuntime().availableProcessors();
        parallel(0, strips, strip -> {
            int from = zeros.length * strip / strips, to = zeros.length * (strip + 1) / strips;
            for (int y = 0; y < out.length; y++) {
                double[] ay = a[y], by = b[y], cy = c[y], dy = d[y], ratioHere = ratio[y], restHere = out[y];
                double[] ratioAbove = y == 0 ? zeros : ratio[y - 1], restAbove = y == 0 ? zeros : out[y - 1];
                for (int x = from; x < to; x++) {
                    double scale = 1 / (by[x] - ay[x] * ratioAbove[x]);
                    double nextRatio = cy[x] * scale, nextRest = (dy[x] - ay[x] * restAbove[x]) * scale;
                    ratioHere[x] = nextRatio;
                    restHere[x] = nextRest;
                }
            }
            for (int y = out.length - 1; y >= 0; y--) {
                double[] here = out[y], ratioHere = ratio[y], next = y == out.length - 1 ? zeros : out[y + 1];
                for (int x = from; x < to; x++) {
                    here[x] -= ratioHere[x] * next[x];
                }
            }
        });
    }
}
