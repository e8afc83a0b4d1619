package dev.heddle.it.build;

import static dev.heddle.it.build.KernelProject.amd;
import static dev.heddle.it.build.KernelProject.cuda;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.it.build.CountingGpu.Counted;
import dev.heddle.it.build.SassFunction.Counts;
import dev.heddle.it.support.ChildProcess;
import dev.heddle.it.support.Tools;
import dev.heddle.runtime.backend.Backend;
import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.driver.Binary;
import dev.heddle.runtime.format.CompiledKernel;
import dev.heddle.runtime.format.Format;
import dev.heddle.runtime.format.GpuModule;
import dev.heddle.runtime.format.KernelDescriptor;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the benchmarks' stencils would issue on an H100 for one update of one cell. It prints the figures. */
class InstructionCountIT {
    private static final Path KERNELS =
            ChildProcess.ROOT.resolve("benchmarks/target/classes").resolve(Format.ROOT);
    private static final String OWNER = "dev.heddle.benchmarks.workload.FloatStencils";

    @TempDir
    static Path directory;

    private static KernelProject project;

    @BeforeAll
    static void compile() throws Exception {
        Needs.nvrtc();
        Tools.program("nvdisasm");
        Tools.require(Files.isDirectory(KERNELS), "the classes of the module benchmarks, which -pl has left out");
        project = new KernelProject(directory, KERNELS, OWNER + "/heat", OWNER + "/wave");
        project.cache = ChildProcess.ROOT.resolve("benchmarks/target/heddle/cache");
        project.build(cuda("on", "sm_90"), amd("off"));
    }

    /** The lower bounds are the floating-point operations of the methods. */
    @Test
    void fusedHeatTakesAtMost12InstructionsInTwoDimensions() throws IOException {
        assertThat(count("heat2d", 8192, 8192).instructions()).isBetween(7.0, 12.0);
    }

    @Test
    void fusedHeatTakesAtMost21InstructionsInThreeDimensions() throws IOException {
        assertThat(count("heat3d", 512, 512, 512).instructions()).isBetween(9.0, 21.0);
    }

    @Test
    void theWaveTakesAtMost65InstructionsAndLittleMoreAtAnOddWidth() throws IOException {
        Counts even = count("wave", 512, 512, 512);
        Counts odd = count("wave", 511, 511, 511);
        assertThat(even.instructions()).isBetween(33.0, 65.0);
        assertThat(odd.instructions()).isBetween(33.0, 1.15 * even.instructions());
        assertThat(odd.requests()).isBetween(1.0, 1.15 * even.requests());
    }

    /** Over as many steps as one launch can take. A warp's instruction or request counts once for each of its 32 lanes. */
    private static Counts count(String name, int... shape) throws IOException {
        String stem = OWNER + "/" + name + "-0";
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {project.classes().toUri().toURL()}, null)) {
            CompiledKernel kernel = CompiledKernel.find(loader, stem).orElseThrow();
            GpuModule module = kernel.descriptor().gpu();
            int steps = module.entries().stream()
                    .mapToInt(entry -> entry.size(GpuModule.Size.LEVELS))
                    .max()
                    .orElseThrow();
            CountingGpu gpu =
                    new CountingGpu(project.kernels().resolve(stem + new Binary("sm_90").suffix(module.hash())));
            try (Backend backend = gpu.backend()) {
                Launch launch = launch(backend, kernel, shape);
                backend.steps(launch, steps);
                Counts counts = gpu.counted.stream()
                        .map(Counted::counts)
                        .reduce(Counts.NONE, Counts::plus)
                        .times((double) SassRegisters.LANES
                                / steps
                                / (double) launch.space().size());
                print(name + " " + Arrays.toString(shape), steps, gpu.counted, counts);
                return counts;
            }
        }
    }

    private static Launch launch(Backend backend, CompiledKernel kernel, int[] shape) {
        KernelDescriptor descriptor = kernel.descriptor();
        List<View> arrays = descriptor.arrays().stream()
                .map(array -> View.dense(backend.allocate(array.type(), shape, false), shape))
                .toList();
        List<View> states = descriptor.results().stream()
                .map(result -> arrays.get(result.state().orElseThrow()))
                .toList();
        return new Launch(
                kernel, arrays, new long[descriptor.scalars().size()], states, new Box(new int[shape.length], shape));
    }

    private static void print(String name, int steps, List<Counted> launches, Counts counts) {
        Stream<String> shapes = launches.stream()
                .map(launch -> String.format(
                        Locale.ROOT,
                        "%s as %d blocks of %d threads with %d registers, %d to a multiprocessor",
                        launch.function(),
                        launch.blocks(),
                        launch.threads(),
                        launch.registers(),
                        launch.resident()));
        System.out.printf(
                Locale.ROOT,
                "Counted %s: %.1f instructions and %.2f requests a cell update, over %d step(s) by %s%n",
                name,
                counts.instructions(),
                counts.requests(),
                steps,
                String.join(" and ", shapes.toList()));
    }
}
