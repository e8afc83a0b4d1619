package dev.heddle.runtime.format;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLConnection;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A kernel's descriptor and files. There is one per kernel and launcher class, so devices use it as a cache key. */
public final class CompiledKernel {
    private final Resources resources;
    private final String stem;
    private final KernelDescriptor descriptor;

    private interface Resources {
        @Nullable
        InputStream open(String path);
    }

    /** No lambda, since a program's first result waits for this. */
    private record OfClass(Class<?> launcher) implements Resources {
        @Override
        public @Nullable InputStream open(String path) {
            return launcher.getResourceAsStream("/" + path);
        }
    }

    /** The jar or directory that holds a launcher's class file. */
    private record Beside(Class<?> launcher) implements Resources {
        @Override
        public @Nullable InputStream open(String path) {
            String name = launcher.getName().replace('.', '/');
            URL classFile = launcher.getResource("/" + name + ".class");
            if (classFile == null) {
                return null;
            }
            try {
                String root = "../".repeat(name.split("/", -1).length - 1);
                URLConnection connection = new URL(classFile, root + path).openConnection();
                // A cached jar would stay open after its class loader is closed.
                connection.setUseCaches(false);
                return connection.getInputStream();
            } catch (IOException | IllegalArgumentException elsewhere) {
                // A build may keep resources apart from classes.
                return null;
            }
        }
    }

    private CompiledKernel(Resources resources, String stem, KernelDescriptor descriptor) {
        this.resources = resources;
        this.stem = stem;
        this.descriptor = descriptor;
    }

    /**
     * Reads the kernel that belongs to a launcher.
     *
     * @throws IllegalStateException if it is missing or older than its sources
     */
    public static CompiledKernel load(Class<?> launcher, String stem, String signature) {
        Resources resources = new OfClass(launcher);
        String path = Format.resource(stem, Format.DESCRIPTOR_SUFFIX);
        Optional<String> text = readText(resources, path);
        Optional<String> own = readText(new Beside(launcher), path);
        // A relocated copy of another version may be earlier on the class path, with resources of the same names.
        if (own.isPresent() && !own.equals(text)) {
            resources = new Beside(launcher);
            text = own;
        }
        KernelDescriptor descriptor = DescriptorReader.read(
                text.orElseThrow(() -> new IllegalStateException(launcher.getName() + " has no compiled kernel: " + path
                        + " is missing. Compile with javac and heddle-processor on the processor path, without"
                        + " -proc:none or -proc:only, and keep " + Format.ROOT + " when packaging.")));
        if (!descriptor.signature().equals(signature)) {
            throw stale(descriptor, "its launcher " + launcher.getName());
        }
        for (KernelDescriptor.Source source : descriptor.sources()) {
            if (hasChanged(source, launcher, resources)) {
                throw stale(descriptor, source.name());
            }
        }
        return new CompiledKernel(resources, stem, descriptor);
    }

    /** A library may be in another module, or absent, since its code is inlined. */
    private static boolean hasChanged(KernelDescriptor.Source source, Class<?> launcher, Resources own) {
        if (source.hashes().isEmpty()) {
            return false;
        }
        String path = Format.stamp(source.name());
        Optional<String> stamp = readText(own, path);
        ClassLoader loader = launcher.getClassLoader();
        if (stamp.isEmpty() && loader != null) {
            stamp = readText(loader::getResourceAsStream, path);
            if (stamp.isEmpty()) {
                return loader.getResource(
                                source.name().replaceFirst("\\.java$", "").replace('.', '/') + ".class")
                        != null;
            }
        }
        return !List.of(stamp.orElse("").replace("\r", "").split("\n", -1)).containsAll(source.hashes());
    }

    /** Reads a kernel without its launcher, to look at it. Empty if it is unreadable, which its first call will report. */
    public static Optional<CompiledKernel> find(ClassLoader loader, String stem) {
        Resources resources = loader::getResourceAsStream;
        try {
            return readText(resources, Format.resource(stem, Format.DESCRIPTOR_SUFFIX))
                    .map(text -> new CompiledKernel(resources, stem, DescriptorReader.read(text)));
        } catch (IllegalStateException | UncheckedIOException unreadable) {
            return Optional.empty();
        }
    }

    public KernelDescriptor descriptor() {
        return descriptor;
    }

    public String stem() {
        return stem;
    }

    /** The contents of the kernel's file with this suffix, if it has one. */
    public Optional<byte[]> file(String suffix) {
        return read(resources, Format.resource(stem, suffix));
    }

    /** The contents of a resource that was packaged with the kernel, if it is there. */
    public Optional<byte[]> resource(String path) {
        return read(resources, path);
    }

    /** What Java would have thrown. */
    public RuntimeException failure(FailureReport report) {
        return descriptor.sites().get(report.site()).toException(descriptor, report);
    }

    private static IllegalStateException stale(KernelDescriptor descriptor, String changed) {
        return new IllegalStateException("Kernel " + descriptor.name() + " is stale: " + changed
                + " was compiled again without it. Rebuild them together, as with 'mvn clean compile'.");
    }

    private static Optional<String> readText(Resources resources, String path) {
        return read(resources, path).map(bytes -> new String(bytes, StandardCharsets.UTF_8));
    }

    private static Optional<byte[]> read(Resources resources, String path) {
        try (InputStream in = resources.open(path)) {
            return in == null ? Optional.empty() : Optional.of(in.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read " + path, e);
        }
    }
}
