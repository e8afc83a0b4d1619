package dev.heddle.runtime.driver;

import dev.heddle.runtime.format.CompiledKernel;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A kernel's GPU module as compiled for one architecture. Its file is {@code <stem>.<module hash>.sm_90.cubin} or the
 * like, and {@code <stem>.<module hash>.binaries} lists the architectures, one a line.
 *
 * @param architecture such as {@code sm_90} (a cubin), {@code compute_75} (PTX) or {@code gfx942} (an AMD code object)
 */
public record Binary(String architecture) {
    private static final Pattern ARCHITECTURE = Pattern.compile("(sm|compute)_[1-9][0-9]{1,2}|gfx[0-9a-f]{3,4}");

    public enum Kind {
        CUBIN,
        PTX,
        HSACO
    }

    public Binary {
        if (!ARCHITECTURE.matcher(architecture).matches()) {
            throw new IllegalArgumentException(
                    "'" + architecture + "' is no GPU architecture; write one like sm_90, compute_75 or gfx942");
        }
    }

    /** The binaries that were built from a kernel's present sources. */
    public static List<Binary> of(CompiledKernel kernel) {
        return kernel.file(indexSuffix(kernel.descriptor().gpu().hash()))
                .map(index -> readIndex(new String(index, StandardCharsets.UTF_8)))
                .orElse(List.of());
    }

    /** What follows a kernel's stem in the name of its index. */
    public static String indexSuffix(String moduleHash) {
        return "." + moduleHash + ".binaries";
    }

    public static String writeIndex(Collection<Binary> binaries) {
        return binaries.stream()
                .map(binary -> binary.architecture + "\n")
                .sorted()
                .collect(Collectors.joining());
    }

    public static List<Binary> readIndex(String index) {
        return index.lines().map(Binary::new).toList();
    }

    public Kind kind() {
        if (architecture.startsWith("gfx")) {
            return Kind.HSACO;
        }
        return architecture.startsWith("sm") ? Kind.CUBIN : Kind.PTX;
    }

    /** What follows a kernel's stem in the name of this binary. */
    public String suffix(String moduleHash) {
        return "." + moduleHash + "." + architecture + "." + kind().name().toLowerCase(Locale.ROOT);
    }

    /** This binary of a kernel whose index lists it. */
    public byte[] read(CompiledKernel kernel) {
        return KernelFiles.require(kernel, suffix(kernel.descriptor().gpu().hash()));
    }
}
