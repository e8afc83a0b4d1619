package dev.heddle.runtime.driver;

import java.util.List;
import java.util.Set;

/**
 * The options under which each vendor's compiler keeps Java's arithmetic, at build time and at run time alike. Only
 * {@code @FastMath} lets a compiler fuse a multiplication with an addition.
 */
public final class CompilerOptions {
    private CompilerOptions() {}

    /** For NVRTC and nvcc. */
    public static List<String> cuda(boolean fastMath) {
        return List.of("--std=c++17", "--fmad=" + fastMath, "--ftz=false", "--prec-div=true", "--prec-sqrt=true");
    }

    /** For clang, hipcc and hiprtc. */
    public static List<String> hip(boolean fastMath) {
        return List.of(
                "-std=c++17",
                "-O3",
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
