package dev.heddle.it.library;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.it.support.OnEveryDevice;
import dev.heddle.it.support.Reflection;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;

/** The library has the JVM's bits on every device. */
class FormulasTest {
    private static final int SAMPLES = Integer.getInteger("heddle.test.samples", 300);

    @OnEveryDevice
    void doubles(Device device) {
        Arguments all = arguments(Precision.DOUBLE);
        double[] x = all.x(), y = all.y();
        FormulasKernels kernels = FormulasKernels.on(device);
        assertAgrees(
                kernels.doubles(device.copyOf(x), device.copyOf(y)), i -> Formulas.doubles(x, y, i), Object::equals);
    }

    @OnEveryDevice
    @Tag("large")
    void aStraightLine(Device device) {
        Arguments all = arguments(Precision.DOUBLE);
        Grid<double[]> powers = FormulasKernels.on(device).straight(device.copyOf(all.x()), device.copyOf(all.y()));
        assertThat(powers.toArray()).isEqualTo(all.results(Elementary.POW, Precision.DOUBLE));
    }

    @OnEveryDevice
    void floats(Device device) {
        Arguments all = arguments(Precision.FLOAT);
        float[] x = narrow(all.x()), y = narrow(all.y());
        assertAgrees(
                FormulasKernels.on(device).floats(device.copyOf(x), device.copyOf(y)),
                i -> Formulas.floats(x, y, i),
                Object::equals);
    }

    @OnEveryDevice
    void fusingProductsKeepsTheAccuracy(Device device) {
        Arguments all = arguments(Precision.FLOAT);
        float[] x = narrow(all.x()), y = narrow(all.y());
        assertAgrees(
                FormulasKernels.on(device).fused(device.copyOf(x), device.copyOf(y)),
                i -> Formulas.fused(x, y, i),
                (expected, actual) ->
                        Math.abs((long) Float.floatToIntBits((Float) expected) - Float.floatToIntBits((Float) actual))
                                <= 2);
    }

    @OnEveryDevice
    void randomNumbers(Device device) {
        long[] numbers = new Random(1).longs(SAMPLES).toArray();
        assertAgrees(
                FormulasKernels.on(device).draws(device.copyOf(numbers), -77),
                i -> Formulas.draws(numbers, -77, i),
                Object::equals);
    }

    /** Every 19th pair of edge values, which has each on the left, and each function's own random arguments. */
    private static Arguments arguments(Precision precision) {
        Arguments edges = Arguments.edges(Elementary.POW, precision);
        Function<Function<Arguments, double[]>, double[]> all = side -> Stream.concat(
                        Stream.of(IntStream.iterate(0, i -> i < edges.count(), i -> i + 19)
                                .mapToDouble(i -> side.apply(edges)[i])
                                .toArray()),
                        Stream.of(Elementary.values())
                                .map(function -> side.apply(Arguments.random(function, precision, SAMPLES, 1))))
                .flatMapToDouble(Arrays::stream)
                .toArray();
        return new Arguments(all.apply(Arguments::x), all.apply(Arguments::y));
    }

    private static float[] narrow(double[] values) {
        float[] floats = new float[values.length];
        for (int i = 0; i < floats.length; i++) {
            floats[i] = (float) values[i];
        }
        return floats;
    }

    private static void assertAgrees(Record grids, IntFunction<Record> method, BiPredicate<Object, Object> agree) {
        List<Object> actual = Reflection.components(grids).stream()
                .<Object>map(grid -> ((Grid<?>) grid).toArray())
                .toList();
        for (int row = 0; row < Array.getLength(actual.get(0)); row++) {
            Record expected = method.apply(row);
            List<Object> values = Reflection.components(expected);
            for (int part = 0; part < values.size(); part++) {
                Object value = Array.get(actual.get(part), row);
                if (!agree.test(values.get(part), value)) {
                    throw new AssertionError("Row " + row + " has " + value + " for part " + part + " of " + expected);
                }
            }
        }
    }
}
