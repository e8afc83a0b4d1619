package dev.heddle.it.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.heddle.it.support.Forcing;
import dev.heddle.it.support.IdleGpu;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import dev.heddle.runtime.backend.Backend;
import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.driver.Program;
import dev.heddle.runtime.format.CompiledKernel;
import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.format.KernelDescriptor;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the planners make of a call on a device with an H100's limits, when nothing is forced. */
class ScheduleChoiceTest {
    /** By the last word of an entry's name, the local memory that its code reports. */
    private final Map<String, Integer> localBytes = new HashMap<>();

    private final IdleGpu gpu = new IdleGpu() {
        @Override
        public Program load(CompiledKernel kernel) {
            return function -> localBytes.isEmpty()
                    ? this
                    : new IdleGpu() {
                        @Override
                        public int localBytes() {
                            return localBytes.getOrDefault(function.substring(function.lastIndexOf('_') + 1), 0);
                        }
                    };
        }
    };
    private final Backend backend = gpu.backend();

    @ParameterizedTest
    @CsvSource({
        "plate, 8192 8192, 1, direct",
        "plate, 8192 8192, 64, temporal",
        "plate, 8191 8191, 64, temporal",
        "plate, 1000000 16, 64, resident",
        "plate, 32 32, 64, resident",
        "block, 512 512 512, 1, direct",
        "block, 512 512 512, 48, temporal",
        "box, 512 512 512, 1, stream",
        "box, 64 64 64, 1, shuffle",
        "box, 511 511 511, 1, stream",
        "box, 511 511 511, 16, stream",
        "star, 512 512 512, 1, vector-scatter",
        "line, 100000000, 64, resident"
    })
    void theShapeAndTheStepsPickTheSchedule(String kernel, String shape, int steps, String expected)
            throws IOException {
        Launch launch = launch(kernel, shape);
        Runnable call = steps == 1 ? () -> backend.run(launch) : () -> backend.steps(launch, steps);
        assertThat(Forcing.used("", call)).containsExactly(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "plate, 8192 8192, 64, direct",
        "plate, 32 32, 64, direct",
        "box, 64 64 64, 1, stream",
        "box, 511 511 511, 16, stream"
    })
    void aProcessorIsSparedBarriers(String kernel, String shape, int steps, String expected) throws IOException {
        gpu.poseAsProcessor();
        theShapeAndTheStepsPickTheSchedule(kernel, shape, steps, expected);
    }

    @ParameterizedTest
    @CsvSource({"1, strided", "16, bricks"})
    void aLineReshapedToAnOddWidthHasNoAlignedRows(int steps, String expected) throws IOException {
        Launch padded = launch("box", "511 511 511");
        List<View> cube = List.of(
                grid(padded.arrays().get(0).type(), new int[] {511 * 511 * 511}).reshape(511, 511, 511));
        Launch launch = new Launch(padded.kernel(), cube, padded.scalars(), cube, padded.space());
        Runnable call = steps == 1 ? () -> backend.run(launch) : () -> backend.steps(launch, steps);
        assertThat(Forcing.used("", call)).containsExactly(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "plate, 8192 8192, 64, temporal resident, direct",
        "plate, 8192 8192, 1, direct, shuffle",
        "box, 512 512 512, 1, stream, shuffle",
        "box, 64 64 64, 1, direct shuffle, stream",
        "box, 512 512 512, 1, direct shuffle stream, strided",
        "box, 512 512 512, 1, direct shuffle stream strided, general",
        "box, 512 512 512, 1, general stream, stream"
    })
    void anEntryThatSpillsIsPassedOverWhereAnotherServes(
            String kernel, String shape, int steps, String spilling, String expected) throws IOException {
        Stream.of(spilling.split(" ")).forEach(entry -> localBytes.put(entry, 20));
        theShapeAndTheStepsPickTheSchedule(kernel, shape, steps, expected);
    }

    @ParameterizedTest
    @CsvSource({"64, resident", "512, general"})
    void aLocalArrayIsNoSpill(int reported, String expected) throws IOException {
        localBytes.put("resident", reported);
        localBytes.put("strided", 1 << 20);
        localBytes.put("direct", 1 << 20);
        localBytes.put("shuffle", 1 << 20);
        theShapeAndTheStepsPickTheSchedule("tally", "1000", 64, expected);
    }

    @ParameterizedTest
    @CsvSource({
        "looped, 768 768, tiled",
        "looped, 64 64, tiled",
        "looped, 1000000 1, general",
        "folded, 768 768 768, tiled",
        "folded, 4096 1 4096, tree",
        "pull, 4096, tiled"
    })
    void operandsAreSharedUnlessTheOutputIsTooThinForTiles(String kernel, String shape, String expected)
            throws IOException {
        Launch launch = launch(Products.class, kernel, shape);
        assertThat(Forcing.used("", () -> backend.run(launch))).contains(expected);
    }

    @ParameterizedTest
    @CsvSource({"1080 1920 3, short-rows", "1080 1920 4, short-rows", "1080 1920 20, general", "1080 1920 64, stream"})
    void fewChannelsAreTakenAsLines(String shape, String expected) throws IOException {
        Launch launch = launch(Pixels.class, "blur", shape);
        assertThat(Forcing.used("", () -> backend.run(launch))).containsExactly(expected);
    }

    /** The device has 132 multiprocessors. */
    @ParameterizedTest
    @CsvSource({
        "flight, 100, 100",
        "flight, 4096, 128",
        "flight, 16384, 512",
        "flights, 4096 1, 128",
        "flights, 16384 2, 1024"
    })
    void fewCostlyElementsSpreadOverTheDevice(String kernel, String shape, int blocks) throws IOException {
        backend.run(launch(Pixels.class, kernel, shape));
        assertThat(gpu.firstBlocks).isEqualTo(blocks);
    }

    @Test
    void aLongFoldIntoOneTileSpreadsOverTheDevice() throws IOException {
        backend.run(launch(Products.class, "folded", "64 64 1000000"));
        assertThat(gpu.firstBlocks).isBetween(132, 264);
    }

    @ParameterizedTest
    @CsvSource({
        "plate, 16 16, 1",
        "plate, 256 256, 125",
        "plate, 1024 1024, 125",
        "line, 1000, 64",
        "block, 32 32 32, 500"
    })
    void aSmallGridTakesAThousandStepsInFewLaunches(String kernel, String shape, int most) throws IOException {
        backend.steps(launch(kernel, shape), 1000);
        System.out.println("1000 steps of " + shape + ": " + gpu.launches + " launches");
        assertThat(gpu.launches).isBetween(1, most);
    }

    @ParameterizedTest
    @CsvSource({"plate, temporal", "plate, resident", "plate, bricks", "plate, stream", "wave, direct"})
    void aLaunchAllocatesNothing(String kernel, String strategy) throws IOException {
        Launch launch = launch(kernel, "512 512");
        Forcing.each(List.of(strategy), () -> {
            backend.steps(launch, 1024);
            int allocations = gpu.allocations;
            long shortCall = garbage(() -> backend.steps(launch, 1024));
            gpu.launches = 0;
            long longCall = garbage(() -> backend.steps(launch, 1024 * 1024 / 8));
            assertThat(gpu.allocations).isEqualTo(allocations);
            // The least object takes 16 bytes.
            assertThat(longCall - shortCall).isLessThan(4L * gpu.launches);
        });
    }

    @OnEveryGpu
    void nothingIsAllocatedOnTheWayToTheDriverEither(Device device) {
        Grid<float[][]> u = device.zeros(float[][].class, 4, 4);
        SteppersKernels kernels = SteppersKernels.on(device);
        Forcing.each(List.of("direct"), () -> {
            kernels.plateSteps(500, u);
            long extra = garbage(() -> kernels.plateSteps(510, u)) - garbage(() -> kernels.plateSteps(10, u));
            assertThat(extra).isLessThan(4 * 500);
        });
    }

    private View grid(ElementType type, int[] shape) {
        return View.dense(backend.allocate(type, shape, false), shape);
    }

    private static long garbage(Runnable call) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = threads.getCurrentThreadAllocatedBytes();
        call.run();
        return threads.getCurrentThreadAllocatedBytes() - before;
    }

    private Launch launch(String name, String extents) throws IOException {
        return launch(Steppers.class, name, extents);
    }

    /** Into the states, or into a new grid if there are none. Each array has the first extents of the index space. */
    private Launch launch(Class<?> owner, String name, String extents) throws IOException {
        int[] shape = Stream.of(extents.split(" ")).mapToInt(Integer::parseInt).toArray();
        CompiledKernel kernel = IdleGpu.kernel(owner, name);
        KernelDescriptor descriptor = kernel.descriptor();
        List<View> arrays = descriptor.arrays().stream()
                .map(array -> grid(array.type(), Arrays.copyOf(shape, array.rank())))
                .toList();
        List<View> outputs = descriptor.results().stream()
                .map(result -> result.state().isPresent()
                        ? arrays.get(result.state().getAsInt())
                        : grid(
                                result.type(),
                                Arrays.stream(descriptor.keptIndices())
                                        .map(axis -> shape[axis])
                                        .toArray()))
                .toList();
        int[] lower = descriptor.indices().stream()
                .mapToInt(KernelDescriptor.Index::margin)
                .toArray();
        int[] upper = IntStream.range(0, shape.length)
                .map(axis -> shape[axis] - lower[axis])
                .toArray();
        return new Launch(kernel, arrays, new long[descriptor.scalars().size()], outputs, new Box(lower, upper));
    }
}
