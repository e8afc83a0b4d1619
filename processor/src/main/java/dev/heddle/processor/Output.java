package dev.heddle.processor;

import dev.heddle.processor.frontend.SourceFile;
import dev.heddle.runtime.format.Format;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import javax.annotation.processing.Filer;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.Element;
import javax.tools.StandardLocation;

/** The files that one compilation writes. */
final class Output {
    /** With a value, the directory for the IR after each pass; without, it goes beside the generated sources. */
    static final String DUMP_OPTION = "heddle.dump";

    private final Filer filer;
    private final Map<String, String> options;
    private final Map<String, String> stamped = new HashMap<>();
    private final Set<SourceFile> checked = new HashSet<>();

    Output(ProcessingEnvironment environment) {
        filer = environment.getFiler();
        options = environment.getOptions();
    }

    void source(String className, String text, Element origin) throws IOException {
        try (Writer writer = filer.createSourceFile(className, origin).openWriter()) {
            writer.write(text);
        }
    }

    void kernelFile(String stem, String suffix, byte[] contents) {
        write(StandardLocation.CLASS_OUTPUT, Format.resource(stem, suffix), contents);
    }

    /** Records the hash of a file that a kernel is made of, and gives it. */
    String stamp(SourceFile file) {
        String hash = stamped.get(file.name());
        if (hash == null) {
            hash = file.hash();
            stamped.put(file.name(), hash);
            write(StandardLocation.CLASS_OUTPUT, Format.stamp(file.name()), utf8(hash));
        }
        return hash;
    }

    /** Renews the hash that an earlier compilation recorded, so that its kernels can tell when they are stale. */
    void restamp(SourceFile file) {
        if (checked.add(file) && !stamped.containsKey(file.name()) && exists(Format.stamp(file.name()))) {
            stamp(file);
        }
    }

    private boolean exists(String resource) {
        try {
            filer.getResource(StandardLocation.CLASS_OUTPUT, "", resource)
                    .openInputStream()
                    .close();
            return true;
        } catch (IOException e) {
            return false;
        }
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
                    Path file = Path.of(directory, name);
                    Files.createDirectories(file.getParent());
                    Files.write(file, utf8(text));
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    private void write(StandardLocation location, String path, byte[] contents) {
        try (OutputStream out = filer.createResource(location, "", path).openOutputStream()) {
            out.write(contents);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static byte[] utf8(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }
}
