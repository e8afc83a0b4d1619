package dev.heddle.toolchain.report;

import static j2html.TagCreator.div;
import static j2html.TagCreator.h3;
import static j2html.TagCreator.p;
import static j2html.TagCreator.td;
import static j2html.TagCreator.tr;

import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.format.KernelDescriptor.Access;
import dev.heddle.runtime.format.KernelFacts;
import j2html.tags.DomContent;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The operations and bytes of one cell. */
record Cost(KernelDescriptor kernel, KernelFacts facts) {
    /** With a plus where a loop makes it more. */
    String operations() {
        return operationCount() + (facts.loops() ? "+" : "");
    }

    /** If caches serve every repeated read, and hold the arrays and outputs that have fewer axes than the index space. */
    int leastBytes() {
        int rank = kernel.indices().size();
        int read = IntStream.range(0, kernel.arrays().size())
                .filter(position -> !kernel.isRest(position))
                .mapToObj(kernel.arrays()::get)
                .filter(array -> array.access() != Access.NONE && array.rank() >= rank)
                .mapToInt(array -> array.type().bytes())
                .sum();
        boolean writesEach = kernel.keptIndices().length == rank || kernel.kind() == KernelDescriptor.Kind.SCATTER;
        return read
                + (writesEach
                        ? kernel.results().stream()
                                .mapToInt(result -> result.type().bytes())
                                .sum()
                        : 0);
    }

    DomContent html() {
        List<Integer> loads = Stream.concat(
                        kernel.taps().stream().map(KernelDescriptor.Tap::array), facts.gathers().stream())
                .map(array -> kernel.arrays().get(array).type().bytes())
                .toList();
        String more = facts.loops() ? "+" : "";
        String intensity = leastBytes() == 0
                ? "–"
                : String.format(Locale.ROOT, "%.2f", (double) operationCount() / leastBytes()) + more;
        return div(
                h3("Work for one cell"),
                Tables.of(
                        List.of("What", "Count", "Detail"),
                        List.of(
                                row(
                                        "Operations",
                                        operations(),
                                        facts.operations().stream()
                                                .map(operation -> operation.name() + " (" + operation.count() + ")")
                                                .collect(Collectors.joining(", "))),
                                row(
                                        "Bytes loaded",
                                        loads.stream()
                                                        .mapToInt(Integer::intValue)
                                                        .sum()
                                                + more,
                                        kernel.taps().size() + " at fixed offsets, "
                                                + facts.gathers().size() + " computed"),
                                row("Bytes to and from memory", leastBytes(), "if caches serve every repeated read"),
                                row(
                                        "Operations a byte",
                                        intensity,
                                        "below about 5, memory limits one step on most devices"))),
                p("After optimisation, with both sides of each branch"
                                + (facts.loops() ? " and one turn of each loop." : "."))
                        .withClass("note"));
    }

    private int operationCount() {
        return facts.operations().stream()
                .mapToInt(KernelFacts.Operation::count)
                .sum();
    }

    private static DomContent row(String what, Object count, String detail) {
        return tr(td(what), Tables.number(count), td(detail));
    }
}
