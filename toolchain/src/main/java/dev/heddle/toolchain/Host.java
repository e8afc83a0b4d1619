package dev.heddle.toolchain;

import dev.heddle.runtime.driver.CpuPlatform;
import dev.heddle.toolchain.compiler.Artifacts;
import dev.heddle.toolchain.compiler.CudaPlatform;
import java.util.Map;
import java.util.Optional;

/**
 * The machine that builds.
 *
 * @param system as {@code os.name} gives it
 * @param processor as {@code os.arch} gives it
 */
public record Host(String system, String processor, Map<String, String> environment, Artifacts artifacts) {
    /** This one. */
    public static Host with(Artifacts artifacts) {
        return new Host(System.getProperty("os.name"), System.getProperty("os.arch"), System.getenv(), artifacts);
    }

    Optional<CpuPlatform> cpuPlatform() {
        return CpuPlatform.of(system, processor);
    }

    boolean isWindows() {
        return cpuPlatform().equals(Optional.of(CpuPlatform.WINDOWS_X86_64));
    }

    Optional<CudaPlatform> cudaPlatform() {
        return CudaPlatform.of(system, processor);
    }
}
