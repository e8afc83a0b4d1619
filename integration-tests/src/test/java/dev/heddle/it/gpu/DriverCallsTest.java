package dev.heddle.it.gpu;

import static dev.heddle.it.support.PromisedOrder.fold;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.heddle.it.support.DriverDouble;
import dev.heddle.it.support.Inputs;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What a call asks of the driver, as a double counts it. */
class DriverCallsTest {
    private static final int LENGTH = 9001;

    private final Inputs inputs = new Inputs();

    @OnEveryGpu
    void aReturnedReductionIsOneLaunchAndOneWait(Device device) {
        requireDouble(device);
        ProbesKernels probes = ProbesKernels.on(device);
        for (int[] shape : new int[][] {{1, 1, 5}, {1, 1, 1_100_000}, {3, 17, 1100}, {300, 2, 2}}) {
            Grid<float[][][]> v = device.zeros(float[][][].class, shape);
            v.fill(1);
            assertOneLaunchAndOneWait(() -> assertThat(probes.total(v)).isEqualTo((float) v.size()));
        }
        int[] divisors = inputs.ints(LENGTH, 1, 9);
        Grid<int[]> grid = device.copyOf(divisors);
        assertOneLaunchAndOneWait(() -> assertThat(SolverKernels.on(device).quotients(grid))
                .isEqualTo(IntStream.of(divisors).map(d -> 100 / d).sum()));
        assertOneLaunchAndOneWait(() -> assertThat(probes.product(grid))
                .isEqualTo(fold(0, LENGTH, i -> Probes.product(divisors, i), Probes::times)));
    }

    @OnEveryGpu
    void aReturnedReductionBringsItsOwnFailureAndAnEarlierOne(Device device) {
        SolverKernels kernels = SolverKernels.on(device);
        Grid<int[]> sound =
                device.copyOf(IntStream.range(0, LENGTH).map(i -> 50).toArray());
        Grid<int[]> withZero =
                device.copyOf(IntStream.range(0, LENGTH).map(i -> i - 77).toArray());
        assertThatThrownBy(() -> kernels.quotients(withZero)).hasMessageContaining("Solver.quotients");
        assertThat(kernels.quotients(sound)).isEqualTo(2 * LENGTH);
        kernels.quotient(withZero);
        assertThatThrownBy(() -> kernels.quotients(sound)).hasMessageContaining("Solver.quotient ");
        assertThat(kernels.quotients(sound)).isEqualTo(2 * LENGTH);
    }

    @OnEveryGpu
    void aConjugateGradientIterationTakesSixLaunchesAndTwoWaits(Device device) {
        requireDouble(device);
        SolverKernels kernels = SolverKernels.on(device);
        Grid<double[]> x = device.zeros(double[].class, LENGTH);
        Grid<double[]> r = device.copyOf(x);
        r.fill(1);
        Grid<double[]> p = device.copyOf(r);
        Grid<double[]> q = device.copyOf(x);
        double[] squares = {LENGTH};
        Runnable iteration = () -> {
            kernels.applyInto(q, p);
            double alpha = squares[0] / kernels.dot(p, q);
            kernels.addInto(x, x, alpha, p);
            kernels.addInto(r, r, -alpha, q);
            double next = kernels.dot(r, r);
            kernels.addInto(p, r, next / squares[0], p);
            squares[0] = next;
        };
        assertThat(calls(iteration)).isEqualTo(Map.of("launch", 6, "wait", 2));
    }

    @OnEveryGpu
    void aKnownPlanServesOtherGridsAndNoOtherLayout(Device device) {
        SolverKernels kernels = SolverKernels.on(device);
        Random random = new Random(1);
        for (int round = 0; round < 60; round++) {
            double[] all = random.doubles(100).toArray();
            int from = random.nextInt(3);
            int step = 1 + random.nextInt(2);
            int length = 16 + 16 * random.nextInt(2);
            double factor = round;
            try (Grid<double[]> grid = device.copyOf(all)) {
                Grid<double[]> part = grid.slice(0, from, from + step * length, step);
                assertThat(kernels.add(part, factor, part).toArray())
                        .isEqualTo(IntStream.range(0, length)
                                .mapToDouble(i -> Solver.add(all, factor, all, from + step * i))
                                .toArray());
            }
        }
    }

    /** OpenCL is no double, even where the JVM has one. */
    static void requireDouble(Device device) {
        assumeTrue(DriverDouble.countsTraffic() && device.name().contains("double"), "needs a double");
    }

    private static void assertOneLaunchAndOneWait(Runnable reduction) {
        assertThat(calls(reduction)).isEqualTo(Map.of("launch", 1, "wait", 1));
    }

    /** Of the work's second run. */
    private static Map<String, Integer> calls(Runnable work) {
        work.run();
        DriverDouble.calls();
        work.run();
        return DriverDouble.calls().entrySet().stream()
                .collect(Collectors.toMap(
                        call -> call.getKey()
                                .replaceFirst(".*LaunchKernel", "launch")
                                .replaceFirst(".*StreamSynchronize", "wait"),
                        Map.Entry::getValue));
    }
}
