package dev.heddle.processor;

import dev.heddle.processor.signature.Names;
import dev.heddle.runtime.format.Format;
import dev.heddle.runtime.format.Place;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URISyntaxException;
import java.nio.ByteBuffer;
import java.nio.file.FileSystemNotFoundException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.security.CodeSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/**
 * Keeps each kernel's latest files from one compilation to the next, in an archive whose comment says what they were made
 * of and by. An archive that is missing, damaged or cannot be written costs only the time to compile its kernel.
 */
final class KernelCache {
    private static final String DIRECTORY = "heddle-processor";

    /** The member of an archive that holds the line of each place. */
    private static final String LINES = "lines";

    /** A kernel's archive, the key that its files must have there, and the places in Java that they are to name. */
    record Entry(Path archive, String key, List<Place> places) {
        /** The files by suffix, unless the kernel or the compiler has changed. */
        Optional<Map<String, byte[]>> read() {
            try (ZipFile zip = new ZipFile(archive.toFile())) {
                Map<String, byte[]> files = new TreeMap<>();
                if (!String.valueOf(zip.getComment()).startsWith(key)) {
                    return Optional.empty();
                }
                for (ZipEntry file : zip.stream().toList()) {
                    try (InputStream in = zip.getInputStream(file)) {
                        files.put(file.getName(), in.readAllBytes());
                    }
                }
                return Optional.of(files)
                        .filter(found -> seal(found).equals(zip.getComment()))
                        .map(this::inPlace);
            } catch (IOException | IllegalArgumentException absentOrDamaged) {
                return Optional.empty();
            }
        }

        void write(Map<String, byte[]> made) {
            Map<String, byte[]> files = new TreeMap<>(made);
            ByteBuffer lines = ByteBuffer.allocate(Integer.BYTES * places.size());
            places.forEach(place -> lines.putInt(place.line()));
            files.put(LINES, lines.array());
            try {
                Files.createDirectories(Objects.requireNonNull(archive.getParent()));
                try (ZipOutputStream zip =
                        new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(archive)))) {
                    zip.setMethod(ZipOutputStream.STORED);
                    zip.setComment(seal(files));
                    for (Map.Entry<String, byte[]> file : files.entrySet()) {
                        ZipEntry entry = new ZipEntry(file.getKey());
                        entry.setSize(file.getValue().length);
                        entry.setCrc(checksum(file.getValue()));
                        zip.putNextEntry(entry);
                        zip.write(file.getValue());
                    }
                }
            } catch (IOException ignored) {
                // The next compilation finds no whole archive, and does the work again.
            }
        }

        private Map<String, byte[]> inPlace(Map<String, byte[]> files) {
            ByteBuffer lines = ByteBuffer.wrap(Objects.requireNonNull(files.remove(LINES)));
            Map<Place, Integer> moves = new HashMap<>();
            for (Place place : places) {
                int before = lines.getInt();
                if (before != place.line()) {
                    moves.put(new Place(place.file(), before), place.line());
                }
            }
            return moves.isEmpty() ? files : new Renumbering(moves).apply(files);
        }

        /** The key, then each file's name and checksum, which {@link ZipFile} does not check by itself. */
        private String seal(Map<String, byte[]> files) {
            StringBuilder seal = new StringBuilder(key);
            files.forEach((suffix, contents) ->
                    seal.append(' ').append(suffix).append('=').append(checksum(contents)));
            return seal.toString();
        }

        private static long checksum(byte[] contents) {
            CRC32 checksum = new CRC32();
            checksum.update(contents);
            return checksum.getValue();
        }
    }

    private final Path directory;
    private final String compiler;

    private KernelCache(Path directory, String compiler) {
        this.directory = directory;
        this.compiler = compiler;
    }

    /**
     * Maven and Gradle empty the directory of classes before they compile, so the cache lies elsewhere in their build
     * directory, which their {@code clean} removes. Other builds have no such place.
     */
    static Optional<Path> directoryFor(Path output) {
        Path classes = output.normalize();
        Path gradleBuild = classes.resolve("../../..").normalize();
        if (Files.isDirectory(classes.resolveSibling("maven-status"))) {
            return Optional.of(classes.resolveSibling(DIRECTORY).resolve(classes.getFileName()));
        } else if (classes.startsWith(gradleBuild.resolve("classes/java"))
                && Files.isDirectory(gradleBuild.resolve("tmp"))) {
            return Optional.of(gradleBuild.resolve("tmp").resolve(DIRECTORY).resolve(classes.getFileName()));
        }
        return Optional.empty();
    }

    /** Empty if this processor's own code does not come from files, and so cannot be told from another's. */
    static Optional<KernelCache> in(Path directory) {
        StringBuilder compiler = new StringBuilder(Runtime.version().toString());
        try {
            for (Class<?> part : List.of(KernelCache.class, Format.class)) {
                CodeSource source = part.getProtectionDomain().getCodeSource();
                if (source == null || source.getLocation() == null) {
                    return Optional.empty();
                }
                describe(Path.of(source.getLocation().toURI()), compiler);
            }
        } catch (IOException | URISyntaxException | IllegalArgumentException | FileSystemNotFoundException notFiles) {
            return Optional.empty();
        }
        return Optional.of(new KernelCache(directory, Names.hash(compiler.toString())));
    }

    Entry entry(Declaration declaration) {
        Transcript transcript = new Transcript(declaration);
        return new Entry(
                directory.resolve(declaration.stem() + ".zip"),
                Names.hash(compiler + transcript.text()),
                transcript.places());
    }

    /** A jar, or a directory of classes. */
    private static void describe(Path code, StringBuilder text) throws IOException {
        try (Stream<Path> files = Files.walk(code.toRealPath())) {
            for (Path file : files.toList()) {
                BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
                text.append(file)
                        .append(' ')
                        .append(attributes.size())
                        .append(' ')
                        .append(attributes.lastModifiedTime().toMillis())
                        .append('\n');
            }
        }
    }
}
