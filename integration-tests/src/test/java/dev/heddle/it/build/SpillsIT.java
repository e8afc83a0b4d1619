package dev.heddle.it.build;

import static dev.heddle.it.build.KernelProject.amd;
import static dev.heddle.it.build.KernelProject.cuda;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.it.support.ChildProcess;
import dev.heddle.it.support.Tools;
import dev.heddle.processor.HeddleProcessor;
import dev.heddle.runtime.format.Format;
import dev.heddle.toolchain.Request;
import dev.heddle.toolchain.compiler.Dialect;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** No entry of a generated stencil, or of the benchmarks' largest, spills a register or has a stack. */
class SpillsIT {
    private static final boolean LONG = Boolean.getBoolean("heddle.test.long");
    private static final int KERNELS = Integer.getInteger("heddle.test.kernels", LONG ? 120 : 6);

    /** From here on, six seeds have each rank and radius, a box, and a star of 25 floats. */
    private static final int FIRST_SEED = Integer.getInteger("heddle.test.seed", 8);

    private static final Path BENCHMARKS =
            ChildProcess.ROOT.resolve("benchmarks/target/classes").resolve(Format.ROOT);

    @TempDir
    static Path generated;

    @TempDir
    Path directory;

    @BeforeAll
    static void generate() throws IOException {
        List<String> arguments = new ArrayList<>(List.of(
                "-cp",
                System.getProperty("java.class.path"),
                "-d",
                generated.toString(),
                "-processor",
                HeddleProcessor.class.getName()));
        for (int seed = FIRST_SEED; seed < FIRST_SEED + KERNELS; seed++) {
            WideStencilWriter writer = new WideStencilWriter(seed);
            arguments.add(Files.writeString(generated.resolve(writer.name() + ".java"), writer.source())
                    .toString());
        }
        ByteArrayOutputStream messages = new ByteArrayOutputStream();
        int status =
                ToolProvider.getSystemJavaCompiler().run(null, messages, messages, arguments.toArray(String[]::new));
        assertThat(status).as(messages.toString(StandardCharsets.UTF_8)).isZero();
    }

    @Test
    void generatedStencilsFitOnNvidia() throws Exception {
        Needs.nvrtc();
        assertFit(generatedStencils(), KERNELS, cuda("on", "sm_90"), amd("off"));
    }

    @Test
    @EnabledIfSystemProperty(named = "heddle.test.long", matches = "true")
    void generatedStencilsFitUnderNvccToo() throws Exception {
        Request nvcc = Request.parse(
                Dialect.CUDA, "on", List.of("sm_90"), Tools.program("nvcc").toString());
        assertFit(generatedStencils(), KERNELS, nvcc, amd("off"));
    }

    @Test
    void generatedStencilsFitOnAmd() throws Exception {
        Needs.mavenClang();
        assertFit(generatedStencils(), KERNELS, cuda("off"), amd("on", "gfx942"));
    }

    @Test
    void aBodyWithManyLiveValuesFitsOnNvidia() throws Exception {
        Needs.nvrtc();
        assertFit(benchmarks("latency.Euler/"), 1, cuda("on", "sm_90"), amd("off"));
    }

    @Test
    void manyArgumentsTakeNoStackOnAmd() throws Exception {
        Needs.mavenClang();
        assertFit(
                benchmarks("everyday.Seismic/advance-", "everyday.Lattice/flow-"), 2, cuda("off"), amd("on", "gfx942"));
    }

    private KernelProject generatedStencils() throws IOException {
        return new KernelProject(directory, generated.resolve(Format.ROOT));
    }

    private KernelProject benchmarks(String... kernels) throws IOException {
        Tools.require(Files.isDirectory(BENCHMARKS), "the classes of the module benchmarks, which -pl has left out");
        KernelProject project = new KernelProject(
                directory,
                BENCHMARKS,
                List.of(kernels).stream().map("dev.heddle.benchmarks."::concat).toArray(String[]::new));
        project.cache = ChildProcess.ROOT.resolve("benchmarks/target/heddle/cache");
        return project;
    }

    private static void assertFit(KernelProject project, int kernels, Request cuda, Request amd) throws Exception {
        project.build(cuda, amd);
        List<Usage> usages = Usage.read(project.usageTable());
        assertThat(usages)
                .filteredOn(usage -> usage.function().endsWith("_general"))
                .hasSize(kernels);
        assertThat(usages)
                .filteredOn(usage -> usage.spilledBytes() > 0 || usage.stackBytes() > 0)
                .isEmpty();
    }
}
