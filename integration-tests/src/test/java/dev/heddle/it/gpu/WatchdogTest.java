package dev.heddle.it.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.it.support.DriverDouble;
import dev.heddle.it.support.Forcing;
import dev.heddle.it.support.IdleGpu;
import dev.heddle.it.support.Inputs;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import dev.heddle.runtime.backend.Backend;
import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.ElementType;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Long work on a GPU that ends long launches. */
class WatchdogTest {
    private static final int LENGTH = 40_000;

    private final int[] seeds = new Random(1).ints(LENGTH).toArray();

    /** The whole is well past the double's limit, which counts its own thread's time. */
    @OnEveryGpu
    void loopsAreCutIntoLaunchesThatEndInTime(Device device) {
        int turns = 25_000;
        int[] expected = IntStream.range(0, LENGTH)
                .parallel()
                .map(i -> Solver.churn(seeds, turns, i))
                .toArray();
        watched(
                device,
                gpu -> assertThat(SolverKernels.on(gpu)
                                .churn(gpu.copyOf(seeds), turns)
                                .toArray())
                        .isEqualTo(expected));
    }

    @OnEveryGpu
    void everyKindOfKernelIsRightWhenCut(Device device) {
        int[] churned =
                IntStream.range(0, LENGTH).map(i -> Solver.churn(seeds, 3, i)).toArray();
        int[] sums = churned.clone();
        Arrays.parallelPrefix(sums, Integer::sum);
        long[] counts = new long[8];
        IntStream.of(churned).forEach(value -> counts[value & 7]++);
        float[][] a = new Inputs().floats(200, 9);
        float[][] b = new Inputs().floats(9, 140);
        float[][] product = new float[200][140];
        for (int cell = 0; cell < 200 * 140; cell++) {
            product[cell / 140][cell % 140] = Products.looped(a, b, cell / 140, cell % 140);
        }
        watched(device, gpu -> {
            SolverKernels kernels = SolverKernels.on(gpu);
            Grid<int[]> grid = gpu.copyOf(seeds);
            assertCut(() -> assertThat(kernels.churned(grid, 3)).isEqualTo(sums[LENGTH - 1]));
            assertCut(() -> assertThat(kernels.churnedSoFar(grid, 3).toArray()).isEqualTo(sums));
            assertCut(() -> assertThat(kernels.lowBits(8, grid, 3).toArray()).isEqualTo(counts));
            assertCut(() -> Forcing.each(
                    List.of("tiled"),
                    () -> assertThat(ProductsKernels.on(gpu)
                                    .looped(gpu.copyOf(a), gpu.copyOf(b))
                                    .toArray())
                            .isDeepEqualTo(product)));
            assertCut(() -> kernels.churnSteps(3, grid, 1));
            assertThat(grid.toArray()).isEqualTo(churned);
        });
    }

    @ParameterizedTest
    @CsvSource({"8192, false, 1, 1", "8192, true, 1, 1", "131072, false, 1, 1", "131072, true, 5, 50"})
    void aBodyWithoutLoopsIsCutByItsEstimate(int side, boolean watchdog, int least, int most) throws IOException {
        IdleGpu gpu = new IdleGpu();
        if (watchdog) {
            gpu.driveADisplay();
        }
        Backend backend = gpu.backend();
        int[] shape = {1, side, side};
        View v = View.dense(backend.allocate(ElementType.FLOAT, shape, false), shape);
        backend.reduce(new Launch(
                IdleGpu.kernel(Probes.class, "total"), List.of(v), new long[0], List.of(), new Box(new int[3], shape)));
        assertThat(gpu.launches).isBetween(least, most);
    }

    private static void assertCut(Runnable call) {
        DriverDouble.calls();
        call.run();
        assertThat(DriverDouble.calls()).anySatisfy((function, count) -> {
            assertThat(function).endsWith("LaunchKernel");
            assertThat(count).isGreaterThan(1);
        });
    }

    private static void watched(Device like, Consumer<Device> test) {
        DriverCallsTest.requireDouble(like);
        DriverDouble.set("WATCHDOG", "300");
        try (Device device = Device.open(like.name().split(" ", -1)[0])) {
            test.accept(device);
        } finally {
            DriverDouble.set("WATCHDOG", "");
        }
    }
}
