package dev.heddle.it.gpu;

import dev.heddle.annotations.Index;
import dev.heddle.annotations.Op;
import dev.heddle.annotations.Reduce;
import dev.heddle.annotations.Stencil;

/** Kernels whose loops and folds read operands that many elements share. */
final class Products {
    static final Best NONE = new Best(Integer.MIN_VALUE, -1);

    private Products() {}

    record Best(int score, int at) {}

    record Pull(double x, double y) {}

    @Stencil
    static float looped(float[][] a, float[][] b, @Index int i, @Index int j) {
        float sum = 0;
        for (int k = 0; k < b.length; k++) {
            sum += a[i][k] * b[k][j];
        }
        return sum;
    }

    @Reduce(value = Op.SUM, along = "k")
    static float folded(float[][] a, float[][] b, @Index int i, @Index int j, @Index int k) {
        return a[i][k] * b[k][j];
    }

    /** The first row has none before it. */
    @Reduce(value = Op.SUM, along = "k")
    static float rises(float[][] a, float[][] b, @Index int i, @Index int j, @Index int k) {
        return (i > 0 ? a[i][k] - a[i - 1][k] : a[i][k]) * b[k][j];
    }

    /** A min-plus product for each batch, with the folded index between the kept ones. */
    @Reduce(value = Op.MIN, along = "via")
    static int shortest(byte[][][] legs, @Index int batch, @Index int from, @Index int via, @Index int to) {
        return legs[batch][from][via] + legs[batch][via][to];
    }

    /** Of equal scores the first stays, so the operands' order shows. */
    static Best better(Best left, Best right) {
        return right.score() > left.score() ? right : left;
    }

    @Reduce(combine = "better", identity = "NONE", along = "k")
    static Best strongest(int[][] a, int[][] b, @Index int i, @Index int j, @Index int k) {
        return new Best((a[k][i] & 7) - 9 * (b[j][k] & 3), k);
    }

    @Reduce(value = Op.SUM, along = "j")
    static double potential(double[] x, double[] charge, @Index int i, @Index int j) {
        return i == j ? 0 : charge[j] / Math.abs(x[j] - x[i]);
    }

    @Stencil
    static Pull pull(double[] x, double[] y, @Index int i) {
        double towardsX = 0;
        double towardsY = 0;
        for (int j = 0; j < x.length; j++) {
            if (j == i) {
                continue;
            }
            double dx = x[j] - x[i];
            double dy = y[j] - y[i];
            double distance = Math.sqrt(dx * dx + dy * dy);
            towardsX += dx / distance;
            towardsY += dy / distance;
        }
        return new Pull(towardsX, towardsY);
    }

    /** The lower triangle of a distance matrix, counted downwards. */
    @Stencil
    static float distance(float[][] points, @Index int i, @Index int j) {
        if (j > i) {
            return -1;
        }
        float sum = 0;
        for (int axis = points[i].length - 1; axis >= 0; axis--) {
            float gap = points[i][axis] - points[j][axis];
            sum += gap * gap;
        }
        return (float) Math.sqrt(sum);
    }

    /** A loop within a loop, after one that reads nothing. */
    @Stencil
    static int nearest(float[][] points, float[][] centres, int halvings, @Index int point) {
        float least = 1e30f;
        for (int halving = 1; halving <= halvings; halving++) {
            least /= 2;
        }
        int best = -1;
        for (int cluster = 0; cluster < centres.length; cluster++) {
            float sum = 0;
            for (int axis = 0; axis < centres[0].length; axis++) {
                sum += Math.abs(points[point][axis] - centres[cluster][axis]);
            }
            if (sum < least) {
                least = sum;
                best = cluster;
            }
        }
        return best;
    }

    /** On flat arrays, with a read that only some turns make, a division, and the output's own cell. */
    @Stencil
    static int quotients(int[][] c, int[] a, int[] b, int turns, int skipped, @Index int i, @Index int j) {
        int sum = c[i][j];
        for (int k = 0; k < turns; k += 2) {
            if (k >= skipped) {
                int dividend = a[i * turns + k - skipped];
                sum += dividend / b[k * c[0].length + j];
            }
        }
        return sum;
    }
}
