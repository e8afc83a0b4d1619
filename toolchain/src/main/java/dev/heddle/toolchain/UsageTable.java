package dev.heddle.toolchain;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The registers and spills of every function and architecture as tab-separated values. */
public final class UsageTable {
    private static final int COLUMNS = 8;

    /** One function on one architecture, with the hash of its kernel's GPU sources. */
    public record Row(String hash, String architecture, FunctionUsage usage) {}

    private UsageTable() {}

    /** None if there is no such file. */
    public static List<Row> read(Path file) throws IOException {
        return (Files.exists(file) ? Files.readAllLines(file) : List.<String>of())
                .stream()
                        .skip(1)
                        .map(line -> line.split("\t", -1))
                        .filter(cells -> cells.length == COLUMNS)
                        .map(cells -> new Row(
                                cells[7],
                                cells[1],
                                new FunctionUsage(
                                        cells[2],
                                        Integer.parseInt(cells[3]),
                                        Integer.parseInt(cells[4]),
                                        Integer.parseInt(cells[5]),
                                        Integer.parseInt(cells[6]))))
                        .toList();
    }

    static String of(List<Compilation> compilations) {
        StringBuilder table = new StringBuilder(row(
                "kernel",
                "architecture",
                "function",
                "registers",
                "spilledBytes",
                "stackBytes",
                "sharedBytes",
                "hash"));
        for (Compilation compilation : compilations) {
            for (FunctionUsage usage : FunctionUsage.parse(
                    compilation.dialect(), compilation.result().outcome().log())) {
                table.append(row(
                        compilation.kernel().descriptor().name(),
                        compilation.target().architecture(),
                        usage.function(),
                        usage.registers(),
                        usage.spilledBytes(),
                        usage.stackBytes(),
                        usage.sharedBytes(),
                        compilation.kernel().descriptor().gpu().hash()));
            }
        }
        return table.toString();
    }

    private static String row(Object... cells) {
        return Stream.of(cells).map(String::valueOf).collect(Collectors.joining("\t", "", "\n"));
    }
}
