package dev.heddle.runtime.driver.clang;

import dev.heddle.runtime.driver.CpuPlatform;
import dev.heddle.runtime.format.Format;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;

/**
 * The source of the library through which the JVM calls kernels, and where a build puts its binaries. Each has a
 * checksum file of its own, so that jars built for different platforms can be merged.
 */
public final class BridgeFiles {
    /** The number rises whenever the runtime needs something that the binaries in older jars lack. */
    private static final String DIRECTORY = Format.ROOT + "bridge-1/";

    private BridgeFiles() {}

    public static String source() throws IOException {
        try (InputStream in = BridgeFiles.class.getResourceAsStream("bridge.c")) {
            if (in == null) {
                throw new IOException("heddle-runtime was packaged without its resource bridge.c");
            }
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    public static String library(CpuPlatform platform) {
        return DIRECTORY + platform + "." + platform.extension();
    }

    public static String checksum(CpuPlatform platform) {
        return DIRECTORY + platform + ".crc32";
    }
}
