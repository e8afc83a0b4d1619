package dev.heddle.runtime.driver.support;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Looks for a vendor's library by its file alone, so that a machine without one loads and extracts nothing. */
public final class NativeLibraries {
    public static final boolean WINDOWS = File.separatorChar == '\\';

    private static final Path LINKER_CACHE = Path.of("/etc/ld.so.cache");

    private NativeLibraries() {}

    /**
     * What to hand the system's loader for the first of these files that is there.
     *
     * @param elsewhere directories to try after those that the system searches
     */
    public static Optional<String> find(List<String> files, List<String> elsewhere) {
        List<String> searched = Stream.of(System.getenv("LD_LIBRARY_PATH"), System.getProperty("java.library.path"))
                .filter(Objects::nonNull)
                .flatMap(path -> Stream.of(path.split(File.pathSeparator)))
                .filter(directory -> !directory.isEmpty())
                .toList();
        return inDirectories(files, searched).or(() -> inLinkerCache(files)).or(() -> inDirectories(files, elsewhere));
    }

    private static Optional<String> inDirectories(List<String> files, List<String> directories) {
        return directories.stream()
                .flatMap(directory -> files.stream().map(file -> new File(directory, file)))
                .filter(File::isFile)
                .map(File::getAbsolutePath)
                .findFirst();
    }

    /** The cache holds its paths as C strings. The bare name lets the linker pick the one of this word size. */
    private static Optional<String> inLinkerCache(List<String> files) {
        try {
            String cache = Files.readString(LINKER_CACHE, StandardCharsets.ISO_8859_1);
            return files.stream()
                    .filter(file -> cache.contains("/" + file + "\0"))
                    .findFirst();
        } catch (IOException noCache) {
            return Optional.empty();
        }
    }
}
