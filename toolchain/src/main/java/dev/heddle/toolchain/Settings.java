package dev.heddle.toolchain;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * The options of one build.
 *
 * @param classes where the processor wrote the kernels
 * @param output where the binaries go, which may be the same directory
 * @param sourceRoots where the kernels' Java files are
 * @param usageTable the file that gets each function's registers and spills
 * @param bundleCudaRuntime whether the CUDA runtime library is copied to the output
 * @param threads how many compilers run at once; 0 is one per processor
 */
public record Settings(
        Path classes,
        Path output,
        List<Path> sourceRoots,
        Path cache,
        Path usageTable,
        Request cpu,
        Request cuda,
        Request amd,
        Optional<Path> amdDeviceLibraries,
        boolean bundleCudaRuntime,
        int threads) {}
