package dev.heddle.it.batch;

import static dev.heddle.annotations.Edge.CLAMP;
import static dev.heddle.annotations.Edge.WRAP;
import static dev.heddle.it.support.PromisedOrder.fold;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import dev.heddle.it.support.Cells;
import dev.heddle.it.support.Cpus;
import dev.heddle.it.support.OnEveryDevice;
import dev.heddle.it.support.OnTheCpu;
import dev.heddle.it.support.Primitive;
import dev.heddle.it.support.Tools;
import dev.heddle.runtime.Batch;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

@SuppressWarnings("try") // A batch need only be open.
class BatchTest {
    private static final long SEED = Long.getLong("heddle.test.seed", 1);

    private final Random random = new Random(1);

    @OnEveryDevice
    void randomProgramsGiveTheBitsOfPlainLoops(Device device) {
        for (int program = 0; program < (Tools.LONG ? 1000 : 12); program++) {
            new RandomProgram(device, SEED + program).run();
        }
    }

    @OnTheCpu
    void andSoTheyDoInTinyTiles() {
        for (long seed = SEED; seed < SEED + (Tools.LONG ? 30_000 : 200); seed++) {
            try (Device device = inTinyTiles(new Random(seed * 31))) {
                new RandomProgram(device, seed).run();
            }
        }
    }

    @OnTheCpu
    void cubesAndLinesRunInBandsAndAcrossTheirEnds() {
        for (int round = 0; round < 30; round++) {
            try (Device device = inTinyTiles(random)) {
                Twin<int[][][]> cube = Twin.of(device, (int[][][]) noise(10 + round, 40, 5));
                Twin<int[]> line = Twin.of(device, (int[]) noise(100 + round));
                try (Batch batch = device.batch()) {
                    IntStream.range(0, 6)
                            .forEach(step -> StagesKernels.on(device).cubeInto(cube.grid(), cube.grid()));
                    IntStream.range(0, 6)
                            .forEach(step -> StagesKernels.on(device).lineSteps(1, line.grid()));
                }
                for (int step = 0; step < 6; step++) {
                    int[][][] oldCube = cube.extended(2, CLAMP, WRAP, WRAP);
                    cube.set(at -> Stages.cube(oldCube, at[0] + 2, at[1] + 2, at[2] + 2));
                    int[] oldLine = line.extended(2, WRAP);
                    line.set(at -> Stages.line(oldLine, at[0] + 2));
                }
                cube.assertSame("round " + round);
                line.assertSame("round " + round);
            }
        }
    }

    /** The sum has several subtrees. Only the calling thread allocates a whole grid. */
    @OnTheCpu
    void aPipelineHoldsNoWholeIntermediateAndItsSumKeepsItsOrder() {
        int[][] cells = (int[][]) noise(3001, 700);
        try (Device device = Device.open("cpu")) {
            StagesKernels kernels = StagesKernels.on(device);
            Twin<int[][]> image = Twin.of(device, cells);
            Grid<int[][]> out = device.copyOf(cells);
            Runnable pipeline = () -> {
                try (Batch batch = device.batch();
                        Grid<int[][]> first = kernels.clamped(image.grid(), 1);
                        Grid<int[][]> second = kernels.blur(first, 2)) {
                    kernels.clampedInto(out, second, 2);
                }
            };
            kernels.clamped(kernels.blur(device.zeros(int[][].class, 1, 1), 1), 1);
            assertThat(allocated(pipeline)).isLessThan(out.size() * Integer.BYTES);

            Twin<int[][]> expected = Twin.beside(out);
            int[][] source = image.extended(2, CLAMP, CLAMP);
            expected.set(at -> Stages.mix(source, 1, at[0] + 2, at[1] + 2));
            int[][] first = expected.extended(2, CLAMP, CLAMP);
            expected.set(at -> Stages.blur(first, 2, at[0] + 2, at[1] + 2));
            int[][] second = expected.extended(2, CLAMP, CLAMP);
            expected.set(at -> Stages.mix(second, 2, at[0] + 2, at[1] + 2));
            expected.assertSame("the pipeline");
        }
        try (Device device = inTinyTiles(random);
                Batch batch = device.batch()) {
            StagesKernels kernels = StagesKernels.on(device);
            Grid<int[][]> sums = kernels.rightwards(device.copyOf(cells));
            IntStream.range(0, cells.length).forEach(y -> Arrays.parallelPrefix(cells[y], Integer::sum));
            assertThat(kernels.total(sums))
                    .isEqualTo(fold(
                            0,
                            cells.length,
                            y -> fold(0, 700, x -> Stages.total(cells, y, x), Float::sum),
                            Float::sum));
        }
    }

    @OnEveryDevice
    void wrongArgumentsThrowAtTheCallAndTheBatchGoesOn(Device device) {
        StagesKernels kernels = StagesKernels.on(device);
        Grid<int[][]> u = device.zeros(int[][].class, 4, 4);
        Grid<int[][]> other = device.zeros(int[][].class, 5, 4);
        try (Batch batch = device.batch()) {
            kernels.clampedInto(u, u, 7);
            assertThatThrownBy(() -> kernels.halvedInto(u, other, u)).isInstanceOf(IllegalArgumentException.class);
            other.close();
            assertThatThrownBy(() -> kernels.clampedInto(other, u, 0)).hasMessageContaining("closed");
        }
        assertThat(u.toArray()[3]).containsOnly(7);
    }

    @OnEveryDevice
    void onlyTheOutermostCloseWaitsAndAFailureIsThrownOnce(Device device) {
        StagesKernels kernels = StagesKernels.on(device);
        Grid<int[][]> u = device.zeros(int[][].class, 4, 4);
        Batch outer = device.batch();
        try (Batch inner = device.batch()) {
            kernels.checked(u, 0).close();
        }
        assertThatThrownBy(() -> CompletableFuture.runAsync(outer::close).join())
                .hasMessageContaining("belongs to the thread");
        assertThatThrownBy(outer::close).isInstanceOf(ArithmeticException.class);
        outer.close();
        try (Batch batch = device.batch()) {
            kernels.checkedInto(u, u, 0);
            assertThatThrownBy(u::toArray).isInstanceOf(ArithmeticException.class);
            u.fill(3);
        }
        assertThat(u.toArray()[0]).containsOnly(3);
    }

    @OnEveryDevice
    void anotherThreadFirstRunsWhatItDependsOnAndLeavesTheFailureToTheBatch(Device device) {
        StagesKernels kernels = StagesKernels.on(device);
        Grid<int[][]> u = device.zeros(int[][].class, 4, 4);
        Grid<int[][]> out = device.copyOf(u);
        Grid<int[][]> failed = device.copyOf(u);
        Batch batch = device.batch();
        kernels.clampedInto(out, u, 7);
        CompletableFuture.runAsync(() -> u.fill(1)).join();
        kernels.checkedInto(failed, u, 1);
        assertThatThrownBy(() -> CompletableFuture.supplyAsync(failed::toArray).join())
                .hasMessageContaining("another thread's call")
                .hasRootCauseInstanceOf(ArithmeticException.class);
        assertThat(CompletableFuture.supplyAsync(out::toArray).join()[2]).containsOnly(7);
        assertThatThrownBy(batch::close).isInstanceOf(ArithmeticException.class);
    }

    @OnEveryDevice
    void closingTheDeviceRunsAnOpenBatch(Device device) {
        Batch batch = device.batch();
        StagesKernels.on(device).checked(device.zeros(int[][].class, 4, 4), 0);
        assertThatThrownBy(device::close).isInstanceOf(ArithmeticException.class);
        batch.close();
        assertThatThrownBy(device::batch).hasMessageContaining("closed");
    }

    private static Device inTinyTiles(Random sizes) {
        int band = sizes.nextBoolean() ? 100 : 2 + sizes.nextInt(12);
        String tile = "1," + (1 + sizes.nextInt(30)) + "," + (1 + sizes.nextInt(6)) + "," + band;
        return new Cpus("tile=" + tile + " threads=" + (1 + sizes.nextInt(3)))
                .all()
                .get(0);
    }

    private Object noise(int... shape) {
        return Cells.filled(Primitive.INT, shape, at -> random.nextInt());
    }

    private static long allocated(Runnable calls) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = threads.getCurrentThreadAllocatedBytes();
        calls.run();
        return threads.getCurrentThreadAllocatedBytes() - before;
    }
}
