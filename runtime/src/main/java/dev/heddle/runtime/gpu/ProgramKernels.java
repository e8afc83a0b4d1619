package dev.heddle.runtime.gpu;

import dev.heddle.runtime.format.CompiledKernel;
import dev.heddle.runtime.format.Format;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.JarURLConnection;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;

/** Finds the kernels in the directories and jars of the running program, before any of their classes is loaded. */
final class ProgramKernels {
    /** Most programs that have the library never call its kernels, so those rule out no device. */
    private static final String LIBRARY = "dev.heddle.library.";

    private ProgramKernels() {}

    static List<CompiledKernel> all() {
        ClassLoader loader = Objects.requireNonNullElse(
                Thread.currentThread().getContextClassLoader(), ClassLoader.getSystemClassLoader());
        return loader.resources(Format.ROOT)
                .flatMap(root -> filesUnder(root).stream())
                .filter(file -> file.endsWith(Format.DESCRIPTOR_SUFFIX) && !file.startsWith(LIBRARY))
                .map(file -> file.substring(0, file.length() - Format.DESCRIPTOR_SUFFIX.length()))
                .distinct()
                .sorted()
                .flatMap(stem -> CompiledKernel.find(loader, stem).stream())
                .toList();
    }

    /** Their paths below the root. A place that cannot be listed has none, and its kernels are checked when called. */
    private static List<String> filesUnder(URL root) {
        try {
            if (root.getProtocol().equals("file")) {
                return inDirectory(Path.of(root.toURI()));
            }
            return root.openConnection() instanceof JarURLConnection jar ? inJar(jar) : List.of();
        } catch (IOException | UncheckedIOException | URISyntaxException | IllegalArgumentException unlisted) {
            return List.of();
        }
    }

    private static List<String> inDirectory(Path root) throws IOException {
        try (Stream<Path> files = Files.walk(root)) {
            return files.map(file -> root.relativize(file).toString().replace(File.separatorChar, '/'))
                    .toList();
        }
    }

    private static List<String> inJar(JarURLConnection connection) throws IOException {
        // A cached jar is shared with other readers, and could not be closed.
        connection.setUseCaches(false);
        String root = connection.getEntryName();
        try (JarFile jar = connection.getJarFile()) {
            return jar.stream()
                    .map(JarEntry::getName)
                    .filter(name -> name.startsWith(root))
                    .map(name -> name.substring(root.length()))
                    .toList();
        }
    }
}
