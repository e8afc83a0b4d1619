package dev.heddle.it.gpu;

import dev.heddle.annotations.Boundary;
import dev.heddle.annotations.Carry;
import dev.heddle.annotations.Edge;
import dev.heddle.annotations.Filter;
import dev.heddle.annotations.Histogram;
import dev.heddle.annotations.Index;
import dev.heddle.annotations.Op;
import dev.heddle.annotations.Reduce;
import dev.heddle.annotations.Scan;
import dev.heddle.annotations.Scatter;
import dev.heddle.annotations.State;
import dev.heddle.annotations.Stencil;
import dev.heddle.annotations.Step;
import dev.heddle.annotations.Sweep;

/** Few kernels that between them reach every path of the GPU schedules. */
final class Probes {
    record Marked(byte sum, boolean odd) {}

    /** The map {@code x -> scale * x + shift}. Composing them does not commute. */
    record Affine(int scale, long shift) {}

    record Extremes(float real, short small, int whole) {}

    record Triple(long a, long b, long c) {}

    /** Too wide for a block of full size to keep in shared memory. */
    record Matrix(Triple top, Triple middle, Triple bottom) {}

    record Range(double low, byte mask) {}

    record Binned(int bin, Range range) {}

    record Pair(long serial, short check) {}

    record Placed(int position, Pair pair) {}

    /** Not a true identity, so a schedule that pads with it gives itself away. */
    static final Affine UNIT = new Affine(1, 7);

    static final Matrix EYE = new Matrix(new Triple(1, 0, 0), new Triple(0, 1, 0), new Triple(0, 0, 1));

    static final Range EMPTY = new Range(Double.POSITIVE_INFINITY, (byte) 0);

    private Probes() {}

    @Stencil
    static float drift(
            @State @Boundary({Edge.WRAP, Edge.MIRROR}) float[][] u,
            @Boundary(
                            value = {Edge.REFLECT, Edge.CONSTANT},
                            fill = 3)
                    float[][] k,
            @Step int step,
            @Index int y,
            @Index int x) {
        return u[y][x] * k[y][x]
                + 0.3f * u[y - 2][x + 1]
                - 0.2f * u[y + 1][x - 2]
                + k[y + 2][x + 1] / 8
                - k[y - 1][x - 1] / 7
                + step;
    }

    @Stencil
    static Marked mark(
            @Boundary({Edge.CLAMP, Edge.THROW, Edge.WRAP}) byte[][][] v, @Index int z, @Index int y, @Index int x) {
        int sum = v[z][y][x] + 3 * v[z + 1][y][x - 1] + (y > 0 ? 5 * v[z - 1][y - 1][x + 1] : 0);
        return new Marked((byte) sum, (sum & 1) == 1);
    }

    @Stencil
    static double blend(double[] a, double[] b, @Index int i) {
        return a[i] * 0.7 + (i + 1 < b.length ? b[i + 1] : -1);
    }

    @Reduce(Op.SUM)
    static float total(float[][][] v, @Index int z, @Index int y, @Index int x) {
        return v[z][y][x];
    }

    @Reduce(
            combine = "then",
            identity = "UNIT",
            along = {"z", "x"})
    static Affine compose(int[][][] v, @Index int z, @Index int y, @Index int x) {
        return affine(v[z][y][x]);
    }

    @Reduce(value = Op.MAX, along = "y")
    static Extremes greatest(float[][] v, @Index int y, @Index int x) {
        return new Extremes(v[y][x], (short) (100 * v[y][x]), (int) (1000 * v[y][x]) - x);
    }

    @Reduce(combine = "times", identity = "EYE")
    static Matrix product(int[] v, @Index int i) {
        return new Matrix(new Triple(v[i], 1, 0), new Triple(i, 0, 1), new Triple(1, 0, 0));
    }

    @Scan(Op.SUM)
    static float running(float[][] v, @Index int y, @Index int x) {
        return v[y][x];
    }

    @Scan(combine = "then", identity = "UNIT", along = "y", exclusive = true)
    static Affine before(int[][] v, @Index int y, @Index int x) {
        return affine(v[y][x]);
    }

    /** Has no taps, so a thread takes the most slots. */
    @Scan(value = Op.SUM, along = "y")
    static int ranks(int width, @Index int y, @Index int x) {
        return y * width + x;
    }

    @Histogram
    static int count(int[] v, @Index int i) {
        return v[i];
    }

    @Histogram(combine = "widen", identity = "EMPTY")
    static Binned ranges(int[] v, @Index int i) {
        return new Binned(v[i], new Range(i * 7919 % 1000 - 500.5, (byte) (1 << i % 8)));
    }

    @Scatter
    static Placed place(int[] v, @Index int i) {
        return new Placed(v[i], new Pair(i + 1L, (short) (31 * i)));
    }

    static Affine affine(int seed) {
        return new Affine(seed | 1, seed);
    }

    static Affine then(Affine first, Affine second) {
        return new Affine(first.scale() * second.scale(), (int) (first.shift() * second.scale() + second.shift()));
    }

    record Deposit(int at, double value) {}

    @Scatter(Op.SUM)
    static Deposit deposit(int[] keys, double[] values, @Index int i) {
        return new Deposit(keys[i], values[i]);
    }

    @Filter
    static boolean positive(double[] values, @Index int i) {
        return values[i] > 0;
    }

    static Matrix times(Matrix left, Matrix right) {
        return new Matrix(row(left.top(), right), row(left.middle(), right), row(left.bottom(), right));
    }

    static Triple row(Triple r, Matrix m) {
        return new Triple(
                r.a() * m.top().a()
                        + r.b() * m.middle().a()
                        + r.c() * m.bottom().a(),
                r.a() * m.top().b()
                        + r.b() * m.middle().b()
                        + r.c() * m.bottom().b(),
                r.a() * m.top().c()
                        + r.b() * m.middle().c()
                        + r.c() * m.bottom().c());
    }

    static Range widen(Range a, Range b) {
        return new Range(Math.min(a.low(), b.low()), (byte) (a.mask() ^ b.mask()));
    }

    @Sweep(reverse = true)
    static int hashed(@Carry int hash, @Boundary(Edge.CLAMP) int[][] v, @Index int y, @Index int x) {
        return 31 * hash + v[y - 1][x + 1];
    }
}
