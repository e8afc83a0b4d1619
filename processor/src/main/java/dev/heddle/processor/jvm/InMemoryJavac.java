package dev.heddle.processor.jvm;

import dev.heddle.runtime.spi.cpu.Row;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/** Compiles generated classes in a javac task of its own, so that none of its warnings reach the user's build. */
final class InMemoryJavac {
    private static final List<String> OPTIONS =
            List.of("--release", "17", "-proc:none", "-g:none", "-nowarn", "-Xmaxerrs", "100000");

    /**
     * What came of one run.
     *
     * @param classes by simple name; incomplete if any is too large
     * @param tooLarge the classes that are past a limit of the JVM
     */
    record Output(Map<String, ByteArrayOutputStream> classes, Set<String> tooLarge) {}

    private InMemoryJavac() {}

    static Output compile(List<JavaClass> classes) {
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
        Output output = new Output(new HashMap<>(), new HashSet<>());
        try (StandardJavaFileManager files =
                javac.getStandardFileManager(diagnostics, Locale.ROOT, StandardCharsets.UTF_8)) {
            Path runtime = Path.of(Row.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI());
            files.setLocationFromPaths(StandardLocation.CLASS_PATH, List.of(runtime));
            List<Source> sources = classes.stream().map(Source::new).toList();
            javac.getTask(Writer.nullWriter(), new Collector(files, output), diagnostics, OPTIONS, null, sources)
                    .call();
        } catch (IOException | URISyntaxException e) {
            throw new IllegalStateException("Cannot compile the CPU kernels against heddle-runtime", e);
        }
        for (Diagnostic<? extends JavaFileObject> diagnostic : diagnostics.getDiagnostics()) {
            if (diagnostic.getCode().startsWith("compiler.err.limit")
                    && diagnostic.getSource() instanceof Source source) {
                output.tooLarge().add(source.type.name());
            } else if (diagnostic.getKind() == Diagnostic.Kind.ERROR) {
                throw new IllegalStateException("A generated CPU kernel does not compile: " + diagnostic);
            }
        }
        return output;
    }

    private static final class Source extends SimpleJavaFileObject {
        private final JavaClass type;

        Source(JavaClass type) {
            super(URI.create("memory:///" + type.name() + Kind.SOURCE.extension), Kind.SOURCE);
            this.type = type;
        }

        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) {
            return type.toString();
        }
    }

    private static final class Collector extends ForwardingJavaFileManager<JavaFileManager> {
        private final Output output;

        Collector(JavaFileManager files, Output output) {
            super(files);
            this.output = output;
        }

        @Override
        public JavaFileObject getJavaFileForOutput(
                Location location, String name, JavaFileObject.Kind kind, FileObject sibling) {
            return new SimpleJavaFileObject(URI.create("memory:///" + name + kind.extension), kind) {
                @Override
                public OutputStream openOutputStream() {
                    String simpleName = name.substring(JavaClass.PACKAGE.length() + 1);
                    return output.classes().computeIfAbsent(simpleName, key -> new ByteArrayOutputStream());
                }
            };
        }
    }
}
