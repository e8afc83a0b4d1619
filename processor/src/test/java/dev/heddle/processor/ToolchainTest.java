package dev.heddle.processor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.processor.support.DelegatingEnvironment;
import dev.heddle.processor.support.Project;
import dev.heddle.processor.support.Report;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.lang.reflect.Proxy;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.ProcessingEnvironment;
import javax.annotation.processing.Processor;
import javax.annotation.processing.RoundEnvironment;
import javax.annotation.processing.SupportedAnnotationTypes;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.TypeElement;
import org.eclipse.jdt.core.compiler.batch.BatchCompiler;
import org.jetbrains.jps.javac.APIWrappers;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The processor among compilers, build tools and other processors. */
class ToolchainTest {
    private static final String SUM = """
            class K {
                @Reduce(Op.SUM) static int k(@Index int i) { return i; }
                static Object run(Device device) { return KKernels.on(device).within(Region.of(5)).k(); }
            }
            """;

    @TempDir
    Path directory;

    /** Each of these breaks if bodies are typed during a round, or are read after javac has finished with a class. */
    @ParameterizedTest
    @ValueSource(strings = {"by todo", "simple"})
    void typesBodiesWithoutDisturbingJavac(String policy) throws Exception {
        Project project = new Project(directory)
                .options("-XDcompilePolicy=" + policy)
                .source(
                        "First",
                        "class First { static int twice(int n) { int t = 0; for (int k : new int[] {n, n}) t += k; return t; } }")
                .source("K", """
                        import java.util.stream.IntStream;
                        class K extends Base {
                            record Outer(Inner inner) {
                                record Inner(int n) { Inner { n = Math.abs(n); } }
                                Outer { inner = new Inner(-inner.n()); }
                            }
                            static final Runnable TASK = new Runnable() { public void run() { KKernels.on(null); } };
                            @Stencil static Outer k(@Index int i) { return new Outer(new Outer.Inner(First.twice(i) + one())); }
                            static Object run(Device device) {
                                try (var result = KKernels.on(device).within(Region.of(3)).k()) {
                                    return IntStream.range(0, 3)
                                            .map(i -> KKernels.on(device).within(Region.of(3)).k().inner().n().toArray()[i])
                                            .sum() + result.inner().n().toArray()[2];
                                }
                            }
                        }
                        """)
                .source("Base", "class Base { static int one() { return 1; } }");

        assertThat(project.build().run("K")).isEqualTo(14);
    }

    @Test
    void isFoundOnTheProcessorPathBesideLombok() throws Exception {
        Project project = new Project(directory).source("K", """
                @lombok.Getter @lombok.AllArgsConstructor
                class K {
                    private final int size;
                    @Reduce(Op.SUM) static int k(@Index int i) { lombok.val twice = 2 * i; return twice; }
                    static Object run(Device device) {
                        return KKernels.on(device).within(Region.of(new K(4).getSize())).k()
                                + UKernels.on(device).k(device.copyOf(new int[] {100, 200}), new U.Gain(new U.One(1)));
                    }
                }
                @lombok.experimental.UtilityClass
                class U {
                    record One(int n) {}
                    record Gain(@lombok.NonNull One one) {}
                    final int[] TABLE = {1000};
                    int at(int @lombok.NonNull [] unchecked, @lombok.NonNull int[] u, int i) { return u[i] + TABLE[0]; }
                    @Reduce(Op.SUM) int k(@lombok.NonNull int[] u, @lombok.NonNull Gain gain, @Index int i) {
                        return at(u, u, i) * new Gain(gain.one()).one().n();
                    }
                }
                """);
        String path = System.getProperty("java.class.path");
        Path log = directory.resolve("log");
        Process javac = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "javac").toString(),
                        "-J-XX:TieredStopAtLevel=1",
                        "-processorpath",
                        path,
                        "-cp",
                        project.classPath() + File.pathSeparator + Project.location(lombok.Getter.class),
                        "-d",
                        project.classes().toString(),
                        directory.resolve("src/K.java").toString())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();

        assertThat(javac.waitFor(5, TimeUnit.MINUTES)).isTrue();
        assertThat(javac.exitValue()).as(Files.readString(log)).isZero();
        assertThat(project.run("K")).isEqualTo(12 + 2300);
    }

    @Test
    void waitsForARecordThatAnotherProcessorWrites() throws Exception {
        Project project = new Project(directory)
                .processors(() -> List.of(new RecordWriter(), new HeddleProcessor()))
                .source(
                        "K",
                        SUM.replace("static int k", "static Made k")
                                .replace("return i;", "return new Made(i);")
                                .replace(".k();", ".k().n();"));

        assertThat(project.build().run("K")).isEqualTo(10);
    }

    @SupportedAnnotationTypes("*")
    private static final class RecordWriter extends AbstractProcessor {
        private boolean written;

        @Override
        public SourceVersion getSupportedSourceVersion() {
            return SourceVersion.latestSupported();
        }

        @Override
        public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
            if (!written) {
                written = true;
                try (Writer out =
                        processingEnv.getFiler().createSourceFile("Made").openWriter()) {
                    out.write("record Made(int n) {}");
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
            return false;
        }
    }

    @Test
    void seesThroughTheWrappersOfBuildTools() throws Exception {
        Project project = new Project(directory)
                .source("K", SUM)
                .processors(() -> List.of(wrapped(javac -> APIWrappers.wrap(new DelegatingEnvironment(javac) {}))));

        assertThat(project.build().run("K")).isEqualTo(10);
    }

    private static Processor wrapped(UnaryOperator<ProcessingEnvironment> wrapper) {
        Processor heddle = new HeddleProcessor();
        return (Processor) Proxy.newProxyInstance(
                ToolchainTest.class.getClassLoader(),
                new Class<?>[] {Processor.class},
                (proxy, method, arguments) -> method.getName().equals("init")
                        ? method.invoke(heddle, wrapper.apply((ProcessingEnvironment) arguments[0]))
                        : method.invoke(heddle, arguments));
    }

    @Test
    void namesEcjAsTheCause() {
        Project project = new Project(directory).source("K", SUM);
        StringWriter said = new StringWriter();
        String[] arguments = {
            "-17",
            "-cp",
            project.classPath(),
            "-processor",
            HeddleProcessor.class.getName(),
            "-d",
            project.classes().toString(),
            directory.resolve("src/K.java").toString()
        };

        assertThat(BatchCompiler.compile(arguments, new PrintWriter(said), new PrintWriter(said), null))
                .isFalse();
        assertThat(said.toString()).contains("[heddle:not-javac]", "Compile with javac, not ecj");
    }

    @Test
    void namesProcOnlyAsTheCauseThenAndAtRunTime() throws IOException {
        Project project = new Project(directory).source("K", SUM);
        List<Report> reports =
                new Project(directory).source("K", SUM).options("-proc:only").compile();
        assertThat(reports).map(Report::code).contains("bodies-not-compiled");

        project.verbatim("KKernels", Files.readString(project.generated().resolve("KKernels.java")))
                .processors(List::of)
                .options("-proc:none")
                .build();
        assertThatThrownBy(() -> project.run("K"))
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining("-proc:only");
    }

    @Test
    void refusesToReplaceAUsersClass() {
        Project project = new Project(directory)
                .source("K", "class K { @Stencil static int k(@Index int i) { return i; } }")
                .source("KKernels", "class KKernels {}");

        assertThat(project.compile()).map(Report::code).contains("cannot-write");
    }

    @Test
    void writesTheSameBytesInAnyLocale() throws IOException {
        Locale before = Locale.getDefault();
        Set<Map<Path, String>> outputs = new HashSet<>();
        try {
            for (String tag : List.of("en-US", "de-DE", "tr-TR", "ar-EG-u-nu-arab")) {
                Locale.setDefault(Locale.forLanguageTag(tag));
                String text = """
                        class Idiom {
                            static final float[] WIDTH = {0.5f, 1e-3f, 12345.678f};
                            @Stencil static float finish(@State @Boundary(Edge.MIRROR) float[] I, @Index int i) {
                                return I[i - 1] * WIDTH[i % 3] + 1000.25f;
                            }
                            @Reduce(Op.MIN) static int minimum(int[] i, @Index int I) { return i[I] / I; }
                        }
                        """;
                Path root = directory.resolve(tag);
                new Project(root)
                        .options("-Aheddle.dump")
                        .source("Idiom", tag.equals("de-DE") ? text.replace("\n", "\r\n") : text)
                        .build();
                outputs.add(contents(root));
            }
        } finally {
            Locale.setDefault(before);
        }

        assertThat(outputs).hasSize(1);
        assertThat(outputs.iterator().next())
                .containsKeys(
                        Path.of("classes/META-INF/heddle/Idiom/finish-0.kernel"),
                        Path.of("generated/heddle-dump/Idiom/finish-0/00-general-written.ir"));
    }

    private static Map<Path, String> contents(Path root) throws IOException {
        Map<Path, String> contents = new HashMap<>();
        try (Stream<Path> files = Files.walk(root)) {
            for (Path file : files.filter(Files::isRegularFile)
                    .filter(file -> !file.startsWith(root.resolve("src")))
                    .toList()) {
                contents.put(root.relativize(file), Files.readString(file, StandardCharsets.ISO_8859_1));
            }
        }
        return contents;
    }
}
