package dev.heddle.toolchain.report;

import static j2html.TagCreator.code;
import static j2html.TagCreator.div;
import static j2html.TagCreator.h3;
import static j2html.TagCreator.p;
import static j2html.TagCreator.td;
import static j2html.TagCreator.tr;

import dev.heddle.runtime.format.CpuModule;
import dev.heddle.toolchain.KernelSource;
import dev.heddle.toolchain.compiler.Dialect;
import j2html.tags.DomContent;
import java.io.IOException;
import java.util.List;

/**
 * The form in which a kernel runs on the CPU, and why.
 *
 * @param built the architectures of its binaries
 */
record CpuCode(CpuModule module, List<String> built) {
    static CpuCode of(KernelSource kernel) throws IOException {
        return new CpuCode(kernel.descriptor().cpu(), kernel.builtArchitectures(Dialect.C));
    }

    String form() {
        if (module.entries().isEmpty()) {
            return "JVM";
        }
        return built.isEmpty() ? "JVM, or native at first use" : "native";
    }

    DomContent html() {
        if (module.entries().isEmpty()) {
            return div(h3("CPU code"), p("It runs in its JVM form, since " + module.declined() + "."));
        }
        String binaries = built.isEmpty()
                ? "The build made no binary, and its log says why."
                : "It runs as native code on " + String.join(", ", built) + ".";
        String otherwise = (built.isEmpty() ? " It" : " Elsewhere it")
                + " is compiled at first use if a clang is at hand, and otherwise runs in its JVM form.";
        List<DomContent> rows = module.entries().stream()
                .<DomContent>map(entry -> tr(
                        td(code(Schedules.label(entry.schedule()))),
                        Tables.number(entry.gang().lanes()),
                        Tables.number(entry.gang().rows())))
                .toList();
        return div(
                h3("CPU code"),
                p(binaries + otherwise),
                Tables.of(List.of("Function", "Cells of a row at once", "Rows at once"), rows));
    }
}
