package dev.heddle.it.support;

import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** Skips a test whose native tool is missing, or fails it under {@code -Dheddle.test.strict=true}. */
public final class Tools {
    public static final String STRICT = "heddle.test.strict";
    public static final String LONG_PROPERTY = "heddle.test.long";

    /** Whether to run the variants that take too long for every build. */
    public static final boolean LONG = Boolean.getBoolean(LONG_PROPERTY);

    private Tools() {}

    /**
     * Ends the test unless something is there.
     *
     * @param what names it so that the reader can install it
     */
    public static void require(boolean present, String what) {
        String reason = "Not installed: " + what;
        if (Boolean.getBoolean(STRICT)) {
            assertTrue(present, reason);
        } else if (!present) {
            // Maven shows only how many tests were skipped.
            System.err.println("Skipping a test. " + reason);
        }
        assumeTrue(present, reason);
    }

    /** For what runs on one platform alone: the doubles, and the tests of NVRTC. */
    public static void requireLinux() {
        require(
                System.getProperty("os.name").equals("Linux")
                        && System.getProperty("os.arch").equals("amd64"),
                "Linux on x86-64");
    }

    public static void requirePocl() {
        require(new File("/etc/OpenCL/vendors/pocl.icd").exists(), "pocl-opencl-icd");
    }

    /** The directory in which the pocl in {@code HEDDLE_NEWER_POCL} registers its driver. */
    public static Optional<Path> newerPocl() {
        return Optional.ofNullable(System.getenv("HEDDLE_NEWER_POCL")).map(home -> Path.of(home, "etc/OpenCL/vendors"));
    }

    /** The home of JDK 25 or later: this one, or that in {@code HEDDLE_NEWER_JDK}. */
    public static Optional<Path> newerJdk() {
        return Runtime.version().feature() >= 25
                ? Optional.of(ChildProcess.JDK)
                : Optional.ofNullable(System.getenv("HEDDLE_NEWER_JDK")).map(Path::of);
    }

    /** A program on the path, which the test cannot do without. */
    public static Path program(String name) {
        Optional<Path> program = find(name);
        require(program.isPresent(), name);
        return program.orElseThrow();
    }

    public static Optional<Path> find(String name) {
        return Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
                .map(directory -> new File(directory, name))
                .filter(file -> file.isFile() && file.canExecute())
                .map(file -> file.toPath().toAbsolutePath())
                .findFirst();
    }
}
