package dev.heddle.it.build;

import dev.heddle.it.support.Tools;
import java.nio.file.Files;
import java.nio.file.Path;

/** The native tools that the build's tests skip without. */
final class Needs {
    private Needs() {}

    static void nvrtc() {
        Tools.requireLinux();
    }

    static void mavenClang() {
        Tools.requireLinux();
    }

    /** Judged by what is installed and not by the plugin, whose failure to find it must fail a test. */
    static void amdDeviceLibraries() {
        boolean rocm =
                Files.isExecutable(Path.of(System.getenv().getOrDefault("ROCM_PATH", "/opt/rocm"), "bin", "hipcc"));
        boolean clang = System.getenv("HIP_DEVICE_LIB_PATH") != null
                && Tools.find("clang-19").isPresent();
        Tools.require(rocm || clang, "ROCm, or clang-19 with ROCm's device libraries in HIP_DEVICE_LIB_PATH");
    }
}
