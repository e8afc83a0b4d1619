package dev.heddle.benchmarks.workload;

import dev.heddle.annotations.Histogram;
import dev.heddle.annotations.Index;
import dev.heddle.annotations.Op;
import dev.heddle.annotations.Reduce;
import dev.heddle.annotations.Scan;
import dev.heddle.annotations.Stencil;
import java.util.Arrays;
import java.util.List;

/** The reductions, the scan, the histogram and the copy: each as a kernel, and as a plain loop on one thread. */
public final class Passes {
    record Best(float value, int index) {}

    static final Best NONE = new Best(Float.NEGATIVE_INFINITY, -1);

    private Passes() {}

    @Stencil
    static float copy(float[] a, @Index int i) {
        return a[i];
    }

    public static Workload copying(int n) {
        return new PassWorkload<>(
                "copy",
                float[].class,
                List.of(n),
                Data::fraction,
                float[].class,
                n,
                PassesKernels::copyInto,
                (out, a) -> System.arraycopy(a, 0, out, 0, n));
    }

    @Reduce(Op.SUM)
    static float floatSum(float[] a, @Index int i) {
        return a[i];
    }

    public static Workload summingFloats(int n) {
        return new PassWorkload<>(
                "sum-float",
                float[].class,
                List.of(n),
                Data::smallWhole,
                float[].class,
                1,
                PassesKernels::floatSumInto,
                (out, a) -> out[0] = total(a));
    }

    @Reduce(Op.SUM)
    static int intSum(int[] a, @Index int i) {
        return a[i];
    }

    public static Workload summingInts(int n) {
        return new PassWorkload<>(
                "sum-int",
                int[].class,
                List.of(n),
                Data::noise,
                int[].class,
                1,
                PassesKernels::intSumInto,
                (out, a) -> {
                    int sum = 0;
                    for (int cell : a) {
                        sum += cell;
                    }
                    out[0] = sum;
                });
    }

    @Reduce(value = Op.SUM, along = "x")
    static float rowSums(float[][] a, @Index int y, @Index int x) {
        return a[y][x];
    }

    public static Workload summingRows(int rows, int columns) {
        return new PassWorkload<>(
                "sum-rows",
                float[][].class,
                List.of(rows, columns),
                Data::smallWhole,
                float[].class,
                rows,
                PassesKernels::rowSumsInto,
                (out, a) -> {
                    for (int y = 0; y < rows; y++) {
                        out[y] = total(a[y]);
                    }
                });
    }

    @Reduce(value = Op.SUM, along = "y")
    static float columnSums(float[][] a, @Index int y, @Index int x) {
        return a[y][x];
    }

    public static Workload summingColumns(int rows, int columns) {
        return new PassWorkload<>(
                "sum-columns",
                float[][].class,
                List.of(rows, columns),
                Data::smallWhole,
                float[].class,
                columns,
                PassesKernels::columnSumsInto,
                (out, a) -> {
                    Arrays.fill(out, 0);
                    for (float[] row : a) {
                        for (int x = 0; x < columns; x++) {
                            out[x] += row[x];
                        }
                    }
                });
    }

    @Reduce(combine = "better", identity = "NONE")
    static Best argmax(float[] a, @Index int i) {
        return new Best(a[i], i);
    }

    static Best better(Best earlier, Best later) {
        return later.value() > earlier.value() ? later : earlier;
    }

    public static Workload findingArgmax(int n) {
        return new PassWorkload<>(
                "argmax",
                float[].class,
                List.of(n),
                Data::fraction,
                int[].class,
                1,
                (kernels, out, a) -> kernels.argmaxInto(null, out, a),
                (out, a) -> {
                    float greatest = Float.NEGATIVE_INFINITY;
                    int index = -1;
                    for (int i = 0; i < a.length; i++) {
                        if (a[i] > greatest) {
                            greatest = a[i];
                            index = i;
                        }
                    }
                    out[0] = index;
                });
    }

    @Histogram
    static int histogram(int[] a, @Index int i) {
        return a[i];
    }

    public static Workload counting(int n, int bins) {
        return new PassWorkload<>(
                "histogram",
                int[].class,
                List.of(n),
                i -> Integer.remainderUnsigned(Data.noise(i), bins),
                long[].class,
                bins,
                PassesKernels::histogramInto,
                (out, a) -> {
                    Arrays.fill(out, 0);
                    for (int bin : a) {
                        out[bin]++;
                    }
                });
    }

    @Scan(Op.SUM)
    static int runningSum(int[] a, @Index int i) {
        return a[i];
    }

    public static Workload scanning(int n) {
        return new PassWorkload<>(
                "scan",
                int[].class,
                List.of(n),
                Data::noise,
                int[].class,
                n,
                PassesKernels::runningSumInto,
                (out, a) -> {
                    int sum = 0;
                    for (int i = 0; i < a.length; i++) {
                        sum += a[i];
                        out[i] = sum;
                    }
                });
    }

    private static float total(float[] a) {
        float sum = 0;
        for (float cell : a) {
            sum += cell;
        }
        return sum;
    }
}
