package dev.heddle.benchmarks.workload;

import dev.heddle.annotations.Filter;
import dev.heddle.annotations.Index;
import dev.heddle.annotations.Op;
import dev.heddle.annotations.Scatter;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;

/** A group-by and a filter over the columns of a table. */
public final class Queries {
    record Term(int group, double value) {}

    private Queries() {}

    @Scatter(Op.SUM)
    static Term groupBy(int[] groups, double[] values, @Index int row) {
        return new Term(groups[row], values[row]);
    }

    @Filter
    static boolean large(float[] values, float limit, @Index int row) {
        return values[row] > limit;
    }

    /** Sums whose bits depend on the order of the rows, in {@code count} groups. */
    public record GroupBy(int rows, int count) implements Workload {
        @Override
        public String name() {
            return "group-by";
        }

        @Override
        public List<Integer> shape() {
            return List.of(rows);
        }

        @Override
        public long elements() {
            return rows;
        }

        @Override
        public long bytes() {
            return (long) rows * (Integer.BYTES + Double.BYTES) + (long) count * Double.BYTES;
        }

        @Override
        public Trial inJava() {
            int[] groups = groups();
            double[] values = values();
            double[] sums = new double[count];
            return new JavaTrial(
                    () -> Arrays.fill(sums, 0), () -> add(sums, groups, values), () -> {}, () -> Data.digest(sums));
        }

        @Override
        public Trial on(Device device) {
            QueriesKernels kernels = QueriesKernels.on(device);
            Grid<int[]> groups = device.copyOf(groups());
            Grid<double[]> values = device.copyOf(values());
            Grid<double[]> sums = device.zeros(double[].class, count);
            return new JavaTrial(
                    () -> sums.fill(0),
                    () -> kernels.groupByInto(sums, groups, values),
                    device::synchronize,
                    () -> Data.digest(sums.toArray()));
        }

        private static void add(double[] sums, int[] groups, double[] values) {
            for (int row = 0; row < groups.length; row++) {
                sums[groups[row]] += values[row];
            }
        }

        private int[] groups() {
            return Data.create(int[].class, shape(), row -> Integer.remainderUnsigned(Data.noise(row), count));
        }

        private double[] values() {
            return Data.create(double[].class, shape(), row -> Data.fraction(~row) / 3);
        }
    }

    /** Keeps {@code count} rows in a hundred. Every call makes a new result. */
    public record Selection(int rows, int count) implements Workload {
        @Override
        public String name() {
            return "filter";
        }

        @Override
        public List<Integer> shape() {
            return List.of(rows);
        }

        @Override
        public long elements() {
            return rows;
        }

        @Override
        public long bytes() {
            return (long) rows * Float.BYTES + (long) rows * count / 100 * Integer.BYTES;
        }

        @Override
        public Trial inJava() {
            float[] values = values();
            float limit = limit();
            AtomicReference<int[]> passed = new AtomicReference<>(new int[0]);
            return new JavaTrial(
                    () -> passed.set(new int[0]),
                    () -> passed.set(IntStream.range(0, rows)
                            .parallel()
                            .filter(row -> large(values, limit, row))
                            .toArray()),
                    () -> {},
                    () -> Data.digest(Objects.requireNonNull(passed.get())));
        }

        @Override
        public Trial on(Device device) {
            QueriesKernels kernels = QueriesKernels.on(device);
            Grid<float[]> values = device.copyOf(values());
            List<Grid<int[]>> passed = new ArrayList<>(List.of(device.zeros(int[].class, 0)));
            return new JavaTrial(
                    () -> passed.get(0).fill(-1),
                    () -> passed.set(0, kernels.large(values, limit())).close(),
                    device::synchronize,
                    () -> Data.digest(passed.get(0).toArray()));
        }

        private float limit() {
            return 1 - count / 100f;
        }

        private float[] values() {
            return Data.create(float[].class, shape(), Data::fraction);
        }
    }
}
