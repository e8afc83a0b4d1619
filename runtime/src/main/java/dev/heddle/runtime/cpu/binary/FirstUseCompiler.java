package dev.heddle.runtime.cpu.binary;

import dev.heddle.runtime.driver.Binary;
import dev.heddle.runtime.driver.CompilerOptions;
import dev.heddle.runtime.driver.CpuPlatform;
import dev.heddle.runtime.driver.clang.Clang;
import dev.heddle.runtime.driver.clang.LlvmJar;
import dev.heddle.runtime.driver.clang.Outcome;
import dev.heddle.runtime.driver.clang.ScratchDirectory;
import dev.heddle.runtime.driver.support.ProgramCache;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Compiles what the build did not, with a clang that is at hand, and keeps the result in the program cache. */
final class FirstUseCompiler {
    private static final String PROPERTY = "heddle.cpu.clang";
    private static final String SOURCE = "module.c";
    private static final String LIBRARY = "module.bin";

    /** By the value of the property. */
    private static final Map<String, Clang> FOUND = new HashMap<>();

    private final String named = System.getProperty(PROPERTY, "");
    private final ProgramCache cache = ProgramCache.standard();
    private final Binary target;
    private final CpuPlatform platform;
    private final byte[] source;

    FirstUseCompiler(Binary target, byte[] source) {
        this.target = target;
        this.platform = target.platform().orElseThrow();
        this.source = source;
    }

    Optional<byte[]> cached() {
        return named.equals("off") ? Optional.empty() : cache.read(key());
    }

    byte[] library() throws Unavailable {
        Optional<byte[]> cached = cached();
        byte[] library = cached.isPresent() ? cached.get() : compileUninterruptibly();
        if (cached.isEmpty()) {
            cache.write(key(), () -> library);
        }
        if (library.length == 0) {
            throw new Unavailable(
                    "its native code would need more than " + (CompilerOptions.MAX_CPU_FRAME_BYTES >> 10)
                            + " KiB of stack",
                    "Make its local arrays smaller.");
        }
        return library;
    }

    /** Any clang gives the same results, so none is started to ask its version. A named one is told from the others. */
    private String key() {
        List<String> compiler = new ArrayList<>(CompilerOptions.cpu(target));
        compiler.add(named);
        compiler.add(named.isEmpty() ? "" : Long.toString(new File(named).lastModified()));
        return ProgramCache.key(compiler, source);
    }

    /** An interrupt is kept for the caller: giving up would leave the kernel in its JVM form for good. */
    private byte[] compileUninterruptibly() throws Unavailable {
        boolean interrupted = Thread.interrupted();
        try {
            while (true) {
                try {
                    return compile();
                } catch (InterruptedException e) {
                    interrupted = true;
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** The library, which is empty if its stack frame was refused: that too is worth caching. */
    private byte[] compile() throws Unavailable, InterruptedException {
        try {
            Clang clang = clang();
            try (ScratchDirectory scratch = ScratchDirectory.in(temporary())) {
                Files.write(scratch.path().resolve(SOURCE), source);
                Outcome outcome = clang.compile(scratch.path(), SOURCE, LIBRARY, target);
                if (Clang.refusedFrame(outcome)) {
                    return new byte[0];
                }
                if (!outcome.succeeded()) {
                    throw new IOException(clang.program() + " failed: " + firstError(outcome));
                }
                return Files.readAllBytes(scratch.path().resolve(LIBRARY));
            }
        } catch (IOException e) {
            throw notBuilt(String.valueOf(e.getMessage()));
        }
    }

    private Clang clang() throws IOException, InterruptedException {
        if (named.equals("off")) {
            throw new IOException(PROPERTY + " is off");
        }
        synchronized (FOUND) {
            Clang clang = FOUND.get(named);
            if (clang == null) {
                clang = named.isEmpty() ? search() : Clang.of(named);
                FOUND.put(named, clang);
            }
            return clang;
        }
    }

    private Clang search() throws IOException, InterruptedException {
        IOException failure = new IOException("no clang is on the PATH");
        for (Path program : Clang.onPath(System.getenv())) {
            try {
                return Clang.of(program.toString());
            } catch (IOException e) {
                failure = e;
            }
        }
        LlvmJar jar = new LlvmJar(platform);
        ClassLoader loader = FirstUseCompiler.class.getClassLoader();
        if (!jar.isIn(loader)) {
            throw failure;
        }
        // A shared temporary directory is no place for a program that later runs trust.
        Path parent = cache.directory()
                .orElseThrow(() -> new IOException("heddle.cache is off, which leaves the LLVM jar's clang no place"));
        return Clang.of(jar.unpack(loader, parent).toString());
    }

    private Path temporary() {
        Path temporary = Path.of(System.getProperty("java.io.tmpdir"));
        return Files.isWritable(temporary) ? temporary : cache.directory().orElse(temporary);
    }

    private static String firstError(Outcome outcome) {
        return outcome.log()
                .lines()
                .filter(line -> line.contains("error"))
                .findFirst()
                .orElse(outcome.log().strip().replace('\n', ' '));
    }

    private Unavailable notBuilt(String why) {
        return new Unavailable(
                "the build made no binary for " + target.architecture() + " and " + why,
                "Build with heddle-maven-plugin or the Gradle plugin, and " + platform
                        + " among its cpuTargets, or put clang " + Clang.LEAST_VERSION + " or later on the PATH.");
    }
}
