package dev.heddle.maven.build;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * The options of one build.
 *
 * @param classes where the processor wrote the kernels, and where the binaries go
 * @param sourceRoots where the kernels' Java files are
 * @param usageTable the file that gets each function's registers and spills
 * @param bundleCudaRuntime whether the CUDA runtime library is copied to the classes
 */
public record Settings(
        Path classes,
        List<Path> sourceRoots,
        Path cache,
        Path usageTable,
        Request cpu,
        Request cuda,
        Request amd,
        Optional<Path> amdDeviceLibraries,
        boolean bundleCudaRuntime,
        int threads) {}
