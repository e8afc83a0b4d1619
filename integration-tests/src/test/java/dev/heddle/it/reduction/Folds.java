package dev.heddle.it.reduction;

import dev.heddle.annotations.Index;
import dev.heddle.annotations.Interior;
import dev.heddle.annotations.Op;
import dev.heddle.annotations.Reduce;
import dev.heddle.annotations.Scan;

/** Reductions and scans, each of one array with an axis for every index. */
final class Folds {
    record Best(float value, int y, int x) {}

    record Moments(long count, double mean, double squares) {}

    record Matrix(int a, int b, int c, int d) {}

    static final Best NONE = new Best(Float.NEGATIVE_INFINITY, -1, -1);
    static final Moments EMPTY = new Moments(0, 0, 0);
    static final Matrix UNIT = new Matrix(1, 0, 0, 1);

    private Folds() {}

    @Reduce(Op.SUM)
    static float total(float[][] u, @Index int y, @Index int x) {
        return u[y][x];
    }

    @Reduce(value = Op.SUM, along = "x")
    static float rowNorms(float[][] u, @Index int y, @Index int x) {
        return u[y][x] * u[y][x];
    }

    @Reduce(value = Op.SUM, along = "y")
    static float columnSums(float[][] u, @Index int y, @Index int x) {
        return u[y][x];
    }

    @Reduce(
            value = Op.SUM,
            along = {"w", "y"})
    static double alternate(double[][][][] u, @Index int w, @Index int z, @Index int y, @Index int x) {
        return u[w][z][y][x];
    }

    @Reduce(combine = "better", identity = "NONE")
    static Best argmax(float[][] u, @Index int y, @Index int x) {
        return new Best(u[y][x], y, x);
    }

    @Reduce(combine = "pool", identity = "EMPTY")
    @Interior(1)
    static Moments moments(double[][][] u, @Index int z, @Index int y, @Index int x) {
        return new Moments(1, u[z][y][x], 0);
    }

    @Reduce(
            combine = "times",
            identity = "UNIT",
            along = {"z", "x"})
    static Matrix products(int[][][] u, @Index int z, @Index int y, @Index int x) {
        return matrix(u[z][y][x]);
    }

    @Scan(Op.SUM)
    static float running(float[][] u, @Index int y, @Index int x) {
        return u[y][x];
    }

    @Scan(value = Op.SUM, along = "y", exclusive = true)
    static double above(double[][][] u, @Index int z, @Index int y, @Index int x) {
        return u[z][y][x];
    }

    @Scan(combine = "times", identity = "UNIT", exclusive = true)
    static Matrix chain(int[] u, @Index int i) {
        return matrix(u[i]);
    }

    @Scan(value = Op.MIN, along = "y")
    static long lowest(long[][] u, @Index int y, @Index int x) {
        return u[y][x];
    }

    /** The first of equals wins. */
    static Best better(Best first, Best second) {
        return second.value() > first.value() ? second : first;
    }

    static Moments pool(Moments first, Moments second) {
        long count = first.count() + second.count();
        double share = count == 0 ? 0 : (double) second.count() / count;
        double gap = second.mean() - first.mean();
        return new Moments(
                count,
                first.mean() + gap * share,
                first.squares() + second.squares() + gap * gap * first.count() * share);
    }

    /** Its determinant is -1, so that products never collapse to zero. */
    static Matrix matrix(int seed) {
        return new Matrix(seed, 1, 1, 0);
    }

    static Matrix times(Matrix p, Matrix q) {
        return new Matrix(
                p.a() * q.a() + p.b() * q.c(),
                p.a() * q.b() + p.b() * q.d(),
                p.c() * q.a() + p.d() * q.c(),
                p.c() * q.b() + p.d() * q.d());
    }
}
