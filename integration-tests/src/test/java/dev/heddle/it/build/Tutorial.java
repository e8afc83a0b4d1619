package dev.heddle.it.build;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.it.support.ChildProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** The tutorial's project, with its files, commands and output taken from the page. */
record Tutorial(Path project, String page) {
    static Tutorial in(Path directory) throws IOException {
        Tutorial tutorial = new Tutorial(
                directory.resolve("my own life"), Files.readString(ChildProcess.ROOT.resolve("docs/tutorial.md")));
        Files.createDirectories(tutorial.source("Life").getParent());
        Files.writeString(tutorial.source("Life"), tutorial.blocks("java").get(0));
        Files.writeString(tutorial.source("Main"), tutorial.blocks("java").get(1));
        Files.writeString(
                tutorial.project.resolve("pom.xml"), tutorial.blocks("xml").get(0));
        Files.writeString(
                tutorial.project.resolve("settings.gradle"),
                tutorial.blocks("groovy").get(0));
        Files.writeString(
                tutorial.project.resolve("build.gradle"),
                tutorial.blocks("groovy").get(1));
        return tutorial;
    }

    Path source(String className) {
        return project.resolve("src/main/java/" + className + ".java");
    }

    /** The arguments of the page's command that starts so. */
    String[] arguments(String start) {
        String command = blocks("sh").stream()
                .flatMap(String::lines)
                .filter(line -> line.startsWith(start))
                .findFirst()
                .orElseThrow();
        return command.substring(command.indexOf(' ') + 1).split(" ", -1);
    }

    String runWithMaven(Path repository, Path jdk) {
        return check(Consumers.maven(repository, project, arguments("mvn compile"))
                .environment("JAVA_HOME", jdk)
                .environment("JAVA_TOOL_OPTIONS", Consumers.NATIVE_CODE_ONLY));
    }

    ChildProcess gradle(Path repository, Path home) {
        return Consumers.gradle(repository, home, project, arguments("gradle")).with("--offline");
    }

    /** Runs a command that must print what the page says, and returns its whole output. */
    String check(ChildProcess command) {
        String output = command.run().success();
        assertThat(output.lines())
                .containsSequence(blocks("output").get(0).lines().toList());
        return output;
    }

    private List<String> blocks(String language) {
        return Pattern.compile("(?ms)^```" + language + "\\R(.*?)^```")
                .matcher(page)
                .results()
                .map(block -> block.group(1))
                .toList();
    }
}
