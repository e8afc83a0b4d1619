package dev.heddle.runtime.driver.clang;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** An environment variable that lists directories. */
public final class SearchPath {
    private SearchPath() {}

    public static List<Path> of(Map<String, String> environment, String variable) {
        // Windows spells it Path, and allows quotes around an entry.
        return environment.entrySet().stream()
                .filter(entry -> entry.getKey().equalsIgnoreCase(variable))
                .flatMap(entry -> Stream.of(entry.getValue().split(File.pathSeparator)))
                .map(directory -> directory.replace("\"", "").strip())
                .filter(directory -> !directory.isEmpty())
                .map(directory -> Path.of(directory).toAbsolutePath())
                .toList();
    }
}
