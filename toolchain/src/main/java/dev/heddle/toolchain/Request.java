package dev.heddle.toolchain;

import dev.heddle.runtime.driver.Binary;
import dev.heddle.runtime.driver.CpuPlatform;
import dev.heddle.toolchain.compiler.Dialect;
import dev.heddle.toolchain.compiler.InstalledDrivers;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the user asks for CPUs, or for one vendor's GPUs.
 *
 * @param architectures as named by the user; none means the defaults
 * @param compiler as named by the user
 */
public record Request(Dialect dialect, Mode mode, List<Binary> architectures, Optional<String> compiler) {
    /** A cubin also runs on later GPUs of its major version, and the driver compiles the PTX for any other. */
    private static final List<String> CUDA_DEFAULTS =
            List.of("sm_60", "sm_70", "sm_75", "sm_80", "sm_90", "sm_100", "sm_120", "compute_75");

    /** A code object runs on its own architecture alone. Generic ones would shut out the runtimes of early ROCm 6. */
    private static final List<String> AMD_DEFAULTS = List.of("gfx90a", "gfx942", "gfx1100", "gfx1200", "gfx1201");

    /** When to build the binaries. */
    public enum Mode {
        /** Wherever a toolchain can be had. */
        ON,
        /** Only on a machine with the vendor's driver. */
        DRIVER,
        OFF
    }

    /** Checks the plugin's parameters as they were typed. */
    public static Request parse(Dialect dialect, String mode, List<String> architectures, @Nullable String compiler)
            throws BuildFailure {
        List<Binary> targets = new ArrayList<>();
        for (String name : architectures) {
            // Maven passes an empty element as null.
            if (name != null && !name.isBlank()) {
                targets.addAll(
                        dialect == Dialect.C ? cpuTarget(name.strip()) : List.of(architecture(dialect, name.strip())));
            }
        }
        return new Request(
                dialect,
                Stream.of(Mode.values())
                        .filter(known -> known.name().equalsIgnoreCase(mode))
                        .filter(known -> known != Mode.DRIVER || dialect != Dialect.C)
                        .findFirst()
                        .orElseThrow(() -> new BuildFailure("The option " + parameter(dialect) + " is '" + mode
                                + "'; write " + (dialect == Dialect.C ? "on or off" : "on, driver or off"))),
                targets.stream().distinct().toList(),
                Optional.ofNullable(compiler)
                        .filter(program -> !program.isBlank())
                        .map(Request::anchored));
    }

    /** Whether to build on this machine. */
    public boolean appliesTo(Host host) {
        return mode == Mode.ON || (mode == Mode.DRIVER && InstalledDrivers.has(dialect, host.environment()));
    }

    List<Binary> targets(Host host) {
        if (!architectures.isEmpty()) {
            return architectures;
        }
        return switch (dialect) {
            // What is built on a laptop mostly runs on a server in the end.
            case C ->
                Stream.concat(host.cpuPlatform().stream(), Stream.of(CpuPlatform.LINUX_X86_64))
                        .distinct()
                        .flatMap(platform -> platform.binaries().stream())
                        .toList();
            case CUDA -> CUDA_DEFAULTS.stream().map(Binary::new).toList();
            case HIP -> AMD_DEFAULTS.stream().map(Binary::new).toList();
        };
    }

    String vendor() {
        return dialect == Dialect.CUDA ? "NVIDIA" : "AMD";
    }

    /** A platform stands for all of its instruction sets. */
    private static List<Binary> cpuTarget(String name) throws BuildFailure {
        List<Binary> named = Stream.of(CpuPlatform.values())
                .flatMap(platform -> platform.binaries().stream()
                        .filter(binary -> name.equals(platform.toString()) || name.equals(binary.architecture())))
                .toList();
        if (named.isEmpty()) {
            throw new BuildFailure("In the option cpuTargets: '" + name + "' is no CPU target; write one of "
                    + List.of(CpuPlatform.values()) + ", or one with its instruction set, like linux-x86_64-avx2");
        }
        return named;
    }

    private static Binary architecture(Dialect dialect, String name) throws BuildFailure {
        String where = "In the option " + targetsParameter(dialect) + ": ";
        try {
            Binary target = new Binary(name);
            if (Dialect.of(target) != dialect) {
                throw new BuildFailure(where + name + " belongs in the option " + targetsParameter(Dialect.of(target)));
            }
            return target;
        } catch (IllegalArgumentException e) {
            throw new BuildFailure(where + e.getMessage());
        }
    }

    private static String parameter(Dialect dialect) {
        return switch (dialect) {
            case C -> "cpu";
            case CUDA -> "cuda";
            case HIP -> "amd";
        };
    }

    private static String targetsParameter(Dialect dialect) {
        return parameter(dialect) + (dialect == Dialect.C ? "Targets" : "Architectures");
    }

    /** A compiler runs in a directory of its own, where a relative path would mean something else. */
    private static String anchored(String program) {
        File file = new File(program);
        return file.getParent() == null ? program : file.getAbsolutePath();
    }
}
