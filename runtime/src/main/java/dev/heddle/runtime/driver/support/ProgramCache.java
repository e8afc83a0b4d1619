package dev.heddle.runtime.driver.support;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.System.Logger.Level;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps what was compiled at run time on disk. An entry appears whole or not at all and starts with its own digest,
 * since a driver may crash on a damaged binary. A cache that cannot be used only costs time.
 */
public final class ProgramCache {
    private static final long MAX_BYTES = 256L << 20;
    private static final int DIGEST_BYTES = 32;
    private static final String SUFFIX = ".program";

    private final @Nullable Path directory;
    private final long maxBytes;

    ProgramCache(@Nullable Path directory, long maxBytes) {
        this.directory = directory;
        this.maxBytes = maxBytes;
    }

    /** The cache in the directory that {@code heddle.cache} names, none if that is {@code off}, else the user's. */
    public static ProgramCache standard() {
        String named = System.getProperty("heddle.cache");
        if (named != null) {
            return new ProgramCache(named.equals("off") ? null : Path.of(named), MAX_BYTES);
        }
        return new ProgramCache(userDirectory().resolve("programs"), MAX_BYTES);
    }

    /** Where Heddle keeps this user's files unless told otherwise. */
    private static Path userDirectory() {
        String base = System.getenv(NativeLibraries.WINDOWS ? "LOCALAPPDATA" : "XDG_CACHE_HOME");
        Path caches =
                base == null || base.isEmpty() ? Path.of(System.getProperty("user.home"), ".cache") : Path.of(base);
        return caches.resolve("heddle");
    }

    /** Where the entries are, unless the cache is off. It may not exist yet. */
    public Optional<Path> directory() {
        return Optional.ofNullable(directory);
    }

    /**
     * Names a program by all that shapes its binary.
     *
     * @param compiler its version, its target and its options
     */
    public static String key(List<String> compiler, byte[] source) {
        MessageDigest digest = sha256();
        compiler.forEach(part -> digest.update((part + "\0").getBytes(StandardCharsets.UTF_8)));
        return HexFormat.of().formatHex(digest.digest(source));
    }

    /** The entry, compiled and stored first if it is not there. */
    public byte[] computeIfAbsent(String key, Supplier<byte[]> compile) {
        return read(key).orElseGet(() -> {
            byte[] binary = compile.get();
            write(key, () -> binary);
            return binary;
        });
    }

    public Optional<byte[]> read(String key) {
        if (directory == null) {
            return Optional.empty();
        }
        try (InputStream entry = Files.newInputStream(directory.resolve(key + SUFFIX))) {
            byte[] digest = entry.readNBytes(DIGEST_BYTES);
            return Optional.of(entry.readAllBytes()).filter(binary -> Arrays.equals(digest, sha256().digest(binary)));
        } catch (IOException absent) {
            return Optional.empty();
        }
    }

    /** Stores an entry. The binary is asked for only where it can be kept, since a driver may work hard for it. */
    public void write(String key, Supplier<byte[]> binary) {
        if (directory == null) {
            return;
        }
        try {
            Path partial = Files.createTempFile(Files.createDirectories(directory), "partial", SUFFIX);
            try {
                byte[] bytes = binary.get();
                try (OutputStream out = Files.newOutputStream(partial)) {
                    out.write(sha256().digest(bytes));
                    out.write(bytes);
                }
                Files.move(partial, directory.resolve(key + SUFFIX), StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(partial);
            }
            dropOldest(directory);
        } catch (IOException e) {
            System.getLogger(ProgramCache.class.getName())
                    .log(Level.DEBUG, "Cannot cache a program in " + directory, e);
        }
    }

    private void dropOldest(Path from) throws IOException {
        record Entry(File file, long modified) {}
        List<Entry> newestFirst;
        try (Stream<Path> files = Files.list(from)) {
            newestFirst = files.map(Path::toFile)
                    .filter(file -> file.getName().matches("([0-9a-f]{64}|partial[0-9]+)\\" + SUFFIX))
                    .map(file -> new Entry(file, file.lastModified()))
                    .sorted(Comparator.comparingLong(Entry::modified).reversed())
                    .toList();
        }
        long total = 0;
        for (Entry entry : newestFirst) {
            total += entry.file().length();
            if (total > maxBytes) {
                Files.deleteIfExists(entry.file().toPath());
            }
        }
    }

    private static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JVM has SHA-256", e);
        }
    }
}
