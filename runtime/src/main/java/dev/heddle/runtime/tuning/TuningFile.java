package dev.heddle.runtime.tuning;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Objects;
import java.util.UUID;

/**
 * A tuning file on disk. It is only ever replaced whole, so readers need no lock and a killed writer leaves it as it
 * was. Writers take turns, so that none drops another's entries.
 */
record TuningFile(Path path) {
    static List<Entry> read(URL resource) {
        try (InputStream in = resource.openStream()) {
            return parse(resource.toString(), in.readAllBytes()).entries();
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read the tuning file " + resource + ": " + e, e);
        }
    }

    /** Nothing if the file is not there. */
    List<Entry> read() {
        try {
            return parse(path.toString(), bytes()).entries();
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read the tuning file " + path + ": " + e, e);
        }
    }

    /** Fails before any time is spent on tuning, if that could not be saved. */
    void requireWritable() {
        try {
            if (Files.exists(path) && !Files.isWritable(path)) {
                throw new AccessDeniedException(path.toString());
            }
            synchronized (TuningFile.class) {
                openLock(target()).close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot write the tuning file " + path + ": " + e, e);
        }
    }

    void add(Entry entry, String remark) throws IOException {
        Path target = target();
        Path next = target.resolveSibling(target.getFileName() + "." + UUID.randomUUID() + ".tmp");
        // A file's lock belongs to the process, so its threads need one of their own.
        synchronized (TuningFile.class) {
            try (FileChannel turn = openLock(target)) {
                turn.lock();
                byte[] bytes = bytes();
                if (Files.exists(target)) {
                    // For its mode and its owner.
                    Files.copy(target, next, StandardCopyOption.COPY_ATTRIBUTES);
                }
                byte[] added =
                        Encoding.of(bytes).encode(parse(path.toString(), bytes).with(entry, remark));
                Files.write(next, added, CREATE, TRUNCATE_EXISTING, WRITE, SYNC);
                Files.move(next, target, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(next);
            }
        }
    }

    private Path target() throws IOException {
        return Files.exists(path) ? path.toRealPath() : path.toAbsolutePath();
    }

    private static FileChannel openLock(Path target) throws IOException {
        Path directory = Objects.requireNonNull(target.getParent());
        if (!Files.isDirectory(directory)) {
            Files.createDirectories(directory);
        }
        return FileChannel.open(directory.resolve(target.getFileName() + ".lock"), CREATE, WRITE);
    }

    private byte[] bytes() throws IOException {
        try {
            return Files.readAllBytes(path);
        } catch (NoSuchFileException e) {
            return new byte[0];
        }
    }

    private static TuningText parse(String source, byte[] bytes) {
        return new TuningText(source, Encoding.of(bytes).decode(bytes));
    }
}
