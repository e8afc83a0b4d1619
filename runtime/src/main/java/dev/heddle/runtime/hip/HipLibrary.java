package dev.heddle.runtime.hip;

import dev.heddle.runtime.backend.DeviceUnavailableException;
import dev.heddle.runtime.driver.support.ForeignFunction;
import dev.heddle.runtime.driver.support.LoadOnce;
import dev.heddle.runtime.driver.support.NativeLibraries;
import java.io.File;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.bytedeco.javacpp.Loader;

/** Loads the HIP runtime and its compiler, or says what is missing. */
final class HipLibrary {
    private static final List<String> RUNTIMES = NativeLibraries.WINDOWS
            ? List.of("amdhip64_7.dll", "amdhip64_6.dll")
            : List.of("libamdhip64.so.7", "libamdhip64.so.6");
    private static final LoadOnce BINDING =
            new LoadOnce(HipLibrary::link, reason -> "The HIP runtime or its Java binding cannot be loaded: " + reason);

    private HipLibrary() {}

    static void load() {
        BINDING.require();
    }

    /** Loads the hiprtc of a runtime's release and returns whether it is there. */
    static boolean loadCompiler(int major, int minor) {
        String file = NativeLibraries.WINDOWS
                ? String.format(Locale.ROOT, "hiprtc%02d%02d.dll", major, minor)
                : "libhiprtc.so." + major;
        Optional<String> compiler = find(List.of(file));
        try {
            compiler.ifPresent(Loader::loadGlobal);
            return compiler.isPresent();
        } catch (LinkageError e) {
            throw new IllegalStateException(file + " cannot be loaded: " + e.getMessage(), e);
        }
    }

    private static void link() {
        String runtime = find(RUNTIMES)
                .orElseThrow(() -> new DeviceUnavailableException(
                        "No HIP runtime of ROCm 6 or 7 is installed: " + String.join(" and ", RUNTIMES)
                                + " were not found",
                        false,
                        null));
        LoadOnce.loadJavaCpp();
        Loader.loadGlobal(runtime);
        ForeignFunction.loadLibffi();
    }

    private static Optional<String> find(List<String> files) {
        String root = NativeLibraries.WINDOWS
                ? System.getenv("HIP_PATH")
                : System.getenv().getOrDefault("ROCM_PATH", "/opt/rocm");
        String libraries = NativeLibraries.WINDOWS ? "bin" : "lib";
        return NativeLibraries.find(files, root == null ? List.of() : List.of(root + File.separator + libraries));
    }
}
