package dev.heddle.it.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.it.support.ChildJvm;
import dev.heddle.it.support.ChildProcess;
import dev.heddle.processor.HeddleProcessor;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Compiles the Java samples of the README and the manual with the real processor, and runs them. */
class SamplesTest {
    @TempDir
    private Path directory;

    static List<String> pagesWithSamples() throws IOException {
        List<String> pages = new ArrayList<>();
        try (Stream<Path> top = Files.list(ChildProcess.ROOT);
                Stream<Path> manual = Files.list(ChildProcess.ROOT.resolve("docs"))) {
            for (Path file : Stream.concat(top, manual).sorted().toList()) {
                if (file.toString().endsWith(".md")
                        && !Page.of(Files.readString(file)).samples().isEmpty()) {
                    pages.add(ChildProcess.ROOT.relativize(file).toString());
                }
            }
        }
        return pages;
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("pagesWithSamples")
    void samplesCompileAndPrintWhatThePageSays(String page) throws Exception {
        check(Files.readString(ChildProcess.ROOT.resolve(page)));
    }

    @Test
    void aSampleThatDoesNotCompileFails() {
        assertThatThrownBy(() -> check("```java\nint count = missing;\n```")).hasMessageContaining("variable missing");
    }

    @Test
    void aSampleThatPrintsSomethingElseFails() {
        assertThatThrownBy(() -> check("```java\nSystem.out.println(6 * 7);\n```\n\n```output\n41\n```"))
                .hasMessageContainingAll("41", "42");
    }

    private void check(String markdown) throws Exception {
        Page page = Page.of(markdown);
        Path source = Files.writeString(directory.resolve(Page.CLASS + ".java"), page.source());
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        int status = ToolProvider.getSystemJavaCompiler()
                .run(
                        null,
                        errors,
                        errors,
                        "-cp",
                        ChildJvm.CLASS_PATH,
                        "-d",
                        directory.toString(),
                        "-encoding",
                        "UTF-8",
                        "-processor",
                        HeddleProcessor.class.getName(),
                        source.toString());
        assertThat(status)
                .withFailMessage(() -> errors.toString(StandardCharsets.UTF_8))
                .isZero();

        try (URLClassLoader loader = new URLClassLoader(
                new URL[] {directory.toUri().toURL()}, getClass().getClassLoader())) {
            for (Page.Sample sample : page.samples()) {
                String printed = run(loader.loadClass(Page.CLASS), sample.method());
                sample.output().ifPresent(expected -> assertThat(printed).isEqualToNormalizingNewlines(expected));
            }
        }
    }

    private static String run(Class<?> samples, String method) throws ReflectiveOperationException {
        PrintStream console = System.out;
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        System.setOut(new PrintStream(printed, true, StandardCharsets.UTF_8));
        try {
            samples.getMethod(method).invoke(null);
        } finally {
            System.setOut(console);
        }
        return printed.toString(StandardCharsets.UTF_8);
    }
}
