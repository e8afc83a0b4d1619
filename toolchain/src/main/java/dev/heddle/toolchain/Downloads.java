package dev.heddle.toolchain;

import dev.heddle.runtime.driver.CpuPlatform;
import dev.heddle.runtime.driver.clang.Clang;
import dev.heddle.runtime.driver.clang.LlvmJar;
import dev.heddle.toolchain.compiler.CudaPlatform;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The jars with compilers that a build fetches. */
public final class Downloads {
    private Downloads() {}

    /**
     * What to tell the user before a jar is downloaded, if it is a large one.
     *
     * @param flag what sets a property on the build tool's command line, such as {@code -D}
     */
    public static Optional<String> notice(String coordinates, String flag) {
        String option = flag + "heddle.";
        Stream<String> clang = Stream.of(CpuPlatform.values())
                .filter(platform -> new LlvmJar(platform).coordinates().equals(coordinates))
                .map(platform -> "clang, which compiles kernels for CPUs and AMD GPUs (" + coordinates + ", about "
                        + megabytes(platform) + " MB, once). To do without, name an installed clang "
                        + Clang.LEAST_VERSION + " or later with " + option + "clang=clang, or build with " + option
                        + "cpu=off " + option + "amd=off and let kernels run in their slower JVM form.");
        Stream<String> nvrtc = Stream.of(CudaPlatform.values())
                .filter(platform -> platform.redistributables().equals(coordinates))
                .map(platform -> "NVIDIA's compiler and runtime library for its GPUs (" + coordinates
                        + ", about 360 MB, once). To do without, build with " + option + "cuda=off, or with " + option
                        + "cuda=driver to fetch them only where such a GPU is.");
        return Stream.concat(clang, nvrtc).findAny().map(what -> "Downloading " + what);
    }

    /** Those that a build can ask for, for a tool that must know them before there are kernels to look at. */
    public static List<String> foreseen(Request cpu, Request cuda, Request amd, boolean bundleCudaRuntime, Host host) {
        List<String> jars = new ArrayList<>();
        boolean cpuClangAtHand = cpu.compiler().isPresent()
                || (host.isWindows() && !Clang.onPath(host.environment()).isEmpty());
        if ((cpu.appliesTo(host) && !cpuClangAtHand)
                || (amd.appliesTo(host)
                        && amd.compiler().isEmpty()
                        && (Candidates.fetchesClangForAmd(cpu, host)
                                || !amd.architectures().isEmpty()))) {
            host.cpuPlatform().ifPresent(platform -> jars.add(new LlvmJar(platform).coordinates()));
        }
        host.cudaPlatform().filter(platform -> cuda.appliesTo(host)).ifPresent(platform -> {
            if (cuda.compiler().isEmpty()) {
                jars.addAll(platform.nvrtcJars());
            } else if (bundleCudaRuntime) {
                jars.add(platform.redistributables());
            }
        });
        return jars;
    }

    private static int megabytes(CpuPlatform platform) {
        return switch (platform.os()) {
            case LINUX -> 150;
            case MACOS -> 110;
            case WINDOWS -> 900;
        };
    }
}
