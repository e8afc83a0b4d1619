package dev.heddle.it.language;

import static dev.heddle.it.language.Elementwise.ROWS;
import static dev.heddle.it.language.Elementwise.assertMatches;
import static dev.heddle.it.language.Elementwise.first;
import static dev.heddle.it.language.Elementwise.second;
import static dev.heddle.it.support.Primitive.BOOLEAN;
import static dev.heddle.it.support.Primitive.BYTE;
import static dev.heddle.it.support.Primitive.CHAR;
import static dev.heddle.it.support.Primitive.DOUBLE;
import static dev.heddle.it.support.Primitive.FLOAT;
import static dev.heddle.it.support.Primitive.INT;
import static dev.heddle.it.support.Primitive.LONG;
import static dev.heddle.it.support.Primitive.SHORT;

import dev.heddle.it.support.OnEveryDevice;
import dev.heddle.it.support.Primitive;
import dev.heddle.it.support.Reflection;
import dev.heddle.runtime.Device;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The kinds of fault that translators from Java are known for. The oracle is each kernel's own method. */
class LanguageTest {
    @OnEveryDevice
    void loopsJumpsAndSideEffectsRunInJavasOrder(Device device) {
        assertMatches(device, ControlKernels.on(device), Control.class, "all", first(INT), second(INT));
    }

    @OnEveryDevice
    void integersWrapAndShiftCountsAreMasked(Device device) {
        assertNumbers(device, "ints", first(INT), second(INT));
        assertNumbers(device, "longs", first(LONG), second(LONG), second(INT));
    }

    @OnEveryDevice
    void narrowTypesAreWidenedAndCutAsInJava(Device device) {
        assertNumbers(
                device, "narrow", first(BYTE), second(CHAR), second(SHORT), first(FLOAT), first(DOUBLE), first(LONG));
    }

    @OnEveryDevice
    void nanAndNegativeZeroKeepTheirMeaning(Device device) {
        assertNumbers(device, "floats", first(FLOAT), second(FLOAT));
        assertNumbers(device, "doubles", first(DOUBLE), second(DOUBLE));
    }

    @OnEveryDevice
    void literalsKeepEveryBit(Device device) {
        assertNumbers(device, "literals", second(INT));
    }

    @OnEveryDevice
    void everyPrimitiveArrivesAfterEveryOther(Device device) {
        Random random = new Random(1);
        List<Class<?>> types =
                List.of(Reflection.method(Arguments.class, "scalars").getParameterTypes());
        List<Class<?>> scalars = types.subList(0, types.indexOf(int[].class));
        int[] which = IntStream.range(0, ROWS).map(row -> row % scalars.size()).toArray();
        for (int round = 0; round < 4; round++) {
            boolean extreme = round % 2 == 0;
            Stream<Object> values =
                    scalars.stream().map(Primitive::of).map(type -> extreme ? type.edge(random) : type.any(random));
            assertMatches(
                    device,
                    ArgumentsKernels.on(device),
                    Arguments.class,
                    "scalars",
                    Stream.concat(values, Stream.of(which)).toArray());
        }
    }

    @OnEveryDevice
    void arraysRecordsAndIndicesMayComeInAnyOrder(Device device) {
        Arguments.Each other = new Arguments.Each(
                true, Byte.MIN_VALUE, (short) -2, '\ufffe', -4, Long.MIN_VALUE + 5, -0f, Double.MIN_VALUE);
        for (boolean even : new boolean[] {true, false}) {
            assertMatches(
                    device,
                    ArgumentsKernels.on(device),
                    Arguments.class,
                    "interleaved",
                    first(BYTE),
                    other,
                    first(DOUBLE),
                    second(BOOLEAN),
                    first(CHAR),
                    even,
                    first(LONG),
                    first(SHORT),
                    first(FLOAT),
                    first(INT));
        }
    }

    @OnEveryDevice
    void anyJavaNameWillDo(Device device) {
        assertMatches(
                device, NamesKernels.on(device), Names.class, "__global__", first(INT), second(FLOAT), 7, 1.5f, -2.25f);
    }

    private static void assertNumbers(Device device, String kernel, Object... arguments) {
        assertMatches(device, NumbersKernels.on(device), Numbers.class, kernel, arguments);
    }
}
