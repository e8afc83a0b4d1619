package dev.heddle.benchmarks.workload;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.zip.CRC32;

/** The digests that plain Java gives. The stencils' take minutes, so a directory can keep them between runs. */
public final class Oracle {
    private final Optional<Path> directory;
    private final Map<String, Long> digests = new HashMap<>();

    public Oracle(Optional<Path> directory) {
        this.directory = directory;
    }

    public long digest(Workload workload) {
        String key = (workload.name() + " " + workload.count() + " " + workload.shape()).replaceAll("\\W+", "-");
        return digests.computeIfAbsent(key, unused -> {
            try {
                return directory.isPresent() && workload instanceof StencilWorkload<?> stencil
                        ? kept(workload, directory.get().resolve(key + codeChecksum(stencil.formula())))
                        : workload.inJava().check();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    private static long kept(Workload workload, Path file) throws IOException {
        if (!Files.exists(file)) {
            String digest = Long.toString(workload.inJava().check());
            Files.createDirectories(file.getParent());
            Files.writeString(file, digest);
        }
        return Long.parseLong(Files.readString(file));
    }

    /** Of the classes that a stencil's digest depends on, so that a change to one has it computed anew. */
    private static long codeChecksum(Formula<?> formula) throws IOException {
        Class<?> kernels = formula.cell().getClass().getNestHost();
        CRC32 checksum = new CRC32();
        for (Class<?> code : List.of(
                kernels, Data.class, Formula.class, StencilWorkload.class, MethodSteps.class, HeatStreams.class)) {
            try (InputStream bytes = code.getResourceAsStream(code.getSimpleName() + ".class")) {
                checksum.update(bytes.readAllBytes());
            }
        }
        return checksum.getValue();
    }
}
