package dev.heddle.toolchain.report;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Where a project's Java files are. */
public record JavaSources(List<Path> roots, Charset encoding) {
    /** None if the file is not in its package's directory under any root. */
    List<String> lines(String path) throws IOException {
        for (Path root : roots) {
            if (Files.isRegularFile(root.resolve(path))) {
                return new String(Files.readAllBytes(root.resolve(path)), encoding)
                        .lines()
                        .toList();
            }
        }
        return List.of();
    }
}
