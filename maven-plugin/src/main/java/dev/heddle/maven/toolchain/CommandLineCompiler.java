package dev.heddle.maven.toolchain;

import dev.heddle.runtime.driver.Binary;
import dev.heddle.runtime.driver.CompilerOptions;
import dev.heddle.runtime.driver.clang.Command;
import dev.heddle.runtime.driver.clang.Outcome;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** nvcc, hipcc or clang, started once for each module. */
public final class CommandLineCompiler implements Toolchain {
    private final Dialect dialect;
    private final Command command;
    private final String version;

    private CommandLineCompiler(Dialect dialect, Command command) throws IOException, InterruptedException {
        this.dialect = dialect;
        this.command = command;
        this.version = command.version();
    }

    public static Toolchain nvcc(String program) throws IOException, InterruptedException {
        return new CommandLineCompiler(Dialect.CUDA, new Command(program, Map.of()));
    }

    /**
     * hipcc or clang. They take the same options, because hipcc hands them on to its own clang.
     *
     * @param deviceLibraries the directory with {@code ocml.bc}, where the compiler would not find it by itself
     */
    public static Toolchain amd(String program, Optional<Path> deviceLibraries)
            throws IOException, InterruptedException {
        Map<String, String> environment = new TreeMap<>(Map.of("HIP_PLATFORM", "amd"));
        deviceLibraries.ifPresent(directory -> environment.put("HIP_DEVICE_LIB_PATH", directory.toString()));
        return new CommandLineCompiler(Dialect.HIP, new Command(program, environment));
    }

    @Override
    public String name() {
        return command.program();
    }

    @Override
    public Dialect dialect() {
        return dialect;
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
        List<String> arguments = new ArrayList<>();
        if (dialect == Dialect.CUDA) {
            arguments.add(target.kind() == Binary.Kind.PTX ? "--ptx" : "--cubin");
            arguments.addAll(Nvrtc.options(target, fastMath));
        } else {
            arguments.addAll(List.of(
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
            arguments.addAll(CompilerOptions.hip(fastMath));
        }
        arguments.addAll(List.of("-o", OUTPUT, dialect.fileName()));
        return arguments;
    }
}
