package dev.heddle.toolchain;

import java.util.function.Consumer;

/** The build tool's log, by level. */
public record BuildLog(Consumer<String> debugLines, Consumer<String> infoLines, Consumer<String> warnings) {
    void debug(String line) {
        debugLines.accept(line);
    }

    void info(String line) {
        infoLines.accept(line);
    }

    void warn(String line) {
        warnings.accept(line);
    }
}
