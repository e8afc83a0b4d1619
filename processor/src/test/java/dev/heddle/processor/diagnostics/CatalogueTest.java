package dev.heddle.processor.diagnostics;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CatalogueTest {
    @Test
    void theManualListsEveryMessageAsItIsPrinted() throws IOException {
        List<String> rows = Files.readAllLines(Path.of("../docs/diagnostics.md")).stream()
                .filter(line -> line.startsWith("| `"))
                .toList();

        assertThat(rows)
                .containsExactlyElementsOf(
                        Stream.of(Message.values()).map(CatalogueTest::row).toList());
    }

    private static String row(Message message) {
        return "| `" + message.code() + "` | "
                + message.with("…", "…", "…", "…").text() + " |";
    }
}
