package dev.heddle.toolchain.report;

import static j2html.TagCreator.code;
import static j2html.TagCreator.div;
import static j2html.TagCreator.h3;
import static j2html.TagCreator.td;
import static j2html.TagCreator.tr;

import dev.heddle.runtime.format.SlowPath;
import j2html.tags.DomContent;
import java.util.List;

/** What the compiler could not make fast. A place leads to its Java line and the code that comes from it. */
final class SlowPaths {
    private SlowPaths() {}

    static DomContent of(List<SlowPath> paths) {
        if (paths.isEmpty()) {
            return div();
        }
        List<DomContent> rows = paths.stream()
                .<DomContent>map(path -> tr(
                        td(code(path.place().toString())
                                .attr(Listings.PLACE, path.place().toString())
                                .attr("tabindex", "0")),
                        td(label(path.calls())),
                        td(path.cause())))
                .toList();
        return div(h3("Slow paths"), Tables.of(List.of("Line", "Slows", "Cause"), rows));
    }

    private static String label(SlowPath.Calls calls) {
        return switch (calls) {
            case NATIVE -> "native CPU code";
            case JVM -> "the CPU";
            case GPU -> "GPUs";
            case GPU_STEPS -> "Steps on GPUs";
        };
    }
}
