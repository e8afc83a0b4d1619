package dev.heddle.it.gpu;

import static dev.heddle.it.support.PromisedOrder.fold;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.annotations.Edge;
import dev.heddle.it.support.Boundaries;
import dev.heddle.it.support.Cells;
import dev.heddle.it.support.PromisedOrder;
import dev.heddle.runtime.Device;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** A call of one of this package's kernels, with what plain loops over its method make of the same arguments. */
record ProbeCase(Function<Device, Object> call, Object expected) {
    void check(Device gpu) {
        assertThat(Cells.difference(expected, call.apply(gpu))).isEmpty();
    }

    static ProbeCase mark(byte[][][] v) {
        // The kernel guards its read before the first row, and would otherwise find zeros there.
        var wide = (byte[][][]) Boundaries.extended(v, List.of(Edge.CLAMP, Edge.CONSTANT, Edge.WRAP), 0, 1);
        return new ProbeCase(
                on -> probes(on).mark(on.copyOf(v)).sum().toArray(),
                like(v, at -> Probes.mark(wide, at[0] + 1, at[1] + 1, at[2] + 1).sum()));
    }

    static ProbeCase blend(double[] a) {
        return new ProbeCase(
                on -> probes(on).blend(on.copyOf(a), on.copyOf(a)).toArray(), like(a, at -> Probes.blend(a, a, at[0])));
    }

    static ProbeCase star(float[][][] u, float h) {
        int[] shape = Cells.shape(u);
        return new ProbeCase(
                on -> SteppersKernels.on(on).star(on.copyOf(u), on.copyOf(u), h).toArray(),
                like(
                        u,
                        at -> IntStream.range(0, 3).allMatch(axis -> at[axis] >= 4 && at[axis] < shape[axis] - 4)
                                ? Steppers.star(u, u, h, at[0], at[1], at[2])
                                : 0f));
    }

    static ProbeCase blur(byte[][][] image) {
        var wide = (byte[][][]) Boundaries.extended(image, Collections.nCopies(3, Edge.CLAMP), 0, 1);
        return new ProbeCase(
                on -> PixelsKernels.on(on).blur(on.copyOf(image)).toArray(),
                like(image, at -> Pixels.blur(wide, at[0] + 1, at[1] + 1, at[2] + 1)));
    }

    static ProbeCase looped(float[][] a, float[][] b) {
        return new ProbeCase(
                on -> ProductsKernels.on(on).looped(on.copyOf(a), on.copyOf(b)).toArray(),
                like(new float[a.length][b[0].length], at -> Products.looped(a, b, at[0], at[1])));
    }

    static ProbeCase folded(float[][] a, float[][] b) {
        return new ProbeCase(
                on -> ProductsKernels.on(on).folded(on.copyOf(a), on.copyOf(b)).toArray(),
                like(
                        new float[a.length][b[0].length],
                        at -> fold(0, b.length, k -> Products.folded(a, b, at[0], at[1], k), Float::sum)));
    }

    static ProbeCase total(float[][][] v) {
        return new ProbeCase(
                on -> probes(on).total(on.copyOf(v)),
                fold(
                        List.of(0, 1, 2),
                        new int[3],
                        Cells.shape(v),
                        new int[3],
                        at -> v[at[0]][at[1]][at[2]],
                        Float::sum));
    }

    static ProbeCase greatest(float[][] v) {
        return new ProbeCase(
                on -> probes(on).greatest(on.copyOf(v)).small().toArray(),
                like(
                        new short[v[0].length],
                        at -> fold(
                                0, v.length, y -> Probes.greatest(v, y, at[0]).small(), (a, b) -> a > b ? a : b)));
    }

    static ProbeCase running(float[][] v) {
        List<List<Float>> rows = Arrays.stream(v)
                .map(row -> PromisedOrder.scan(row.length, x -> row[x], Float::sum))
                .toList();
        return new ProbeCase(
                on -> probes(on).running(on.copyOf(v)).toArray(),
                like(v, at -> rows.get(at[0]).get(at[1])));
    }

    static ProbeCase before(int[][] v) {
        List<List<Probes.Affine>> columns = IntStream.range(0, v[0].length)
                .mapToObj(x -> PromisedOrder.scan(v.length, y -> Probes.before(v, y, x), Probes::then))
                .toList();
        return new ProbeCase(
                on -> probes(on).before(on.copyOf(v)).shift().toArray(),
                like(
                        new long[v.length][v[0].length],
                        at -> (at[0] == 0 ? Probes.UNIT : columns.get(at[1]).get(at[0] - 1)).shift()));
    }

    static ProbeCase hashed(int first, int[][] v) {
        var wide = (int[][]) Boundaries.extended(v, List.of(Edge.CLAMP, Edge.CLAMP), 0, 1);
        int[][] hashes = new int[v.length][v[0].length];
        for (int y = 0; y < v.length; y++) {
            for (int x = v[y].length - 1, hash = first; x >= 0; x--) {
                hash = Probes.hashed(hash, wide, y + 1, x + 1);
                hashes[y][x] = hash;
            }
        }
        return new ProbeCase(on -> probes(on).hashed(first, on.copyOf(v)).toArray(), hashes);
    }

    static ProbeCase count(int bins, int[] v) {
        return new ProbeCase(
                on -> probes(on).count(bins, on.copyOf(v)).toArray(),
                like(new long[bins], at -> holding(v, at[0]).count()));
    }

    static ProbeCase ranges(int bins, int[] v) {
        return new ProbeCase(
                on -> probes(on).ranges(bins, on.copyOf(v)).low().toArray(),
                like(
                        new double[bins],
                        at -> holding(v, at[0])
                                .mapToObj(i -> Probes.ranges(v, i).range())
                                .reduce(Probes.EMPTY, Probes::widen)
                                .low()));
    }

    /** Takes positions that do not collide. */
    static ProbeCase place(int length, int[] positions) {
        return new ProbeCase(
                on -> probes(on).place(length, on.copyOf(positions)).serial().toArray(),
                like(
                        new long[length],
                        at -> holding(positions, at[0])
                                .mapToLong(
                                        i -> Probes.place(positions, i).pair().serial())
                                .sum()));
    }

    static ProbeCase deposit(int length, int[] keys, double[] values) {
        return new ProbeCase(
                on -> probes(on)
                        .deposit(length, on.copyOf(keys), on.copyOf(values))
                        .toArray(),
                like(
                        new double[length],
                        at -> holding(keys, at[0]).mapToDouble(i -> values[i]).reduce(0, Double::sum)));
    }

    static ProbeCase positive(double[] values) {
        return new ProbeCase(
                on -> probes(on).positive(on.copyOf(values)).toArray(),
                IntStream.range(0, values.length)
                        .filter(i -> Probes.positive(values, i))
                        .toArray());
    }

    private static IntStream holding(int[] keys, int key) {
        return IntStream.range(0, keys.length).filter(i -> keys[i] == key);
    }

    private static Object like(Object array, Function<int[], Object> cell) {
        return Cells.filled(Cells.type(array), Cells.shape(array), cell);
    }

    private static ProbesKernels probes(Device device) {
        return ProbesKernels.on(device);
    }
}
