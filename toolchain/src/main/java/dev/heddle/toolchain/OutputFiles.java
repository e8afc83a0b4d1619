package dev.heddle.toolchain;

import dev.heddle.toolchain.compiler.CudaPlatform;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The files that the plugin owns among the classes. After a build they are exactly those that it put there. */
final class OutputFiles {
    private static final Pattern OWNED = Pattern.compile(".*\\.(cubin|ptx|hsaco|so|dylib|dll|crc32|binaries)");

    private final Path classes;
    private final Set<Path> current = new HashSet<>();

    OutputFiles(Path classes) {
        this.classes = classes;
    }

    /** Leaves an equal file untouched: Maven rebuilds whatever depends on a directory with a newer one. */
    void put(Path file, byte[] contents) throws IOException {
        current.add(file);
        if (!Files.exists(file) || !Arrays.equals(Files.readAllBytes(file), contents)) {
            Files.createDirectories(file.getParent());
            Files.write(file, contents);
        }
    }

    void removeStale() throws IOException {
        List<Path> owned = Stream.concat(
                        KernelSource.resources(classes).stream()
                                .filter(file -> OWNED.matcher(file.getFileName().toString())
                                        .matches()),
                        Stream.of(CudaPlatform.values()).map(platform -> classes.resolve(platform.runtimeResource())))
                .toList();
        for (Path file : owned) {
            if (!current.contains(file)) {
                Files.deleteIfExists(file);
            }
        }
    }
}
