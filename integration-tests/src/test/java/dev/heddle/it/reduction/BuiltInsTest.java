package dev.heddle.it.reduction;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.annotations.Op;
import dev.heddle.it.support.OnEveryDevice;
import dev.heddle.it.support.Operators;
import dev.heddle.it.support.PromisedOrder;
import dev.heddle.it.support.Reflection;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.DoubleSupplier;
import java.util.function.LongSupplier;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

class BuiltInsTest {
    private static final int[] LENGTHS = {1, 2, 5, 67, 1031, 4099};

    private final Random random = new Random(4);

    @OnEveryDevice
    void withNoElementsEachGivesItsIdentity(Device device) {
        BuiltInsKernels kernels = BuiltInsKernels.on(device);
        Grid<long[]> whole = device.zeros(long[].class, 0);
        Grid<double[]> real = device.zeros(double[].class, 0);
        assertThat(kernels.sum(whole, real)).isEqualTo(BuiltIns.numbers(0, 0));
        assertThat(kernels.product(whole, real)).isEqualTo(BuiltIns.numbers(1, 1));
        assertThat(kernels.min(whole, real))
                .isEqualTo(new BuiltIns.Numbers(
                        Byte.MAX_VALUE,
                        Short.MAX_VALUE,
                        Character.MAX_VALUE,
                        Integer.MAX_VALUE,
                        Long.MAX_VALUE,
                        Float.POSITIVE_INFINITY,
                        Double.POSITIVE_INFINITY));
        assertThat(kernels.max(whole, real))
                .isEqualTo(new BuiltIns.Numbers(
                        Byte.MIN_VALUE,
                        Short.MIN_VALUE,
                        Character.MIN_VALUE,
                        Integer.MIN_VALUE,
                        Long.MIN_VALUE,
                        Float.NEGATIVE_INFINITY,
                        Double.NEGATIVE_INFINITY));
        assertThat(kernels.and(whole, real)).isEqualTo(BuiltIns.bits(-1, 1));
        assertThat(kernels.or(whole, real)).isEqualTo(BuiltIns.bits(0, 0));
        assertThat(kernels.xor(whole, real)).isEqualTo(BuiltIns.bits(0, 0));
    }

    /** Odd integers and reals near 1, whose products neither vanish nor overflow. */
    @OnEveryDevice
    void eachWorksAsJavasOnEveryType(Device device) {
        check(
                device,
                () -> random.nextLong() | 1,
                () -> (random.nextBoolean() ? 1 : -1) * Math.exp(random.nextGaussian() / 9));
    }

    @OnEveryDevice
    void allNegativeAndAllPositiveDataMeetNoZero(Device device) {
        check(device, () -> -1 - random.nextInt(100), () -> -0.5 - random.nextDouble());
        check(device, () -> 1 + random.nextInt(100), () -> 0.5 + random.nextDouble());
    }

    /** Bits so rare that AND and OR depend on single elements. */
    @OnEveryDevice
    void rareValuesAreNotLost(Device device) {
        check(device, () -> rarely() ? 1L << random.nextInt(64) : 0, () -> rarely() ? Double.NaN : -1);
        check(device, () -> rarely() ? ~(1L << random.nextInt(64)) : -1, () -> rarely() ? -1 : 1);
        check(device, () -> 0, () -> rarely() ? 0.0 : -0.0);
        check(device, () -> -1, () -> rarely() ? -0.0 : 0.0);
    }

    private boolean rarely() {
        return random.nextInt(300) == 0;
    }

    private static void check(Device device, LongSupplier wholes, DoubleSupplier reals) {
        for (int length : LENGTHS) {
            long[] whole = LongStream.generate(wholes).limit(length).toArray();
            double[] real = DoubleStream.generate(reals).limit(length).toArray();
            List<Object> grids = List.of(device.copyOf(whole), device.copyOf(real));
            for (Op operator : Op.values()) {
                String name = operator.name().toLowerCase(Locale.ROOT);
                Method method = Reflection.method(BuiltIns.class, name);
                List<Object> expected = PromisedOrder.fold(
                        0,
                        length,
                        i -> Reflection.components(Reflection.invoke(method, null, List.of(whole, real, i))),
                        (a, b) -> IntStream.range(0, a.size())
                                .mapToObj(c -> Operators.combine(operator, a.get(c), b.get(c)))
                                .toList());
                assertThat(Reflection.components(Reflection.call(BuiltInsKernels.on(device), name, grids)))
                        .as("%s of %d", name, length)
                        .isEqualTo(expected);
            }
        }
    }
}
