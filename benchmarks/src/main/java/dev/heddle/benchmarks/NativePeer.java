package dev.heddle.benchmarks;

import dev.heddle.benchmarks.workload.Trial;
import dev.heddle.benchmarks.workload.Workload;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A peer in a process of its own, driven over a pipe. The protocol is described in peer.h. */
final class NativePeer implements Trial {
    /** The peer was not built, or cannot start on this machine. */
    static final class UnavailableException extends IOException {
        private static final long serialVersionUID = 1;

        UnavailableException(String reason) {
            super(reason);
        }
    }

    private final Process process;
    private final Writer commands;
    private final BufferedReader answers;

    NativePeer(Path program, Workload workload) throws IOException {
        if (!Files.isExecutable(program)) {
            throw new UnavailableException("the peer `" + program.getFileName() + "` was not built");
        }
        List<String> command =
                new ArrayList<>(List.of(program.toString(), workload.name(), Integer.toString(workload.count())));
        workload.shape().forEach(extent -> command.add(extent.toString()));
        process = new ProcessBuilder(command).redirectErrorStream(true).start();
        commands = process.outputWriter(StandardCharsets.UTF_8);
        answers = process.inputReader(StandardCharsets.UTF_8);
        try {
            answer();
        } catch (IOException e) {
            close();
            throw new UnavailableException("the peer `" + program.getFileName() + "` did not start: " + e.getMessage());
        }
    }

    @Override
    public void run(int calls) {
        ask(calls);
    }

    @Override
    public long check() {
        return ask(0);
    }

    /** Waits for the end, so that the peer's memory is free before the next contender starts. */
    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }

    private long ask(int command) {
        try {
            commands.write(command + "\n");
            commands.flush();
            return answer();
        } catch (IOException e) {
            close();
            throw new UncheckedIOException(e);
        }
    }

    private long answer() throws IOException {
        String line = answers.readLine();
        if (line == null) {
            throw new IOException(
                    "it ended with status " + process.onExit().join().exitValue());
        }
        if (!line.matches("-?[0-9]+")) {
            throw new IOException(line);
        }
        return Long.parseLong(line);
    }
}
