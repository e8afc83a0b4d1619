package dev.heddle.it.build;

import static dev.heddle.it.build.KernelProject.amd;
import static dev.heddle.it.build.KernelProject.cuda;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.it.support.ChildProcess;
import dev.heddle.it.support.Tools;
import dev.heddle.toolchain.BuildFailure;
import dev.heddle.toolchain.Request;
import dev.heddle.toolchain.compiler.Dialect;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The plugin's build with the real compilers, in a directory with spaces in its name. */
class GpuBuildIT {
    private static final String CUDA_RUNTIME = "org/bytedeco/cuda/linux-x86_64/libcudart.so.12";
    private static final int ELF_MACHINE_CUDA = 190;
    private static final int ELF_MACHINE_AMDGPU = 224;

    @TempDir
    Path directory;

    private KernelProject project;

    @BeforeEach
    void copySample() throws IOException {
        project = KernelProject.ofSample(directory.resolve("my project"));
    }

    @Test
    void buildsCubinsAndPtxAndBundlesTheCudaRuntime() throws Exception {
        Needs.nvrtc();
        project.build(cuda("on", "sm_80", "compute_75"), amd("off"));

        assertThat(elfMachine(project.file(".sm_80.cubin"))).isEqualTo(ELF_MACHINE_CUDA);
        assertThat(project.file(".compute_75.ptx"))
                .content()
                .contains(".target sm_75")
                .doesNotContain("\0");
        assertThat(project.file(".binaries")).content().matches("compute_75 \\p{XDigit}+\nsm_80 \\p{XDigit}+\n");
        assertThat(project.classes().resolve(CUDA_RUNTIME)).isNotEmptyFile();
    }

    @Test
    void compilesOnlyWhatChangedAndRemovesWhatIsStale() throws Exception {
        Needs.nvrtc();
        project.build(cuda("on", "sm_80", "compute_75"), amd("off"));
        FileTime longAgo = FileTime.fromMillis(0);
        Files.setLastModifiedTime(project.file(".cubin"), longAgo);
        Path ofOlderSource = Files.writeString(project.kernels().resolve("halve-0.0123abcd.sm_80.cubin"), "old");

        project.build(cuda("on", "sm_80"), amd("off"));
        assertThat(project.log).contains("Binaries: 0 compiled, 1 from the cache");
        assertThat(ofOlderSource).doesNotExist();
        assertThat(Files.getLastModifiedTime(project.file(".cubin"))).isEqualTo(longAgo);
        assertThat(project.files(".ptx")).isEmpty();
        assertThat(project.file(".binaries")).content().matches("sm_80 \\p{XDigit}+\n");

        project.edit(".cu", source -> source + "\nextern \"C\" __global__ void added() {}\n");
        project.build(cuda("on", "sm_80"), amd("off"));
        assertThat(project.log).contains("Binaries: 1 compiled, 0 from the cache");
        assertThat(project.usageTable()).content().contains("Sample.halve\tsm_80\tadded\t");

        project.build(cuda("off"), amd("off"));
        assertThat(project.files(".cubin")).isEmpty();
        assertThat(project.files(".binaries")).isEmpty();
        assertThat(project.classes().resolve(CUDA_RUNTIME)).doesNotExist();
    }

    @Test
    void aKernelThatOnlyMovedInItsFileIsNotCompiledAgain() throws Exception {
        Needs.nvrtc();
        Needs.mavenClang();
        KernelProject fresh = KernelProject.ofSample(directory.resolve("elsewhere"));
        Request cpu = KernelProject.cpu("on", "linux-x86_64-avx2");
        project.build(cpu, cuda("on", "sm_90"), amd("on", "gfx942"));
        for (KernelProject moved : List.of(project, fresh)) {
            for (String source : List.of(".c", ".cu", ".hip")) {
                assertThat(moved.file(source)).content().contains("#line " + Sample.LINE);
                moved.edit(source, text -> text.replace("#line " + Sample.LINE, "#line " + (Sample.LINE + 7)));
            }
            moved.build(cpu, cuda("on", "sm_90"), amd("on", "gfx942"));
        }

        assertThat(project.log).contains("Binaries: 0 compiled, 3 from the cache");
        for (String binary : List.of("avx2.so", ".cubin", ".hsaco")) {
            assertThat(project.file(binary)).hasSameBinaryContentAs(fresh.file(binary));
        }
    }

    @Test
    void binariesDoNotDependOnWhereTheyAreBuilt() throws Exception {
        Needs.nvrtc();
        Needs.mavenClang();
        KernelProject other = KernelProject.ofSample(directory.resolve("elsewhere"));
        project.build(cuda("on", "sm_90"), amd("on", "gfx942"));
        other.build(cuda("on", "sm_90"), amd("on", "gfx942"));

        assertThat(elfMachine(project.file(".hsaco"))).isEqualTo(ELF_MACHINE_AMDGPU);
        assertThat(other.file(".hsaco")).hasSameBinaryContentAs(project.file(".hsaco"));
        assertThat(other.file(".cubin")).hasSameBinaryContentAs(project.file(".cubin"));
    }

    @Test
    void onlyFastMathLetsTheCompilerFuse() throws Exception {
        Needs.nvrtc();
        project.edit(".cu", source -> "extern \"C\" __global__ void fuse(float* x) { x[0] = x[1] * x[2] + x[3]; }");
        project.build(cuda("on", "compute_75"), amd("off"));
        assertThat(project.file(".ptx")).content().contains("mul.rn.f32").doesNotContain("fma.");

        project.edit(".kernel", text -> text.replaceFirst("(?i)(fast-?math)=false", "$1=true"));
        project.build(cuda("on", "compute_75"), amd("off"));
        assertThat(project.file(".ptx")).content().contains("fma.rn.f32");
    }

    @Test
    void nvccStandsInForNvrtc() throws Exception {
        Needs.nvrtc();
        Path nvcc = Tools.program("nvcc");
        project.build(Request.parse(Dialect.CUDA, "on", List.of("sm_90"), nvcc.toString()), amd("off"));

        assertThat(project.log).contains("Compiling 1 kernel for sm_90 with " + nvcc);
        assertThat(elfMachine(project.file(".sm_90.cubin"))).isEqualTo(ELF_MACHINE_CUDA);
    }

    @Test
    void errorsPointAtTheJavaLine() throws Exception {
        Needs.nvrtc();
        Needs.mavenClang();
        Path java = KernelProject.SOURCE_ROOT.resolve("dev/heddle/it/build/Sample.java");
        assertThat(Files.readAllLines(java).get(Sample.LINE - 1)).contains("return a[i]");
        UnaryOperator<String> damage =
                source -> source.replaceFirst("#line " + Sample.LINE + "\\b.*\n", "$0unheardOf(); ");
        project.edit(".cu", damage);
        project.edit(".hip", damage);

        String place = java + ":[" + Sample.LINE + "] kernel Sample.halve: ";
        assertThatThrownBy(() -> project.build(cuda("on", "sm_80", "sm_90"), amd("on", "gfx942")))
                .isInstanceOf(BuildFailure.class)
                .hasMessageContaining(place + "identifier \"unheardOf\" is undefined (sm_80, sm_90)")
                .hasMessageContaining(place + "use of undeclared identifier 'unheardOf' (gfx942)");
        assertThat(project.files(".binaries")).isEmpty();
    }

    @Test
    void anErrorWithNoLineGoesToTheKernel() throws Exception {
        Needs.nvrtc();
        project.edit(".cu", source -> source + """
                extern "C" __global__ void greedy(float* x) {
                    __shared__ float all[1 << 20];
                    all[threadIdx.x] = *x;
                    *x = all[blockIdx.x];
                }
                """);
        assertThatThrownBy(() -> project.build(cuda("on", "sm_90"), amd("off")))
                .hasMessageFindingMatch("Sample\\.java:\\[\\d+] kernel Sample\\.halve: .*too much shared data");
    }

    @Test
    void theUsageTableShowsSpills() throws Exception {
        Needs.nvrtc();
        Needs.mavenClang();
        String crowded = """
                void crowded(volatile float* x) {
                    float held[300];
                    _Pragma("unroll") for (int i = 0; i < 300; i++) held[i] = x[i];
                    _Pragma("unroll") for (int i = 0; i < 300; i++) x[i] = held[i];
                }
                """;
        project.edit(".cu", source -> source + "extern \"C\" __global__ " + crowded);
        project.edit(".hip", source -> source + "extern \"C\" __attribute__((global)) " + crowded);
        project.build(cuda("on", "sm_90"), amd("on", "gfx1100"));

        List<Usage> usages = Usage.read(project.usageTable());
        assertThat(usages).allSatisfy(usage -> assertThat(usage.registers()).isPositive());
        assertThat(usages)
                .filteredOn(usage -> usage.spilledBytes() > 0 && usage.stackBytes() > 0)
                .extracting(usage -> usage.function() + " " + usage.architecture())
                .containsExactly("crowded sm_90", "crowded gfx1100");
    }

    /** A result from the driver's cache would have no register counts. This driver ends whoever starts it. */
    @Test
    void nvrtcLeavesAnInstalledDriverAlone() throws Exception {
        Needs.nvrtc();
        Path source = Files.writeString(
                directory.resolve("driver.cpp"), "extern \"C\" int cuInit(unsigned) { __builtin_exit(1); }");
        ChildProcess.of(Tools.program("g++"), "-shared", "-fPIC", source, "-o", directory.resolve("libcuda.so.1"))
                .run()
                .success();
        project.environment.put("LD_LIBRARY_PATH", directory.toString());
        project.build(cuda("on", "sm_90"), amd("off"));

        assertThat(Usage.read(project.usageTable())).isNotEmpty().allMatch(usage -> usage.registers() > 0);
    }

    @Test
    void nothingIsResolvedWithoutKernels() throws Exception {
        Files.delete(project.file(".kernel"));
        project.build(cuda("on", "sm_90"), amd("on", "gfx942"));

        assertThat(project.resolved).isEmpty();
        assertThat(project.log).singleElement().asString().contains("No kernels", "heddle-processor");
    }

    @Test
    void driverModeBuildsWhereADriverIsFound() throws Exception {
        Needs.nvrtc();
        Files.createFile(directory.resolve("libcuda.so.1"));
        project.environment.put("LD_LIBRARY_PATH", directory.toString());
        project.build(cuda("driver", "compute_75"), amd("off"));

        assertThat(project.files(".ptx")).hasSize(1);
    }

    @Test
    void aPlatformWithoutCudaIsSkippedWithAWarningUnlessATargetIsNamed() throws Exception {
        project.system = "Mac OS X";
        project.build(cuda("on"), amd("off"));
        assertThat(project.log)
                .singleElement()
                .asString()
                .startsWith("WARNING Skipping sm_60")
                .contains("no NVRTC for Mac OS X");
        assertThat(project.resolved).isEmpty();

        assertThatThrownBy(() -> project.build(cuda("on", "sm_90"), amd("off")))
                .hasMessageContainingAll("Cannot build sm_90", "no NVRTC for Mac OS X", "the option nvcc");
    }

    @Test
    void aNamedCompilerThatIsMissingFailsTheBuild() {
        assertThatThrownBy(
                        () -> project.build(Request.parse(Dialect.CUDA, "on", List.of(), "no-such-nvcc"), amd("off")))
                .hasMessageContainingAll("Cannot build", "no-such-nvcc");
    }

    @Test
    void anArchitectureThatTheCompilerDoesNotKnowFailsTheBuild() {
        Needs.nvrtc();
        assertThatThrownBy(() -> project.build(cuda("on", "sm_90", "sm_11"), amd("off")))
                .hasMessageContaining("Cannot build sm_11: NVRTC says");
    }

    @Test
    void mistypedOptionsAreNamed() {
        assertThatThrownBy(() -> cuda("yes")).hasMessage("The option cuda is 'yes'; write on, driver or off");
        assertThatThrownBy(() -> cuda("on", "90"))
                .hasMessageContainingAll("the option cudaArchitectures", "'90'", "sm_90");
        assertThatThrownBy(() -> cuda("on", "gfx942"))
                .hasMessageContaining("gfx942 belongs in the option amdArchitectures");
    }

    @Test
    void aNewerFormatIsRefused() throws IOException {
        project.edit(".kernel", text -> text.replaceFirst("format=\\d+", "format=9999"));
        assertThatThrownBy(() -> project.build(cuda("off"), amd("off")))
                .hasMessageContainingAll("the plugin must be as new as heddle-processor", "9999");
    }

    private static int elfMachine(Path binary) throws IOException {
        ByteBuffer header = ByteBuffer.wrap(Files.readAllBytes(binary)).order(ByteOrder.LITTLE_ENDIAN);
        assertThat(header.array()).startsWith(0x7f, 'E', 'L', 'F');
        return header.getShort(18);
    }
}
