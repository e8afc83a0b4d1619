package dev.heddle.maven.build;

import dev.heddle.maven.toolchain.Artifacts;
import dev.heddle.maven.toolchain.CudaPlatform;
import dev.heddle.runtime.driver.CpuPlatform;
import java.util.Map;
import java.util.Optional;

/**
 * The machine that builds.
 *
 * @param system as {@code os.name} gives it
 * @param processor as {@code os.arch} gives it
 */
public record Host(String system, String processor, Map<String, String> environment, Artifacts artifacts) {
    Optional<CpuPlatform> cpuPlatform() {
        return CpuPlatform.of(system, processor);
    }

    Optional<CudaPlatform> cudaPlatform() {
        return CudaPlatform.of(system, processor);
    }
}
