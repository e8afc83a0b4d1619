package dev.heddle.toolchain.compiler;

import dev.heddle.runtime.driver.Binary;
import dev.heddle.runtime.driver.CompilerOptions;
import dev.heddle.runtime.driver.clang.Command;
import dev.heddle.runtime.driver.clang.Outcome;
import dev.heddle.runtime.driver.clang.SearchPath;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * hipcc or clang, started once for each module. They take the same options, because hipcc hands them on to its own clang.
 *
 * @param linksLibraries whether it links ROCm's device libraries, without which it needs nothing of ROCm
 */
public record AmdCompiler(String name, Command command, String version, boolean linksLibraries) implements Toolchain {
    private static final Pattern LIBRARY_FUNCTION =
            Pattern.compile("^extern \"C\" __device__ \\w+ __ocml_(\\w+)_f\\d\\d\\(", Pattern.MULTILINE);

    private static final String LIBRARY_PROBE = """
            extern "C" __attribute__((device)) float __ocml_exp_f32(float);
            extern "C" __attribute__((global)) void library(float* x) { *x = __ocml_exp_f32(*x); }
            """;

    public static AmdCompiler of(String name, String program) throws IOException, InterruptedException {
        Command command = new Command(program, Map.of("HIP_PLATFORM", "amd"));
        return new AmdCompiler(name, command, command.version(), false);
    }

    /** ROCm's hipcc, or else the first on the path. */
    public static Optional<Path> hipcc(Map<String, String> environment) {
        Path rocm = Path.of(environment.getOrDefault("ROCM_PATH", "/opt/rocm"), "bin");
        return Stream.concat(Stream.of(rocm), SearchPath.of(environment, "PATH").stream())
                .flatMap(directory -> Stream.of(directory.resolve("hipcc"), directory.resolve("hipcc.exe")))
                .filter(Files::isExecutable)
                .findFirst();
    }

    /** The functions that a source takes from the device libraries, such as {@code exp}. */
    public static List<String> libraryFunctions(String source) {
        return LIBRARY_FUNCTION
                .matcher(source)
                .results()
                .map(call -> call.group(1))
                .distinct()
                .toList();
    }

    /** Takes the directory with {@code ocml.bc}, where the compiler would not find it by itself. */
    public AmdCompiler withLibraries(Optional<Path> directory) {
        Map<String, String> environment = new TreeMap<>(command.environment());
        directory.ifPresent(named -> environment.put("HIP_DEVICE_LIB_PATH", named.toString()));
        return new AmdCompiler(name, new Command(command.program(), environment), version, true);
    }

    @Override
    public Dialect dialect() {
        return Dialect.HIP;
    }

    @Override
    public String probe() {
        return dialect().probe() + (linksLibraries ? LIBRARY_PROBE : "");
    }

    @Override
    public String fingerprint(Binary target, boolean fastMath) {
        return version + command.environment() + arguments(target, fastMath);
    }

    @Override
    public Outcome compile(Path directory, Binary target, boolean fastMath) throws IOException, InterruptedException {
        return command.run(directory, arguments(target, fastMath));
    }

    private List<String> arguments(Binary target, boolean fastMath) {
        List<String> arguments = new ArrayList<>(List.of(
                "-xhip",
                "--offload-arch=" + target.architecture(),
                "--cuda-device-only",
                "--no-gpu-bundle-output",
                "-c",
                "-nogpuinc",
                // Newer compilers default to a version that early ROCm 6 releases cannot load.
                "-mcode-object-version=5",
                // The default is a hash of the source's absolute path, which would differ between builds.
                "-fuse-cuid=none",
                "-Rpass-analysis=kernel-resource-usage",
                "-fno-caret-diagnostics"));
        if (!linksLibraries) {
            arguments.add("-nogpulib");
        }
        arguments.addAll(CompilerOptions.hip(fastMath));
        arguments.addAll(List.of("-o", OUTPUT, dialect().fileName()));
        return arguments;
    }
}
