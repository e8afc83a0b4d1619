package dev.heddle.benchmarks;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A Markdown table with its columns lined up, so that it also reads well in a terminal. */
final class Table {
    private final List<String> header;
    private final List<List<String>> rows = new ArrayList<>();

    Table(List<String> header) {
        this.header = header;
    }

    void add(List<String> row) {
        rows.add(row);
    }

    /** Nothing, if there are no rows. */
    String markdown() {
        if (rows.isEmpty()) {
            return "";
        }
        List<String> rule = IntStream.range(0, header.size())
                .mapToObj(column -> "-".repeat(width(column)))
                .toList();
        return Stream.concat(Stream.of(header, rule), rows.stream())
                .map(this::line)
                .collect(Collectors.joining("\n"));
    }

    private String line(List<String> row) {
        return IntStream.range(0, row.size())
                .mapToObj(column -> row.get(column)
                        + " ".repeat(width(column) - row.get(column).length()))
                .collect(Collectors.joining(" | ", "| ", " |"));
    }

    private int width(int column) {
        return rows.stream()
                .mapToInt(row -> row.get(column).length())
                .reduce(header.get(column).length(), Math::max);
    }
}
