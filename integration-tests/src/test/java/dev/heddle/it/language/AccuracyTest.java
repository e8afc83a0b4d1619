package dev.heddle.it.language;

import static dev.heddle.it.language.Elementwise.first;
import static dev.heddle.it.language.Elementwise.second;
import static dev.heddle.it.support.Primitive.DOUBLE;
import static dev.heddle.it.support.Primitive.FLOAT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.it.support.OnEveryDevice;
import dev.heddle.it.support.Primitive;
import dev.heddle.it.support.Reflection;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.io.IOException;
import java.lang.reflect.Array;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Measures how far each transcendental function strays from the JVM's, and holds it to the promised bound. The figures go
 * to {@code target/accuracy}; {@code -Dheddle.test.samples=N} takes more random arguments.
 */
class AccuracyTest {
    private static final double PROMISED_ULP = 16;
    private static final int SAMPLES = Integer.getInteger("heddle.test.samples", 4000);

    @OnEveryDevice
    void doublesStayWithinTheBound(Device device) throws IOException {
        double[] x = (double[]) arguments(DOUBLE, first(DOUBLE), 1);
        double[] y = (double[]) arguments(DOUBLE, second(DOUBLE), 2);
        measure(
                device,
                "double",
                TranscendentalsKernels.on(device).doubles(device.copyOf(x), device.copyOf(y)),
                i -> Transcendentals.doubles(x, y, i));
        measure(
                device,
                "fast-double",
                TranscendentalsKernels.on(device).fastDoubles(device.copyOf(x), device.copyOf(y)),
                i -> Transcendentals.fastDoubles(x, y, i));
    }

    @OnEveryDevice
    void fastFloatsStayWithinTheBound(Device device) throws IOException {
        float[] x = (float[]) arguments(FLOAT, first(FLOAT), 1);
        float[] y = (float[]) arguments(FLOAT, second(FLOAT), 2);
        measure(
                device,
                "fast-float",
                TranscendentalsKernels.on(device).fastFloats(device.copyOf(x), device.copyOf(y)),
                i -> Transcendentals.fastFloats(x, y, i));
    }

    @OnEveryDevice
    void fastArithmeticDiffersOnlyByRounding(Device device) {
        Random random = new Random(1);
        float[] u = (float[]) FLOAT.array(Elementwise.ROWS, i -> random.nextFloat());
        float[] smooth =
                TranscendentalsKernels.on(device).fastSmooth(device.copyOf(u)).toArray();
        for (int i = 4; i < u.length - 4; i++) {
            // No term passes through more than eleven roundings on either side, each worth less than an ulp of the
            // result.
            assertThat(ulps(Transcendentals.fastSmooth(u, i), smooth[i])).isLessThanOrEqualTo(22);
        }
    }

    /** All pairs of edge values, then equal shares from -1 to 1, of everyday size, up to 1000, and of any size. */
    private static Object arguments(Primitive type, Object edges, long seed) {
        Random random = new Random(seed);
        return type.array(
                Elementwise.ROWS + SAMPLES,
                i -> i < Elementwise.ROWS
                        ? Array.get(edges, i)
                        : switch (random.nextInt(4)) {
                            case 0 -> type.cast(random.nextDouble(-1, 1));
                            case 1 -> type.ordinary(random);
                            case 2 -> type.cast(random.nextDouble(-1000, 1000));
                            default -> type.any(random);
                        });
    }

    private static void measure(Device device, String kind, Record grids, IntFunction<Record> method)
            throws IOException {
        List<Object> actual = Reflection.components(grids).stream()
                .<Object>map(grid -> ((Grid<?>) grid).toArray())
                .toList();
        double[] worst = new double[actual.size()];
        int[] worstRow = new int[actual.size()];
        for (int row = 0; row < Elementwise.ROWS + SAMPLES; row++) {
            List<Object> expected = Reflection.components(method.apply(row));
            for (int function = 0; function < worst.length; function++) {
                double error = ulps((Number) expected.get(function), (Number) Array.get(actual.get(function), row));
                if (error > worst[function]) {
                    worst[function] = error;
                    worstRow[function] = row;
                }
            }
        }
        List<String> table = IntStream.range(0, worst.length)
                .mapToObj(f -> Transcendentals.NAMES.get(f) + "\t" + worst[f])
                .toList();
        Path directory =
                Files.createDirectories(Path.of(System.getProperty("heddle.test.reports", "target"), "accuracy"));
        Files.write(directory.resolve(device.name().replaceAll("\\W+", "-") + "." + kind + ".tsv"), table);
        assertThat(IntStream.range(0, worst.length)
                        .filter(function -> worst[function] > PROMISED_ULP)
                        .mapToObj(function -> table.get(function) + " ulp in row " + worstRow[function]))
                .isEmpty();
    }

    /** A NaN, an infinity or a sign that only one side has is infinitely wrong. */
    private static double ulps(Number expected, Number actual) {
        if (expected.equals(actual)) {
            return 0;
        }
        double wanted = expected.doubleValue();
        double got = actual.doubleValue();
        if (!Double.isFinite(wanted) || !Double.isFinite(got) || Math.copySign(1, wanted) != Math.copySign(1, got)) {
            return Double.POSITIVE_INFINITY;
        }
        return Math.abs(got - wanted)
                / (expected instanceof Float ? Math.ulp(expected.floatValue()) : Math.ulp(wanted));
    }
}
