package dev.heddle.runtime.driver.clang;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** An external program, with what it needs in its environment. */
public record Command(String program, Map<String, String> environment) {
    public Outcome run(Path directory, List<String> arguments) throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder(
                        Stream.concat(Stream.of(program), arguments.stream()).toList())
                .directory(directory.toFile())
                .redirectErrorStream(true);
        builder.environment().putAll(environment);
        Process process = builder.start();
        try (InputStream output = process.getInputStream()) {
            String log = new String(output.readAllBytes(), StandardCharsets.UTF_8);
            return new Outcome(process.waitFor() == 0, log);
        } finally {
            process.destroy();
        }
    }

    /** What it prints for {@code --version}. */
    public String version() throws IOException, InterruptedException {
        Outcome outcome = run(Path.of("").toAbsolutePath(), List.of("--version"));
        if (!outcome.succeeded()) {
            throw new IOException(
                    program + " --version failed: " + outcome.log().strip());
        }
        return outcome.log();
    }
}
