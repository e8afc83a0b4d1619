package dev.heddle.it.language;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.heddle.it.support.OnEveryDevice;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Region;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.AbstractThrowableAssert;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** A device throws what the method throws, names its line, and goes on working. */
class FailureTest {
    @OnEveryDevice
    void eachKindOfFailureNamesItsLineWhetherOrNotTheValueIsUsed(Device device) {
        FailingKernels kernels = FailingKernels.on(device);
        int[] harmless = IntStream.rangeClosed(1, 300).toArray();
        int[][] b = {{1, 2}, {3, 4}, {5, 6}};
        for (int n = 0; n < Failing.WAYS; n++) {
            int way = n;
            int culprit = way * (harmless.length - 1) / (Failing.WAYS - 1);
            int[] a = harmless.clone();
            a[culprit] = 0;
            assertFailsAlike(
                            "inOneWay",
                            () -> kernels.inOneWay(way, device.copyOf(a), device.copyOf(b))
                                    .toArray(),
                            () -> Failing.inOneWay(way, a, b, culprit))
                    .hasMessageEndingWith(", at i=" + culprit);
            assertThat(kernels.inOneWay(way, device.copyOf(harmless), device.copyOf(b))
                            .toArray())
                    .isEqualTo(IntStream.range(0, a.length)
                            .mapToLong(i -> Failing.inOneWay(way, harmless, b, i))
                            .toArray());
        }
    }

    @OnEveryDevice
    void aNeighbourBeyondTheEdgeFailsInOneStepAndInMany(Device device) {
        FailingKernels kernels = FailingKernels.on(device);
        float[][] u = plate(40, 128);
        ThrowingCallable method = () -> Failing.unguarded(u, 0, 127);
        assertFailsAlike("unguarded", () -> kernels.unguarded(device.copyOf(u)).toArray(), method);
        assertFailsAlike(
                "unguarded",
                () -> {
                    kernels.unguardedSteps(9, device.copyOf(u));
                    device.synchronize();
                },
                method);

        float[][] inside =
                kernels.within(Region.of(40, 127)).unguarded(device.copyOf(u)).toArray();
        assertThat(inside[39][126]).isEqualTo(Failing.unguarded(u, 39, 126));
    }

    @OnEveryDevice
    void aReductionFailsAndThenRunsAgain(Device device) {
        FailingKernels kernels = FailingKernels.on(device);
        int[] a = IntStream.range(-7000, 3000).toArray();
        assertFailsAlike("quotients", () -> kernels.quotients(device.copyOf(a)), () -> Failing.quotients(a, 7000));
        a[7000] = 3;
        assertThat(kernels.quotients(device.copyOf(a)))
                .isEqualTo(IntStream.range(0, a.length)
                        .map(i -> Failing.quotients(a, i))
                        .sum());
    }

    @OnEveryDevice
    void guardedReadsAndDivisionsNeverFail(Device device) {
        for (int[] shape : new int[][] {{1, 1}, {2, 3}, {4, 1}, {7, 67}, {9, 64}}) {
            float[][] u = plate(shape[0], shape[1]);
            float[][] expected = new float[shape[0]][shape[1]];
            for (int y = 0; y < shape[0]; y++) {
                for (int x = 0; x < shape[1]; x++) {
                    expected[y][x] = Failing.guarded(u, y, x);
                }
            }
            assertThat(FailingKernels.on(device).guarded(device.copyOf(u)).toArray())
                    .isDeepEqualTo(expected);
        }
    }

    private static AbstractThrowableAssert<?, ?> assertFailsAlike(
            String kernel, ThrowingCallable launch, ThrowingCallable method) {
        Throwable expected = catchThrowable(method);
        int line = Stream.of(expected.getStackTrace())
                .filter(frame -> frame.getClassName().equals(Failing.class.getName()))
                .findFirst()
                .orElseThrow()
                .getLineNumber();
        return assertThatThrownBy(launch)
                .isInstanceOf(expected.getClass())
                .hasMessageStartingWith(expected instanceof IndexOutOfBoundsException ? expected.getMessage() : "")
                .hasMessageContaining("Failing." + kernel)
                .hasMessageContaining("(Failing.java:" + line + ")");
    }

    private static float[][] plate(int rows, int columns) {
        Random random = new Random(1);
        float[][] plate = new float[rows][columns];
        for (float[] row : plate) {
            for (int x = 0; x < columns; x++) {
                row[x] = 8 * random.nextFloat();
            }
        }
        return plate;
    }
}
