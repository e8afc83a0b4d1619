package dev.heddle.maven.build;

import dev.heddle.maven.toolchain.Dialect;
import dev.heddle.runtime.driver.Binary;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.maven.plugin.MojoFailureException;
import org.jspecify.annotations.Nullable;

/**
 * What the user asks for one vendor's GPUs.
 *
 * @param architectures as named by the user; none means the defaults
 * @param compiler as named by the user
 */
public record Request(Dialect dialect, Mode mode, List<Binary> architectures, Optional<String> compiler) {
    /** A cubin also runs on later GPUs of its major version, and the driver compiles the PTX for any other. */
    private static final List<String> CUDA_DEFAULTS =
            List.of("sm_75", "sm_80", "sm_90", "sm_100", "sm_120", "compute_75");

    private static final List<String> AMD_DEFAULTS = List.of("gfx90a", "gfx942", "gfx1100");

    /** When to build a vendor's binaries. */
    public enum Mode {
        /** Wherever a toolchain can be had. */
        ON,
        /** Only on a machine with the vendor's driver. */
        DRIVER,
        OFF
    }

    /** Checks the plugin's parameters as they were typed. */
    public static Request parse(Dialect dialect, String mode, List<String> architectures, @Nullable String compiler)
            throws MojoFailureException {
        List<Binary> targets = new ArrayList<>();
        for (String name : architectures) {
            // Maven passes an empty element as null.
            if (name != null && !name.isBlank()) {
                targets.add(architecture(dialect, name.strip()));
            }
        }
        return new Request(
                dialect,
                Stream.of(Mode.values())
                        .filter(known -> known.name().equalsIgnoreCase(mode))
                        .findFirst()
                        .orElseThrow(() -> new MojoFailureException(
                                "<" + parameter(dialect) + "> is '" + mode + "'; write on, driver or off")),
                targets.stream().distinct().toList(),
                Optional.ofNullable(compiler)
                        .filter(program -> !program.isBlank())
                        .map(Request::anchored));
    }

    List<Binary> targets() {
        if (!architectures.isEmpty()) {
            return architectures;
        }
        return (dialect == Dialect.CUDA ? CUDA_DEFAULTS : AMD_DEFAULTS)
                .stream().map(Binary::new).toList();
    }

    String vendor() {
        return dialect == Dialect.CUDA ? "NVIDIA" : "AMD";
    }

    private static Binary architecture(Dialect dialect, String name) throws MojoFailureException {
        String where = "In <" + parameter(dialect) + "Architectures>: ";
        try {
            Binary target = new Binary(name);
            if (Dialect.of(target) != dialect) {
                throw new MojoFailureException(
                        where + name + " belongs in <" + parameter(Dialect.of(target)) + "Architectures>");
            }
            return target;
        } catch (IllegalArgumentException e) {
            throw new MojoFailureException(where + e.getMessage());
        }
    }

    private static String parameter(Dialect dialect) {
        return dialect == Dialect.CUDA ? "cuda" : "amd";
    }

    /** A compiler runs in a directory of its own, where a relative path would mean something else. */
    private static String anchored(String program) {
        File file = new File(program);
        return file.getParent() == null ? program : file.getAbsolutePath();
    }
}
