package dev.heddle.toolchain.compiler;

import dev.heddle.runtime.driver.Binary;
import dev.heddle.runtime.driver.clang.Outcome;
import java.io.IOException;
import java.nio.file.Path;

/** A compiler of one dialect. Several threads may compile at once. */
public interface Toolchain extends AutoCloseable {
    /** What a compilation leaves in its directory. */
    String OUTPUT = "module.bin";

    /** How the build log calls it. */
    String name();

    Dialect dialect();

    /** A source that compiles only if it can build for a target. */
    default String probe() {
        return dialect().probe();
    }

    /** All that decides the output, but for the source. */
    String fingerprint(Binary target, boolean fastMath);

    /**
     * Compiles the dialect's {@linkplain Dialect#fileName file} to {@link #OUTPUT}. Working on fixed names in a
     * directory keeps the user's paths out of command lines and binaries.
     */
    Outcome compile(Path directory, Binary target, boolean fastMath) throws IOException, InterruptedException;

    @Override
    default void close() {}
}
