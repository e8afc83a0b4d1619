package dev.heddle.runtime.cpu.binary;

import dev.heddle.runtime.driver.CpuPlatform;
import dev.heddle.runtime.driver.support.ProgramCache;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntToLongFunction;

/** Loads a library from bytes, by way of a file in a private directory that lasts no longer than it must. */
final class LibraryFiles {
    private static final String PREFIX = "heddle-library-";
    private static final long ABANDONED_AFTER_MILLIS = 60_000;

    private final CpuPlatform platform;
    private final byte[] contents;

    LibraryFiles(CpuPlatform platform, byte[] contents) {
        this.platform = platform;
        this.contents = contents;
    }

    /** Binds the native methods of {@link Bridge}. */
    void loadBridge() throws Unavailable {
        load("bridge", new Loading<Boolean>() {
            @Override
            public Boolean from(String file) {
                System.load(file);
                return true;
            }
        });
    }

    /** A kernel's {@link Library}, which stays loaded while it is reachable. */
    IntToLongFunction loadKernel(String name) throws Unavailable {
        return load(name, new KernelLoading());
    }

    private <T> T load(String name, Loading<T> loading) throws Unavailable {
        String temporary = System.getProperty("java.io.tmpdir");
        try {
            return load(Path.of(temporary), name, loading);
        } catch (IllegalCallerException denied) {
            throw new Unavailable("the JVM denies native access", "Run with --enable-native-access=ALL-UNNAMED.");
        } catch (IOException | UnsatisfiedLinkError first) {
            Optional<Path> cache = ProgramCache.standard().directory();
            if (cache.isPresent()) {
                try {
                    return load(Files.createDirectories(cache.get()), name, loading);
                } catch (IOException | UnsatisfiedLinkError second) {
                    first.addSuppressed(second);
                }
            }
            throw new Unavailable(
                    "no library can be loaded from " + temporary + (cache.isPresent() ? " or " + cache.get() : "")
                            + " (" + first + ")",
                    "Set java.io.tmpdir or heddle.cache to a directory that allows writing and execution.");
        }
    }

    private <T> T load(Path parent, String name, Loading<T> loading) throws IOException {
        File directory = privateDirectory(parent.toAbsolutePath()).toFile();
        File file = new File(directory, name + "." + platform.extension());
        try {
            try (OutputStream out = new FileOutputStream(file)) {
                out.write(contents);
            }
            return loading.from(file.getPath());
        } finally {
            // A profiler reads a library's symbols from its file.
            if (!Boolean.getBoolean("heddle.cpu.keepLibraries")) {
                delete(directory);
            }
        }
    }

    /** The name need not be hard to guess, as one that is taken is never used. Random names are slow to start. */
    private Path privateDirectory(Path parent) throws IOException {
        for (long number = System.nanoTime(); ; number++) {
            Path directory = parent.resolve(PREFIX + Long.toHexString(number));
            try {
                if (platform.os() == CpuPlatform.Os.WINDOWS) {
                    deleteAbandoned(parent.toFile());
                    return Files.createDirectory(directory);
                }
                return Files.createDirectory(
                        directory, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            } catch (FileAlreadyExistsException taken) {
                // The next number, then.
            }
        }
    }

    /** Windows cannot delete a library while it is loaded, so that is left to a later process. */
    private static void deleteAbandoned(File parent) {
        for (String name : Objects.requireNonNullElse(parent.list(), new String[0])) {
            File directory = new File(parent, name);
            if (name.startsWith(PREFIX)
                    && System.currentTimeMillis() - directory.lastModified() > ABANDONED_AFTER_MILLIS) {
                delete(directory);
            }
        }
    }

    private static void delete(File directory) {
        for (File file : Objects.requireNonNullElse(directory.listFiles(), new File[0])) {
            file.delete();
        }
        directory.delete();
    }

    private interface Loading<T> {
        T from(String file) throws IOException;
    }

    private static final class KernelLoading extends ClassLoader implements Loading<IntToLongFunction> {
        KernelLoading() {
            super("heddle-library", null);
        }

        @Override
        public IntToLongFunction from(String file) throws IOException {
            try {
                return (IntToLongFunction)
                        library().getConstructor(String.class).newInstance(file);
            } catch (InvocationTargetException e) {
                if (e.getCause() instanceof RuntimeException unchecked) {
                    throw unchecked;
                }
                throw (Error) Objects.requireNonNull(e.getCause());
            } catch (ReflectiveOperationException e) {
                throw new LinkageError("Library has a public constructor", e);
            }
        }

        private Class<?> library() throws IOException {
            Class<?> defined = findLoadedClass(Library.class.getName());
            if (defined != null) {
                return defined;
            }
            try (InputStream in = Library.class.getResourceAsStream("Library.class")) {
                byte[] bytes = Objects.requireNonNull(in).readAllBytes();
                return defineClass(null, bytes, 0, bytes.length);
            }
        }
    }
}
