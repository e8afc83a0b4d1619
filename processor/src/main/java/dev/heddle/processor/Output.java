package dev.heddle.processor;

import dev.heddle.runtime.format.Format;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import javax.annotation.processing.Filer;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.Element;
import javax.tools.FileObject;
import javax.tools.StandardLocation;

/** The files that one compilation writes. */
final class Output {
    /** With a value, the directory for the IR after each pass; without, it goes beside the generated sources. */
    static final String DUMP_OPTION = "heddle.dump";

    private final Filer filer;
    private final Map<String, String> options;

    Output(ProcessingEnvironment environment) {
        filer = environment.getFiler();
        options = environment.getOptions();
    }

    void source(String className, String text, Element origin) throws IOException {
        try (Writer writer = filer.createSourceFile(className, origin).openWriter()) {
            writer.write(text);
        }
    }

    /**
     * Writes a kernel's files, by suffix, and its descriptor last, since without that they are never read. The filer compares
     * each new file with all earlier ones, so where the output is a directory only descriptors go through it.
     */
    void kernel(String stem, Map<String, byte[]> files) {
        try {
            FileObject last = filer.createResource(
                    StandardLocation.CLASS_OUTPUT, "", Format.resource(stem, Format.DESCRIPTOR_SUFFIX));
            URI uri = last.toUri();
            Path beside = "file".equals(uri.getScheme()) ? Path.of(uri) : null;
            for (Map.Entry<String, byte[]> file : files.entrySet()) {
                String resource = Format.resource(stem, file.getKey());
                if (file.getKey().equals(Format.DESCRIPTOR_SUFFIX)) {
                    continue;
                }
                if (beside != null) {
                    write(beside.resolveSibling(resource.substring(resource.lastIndexOf('/') + 1)), file.getValue());
                } else {
                    write(StandardLocation.CLASS_OUTPUT, resource, file.getValue());
                }
            }
            write(last, Objects.requireNonNull(files.get(Format.DESCRIPTOR_SUFFIX)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * Writes or removes the stored code and the stamp of a file, by their paths. Build tools are not told where that
     * can be helped, since some would remove them when any other file is compiled.
     */
    void code(Map<String, Optional<String>> files) throws IOException {
        for (Map.Entry<String, Optional<String>> file : files.entrySet()) {
            URI uri = filer.getResource(StandardLocation.CLASS_OUTPUT, "", file.getKey())
                    .toUri();
            Optional<byte[]> contents = file.getValue().map(Output::utf8);
            if (!"file".equals(uri.getScheme())) {
                contents.ifPresent(bytes -> write(StandardLocation.CLASS_OUTPUT, file.getKey(), bytes));
            } else if (contents.isPresent()) {
                write(Path.of(uri), contents.get());
            } else {
                Files.deleteIfExists(Path.of(uri));
            }
        }
    }

    /** Where the classes go, if that is one directory. */
    Optional<Path> directory() {
        URI probe;
        try {
            probe = filer.getResource(StandardLocation.CLASS_OUTPUT, "", "any").toUri();
        } catch (IOException severalModules) {
            return Optional.empty();
        }
        return "file".equals(probe.getScheme())
                ? Optional.ofNullable(Path.of(probe).getParent())
                : Optional.empty();
    }

    /** Takes the name of a pass and the IR after it, and writes it to a numbered file if dumps were asked for. */
    Optional<BiConsumer<String, String>> dump(String stem) {
        if (!options.containsKey(DUMP_OPTION)) {
            return Optional.empty();
        }
        String directory = options.get(DUMP_OPTION);
        AtomicInteger count = new AtomicInteger();
        return Optional.of((pass, text) -> {
            String name = String.format(Locale.ROOT, "%s/%02d-%s.ir", stem, count.getAndIncrement(), pass);
            try {
                if (directory == null || directory.equals("true")) {
                    write(StandardLocation.SOURCE_OUTPUT, "heddle-dump/" + name, utf8(text));
                } else {
                    write(Path.of(directory, name), utf8(text));
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    private void write(StandardLocation location, String path, byte[] contents) {
        try {
            write(filer.createResource(location, "", path), contents);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void write(FileObject file, byte[] contents) throws IOException {
        try (OutputStream out = file.openOutputStream()) {
            out.write(contents);
        }
    }

    private static void write(Path file, byte[] contents) throws IOException {
        Path directory = Objects.requireNonNull(file.getParent());
        if (!Files.isDirectory(directory)) {
            Files.createDirectories(directory);
        }
        Files.write(file, contents);
    }

    static byte[] utf8(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }
}
