package dev.heddle.it.build;

import static dev.heddle.it.build.Consumers.VERSION;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.it.support.ChildProcess;
import dev.heddle.it.support.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Fresh clones of the last commit, installed into a repository of their own. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@EnabledIfSystemProperty(named = Tools.LONG_PROPERTY, matches = "true", disabledReason = "builds Heddle three times")
class ReleaseIT {
    private static final String PUBLISHED =
            "--projects=annotations,bindings,runtime,processor,library,toolchain,maven-plugin,gradle-plugin,.";

    private Path repository;
    private Path installed;

    @BeforeAll
    void install(@TempDir Path directory) {
        repository = directory.resolve("repository");
        installed = freshClone(directory);
        maven(installed, "install", PUBLISHED, "-DskipTests", "-Prelease").run().success();
    }

    @Test
    void aConsumerBuildsAndRunsFromIt(@TempDir Path directory) throws IOException {
        Path project = Consumers.copy("project", directory);
        String output = maven(project, "package", "org.codehaus.mojo:exec-maven-plugin:3.5.1:java")
                .with("-Dexec.mainClass=demo.Main", "-Dheddle.device=cpu", "-Dheddle.cuda=off")
                .run()
                .success();

        assertThat(output).contains("8 shapes agree on cpu");
    }

    @Test
    void anotherPlaceAndTimeZoneGiveTheSameJars(@TempDir Path directory) {
        Path other = freshClone(directory);
        maven(other, "package", PUBLISHED, "-DskipTests", "-Prelease")
                .environment("TZ", "Asia/Kathmandu")
                .run()
                .success();

        for (String module : List.of(
                "annotations", "runtime", "processor", "library", "toolchain", "maven-plugin", "gradle-plugin")) {
            for (String kind : List.of("", "-sources", "-javadoc")) {
                String artifact = module.equals("gradle-plugin") ? "dev.heddle.gradle.plugin" : "heddle-" + module;
                String jar = module + "/target/" + artifact + "-" + VERSION + kind + ".jar";
                assertThat(other.resolve(jar)).hasSameBinaryContentAs(installed.resolve(jar));
            }
        }
    }

    @Test
    void theCompatibilityCheckPassesAnAdditionAndFailsARemoval(@TempDir Path directory) throws IOException {
        Path next = freshClone(directory);
        for (String pom : git(next, "ls-files", "*pom.xml").lines().toList()) {
            replace(next.resolve(pom), VERSION, "99.0.0");
        }
        Path grid = next.resolve("runtime/src/main/java/dev/heddle/runtime/Grid.java");
        ChildProcess check =
                maven(next, "verify", "--projects=runtime", "--also-make", "-DskipTests", "-Dbaseline=" + VERSION);

        replace(grid, "public long size()", "public void added() {} public long size()");
        check.run().success();

        replace(grid, "public long size()", "long size()");
        assertThat(check.run().failure()).contains("Grid.size():METHOD_LESS_ACCESSIBLE");
    }

    private static void replace(Path file, String text, String replacement) throws IOException {
        Files.writeString(file, Files.readString(file).replace(text, replacement));
    }

    private static Path freshClone(Path directory) {
        git(directory, "clone", "--quiet", ChildProcess.ROOT, "fresh clone");
        return directory.resolve("fresh clone");
    }

    private static String git(Path directory, Object... arguments) {
        return ChildProcess.of(Tools.program("git"))
                .with(arguments)
                .in(directory)
                .run()
                .success();
    }

    private ChildProcess maven(Path project, String... arguments) {
        return Consumers.maven(repository, project, arguments);
    }
}
