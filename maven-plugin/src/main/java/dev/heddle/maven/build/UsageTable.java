package dev.heddle.maven.build;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes the registers and spills of every function and architecture as tab-separated values. */
final class UsageTable {
    private UsageTable() {}

    static String of(List<Compilation> compilations) {
        StringBuilder table = new StringBuilder(
                row("kernel", "architecture", "function", "registers", "spilledBytes", "stackBytes", "sharedBytes"));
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
                        usage.sharedBytes()));
            }
        }
        return table.toString();
    }

    private static String row(Object... cells) {
        return Stream.of(cells).map(String::valueOf).collect(Collectors.joining("\t", "", "\n"));
    }
}
