package dev.heddle.it.build;

import static dev.heddle.it.build.KernelProject.amd;
import static dev.heddle.it.build.KernelProject.cuda;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.it.support.ChildProcess;
import dev.heddle.it.support.Tools;
import dev.heddle.toolchain.Request;
import dev.heddle.toolchain.compiler.Dialect;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which compiler makes AMD code objects, with ROCm and without, and what it makes. */
class AmdBuildIT {
    private static final Path KERNELS = KernelProject.TEST_KERNELS.resolve(Delicate.class.getName());
    private static final List<String> DEFAULTS = List.of("gfx90a", "gfx942", "gfx1100", "gfx1200", "gfx1201");

    @TempDir
    Path directory;

    @Test
    void everyDefaultArchitectureIsBuiltWithNothingInstalled() throws Exception {
        KernelProject project = withNothingInstalled("root-", "place-");
        project.build(cuda("off"), amd("on"));

        assertThat(project.log.get(0)).endsWith(String.join(", ", DEFAULTS) + " with clang from Maven");
        for (String architecture : DEFAULTS) {
            List<Path> binaries = project.files(architecture + ".hsaco");
            assertThat(binaries).hasSize(2);
            for (Path binary : binaries) {
                assertThat(llvm("readelf", "--notes", binary)).contains("amdgcn-amd-amdhsa--" + architecture);
                assertThat(llvm("nm", "--undefined-only", binary)).isBlank();
            }
            assertThat(llvm("objdump", "--disassemble", binaries.get(1)))
                    .contains("v_rsq_f64", "v_fma_f64")
                    .doesNotContain("v_sqrt_f64");
        }
    }

    @Test
    void aKernelThatNeedsTheMissingLibrariesGetsANoteAndTheOthersTheirCode() throws Exception {
        KernelProject project = withNothingInstalled("root-", "wave-");
        project.build(cuda("off"), amd("on", "gfx1201"));

        assertThat(project.files(".hsaco")).singleElement().asString().contains("root-");
        assertThat(project.log.get(0))
                .startsWith("WARNING Skipping gfx1201 for Delicate.wave (sin)")
                .contains("ROCm's device libraries", "the option amdDeviceLibraries", "hiprtc");
    }

    @Test
    void withTheLibrariesItGetsCodeToo() throws Exception {
        Needs.amdDeviceLibraries();
        KernelProject project = new KernelProject(directory, KERNELS, "wave-");
        project.build(cuda("off"), amd("on", "gfx1201"));

        assertThat(llvm("nm", "--undefined-only", project.file(".hsaco"))).isBlank();
    }

    /** Debian's hipcc is clang 15, which does not round a square root correctly. */
    @Test
    void anOldHipccIsPassedOverUnlessItIsNamed() throws Exception {
        Needs.amdDeviceLibraries();
        Path hipcc = Files.createDirectory(directory.resolve("bin")).resolve("hipcc");
        Files.writeString(hipcc, "#!/bin/sh\nexec " + Tools.program("clang-15") + " -nogpulib \"$@\"\n");
        assertThat(hipcc.toFile().setExecutable(true)).isTrue();
        KernelProject project = new KernelProject(directory, KERNELS, "root-", "wave-");
        project.environment.put("ROCM_PATH", directory.toString());

        project.build(cuda("off"), amd("on", "gfx90a"));
        assertThat(project.files(".hsaco")).hasSize(2);
        assertThat(project.log).noneMatch(line -> line.contains("hipcc"));

        Request named = Request.parse(Dialect.HIP, "on", List.of("gfx90a"), hipcc.toString());
        assertThatThrownBy(() -> project.build(cuda("off"), named))
                .hasMessageContainingAll("Cannot build gfx90a", "square roots need clang 18 or later");
    }

    @Test
    void windowsDoesNotFetchItsLargeClangForTheDefaults() throws Exception {
        KernelProject project = withNothingInstalled("root-");
        project.system = "Windows 11";
        project.build(cuda("off"), amd("on"));
        assertThat(project.log)
                .singleElement()
                .asString()
                .startsWith("Skipping gfx90a")
                .endsWith("found neither hipcc nor clang");
        assertThat(project.resolved).isEmpty();
    }

    @Test
    void aNamedArchitectureFailsTheBuildOnAHostWithNoCompiler() throws Exception {
        KernelProject project = withNothingInstalled("root-");
        project.processor = "riscv64";
        assertThatThrownBy(() -> project.build(cuda("off"), amd("on", "gfx942")))
                .hasMessageContainingAll("Cannot build gfx942", "Maven has no clang", "the option amdCompiler");
    }

    private KernelProject withNothingInstalled(String... kernels) throws IOException {
        Tools.requireLinux();
        KernelProject project = new KernelProject(directory, KERNELS, kernels);
        project.environment.keySet().removeIf("PATH"::equalsIgnoreCase);
        project.environment.put("ROCM_PATH", directory.toString());
        project.amdDeviceLibraries = Optional.of(directory);
        return project;
    }

    private static String llvm(String tool, String option, Path binary) {
        return ChildProcess.of(Tools.program("llvm-" + tool + "-19"), option, binary)
                .run()
                .success();
    }
}
