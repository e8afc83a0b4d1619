package dev.heddle.runtime.driver;

import dev.heddle.runtime.format.CompiledKernel;
import dev.heddle.runtime.format.Format;
import java.util.Optional;

/** Reads the files that a device needs from a kernel's resources. */
public final class KernelFiles {
    private KernelFiles() {}

    /** The file with this suffix, which the build wrote and packaging should have kept. */
    public static byte[] require(CompiledKernel kernel, String suffix) {
        Optional<byte[]> file = kernel.file(suffix);
        if (file.isEmpty()) {
            throw new IllegalStateException("Kernel " + kernel.descriptor().name() + " lacks "
                    + Format.resource(kernel.stem(), suffix) + ". Keep all of " + Format.ROOT + " when packaging.");
        }
        return file.get();
    }
}
