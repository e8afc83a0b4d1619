package dev.heddle.library.file;

import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import dev.heddle.runtime.backend.Share;
import dev.heddle.runtime.spi.GridInternals;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The processes of a device, often just one, as they work on a file step by step. If a step fails on one, all throw an
 * exception of the same type, which names the file.
 */
final class Team {
    // An answer starts with one of these.
    private static final char DONE = '+';
    private static final char MISSING = '?';
    private static final char DENIED = '!';
    private static final char FAILED = '-';

    private final Device device;
    private final String call;
    private final Path file;
    private @Nullable IOException ownFailure;

    interface Question {
        String answer() throws IOException;
    }

    interface Task {
        void run() throws IOException;
    }

    interface Transfer {
        void run(Share share) throws IOException;
    }

    Team(Device device, String call, Path file) {
        this.device = device;
        this.call = call;
        this.file = file;
    }

    /** Whether this process does what only one must. */
    boolean leads() {
        return device.process() == 0;
    }

    /** The answer of each process. */
    List<String> ask(Question question) throws IOException {
        return unwrapped(GridInternals.onEachProcess(device, call, () -> answer(question)));
    }

    void run(Task task) throws IOException {
        ask(silent(task));
    }

    void download(Grid<?> grid, Transfer transfer) throws IOException {
        transfer(grid, false, transfer);
    }

    void upload(Grid<?> grid, Transfer transfer) throws IOException {
        transfer(grid, true, transfer);
    }

    /** Throws unless all processes say the same of the file. */
    void requireOneFile(List<String> descriptions) throws IOException {
        for (int process = 1; process < descriptions.size(); process++) {
            if (!descriptions.get(process).equals(descriptions.get(0))) {
                throw failure(
                        FAILED,
                        "all processes must use one file, but process 0 has " + descriptions.get(0) + " and process "
                                + process + " has " + descriptions.get(process));
            }
        }
    }

    private void transfer(Grid<?> grid, boolean writes, Transfer transfer) throws IOException {
        unwrapped(GridInternals.onEachProcess(grid, call, writes, share -> answer(silent(() -> transfer.run(share)))));
    }

    private static Question silent(Task task) {
        return () -> {
            task.run();
            return "";
        };
    }

    private String answer(Question question) {
        try {
            return DONE + question.answer();
        } catch (IOException e) {
            ownFailure = e;
            String reason = e instanceof FileSystemException named ? named.getReason() : e.getMessage();
            if (e instanceof NoSuchFileException) {
                return MISSING + Objects.requireNonNullElse(reason, "no such file or directory");
            } else if (e instanceof AccessDeniedException) {
                return DENIED + Objects.requireNonNullElse(reason, "permission denied");
            }
            return FAILED + Objects.requireNonNullElse(reason, e.getClass().getSimpleName());
        }
    }

    private List<String> unwrapped(List<String> answers) throws IOException {
        for (int process = 0; process < answers.size(); process++) {
            String answer = answers.get(process);
            if (answer.charAt(0) == DONE) {
                continue;
            } else if (answers.stream().allMatch(answer::equals)) {
                throw failure(answer.charAt(0), answer.substring(1));
            }
            // A program starts anew if its checkpoint is missing, and must not if only some processes miss it.
            char kind = answer.charAt(0) == MISSING ? FAILED : answer.charAt(0);
            throw failure(kind, answer.substring(1) + " (on process " + process + ")");
        }
        return answers.stream().map(answer -> answer.substring(1)).toList();
    }

    private IOException failure(char kind, String reason) {
        IOException failure =
                switch (kind) {
                    case MISSING -> new NoSuchFileException(file.toString(), null, reason);
                    case DENIED -> new AccessDeniedException(file.toString(), null, reason);
                    default -> new FileSystemException(file.toString(), null, reason);
                };
        failure.initCause(ownFailure);
        return failure;
    }
}
