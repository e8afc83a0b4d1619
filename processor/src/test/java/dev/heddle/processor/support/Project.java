package dev.heddle.processor.support;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.annotations.Op;
import dev.heddle.processor.HeddleProcessor;
import dev.heddle.runtime.Device;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.annotation.processing.Processor;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.jspecify.annotations.Nullable;

/** A user's sources in a directory, compiled in this JVM by javac and the real processor under -Xlint:all -Werror. */
public final class Project {
    /** Shares a line with the source's first, so that line numbers are those of the text that a test gives. */
    private static final String IMPORTS = "import dev.heddle.annotations.*; import dev.heddle.runtime.*; ";

    private static final Pattern PACKAGE = Pattern.compile("^(package [^;]+;)?");

    private final Path root;
    private final Map<String, Path> sources = new LinkedHashMap<>();
    private final List<Path> libraries = new ArrayList<>();
    private final List<String> options = new ArrayList<>(List.of("-Xlint:all", "-Werror", "-Xmaxerrs", "1000"));
    private Supplier<List<Processor>> processors = () -> List.of(new HeddleProcessor());

    public Project(Path root) {
        this.root = root;
    }

    /** Adds or replaces a file, such as {@code demo/Heat}. Heddle's two packages are imported for it. */
    public Project source(String name, String text) {
        Matcher start = PACKAGE.matcher(text);
        return verbatim(name, start.replaceFirst("$0" + IMPORTS));
    }

    public Project verbatim(String name, String text) {
        Path file = root.resolve("src").resolve(name + ".java");
        try {
            Files.createDirectories(file.getParent());
            sources.put(name, Files.writeString(file, text));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return this;
    }

    public Project options(String... more) {
        options.addAll(List.of(more));
        return this;
    }

    public Project library(Path classes) {
        libraries.add(classes);
        return this;
    }

    public Project processors(Supplier<List<Processor>> newProcessors) {
        processors = newProcessors;
        return this;
    }

    public Path classes() {
        return root.resolve("classes");
    }

    public Path generated() {
        return root.resolve("generated");
    }

    /** Compiles the named files, or all, with earlier output on the class path. Gives all that javac said. */
    public List<Report> compile(String... names) {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        DiagnosticCollector<JavaFileObject> collector = new DiagnosticCollector<>();
        try (StandardJavaFileManager files =
                compiler.getStandardFileManager(collector, Locale.ROOT, StandardCharsets.UTF_8)) {
            List<String> all = new ArrayList<>(options);
            all.addAll(List.of("-d", Files.createDirectories(classes()).toString()));
            all.addAll(List.of("-s", Files.createDirectories(generated()).toString()));
            all.addAll(List.of("-cp", classPath()));
            List<Path> chosen = names.length == 0
                    ? List.copyOf(sources.values())
                    : Stream.of(names).map(sources::get).toList();
            JavaCompiler.CompilationTask task =
                    compiler.getTask(null, files, collector, all, null, files.getJavaFileObjectsFromPaths(chosen));
            task.setLocale(Locale.ROOT);
            task.setProcessors(processors.get());
            boolean succeeded = task.call();
            assertThat(succeeded)
                    .isEqualTo(collector.getDiagnostics().stream()
                            .noneMatch(said -> said.getKind() == Diagnostic.Kind.ERROR));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return collector.getDiagnostics().stream().map(Report::of).toList();
    }

    /** Compiles, and requires that javac says nothing. */
    public Project build(String... names) {
        assertThat(compile(names)).isEmpty();
        return this;
    }

    /** The project's classes, Heddle's runtime and annotations, and what those need. */
    public String classPath() {
        return Stream.concat(
                        Stream.concat(Stream.of(classes()), libraries.stream()),
                        Stream.of(Device.class, Op.class, Nullable.class).map(Project::location))
                .map(Path::toString)
                .collect(Collectors.joining(File.pathSeparator));
    }

    public static Path location(Class<?> type) {
        try {
            return Path.of(
                    type.getProtectionDomain().getCodeSource().getLocation().toURI());
        } catch (URISyntaxException e) {
            throw new IllegalArgumentException(e);
        }
    }

    /** A fresh loader for what has been compiled. */
    public URLClassLoader loader() throws IOException {
        List<URL> urls = new ArrayList<>(List.of(classes().toUri().toURL()));
        for (Path library : libraries) {
            urls.add(library.toUri().toURL());
        }
        return new URLClassLoader(urls.toArray(URL[]::new), Project.class.getClassLoader());
    }

    /** Calls the class's {@code static run(Device)} on the {@code cpu} and {@code reference} devices, which must agree. */
    public Object run(String className) throws IOException, ReflectiveOperationException {
        try (URLClassLoader loader = loader();
                Device cpu = Device.open("cpu");
                Device reference = Device.open("reference")) {
            Method run = loader.loadClass(className).getDeclaredMethod("run", Device.class);
            run.setAccessible(true);
            Object result = run.invoke(null, cpu);
            assertThat(run.invoke(null, reference)).isEqualTo(result);
            return result;
        } catch (InvocationTargetException e) {
            if (e.getCause() instanceof RuntimeException thrown) {
                throw thrown;
            }
            throw e;
        }
    }
}
