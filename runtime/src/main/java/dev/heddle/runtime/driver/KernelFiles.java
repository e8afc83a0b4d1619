package dev.heddle.runtime.driver;

import dev.heddle.runtime.format.CompiledKernel;
import dev.heddle.runtime.format.Format;

/** Reads the files that a GPU needs from a kernel's resources. */
public final class KernelFiles {
    private KernelFiles() {}

    /** The file with this suffix, which the build wrote and packaging should have kept. */
    public static byte[] require(CompiledKernel kernel, String suffix) {
        return kernel.file(suffix)
                .orElseThrow(() -> new IllegalStateException(
                        "Kernel " + kernel.descriptor().name() + " lacks " + Format.resource(kernel.stem(), suffix)
                                + ". Keep all of " + Format.ROOT + " when packaging."));
    }
}
