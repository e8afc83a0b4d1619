package dev.heddle.it.points;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.within;

import dev.heddle.it.support.Cells;
import dev.heddle.it.support.Cpus;
import dev.heddle.it.support.OnEveryDevice;
import dev.heddle.it.support.OnTheCpu;
import dev.heddle.it.support.PlainPoints;
import dev.heddle.it.support.Primitive;
import dev.heddle.library.Interpolation;
import dev.heddle.library.Points;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

class PointsTest {
    private static final int[][] SHAPES = {{37}, {23, 18}, {12, 1, 9}, {7, 4, 3, 5}};

    private final Random random = new Random(1);

    @OnEveryDevice
    void bothHaveTheBitsOfPlainLoops(Device device) {
        for (Primitive type : List.of(Primitive.FLOAT, Primitive.DOUBLE)) {
            for (Interpolation interpolation : Interpolation.values()) {
                for (int[] shape : SHAPES) {
                    check(
                            device,
                            interpolation,
                            device.copyOf(Cells.random(type, shape, random)),
                            device.copyOf(Cells.random(type, new int[] {3, 20}, random)));
                }
            }
        }
    }

    @OnEveryDevice
    void fieldsAndSeriesMayBeViews(Device device) {
        for (Interpolation interpolation : Interpolation.values()) {
            Object cells = Cells.random(Primitive.FLOAT, new int[] {41, 30}, random);
            Grid<?> whole = device.copyOf(cells);
            Grid<?> series = device.copyOf(Cells.random(Primitive.FLOAT, new int[] {50, 3}, random))
                    .transpose()
                    .slice(1, 1, 50, 2);
            check(device, interpolation, whole.slice(0, 1, 40, 2).transpose().slice(0, 3, 25), series);
            Cells.assertHolds(
                    whole.slice(0, 0, 41, 2),
                    Cells.filled(
                            Primitive.FLOAT, new int[] {21, 30}, at -> Cells.get(cells, new int[] {2 * at[0], at[1]})));
            check(device, interpolation, whole.reshape(float[][][].class, 6, 5, 41), series);
            check(device, interpolation, whole.reshape(float[].class, 41 * 30), series);
        }
    }

    @OnTheCpu
    void gridsMaySpanSeveralArrays() {
        try (Cpus cpus = Cpus.withSmallChunks()) {
            cpus.each(this::fieldsAndSeriesMayBeViews);
        }
    }

    @OnEveryDevice
    void aSeriesMayLieInItsField(Device device) {
        double[][] cells = (double[][]) Cells.random(Primitive.DOUBLE, new int[] {5, 9}, random);
        PlainPoints plain = PlainPoints.random(9, new int[] {5, 9}, Interpolation.SINC, random);
        Grid<double[][]> grid = device.copyOf(cells);
        try (Points points = Points.on(device, plain.positions(), Interpolation.SINC)) {
            points.addInto(grid, grid, 2);
            points.sampleInto(grid, 3, grid);
        }
        plain.add(cells, Cells.copy(cells), 2);
        plain.sample(cells, 3, Cells.copy(cells));
        Cells.assertHolds(grid, cells);
    }

    @OnEveryDevice
    void addingIsTheTransposeOfSampling(Device device) {
        for (Interpolation interpolation : Interpolation.values()) {
            for (int[] shape : SHAPES) {
                Object field = Cells.random(Primitive.DOUBLE, shape, random);
                Object values = Cells.random(Primitive.DOUBLE, new int[] {1, 30}, random);
                Grid<?> spread = device.zeros(field.getClass(), shape);
                Grid<?> samples = device.copyOf(values);
                try (Points points = Points.on(
                        device,
                        PlainPoints.random(30, shape, interpolation, random).positions(),
                        interpolation)) {
                    points.addInto(spread, samples, 0);
                    points.sampleInto(samples, 0, device.copyOf(field));
                }
                assertThat(dot(spread.toArray(), field))
                        .isNotZero()
                        .isCloseTo(dot(values, samples.toArray()), within(1e-10));
            }
        }
    }

    @OnEveryDevice
    void weightsWorkedOutByHand(Device device) {
        Grid<float[]> field = device.copyOf(new float[] {10, 10, 10, Float.NaN});
        Grid<float[][]> series = device.copyOf(new float[][] {{1, 1, 8, 4, 5}});
        double[][] positions = {{1}, {1}, {-0.25}, {0.5}, {2}};
        try (Points linear = Points.on(device, positions);
                Points nearest = Points.on(device, positions, Interpolation.NEAREST)) {
            positions[0][0] = 3;
            linear.addInto(field, series, 0);
            Cells.assertHolds(field, new float[] {18, 14, 15, Float.NaN});
            linear.sampleInto(series, 0, field);
            assertThat(series.toArray()[0]).containsExactly(14, 14, 13.5f, 16, 15);
            nearest.sampleInto(series, 0, field);
            assertThat(series.toArray()[0]).containsExactly(14, 14, 18, 14, 15);
        }
    }

    @OnTheCpu
    void aSincFollowsWavesOfFourCellsAndMore() {
        double[][] positions = IntStream.range(0, 100)
                .mapToObj(i -> new double[] {10 + 0.137 * i})
                .toArray(double[][]::new);
        try (Device device = Device.open("cpu");
                Points points = Points.on(device, positions, Interpolation.SINC)) {
            Grid<double[][]> samples = device.zeros(double[][].class, 1, positions.length);
            for (double wavelength : new double[] {4, 4.5, 6, 10, 100}) {
                double k = 2 * Math.PI / wavelength;
                points.sampleInto(
                        samples,
                        0,
                        device.copyOf(IntStream.range(0, 40)
                                .mapToDouble(x -> Math.sin(k * x))
                                .toArray()));
                assertThat(samples.toArray()[0])
                        .containsExactly(
                                Arrays.stream(positions)
                                        .mapToDouble(x -> Math.sin(k * x[0]))
                                        .toArray(),
                                within(0.002));
            }
        }
    }

    @OnEveryDevice
    void theSamePointsServeFieldsOfAnyLengthAndThereMayBeNone(Device device) {
        Grid<double[][]> series = device.zeros(double[][].class, 1, 2);
        try (Points points = Points.on(device, new double[][] {{3.5}, {1e300}});
                Points none = Points.on(device, new double[0][])) {
            for (int round = 0; round < 24; round++) {
                Grid<double[]> field = device.zeros(double[].class, round % 12);
                series.fill(4);
                points.addInto(field, series, 0);
                points.sampleInto(series, 0, field);
                none.addInto(field, series.slice(1, 0, 0), 0);
                none.sampleInto(series.slice(1, 0, 0), 0, field);
                assertThat(series.toArray()[0]).containsExactly(Math.max(0, Math.min(2, round % 12 - 3)), 0);
            }
        }
    }

    @OnTheCpu
    void mistakesAreNamed() {
        try (Device device = Device.open("cpu");
                Device other = Device.open("cpu")) {
            refused(
                    "positions[1] has 1 coordinates, but positions[0] has 2",
                    () -> Points.on(device, new double[][] {{1, 2}, {3}}));
            refused(
                    "positions[0] has 5 coordinates, but a field has 1 to 4",
                    () -> Points.on(device, new double[1][5]));
            refused("positions[0] has 0 coordinates", () -> Points.on(device, new double[1][0]));
            refused(
                    "positions[0] is [1.0, NaN], and must be finite",
                    () -> Points.on(device, new double[][] {{1, Double.NaN}}));
            assertThatNullPointerException()
                    .isThrownBy(() -> Points.on(device, new double[1][]))
                    .withMessage("positions[0] is null");

            Points points = Points.on(device, new double[3][2]);
            Grid<float[][]> field = device.zeros(float[][].class, 4, 4);
            Grid<float[][]> series = device.zeros(float[][].class, 2, 3);
            refused("must hold floats or doubles", () -> points.addInto(device.zeros(int[][].class, 4, 4), series, 0));
            refused("the points have 2 coordinates", () -> points.addInto(device.zeros(float[].class, 4), series, 0));
            refused("must be a Grid<float[][]>", () -> points.addInto(field, device.zeros(double[][].class, 2, 3), 0));
            refused("must be a Grid<float[][]>", () -> points.addInto(field, device.zeros(float[].class, 3), 0));
            refused("a column for each of the 3 points", () -> points.sampleInto(field, 0, series));
            refused("Points.sampleInto: row is 2, but series has 2 rows", () -> points.sampleInto(series, 2, field));
            refused("Points.addInto: row is -1", () -> points.addInto(field, series, -1));
            refused("field is a grid of another device", () -> points.addInto(other.copyOf(field), series, 0));
            assertThatNullPointerException()
                    .isThrownBy(() -> points.addInto(field, null, 0))
                    .withMessage("Points.addInto: series is null");
            series.close();
            assertThatIllegalStateException()
                    .isThrownBy(() -> points.addInto(field, series, 0))
                    .withMessage("Points.addInto: series is closed");
            points.close();
            points.close();
            assertThatIllegalStateException()
                    .isThrownBy(() -> points.addInto(field, series, 0))
                    .withMessageMatching("Points \\[3] LINEAR on .* is closed");
        }
    }

    private void check(Device device, Interpolation interpolation, Grid<?> field, Grid<?> series) {
        PlainPoints plain = PlainPoints.random(series.shape()[1], field.shape(), interpolation, random);
        Object cells = field.toArray();
        Object values = series.toArray();
        try (Points points = Points.on(device, plain.positions(), interpolation)) {
            points.addInto(field, series, 2);
            points.sampleInto(series, 1, field);
        }
        plain.add(cells, values, 2);
        plain.sample(values, 1, cells);
        Cells.assertHolds(field, cells, interpolation + " added");
        Cells.assertHolds(series, values, interpolation + " sampled from " + field);
    }

    private static double dot(Object left, Object right) {
        double[] sum = {0};
        int[] shape = Cells.shape(left);
        Cells.forEach(
                new int[shape.length],
                shape,
                at -> sum[0] += (double) Cells.get(left, at) * (double) Cells.get(right, at));
        return sum[0];
    }

    private static void refused(String message, Runnable call) {
        assertThatIllegalArgumentException().isThrownBy(call::run).withMessageContaining(message);
    }
}
