package dev.heddle.it.tuning;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.it.support.ChildJvm;
import dev.heddle.it.support.ChildProcess;
import dev.heddle.it.support.Tools;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The profiler names the line and the cause of each slow path that {@link Marsh} takes, and counts only those calls. */
class SlowPathsIT {
    private static final Path SOURCE =
            ChildProcess.ROOT.resolve("integration-tests/src/test/java/dev/heddle/it/tuning/Marsh.java");

    @Test
    void inNativeCode() throws IOException {
        Tools.requireLinux();
        String profile = profile(ChildJvm.CLASS_PATH, "-Dheddle.device=cpu");

        assertThat(slowPaths("decay", profile))
                .singleElement()
                .asString()
                .startsWith(at("Math.exp") + ", 1 call: Math.exp keeps the whole kernel in its JVM form");
        assertThat(slowPaths("sweep", profile))
                .anyMatch(starting(at("float above") + ", 2 calls: The call makes a copy, since this read of u"))
                .anyMatch(starting(
                        declaration("sweep") + ", 1 call: Rows are not moved as whole vectors, since those of u"));
        assertThat(slowPaths("drift", profile))
                .anyMatch(starting(at("float far") + ", 1 call: Each step is a pass over memory"))
                .anyMatch(starting(at("float far") + ", 2 calls: u is read a cell at a time"))
                .noneMatch(starting(at("float near")));
        assertThat(slowPaths("tally", profile))
                .anyMatch(starting(at("counts[bits") + ", 1 call: counts is accessed a cell at a time"));
        assertThat(slowPaths("smooth", profile)).isEmpty();
    }

    @Test
    void inTheJvmForm() throws IOException {
        assertThat(slowPaths("smooth", profile(ChildJvm.CLASS_PATH, "-Dheddle.device=cpu", "-Dheddle.cpu.code=jvm")))
                .containsExactly(declaration("smooth")
                        + ", 1 call: It runs in its slower JVM form, since heddle.cpu.code is jvm.");
    }

    @Test
    void onAGpu() throws IOException {
        Tools.requirePocl();
        String profile = profile(ChildJvm.CLASS_PATH, "-Dheddle.device=opencl");

        assertThat(slowPaths("sweep", profile))
                .hasSize(2)
                .anyMatch(starting(at("float above") + ", 2 calls: The call makes a copy"))
                .anyMatch(starting(declaration("sweep")
                        + ", 1 call: Threads load and store single cells, not vectors, since the rows of u have gaps"));
        assertThat(slowPaths("drift", profile))
                .singleElement()
                .matches(starting(at("float far") + ", 1 call: Each step is a launch of its own"));
        assertThat(slowPaths("shrink", profile))
                .singleElement()
                .matches(starting(at("u[row]") + ", 1 call: Threads load and store single cells"));
        assertThat(slowPaths("tally", profile))
                .singleElement()
                .matches(starting(at("int[] counts") + ", 1 call: The local array counts may live in memory"));
        assertThat(slowPaths("decay", profile)).isEmpty();
        assertThat(slowPaths("smooth", profile)).isEmpty();
    }

    @Test
    void damagedFactsCostOnlyTheLine(@TempDir Path directory) throws IOException {
        Path facts = directory.resolve("META-INF/heddle/" + Marsh.class.getName() + "/decay-0.facts");
        Files.createDirectories(facts.getParent());
        Files.writeString(facts, "method path");
        String classPath = directory + File.pathSeparator + ChildJvm.CLASS_PATH;

        assertThat(slowPaths("decay", profile(classPath, "-Dheddle.device=cpu")))
                .containsExactly(
                        "1 call: It runs in its slower JVM form, since only the JVM has its own bits of Math.exp.");
    }

    private static Predicate<String> starting(String start) {
        return line -> line.startsWith(start);
    }

    private static List<String> slowPaths(String kernel, String profile) {
        assertThat(profile).containsPattern("Marsh." + kernel + " +\\d");
        return profile.lines()
                .dropWhile(line -> !line.equals("Slow paths of Marsh." + kernel + ":"))
                .skip(1)
                .takeWhile(line -> line.startsWith("  "))
                .map(String::strip)
                .toList();
    }

    private static String at(String code) throws IOException {
        return "Marsh.java:" + line(code);
    }

    /** It starts with the annotation. */
    private static String declaration(String kernel) throws IOException {
        return "Marsh.java:" + (line("static float " + kernel) - 1);
    }

    private static int line(String code) throws IOException {
        List<String> lines = Files.readAllLines(SOURCE);
        return IntStream.rangeClosed(1, lines.size())
                .filter(number -> lines.get(number - 1).contains(code))
                .findFirst()
                .orElseThrow();
    }

    private static String profile(String classPath, Object... options) {
        return ChildProcess.of(ChildProcess.jdkTool("java"), "-XX:TieredStopAtLevel=1", "-Dheddle.profile=true")
                .with(options)
                .with("-cp", classPath, Marsh.class.getName())
                .run()
                .success();
    }
}
