package dev.heddle.it.build;

import static dev.heddle.it.build.KernelProject.amd;
import static dev.heddle.it.build.KernelProject.cuda;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.it.support.ChildProcess;
import dev.heddle.it.support.Tools;
import dev.heddle.maven.build.Request;
import dev.heddle.maven.toolchain.Dialect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The machine code of {@link Delicate}. */
class InstructionsIT {
    private static final Path KERNELS = KernelProject.TEST_KERNELS.resolve(Delicate.class.getName());

    @TempDir
    Path directory;

    /** Debian's hipcc is clang 15, and a hipcc is tried first. */
    @Test
    void anAmdCompilerWithAnInexactRootIsPassedOverOrRefused() throws Exception {
        Needs.amdToolchain();
        Path hipcc = Files.createDirectory(directory.resolve("bin")).resolve("hipcc");
        Files.writeString(hipcc, "#!/bin/sh\nexec " + Tools.program("clang-15") + " -nogpulib \"$@\"\n");
        assertThat(hipcc.toFile().setExecutable(true)).isTrue();
        KernelProject project = new KernelProject(directory, KERNELS, "root-");
        project.environment.put("ROCM_PATH", directory.toString());

        project.build(cuda("off"), amd("on", "gfx90a"));
        assertThat(ChildProcess.of(Tools.program("llvm-objdump-19"), "--disassemble", project.file(".hsaco"))
                        .run()
                        .success())
                .contains("v_rsq_f64", "v_fma_f64")
                .doesNotContain("v_sqrt_f64");

        Request named = Request.parse(Dialect.HIP, "on", List.of("gfx90a"), hipcc.toString());
        assertThatThrownBy(() -> project.build(cuda("off"), named))
                .hasMessageContainingAll("Cannot build gfx90a", "square roots need clang 18 or later");
    }
}
