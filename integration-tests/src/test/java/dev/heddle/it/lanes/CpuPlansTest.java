package dev.heddle.it.lanes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.it.support.Cpus;
import dev.heddle.it.support.OnTheCpu;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Region;
import dev.heddle.runtime.format.CpuModule;
import dev.heddle.runtime.format.CpuModule.Schedule;
import dev.heddle.runtime.format.DescriptorReader;
import dev.heddle.runtime.format.Format;
import dev.heddle.runtime.format.KernelFacts;
import dev.heddle.runtime.format.SlowPath;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;

/** What the compiler and the planner make of kernels, which their results cannot show. */
class CpuPlansTest {
    @Test
    void loopsAndFailingOperatorsGetVectors() throws IOException {
        for (String kernel : List.of("filter", "window", "firstAbove")) {
            assertThat(gang(kernel, Schedule.MASKED).lanes()).as(kernel).isGreaterThanOrEqualTo(16);
            assertThat(slowPaths(kernel)).as(kernel).isEmpty();
        }
        assertThat(gang("balance", Schedule.FOLD_ALONG).lanes()).isEqualTo(16);
    }

    @Test
    void aProductKeepsSeveralRowsOfTotalsInLanes() throws IOException {
        assertThat(gang("product", Schedule.MASKED_FOLD)).isEqualTo(new CpuModule.Gang(1, 16, 0, 4));
        assertThat(slowPaths("product")).isEmpty();
    }

    @Test
    void channelsJoinTheirRows() throws IOException {
        assertThat(module("soften").element().joinsRows()).isTrue();
        assertThat(module("product").element().joinsRows()).isFalse();
    }

    @Test
    void whatGoesByLaneIsNamed() throws IOException {
        assertThat(slowPaths("sparse")).anyMatch(cause -> cause.startsWith("vector is read a cell at a time"));
        assertThat(slowPaths("tally")).singleElement().asString().contains("an element at a time", "2048 cells");
    }

    @OnTheCpu
    void aFewElementsShareThreadsIfTheyLoop() {
        assertThat(wakesThreads((device, kernels) -> kernels.next(device.copyOf(new int[256]))))
                .isFalse();
        assertThat(wakesThreads((device, kernels) -> kernels.within(Region.of(256))
                        .filter(device.copyOf(new float[9000]), device.copyOf(new float[4000]))))
                .isTrue();
        assertThat(wakesThreads(
                        (device, kernels) -> kernels.within(Region.of(256)).window(device.copyOf(new int[300]), 0)))
                .isTrue();
    }

    private static boolean wakesThreads(BiConsumer<Device, GangsKernels> call) {
        try (Cpus cpus = new Cpus("threads=2")) {
            Set<Thread> before = Thread.getAllStackTraces().keySet();
            cpus.each(device -> call.accept(device, GangsKernels.on(device)));
            Set<Thread> started = new HashSet<>(Thread.getAllStackTraces().keySet());
            started.removeAll(before);
            return started.stream().anyMatch(thread -> thread.getName().equals("heddle-cpu"));
        }
    }

    private static CpuModule.Gang gang(String kernel, Schedule schedule) throws IOException {
        return module(kernel).entries().stream()
                .filter(entry -> entry.schedule() == schedule)
                .findFirst()
                .orElseThrow(() -> new AssertionError(kernel + " has no " + schedule))
                .gang();
    }

    private static CpuModule module(String kernel) throws IOException {
        return DescriptorReader.read(file(kernel, Format.DESCRIPTOR_SUFFIX)).cpu();
    }

    private static List<String> slowPaths(String kernel) throws IOException {
        return KernelFacts.read(file(kernel, KernelFacts.SUFFIX)).slowPaths().stream()
                .filter(path -> path.calls() == SlowPath.Calls.NATIVE)
                .map(SlowPath::cause)
                .toList();
    }

    private static String file(String kernel, String suffix) throws IOException {
        String name = "/" + Format.resource(Gangs.class.getName() + "/" + kernel + "-0", suffix);
        try (InputStream in = Gangs.class.getResourceAsStream(name)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
