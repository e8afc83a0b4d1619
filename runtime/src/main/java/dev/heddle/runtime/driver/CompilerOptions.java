package dev.heddle.runtime.driver;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * The options under which each vendor's compiler keeps Java's arithmetic, at build time and at run time alike. Only
 * {@code @FastMath} lets a compiler fuse a multiplication with an addition.
 */
public final class CompilerOptions {
    /** Native code cannot report a stack overflow. The JVM keeps 28 KiB free for it on Windows, and more elsewhere. */
    public static final int MAX_CPU_FRAME_BYTES = 24 << 10;

    private CompilerOptions() {}

    /** For clang, to make a library that needs no other out of C source, which sets contraction itself. */
    public static List<String> cpu(Binary target) {
        CpuPlatform platform = target.platform().orElseThrow();
        List<String> options = new ArrayList<>(List.of(
                "--target=" + platform.triple(),
                "-std=gnu17",
                "-O2",
                "-ffreestanding",
                "-fno-builtin",
                "-fno-math-errno",
                "-fno-strict-aliasing",
                "-fno-stack-protector",
                // Without one, spilled vectors are not aligned, and one that crosses a page costs more than a whole
                // loop.
                "-fno-omit-frame-pointer",
                "-fno-vectorize",
                "-fno-slp-vectorize",
                "-fvisibility=hidden",
                // Older drivers refuse this value, which their compilers know.
                "-Xclang",
                "-ffp-contract=fast-honor-pragmas",
                "-Wframe-larger-than=" + MAX_CPU_FRAME_BYTES,
                "-Werror=frame-larger-than",
                // Vectors wider than the registers are passed only between functions of one library.
                "-Wno-psabi",
                "-nostdinc",
                "-nostdlib",
                "-shared"));
        if (platform.instructionSets().contains(InstructionSet.NEON)) {
            options.add("-mno-outline-atomics");
        } else if (target.instructions().isEmpty()) {
            options.add("-march=x86-64");
        } else if (target.instructions().get() == InstructionSet.AVX2) {
            options.add("-march=x86-64-v3");
        } else {
            options.addAll(List.of("-march=x86-64-v4", "-mprefer-vector-width=512"));
        }
        options.addAll(
                switch (platform.os()) {
                    case LINUX -> List.of("-fPIC", "-Wl,-z,defs,-z,noexecstack");
                    case MACOS -> List.of("-fPIC", "-fno-stack-check");
                    // The JVM has already touched the pages that a probe would.
                    case WINDOWS -> List.of("-mno-stack-arg-probe", "-Wl,/noentry,/brepro,/noimplib");
                });
        return options;
    }

    /** For NVRTC and nvcc. */
    public static List<String> cuda(boolean fastMath) {
        return List.of("--std=c++17", "--fmad=" + fastMath, "--ftz=false", "--prec-div=true", "--prec-sqrt=true");
    }

    /** For clang, hipcc and hiprtc. */
    public static List<String> hip(boolean fastMath) {
        return List.of(
                "-std=c++17",
                "-O3",
                // Clang 20 would widen loops that must stay rolled, and spill their masks.
                "-fno-vectorize",
                fastMath ? "-ffp-contract=fast" : "-ffp-contract=off",
                "-fno-gpu-flush-denormals-to-zero",
                "-fhip-fp32-correctly-rounded-divide-sqrt");
    }

    /** For OpenCL, whose source turns contraction off itself. A device may refuse an option that it cannot honour. */
    public static List<String> openCl(Set<DeviceProperties.Capability> capabilities) {
        return capabilities.contains(DeviceProperties.Capability.EXACT_FLOAT_DIVIDE_AND_SQRT)
                ? List.of("-cl-std=CL1.2", "-w", "-cl-fp32-correctly-rounded-divide-sqrt")
                : List.of("-cl-std=CL1.2", "-w");
    }
}
