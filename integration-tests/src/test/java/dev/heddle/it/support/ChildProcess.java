package dev.heddle.it.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A command that a test runs to its end. */
public final class ChildProcess {
    public static final Path ROOT = Path.of(System.getProperty("heddle.test.root", ".."))
            .toAbsolutePath()
            .normalize();

    public static final Path JDK = Path.of(System.getProperty("java.home"));

    private static final Duration LIMIT = Duration.ofMinutes(Tools.LONG ? 120 : 20);

    private final List<String> command = new ArrayList<>();
    private final Map<String, String> environment = new HashMap<>();
    private Path directory = Path.of("").toAbsolutePath();
    private Meddler meddler = process -> {};

    /** What a test does to a command that has started. */
    public interface Meddler {
        void meddle(Process process) throws IOException, InterruptedException;
    }

    /** How a command ended, with its output and error streams as one text. */
    public record Ending(int status, String output) {
        /** The output, after asserting that the command succeeded. */
        public String success() {
            assertThat(status)
                    .withFailMessage("Exit status %d:%n%s", status, output)
                    .isZero();
            return output;
        }

        /** The output, after asserting that the command failed. */
        public String failure() {
            assertThat(status)
                    .withFailMessage("Expected a failure:%n%s", output)
                    .isNotZero();
            return output;
        }
    }

    private ChildProcess() {}

    public static ChildProcess of(Object... command) {
        return new ChildProcess().with(command);
    }

    /** A program of the JDK that runs the tests, such as {@code javac}. */
    public static Path jdkTool(String name) {
        return JDK.resolve("bin").resolve(name);
    }

    /** Appends arguments. */
    public ChildProcess with(Object... arguments) {
        Stream.of(arguments).map(String::valueOf).forEach(command::add);
        return this;
    }

    /** Puts a wrapper, such as an emulator, before the command. */
    public ChildProcess under(Object... wrapper) {
        command.addAll(0, Stream.of(wrapper).map(String::valueOf).toList());
        return this;
    }

    public ChildProcess environment(String name, Object value) {
        environment.put(name, value.toString());
        return this;
    }

    public ChildProcess in(Path directory) {
        this.directory = directory;
        return this;
    }

    public ChildProcess whileRunning(Meddler meddler) {
        this.meddler = meddler;
        return this;
    }

    public Ending run() {
        try {
            Path log = Files.createTempFile("heddle-test", ".log");
            try {
                return run(log);
            } finally {
                Files.delete(log);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new AssertionError("Interrupted while running " + command, e);
        }
    }

    private Ending run(Path log) throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().putAll(environment);
        Process process = builder.start();
        try {
            meddler.meddle(process);
            boolean ended = process.waitFor(LIMIT.toSeconds(), TimeUnit.SECONDS);
            String output = new String(Files.readAllBytes(log), StandardCharsets.UTF_8);
            assertThat(ended)
                    .withFailMessage("%s ran past %s:%n%s", command, LIMIT, output)
                    .isTrue();
            return new Ending(process.exitValue(), output);
        } finally {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
        }
    }
}
