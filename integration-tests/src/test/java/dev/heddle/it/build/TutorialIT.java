package dev.heddle.it.build;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.it.support.ChildProcess;
import dev.heddle.it.support.Tools;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** The tutorial with nothing added to its commands, under both build tools and on both JDKs. */
@EnabledIfSystemProperty(
        named = Tools.LONG_PROPERTY,
        matches = "true",
        disabledReason = "builds Heddle, and starts Gradle four times")
class TutorialIT {
    @TempDir
    private Path directory;

    @Test
    void worksWithThisBuildsJars() throws IOException {
        follow(Consumers.REPOSITORY);
    }

    @Test
    void worksFromACloneOfTheLastCommit() throws IOException {
        Path clone = directory.resolve("fresh clone");
        Path repository = directory.resolve("repository");
        ChildProcess.of(Tools.program("git"), "clone", "--quiet", ChildProcess.ROOT.toUri(), clone)
                .run()
                .success();
        Consumers.maven(repository, clone, Tutorial.in(directory).arguments("mvn install"))
                .run()
                .success();
        follow(repository);
    }

    private void follow(Path repository) throws IOException {
        Tools.require(Tools.newerJdk().isPresent(), "JDK 25, in HEDDLE_NEWER_JDK");
        Path home = directory.resolve("home");
        int runs = 0;
        for (Path jdk : List.of(ChildProcess.JDK, Tools.newerJdk().orElseThrow())) {
            Tutorial tutorial = Tutorial.in(directory.resolve("run " + runs++));
            tutorial.runWithMaven(repository, jdk);
            try {
                assertThat(tutorial.check(tutorial.gradle(repository, home).environment("JAVA_HOME", jdk)))
                        .contains("sm_120", "gfx1201");
            } finally {
                Consumers.stopGradle(home);
            }
        }
    }
}
