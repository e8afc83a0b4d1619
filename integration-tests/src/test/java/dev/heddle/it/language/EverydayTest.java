package dev.heddle.it.language;

import static dev.heddle.it.language.Elementwise.assertMatches;
import static dev.heddle.it.language.Elementwise.first;
import static dev.heddle.it.language.Elementwise.second;
import static dev.heddle.it.language.Elementwise.third;
import static dev.heddle.it.support.Primitive.DOUBLE;
import static dev.heddle.it.support.Primitive.FLOAT;
import static dev.heddle.it.support.Primitive.INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.heddle.it.language.Everyday.Layer;
import dev.heddle.it.language.Everyday.Rock;
import dev.heddle.it.support.OnEveryDevice;
import dev.heddle.runtime.Device;
import java.util.Arrays;
import java.util.Random;

/** Everyday Java in kernels. The oracle is each kernel's own method, or a plain loop. */
class EverydayTest {
    @OnEveryDevice
    void enumsAreArgumentsConstantsAndComponents(Device device) {
        for (Rock given : Rock.values()) {
            assertEveryday(device, "enums", first(INT), second(FLOAT), given, new Layer(Rock.CLAY, 3));
        }
        float[] depths = new float[500];
        depths[17] = 4;
        assertThat(EverydayKernels.on(device).deepest(device.copyOf(depths))).isEqualTo(new Layer(Rock.SALT, 4));
    }

    @OnEveryDevice
    void lambdasRunInsideTheirHelpers(Device device) {
        assertEveryday(device, "lambdas", first(DOUBLE), second(INT));
    }

    @OnEveryDevice
    void aThrowKeepsItsClassAndItsMessage(Device device) {
        EverydayKernels kernels = EverydayKernels.on(device);
        int[] a = new int[200];
        for (int code = -4; code < 0; code++) {
            a[77] = code;
            Throwable expected = catchThrowable(() -> Everyday.checks(a, 77));
            assertThatThrownBy(() -> kernels.checks(device.copyOf(a)).toArray())
                    .isExactlyInstanceOf(expected.getClass())
                    .hasMessageContainingAll(expected.getMessage(), "Everyday.checks", "i=77");
        }
        a[77] = 5;
        assertThat(kernels.checks(device.copyOf(a)).toArray()).isEqualTo(a);
    }

    @OnEveryDevice
    void localArraysAreSortedFilledAndCopied(Device device) {
        assertEveryday(device, "arrays", first(FLOAT), second(DOUBLE), third(INT));
    }

    @OnEveryDevice
    void aMedianOrdersZerosAndNaNsAsJavaDoes(Device device) {
        float[] values = {Float.NaN, Float.intBitsToFloat(-1), -0f, 0f, 1, -1, Float.NEGATIVE_INFINITY};
        Random random = new Random(1);
        float[][] u = new float[19][70];
        for (float[] row : u) {
            for (int x = 0; x < row.length; x++) {
                row[x] = values[random.nextInt(values.length)];
            }
        }
        float[][] median = EverydayKernels.on(device).median(device.copyOf(u)).toArray();
        for (int y = 1; y < u.length - 1; y++) {
            float[] expected = median[y].clone();
            for (int x = 1; x < expected.length - 1; x++) {
                expected[x] = Everyday.median(u, y, x);
            }
            assertThat(Arrays.toString(median[y])).isEqualTo(Arrays.toString(expected));
        }
    }

    private static void assertEveryday(Device device, String kernel, Object... arguments) {
        assertMatches(device, EverydayKernels.on(device), Everyday.class, kernel, arguments);
    }
}
