package dev.heddle.it.lanes;

import static dev.heddle.annotations.Edge.CLAMP;

import dev.heddle.annotations.Boundary;
import dev.heddle.annotations.Histogram;
import dev.heddle.annotations.Index;
import dev.heddle.annotations.Op;
import dev.heddle.annotations.Reduce;
import dev.heddle.annotations.Scan;
import dev.heddle.annotations.Stencil;

/** Kernels that are no straight line of taps, or whose rows are short. */
final class Gangs {
    record Balance(int sum, int first, int last) {}

    static final Balance EMPTY = new Balance(0, 0, 0);

    private Gangs() {}

    @Stencil
    static float filter(float[] signal, float[] weights, @Index int i) {
        float sum = 0;
        for (int k = weights.length - 1; k >= 0; k--) {
            sum += weights[k] * signal[i + 2 * k];
        }
        return sum;
    }

    /** The loop's bound overflows for the last indices that there are, and then it does not run. */
    @Reduce(Op.SUM)
    static long window(int[] values, int origin, @Index int i) {
        long sum = 0;
        for (int j = i; j < i + 8; j++) {
            sum += values[j - origin];
        }
        return sum;
    }

    @Histogram
    static int products(int[][] a, int[][] b, @Index int i, @Index int j) {
        int sum = 0;
        for (int k = 0; k < b.length; k++) {
            sum += a[i][k] * b[k][j];
        }
        return sum & 7;
    }

    @Stencil
    static int firstAbove(float[] levels, float[] values, @Index int i) {
        int k = 0;
        while (k < levels.length && levels[k] <= values[i]) {
            k++;
        }
        return k;
    }

    @Stencil
    static float sparse(int[] starts, int[] columns, float[] weights, float[] vector, @Index int row) {
        float sum = 0;
        for (int k = starts[row]; k < starts[row + 1]; k++) {
            sum += weights[k] * vector[columns[k]];
        }
        return sum;
    }

    @Reduce(value = Op.SUM, along = "k")
    static float product(float[][] a, float[][] b, @Index int i, @Index int j, @Index int k) {
        return a[i][k] * b[k][j];
    }

    @Stencil
    static byte soften(@Boundary(CLAMP) byte[][][] image, @Index int y, @Index int x, @Index int c) {
        return (byte) ((image[y - 1][x][c] + image[y][x - 2][c] + image[y][x + 1][c]) / 3);
    }

    @Reduce(combine = "settle", identity = "EMPTY")
    static Balance balance(int[] amounts, @Index int i) {
        return new Balance(amounts[i], i + 1, i + 1);
    }

    /** Fails on a pair that the promised tree does not make. */
    static Balance settle(Balance left, Balance right) {
        if (left.first() == 0 || right.first() == 0) {
            return left.first() == 0 ? right : left;
        }
        int neighbours = 1 / (left.last() + 1 == right.first() ? 1 : 0);
        return new Balance(Math.addExact(left.sum(), right.sum()) * neighbours, left.first(), right.last());
    }

    @Stencil
    static int tally(int[] keys, @Index int i) {
        int[] counts = new int[4096];
        counts[keys[i]]++;
        return counts[i];
    }

    @Scan(Op.SUM)
    static float runningRoots(float[] values, int rounds, @Index int i) {
        float root = 1;
        for (int round = 0; round < rounds; round++) {
            root = (root + values[i] / root) / 2;
        }
        return root;
    }

    @Stencil
    static int next(int[] values, @Index int i) {
        return values[i] + 1;
    }
}
