package dev.heddle.toolchain.report;

import static j2html.TagCreator.code;
import static j2html.TagCreator.div;
import static j2html.TagCreator.h3;
import static j2html.TagCreator.p;
import static j2html.TagCreator.td;
import static j2html.TagCreator.tr;

import dev.heddle.runtime.format.GpuModule.Entry;
import dev.heddle.toolchain.FunctionUsage;
import dev.heddle.toolchain.KernelSource;
import dev.heddle.toolchain.UsageTable;
import j2html.tags.DomContent;
import j2html.tags.specialized.TrTag;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;

/** What the GPU compilers said of a kernel's functions. */
final class Registers {
    private final List<Entry> entries;
    private final List<UsageTable.Row> rows;

    /** Rows for other code are left from an earlier build, and are ignored. */
    Registers(KernelSource kernel, List<UsageTable.Row> all) {
        this.entries = kernel.descriptor().gpu().entries();
        this.rows = all.stream()
                .filter(row -> row.hash().equals(kernel.descriptor().gpu().hash()))
                .toList();
    }

    DomContent mostSpilled() {
        OptionalInt most =
                rows.stream().mapToInt(row -> row.usage().spilledBytes()).max();
        return Tables.number(most.isEmpty() ? "–" : most.getAsInt())
                .withClasses("number", most.orElse(0) > 0 ? "spills" : "");
    }

    DomContent html() {
        return div(
                h3("Registers and spills"),
                rows.isEmpty()
                        ? p("No machine code was built. The plugin's goal compile builds it.")
                                .withClass("note")
                        : table());
    }

    private DomContent table() {
        List<String> architectures =
                rows.stream().map(UsageTable.Row::architecture).distinct().toList();
        List<String> headings = new ArrayList<>(List.of("Function"));
        headings.addAll(architectures);
        headings.add("Shared bytes");
        List<TrTag> lines = new ArrayList<>();
        for (Entry entry : entries) {
            List<UsageTable.Row> own = rows.stream()
                    .filter(row -> row.usage().function().equals(entry.function()))
                    .toList();
            TrTag line = tr(td(code(Schedules.label(entry.schedule()))));
            for (String architecture : architectures) {
                line.with(own.stream()
                        .filter(row -> row.architecture().equals(architecture))
                        .findFirst()
                        .map(row -> cell(row.usage()))
                        .orElseGet(() -> Tables.number("–")));
            }
            lines.add(line.with(Tables.number(own.stream()
                    .mapToInt(row -> row.usage().sharedBytes())
                    .max()
                    .orElse(0))));
        }
        return Tables.of(headings, lines);
    }

    private static DomContent cell(FunctionUsage usage) {
        if (usage.spilledBytes() > 0) {
            return td(usage.registers() + ", spills " + usage.spilledBytes() + " B")
                    .withClass("number spills");
        }
        return Tables.number(
                usage.registers() + (usage.stackBytes() > 0 ? ", stack " + usage.stackBytes() + " B" : ""));
    }
}
