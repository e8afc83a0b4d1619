package dev.heddle.runtime.opencl;

import java.io.File;
import java.util.Optional;

/** The directory without which pocl starts no device, and does not say why. */
final class PoclCache {
    static final String PLATFORM = "Portable Computing Language";

    private PoclCache() {}

    /** A sentence on what is wrong with it, if anything is. */
    static Optional<String> fault() {
        return variable("POCL_CACHE_DIR")
                .or(() -> variable("XDG_CACHE_HOME").map(home -> home + "/pocl"))
                .or(() -> variable("HOME").map(home -> home + "/.cache/pocl"))
                .filter(directory -> !isWritable(new File(directory)))
                .map(directory -> "pocl cannot write its cache " + directory
                        + ". Make that directory writable, or set POCL_CACHE_DIR to one that is");
    }

    /** pocl has just tried to make it. */
    private static boolean isWritable(File directory) {
        return directory.isDirectory() && directory.canWrite();
    }

    private static Optional<String> variable(String name) {
        return Optional.ofNullable(System.getenv(name)).filter(value -> !value.isEmpty());
    }
}
