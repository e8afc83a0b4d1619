package dev.heddle.processor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.processor.support.Project;
import dev.heddle.processor.support.Report;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which uses of a table, in another file than the kernel's, count as changing it. */
class TableChangesTest {
    private static final List<String> CHANGES = List.of(
            "T[0][0] = 1;",
            "(T[0][0])++;",
            "T[0] = new int[1];",
            "int[] row = T[0]; row[0] += 1;",
            "int[] row; row = flag ? T[0] : null; row[0] = 1;",
            "for (int[] row : T) row[0] = 1;",
            "T.clone()[0][0] = 1;",
            "Arrays.fill(T[0], 1);",
            "System.arraycopy(new int[1], 0, T[0], 0, 1);",
            "device.copyOf(new int[1][1]).copyTo(T);",
            "clear(T[0]);",
            "clear(switch (1) { default -> T[0]; });",
            "same(T[0])[0] = 1;",
            "Object held = List.of(T);",
            "int[][] held = {T[0]};",
            "Supplier<int[][]> later = () -> T;");
    private static final List<String> READS = List.of(
            "int n = T[0][0] + T.length + T[0].length;",
            "int[] row = T[0]; row = new int[row[0]];",
            "for (int[] row : T) for (int n : row) n++;",
            "T[0].clone()[0] = 1;",
            "int n = first(switch (1) { case 0 -> T[0]; default -> { yield T[0]; } });",
            "Arrays.copyOf(T[0], 1)[0] = Arrays.deepHashCode(T);",
            "System.arraycopy(T[0], 0, new int[1], 0, 1);",
            "device.copyOf(T).copyFrom(T);",
            "int[] other = {0}; other[T[0][0]] = first(T[0]);",
            "int[] T = {0}; T[0] = 1;");

    @Test
    void refusesTheTablesThatMayChangeAndNoOthers(@TempDir Path directory) {
        List<String> uses = Stream.concat(CHANGES.stream(), READS.stream()).toList();
        StringBuilder kernels = new StringBuilder("class K {");
        StringBuilder user =
                new StringBuilder("import java.util.*; import java.util.function.*; class User extends K {");
        for (int n = 0; n < uses.size(); n++) {
            kernels.append("static final int[][] T#= {{1}}; @Stencil static int k#(@Index int i) { return T#[0][0]; }\n"
                    .replace("#", "" + n));
            user.append("void use" + n + "(Device device, boolean flag) {"
                    + uses.get(n).replaceAll("\\bT\\b", "T" + n) + "}");
        }
        user.append("static void clear(int[] t) { t[0] = 0; } static int[] same(int[] t) { return t; }");
        user.append("static int first(int[] t) { return t[0]; } }");

        List<Report> reports = new Project(directory)
                .source("K", kernels + "}")
                .source("User", user.toString())
                .compile();

        assertThat(reports)
                .allMatch(report ->
                        report.code().equals("table-changed") && report.text().contains("User.java:1"));
        assertThat(reports).map(report -> uses.get(report.line() - 1)).isEqualTo(CHANGES);
    }
}
