package dev.heddle.it.build;

import static dev.heddle.it.build.KernelProject.amd;
import static dev.heddle.it.build.KernelProject.cuda;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.it.support.ChildProcess;
import dev.heddle.it.support.Tools;
import dev.heddle.maven.build.Request;
import dev.heddle.maven.toolchain.Dialect;
import dev.heddle.runtime.format.GpuModule;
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

    @Test
    void openClUnlocksAfterADeviceWideFenceOnAmd() {
        Needs.amdToolchain();
        String libraries = "--rocm-device-lib-path=" + System.getenv("HIP_DEVICE_LIB_PATH");
        String code = lockUnderOpenCl("--target=amdgcn-amd-amdhsa", "-mcpu=gfx90a", libraries);
        // The two components are stored, those stores are waited for, and then the lock is released.
        String swap = "global_atomic_swap ";
        String between = "(?:(?!_atomic_).)*";
        assertThat(code)
                .contains(GpuModule.DEVICE_FENCE_MARKER)
                .containsPattern("(?s)" + swap + between + swap + between
                        + "s_waitcnt vmcnt\\(0\\)[^\\n]*\\s+buffer_wbinvl1" + between + swap);
    }

    @Test
    void openClUnlocksAfterADeviceWideFenceOnNvidia() {
        assertThat(lockUnderOpenCl("--target=nvptx64-nvidia-nvcl"))
                .contains(GpuModule.DEVICE_FENCE_MARKER)
                .containsPattern("(?s)atomic_cmpxchg.*membar\\.gl;.*atomic_xchg.*membar\\.gl;.*atomic_xchg");
    }

    @Test
    void anUnknownOpenClCompilerClaimsNoSuchFence() {
        assertThat(lockUnderOpenCl("--target=spir64", "-emit-llvm"))
                .contains("mem_fence")
                .doesNotContain(GpuModule.DEVICE_FENCE_MARKER);
    }

    private static String lockUnderOpenCl(Object... target) {
        return ChildProcess.of(Tools.program("clang-19"), "-cl-std=CL1.2", "-w", "-O3", "-S", "-o", "-")
                .with(target)
                .with(KERNELS.resolve("place-0.cl"))
                .run()
                .success();
    }
}
