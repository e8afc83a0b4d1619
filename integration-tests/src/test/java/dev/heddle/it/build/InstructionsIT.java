package dev.heddle.it.build;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.it.support.ChildProcess;
import dev.heddle.it.support.Tools;
import dev.heddle.runtime.format.GpuModule;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The machine code of {@link Delicate}. */
class InstructionsIT {
    private static final Path KERNELS = KernelProject.TEST_KERNELS.resolve(Delicate.class.getName());

    @TempDir
    Path directory;

    @Test
    void openClUnlocksAfterADeviceWideFenceOnAmd() {
        Needs.amdDeviceLibraries();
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
