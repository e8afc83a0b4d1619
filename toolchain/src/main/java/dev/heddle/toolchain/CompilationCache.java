package dev.heddle.toolchain;

import dev.heddle.runtime.driver.Binary;
import dev.heddle.runtime.driver.clang.Outcome;
import dev.heddle.runtime.driver.clang.ScratchDirectory;
import dev.heddle.toolchain.compiler.Toolchain;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.regex.Pattern;

/** Compiles each source once per toolchain, target and options. Builds may share it, even at the same time. */
final class CompilationCache {
    /** They change no binary, and an edit that adds a line moves those of every kernel below it. */
    private static final Pattern LINE_DIRECTIVES = Pattern.compile("\n#line [^\n]*");

    private final Path root;

    /**
     * The result of a compilation.
     *
     * @param binary exists only if the outcome is a success
     * @param reused whether it was in the cache
     */
    record Entry(Outcome outcome, Path binary, boolean reused) {}

    CompilationCache(Path root) {
        this.root = root;
    }

    Entry compile(Toolchain toolchain, String source, Binary target, boolean fastMath)
            throws IOException, InterruptedException {
        String key = sha256(toolchain.fingerprint(target, fastMath)
                + '\0'
                + LINE_DIRECTIVES.matcher(source).replaceAll(""));
        Path binary = root.resolve(key + ".bin");
        Path log = root.resolve(key + ".log");
        if (Files.exists(binary) && Files.exists(log)) {
            return new Entry(new Outcome(true, Files.readString(log)), binary, true);
        }
        try (ScratchDirectory directory = ScratchDirectory.in(root)) {
            Path scratch = directory.path();
            Files.writeString(scratch.resolve(toolchain.dialect().fileName()), source);
            Outcome outcome = toolchain.compile(scratch, target, fastMath);
            if (outcome.succeeded()) {
                // Moved into place whole, so that a build that is killed leaves no half-written entry.
                Files.move(
                        Files.writeString(scratch.resolve("log"), outcome.log()), log, StandardCopyOption.ATOMIC_MOVE);
                Files.move(scratch.resolve(Toolchain.OUTPUT), binary, StandardCopyOption.ATOMIC_MOVE);
            }
            return new Entry(outcome, binary, false);
        }
    }

    private static String sha256(String text) {
        try {
            return HexFormat.of()
                    .formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(StandardCharsets.UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("Every JVM has SHA-256", e);
        }
    }
}
