package dev.heddle.toolchain.compiler;

import java.io.IOException;
import java.nio.file.Path;

/** Gets jars from the build's repositories. */
@FunctionalInterface
public interface Artifacts {
    /** The file of {@code group:artifact[:jar:classifier]:version}, downloaded if need be. */
    Path resolve(String coordinates) throws IOException;
}
