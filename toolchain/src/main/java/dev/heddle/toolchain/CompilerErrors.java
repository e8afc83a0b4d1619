package dev.heddle.toolchain;

import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.toolchain.compiler.Dialect;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Restates a compiler's errors at the Java lines that the source's {@code #line} directives name. */
final class CompilerErrors {
    /** NVIDIA's {@code Heat.java(12): error: ...} and clang's {@code Heat.java:12:5: error: ...}. */
    private static final Pattern LOCATED =
            Pattern.compile("(.+\\.java)(?:\\((\\d+)\\)|:(\\d+):\\d+): (?:catastrophic |fatal )?error[^:]*: (.*)");

    private static final Pattern ERROR = Pattern.compile("\\b(error|fatal)\\s*(#[\\w-]+)?:");
    private static final Pattern JAVA_LINE = Pattern.compile("^\\s*#line (\\d+) \"(.+\\.java)\"", Pattern.MULTILINE);

    private final KernelSource kernel;
    private final List<Path> sourceRoots;

    CompilerErrors(KernelSource kernel, List<Path> sourceRoots) {
        this.kernel = kernel;
        this.sourceRoots = sourceRoots;
    }

    /** One message per error, in the form that IDEs know from Maven's Java compiler. */
    List<String> of(Dialect dialect, String log) throws IOException {
        List<String> errors = log.lines().filter(ERROR.asPredicate()).toList();
        // An error about a whole function, such as too much shared memory, goes to the kernel's first line.
        Matcher first = JAVA_LINE.matcher(kernel.text(dialect));
        String start = first.find() ? place(first.group(2), first.group(1)) : kernel.file(dialect.suffix()) + ":";
        return (errors.isEmpty() ? List.of(log.strip()) : errors)
                .stream().map(error -> restate(error, start)).distinct().toList();
    }

    private String restate(String error, String start) {
        String subject = " kernel " + kernel.descriptor().name() + ": ";
        Matcher located = LOCATED.matcher(error);
        if (!located.matches()) {
            return start + subject + error;
        }
        String line = located.group(2) != null ? located.group(2) : located.group(3);
        return place(located.group(1), line) + subject + located.group(4);
    }

    /** A directive names only the file. The descriptor puts its package before that, as in {@code demo.Heat.java}. */
    private String place(String file, String line) {
        String path = kernel.descriptor().sources().stream()
                .map(KernelDescriptor.Source::name)
                .filter(name -> ("." + name).endsWith("." + file))
                .map(name -> name.substring(0, name.length() - file.length()).replace('.', '/') + file)
                .flatMap(name -> sourceRoots.stream().map(root -> new File(root.toFile(), name)))
                .filter(File::exists)
                .map(File::toString)
                .findFirst()
                .orElse(file);
        return path + ":[" + line + "]";
    }
}
