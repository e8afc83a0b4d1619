package dev.heddle.it.build;

import dev.heddle.it.support.ChildProcess;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** The users' projects in {@code src/consumer}, and a Maven that leaves the user's own repository alone. */
final class Consumers {
    static final String VERSION = System.getProperty("heddle.test.version");

    private static final Path PROJECTS = ChildProcess.ROOT.resolve("integration-tests/src/consumer");

    private Consumers() {}

    /** Copies a project to a path with spaces in a directory. */
    static Path copy(String name, Path directory) throws IOException {
        Path original = PROJECTS.resolve(name);
        Path copy = directory.resolve("my own " + name);
        try (Stream<Path> files = Files.walk(original)) {
            for (Path file : files.toList()) {
                Files.copy(file, copy.resolve(original.relativize(file)));
            }
        }
        return copy;
    }

    static ChildProcess maven(Path repository, Path project, String... arguments) {
        String script = File.separatorChar == '\\' ? "mvn.cmd" : "mvn";
        return ChildProcess.of(Path.of(System.getProperty("heddle.test.maven"), "bin", script))
                .with("--batch-mode", "--no-transfer-progress", "--global-settings", PROJECTS.resolve("settings.xml"))
                .with("-Dmaven.repo.local=" + repository, "-Dheddle.version=" + VERSION)
                .with((Object[]) arguments)
                .environment(
                        "HEDDLE_OUTER_REPOSITORY",
                        Path.of(System.getProperty("heddle.test.repository")).toUri())
                .environment("JAVA_HOME", ChildProcess.JDK)
                .environment("MAVEN_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
                .in(project);
    }
}
