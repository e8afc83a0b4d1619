package dev.heddle.it.build;

import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import dev.heddle.it.support.ChildProcess;
import dev.heddle.it.support.Tools;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The users' projects in {@code src/consumer}, and build tools that leave the user's own caches alone. */
final class Consumers {
    static final String VERSION = System.getProperty("heddle.test.version");

    /** Has this build's jars, as {@code mvn install} would leave them. */
    static final Path REPOSITORY = Path.of(System.getProperty("heddle.test.consumerRepository"));

    private static final URI OUTER_REPOSITORY =
            Path.of(System.getProperty("heddle.test.repository")).toUri();
    private static final Path PROJECTS = ChildProcess.ROOT.resolve("integration-tests/src/consumer");
    private static final Pattern DAEMON_LOG = Pattern.compile("daemon-([0-9]+)\\.out\\.log");

    /** Fails a program whose build left a kernel without machine code. */
    static final String NATIVE_CODE_ONLY = "-Dheddle.device=cpu -Dheddle.cpu.code=native -Dheddle.cpu.clang=off";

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
                .environment("HEDDLE_OUTER_REPOSITORY", OUTER_REPOSITORY)
                .environment("JAVA_HOME", ChildProcess.JDK)
                .environment("MAVEN_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
                .in(project);
    }

    /** Starts a daemon for this home, which {@link #stopGradle} ends. */
    static ChildProcess gradle(Path repository, Path home, Path project, String... arguments) {
        return ChildProcess.of(Tools.program("gradle"), "--console=plain", "--warning-mode=fail")
                .with("--gradle-user-home", home, "--init-script", PROJECTS.resolve("init.gradle"))
                .with("-Dmaven.repo.local=" + repository, "-Dorg.gradle.daemon.idletimeout=300000")
                .with((Object[]) arguments)
                .environment("HEDDLE_OUTER_REPOSITORY", OUTER_REPOSITORY)
                .environment("JAVA_HOME", ChildProcess.JDK)
                .environment("JAVA_TOOL_OPTIONS", NATIVE_CODE_ONLY + " -XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
                .in(project);
    }

    /** Waits for the daemons' processes, which still write to their home after {@code --stop} has returned. */
    static void stopGradle(Path home) throws IOException {
        if (!Files.exists(home.resolve("daemon"))) {
            return;
        }
        gradle(REPOSITORY, home, home, "--stop").run().success();
        List<ProcessHandle> daemons;
        try (Stream<Path> files = Files.walk(home.resolve("daemon"), 2)) {
            daemons = files.map(file -> DAEMON_LOG.matcher(file.getFileName().toString()))
                    .filter(Matcher::matches)
                    .flatMap(log -> ProcessHandle.of(Long.parseLong(log.group(1))).stream())
                    .toList();
        }
        assertTimeoutPreemptively(Duration.ofMinutes(1), () -> {
            // In a container with no init an orphan stays a zombie, which is alive but has no command.
            while (daemons.stream().anyMatch(daemon -> daemon.info().command().isPresent())) {
                Thread.sleep(50);
            }
        });
    }
}
