package dev.heddle.benchmarks.everyday;

import static dev.heddle.benchmarks.problem.Loops.parallel;

import dev.heddle.annotations.Index;
import dev.heddle.annotations.Op;
import dev.heddle.annotations.Reduce;
import dev.heddle.annotations.Stencil;
import dev.heddle.benchmarks.problem.EverydayWorkload;
import dev.heddle.benchmarks.problem.Operand;
import dev.heddle.benchmarks.workload.Data;
import dev.heddle.benchmarks.workload.Workload;
import dev.heddle.runtime.Grid;
import java.util.Arrays;
import java.util.List;

/** The matrix product, as a fold and as a loop. The cells are small whole numbers, so every order gives the same sums. */
final class Products {
    private interface Launch {
        void into(ProductsKernels kernels, Grid<float[][]> c, Grid<float[][]> a, Grid<float[][]> b);
    }

    private interface Loop {
        void into(float[][] c, float[][] a, float[][] b);
    }

    private Products() {}

    @Reduce(value = Op.SUM, along = "k")
    static float term(float[][] a, float[][] b, @Index int i, @Index int j, @Index int k) {
        return a[i][k] * b[k][j];
    }

    static Workload folding(int side) {
        return product(
                "product-fold",
                side,
                ProductsKernels::termInto,
                (c, a, b) -> parallel(0, side, i -> {
                    for (int j = 0; j < side; j++) {
                        float sum = 0;
                        for (int k = 0; k < side; k++) {
                            sum += term(a, b, i, j, k);
                        }
                        c[i][j] = sum;
                    }
                }));
    }

    @Stencil
    static float dot(float[][] a, float[][] b, @Index int i, @Index int j) {
        float sum = 0;
        for (int k = 0; k < b.length; k++) {
            sum += a[i][k] * b[k][j];
        }
        return sum;
    }

    static Workload looping(int side) {
        return product(
                "product-loop",
                side,
                ProductsKernels::dotInto,
                (c, a, b) -> parallel(0, side, i -> {
                    for (int j = 0; j < side; j++) {
                        c[i][j] = dot(a, b, i, j);
                    }
                }));
    }

    private static Workload product(String name, int side, Launch launch, Loop byMethod) {
        var a = new Operand<>(float[][].class, Data::smallWhole, side, side);
        var b = new Operand<>(float[][].class, position -> Data.smallWhole(~position), side, side);
        var c = Operand.zeros(float[][].class, side, side);
        return new EverydayWorkload(
                name,
                c.shape,
                side,
                List.of(a, b),
                List.of(c),
                on -> launch.into(ProductsKernels.on(on.device), on.grid(c), on.grid(a), on.grid(b)),
                in -> byMethod.into(in.array(c), in.array(a), in.array(b)),
                in -> byHand(in.array(c), in.array(a), in.array(b)));
    }

    /** In the order i, k, j. */
    private static void byHand(float[][] c, float[][] a, float[][] b) {
        parallel(0, c.length, i -> {
            Arrays.fill(c[i], 0);
            for (int k = 0; k < b.length; k++) {
                addMultiple(c[i], a[i][k], b[k]);
            }
        });
    }

    static void addMultiple(float[] sums, float factor, float[] row) {
        for (int j = 0; j < sums.length; j++) {
            sums[j] += factor * row[j];
        }
    }
}
