package dev.heddle.toolchain.compiler;

import dev.heddle.runtime.driver.clang.SearchPath;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Tells from files alone whether a GPU driver is installed, so that no native code is loaded into the build. */
public final class InstalledDrivers {
    private InstalledDrivers() {}

    public static boolean has(Dialect dialect, Map<String, String> environment) {
        List<String> signs = dialect == Dialect.CUDA
                ? List.of("/dev/nvidiactl", "/proc/driver/nvidia/version", "/usr/lib/wsl/lib/libcuda.so.1")
                : List.of("/dev/kfd");
        List<String> libraries = dialect == Dialect.CUDA
                ? List.of("libcuda.so.1", "nvcuda.dll")
                : List.of("libamdhip64.so", "amdhip64.dll", "amdhip64_6.dll");
        // Windows keeps its drivers' libraries in System32, which is on the path.
        Stream<Path> onPaths = Stream.of("LD_LIBRARY_PATH", "PATH")
                .flatMap(variable -> SearchPath.of(environment, variable).stream())
                .flatMap(directory -> libraries.stream().map(directory::resolve));
        return Stream.concat(signs.stream().map(Path::of), onPaths).anyMatch(Files::exists);
    }
}
