package dev.heddle.it.build;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A row of the plugin's table of registers and spills. */
record Usage(String kernel, String architecture, String function, int registers, int spilledBytes, int stackBytes) {
    static List<Usage> read(Path table) throws IOException {
        return Files.readAllLines(table).stream()
                .skip(1)
                .map(row -> row.split("\t", -1))
                .map(cells -> new Usage(
                        cells[0],
                        cells[1],
                        cells[2],
                        Integer.parseInt(cells[3]),
                        Integer.parseInt(cells[4]),
                        Integer.parseInt(cells[5])))
                .toList();
    }
}
