package dev.heddle.toolchain.report;

import static j2html.TagCreator.div;
import static j2html.TagCreator.figcaption;
import static j2html.TagCreator.figure;
import static j2html.TagCreator.h3;
import static j2html.TagCreator.p;
import static j2html.TagCreator.tag;

import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.format.KernelDescriptor.Subscript;
import dev.heddle.runtime.format.KernelDescriptor.Tap;
import j2html.tags.ContainerTag;
import j2html.tags.DomContent;
import j2html.tags.specialized.DivTag;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Draws the cells of one array that an element reads. The last two axes make a picture, and the others a row of them. */
final class Footprint {
    private static final int CELL_PIXELS = 16;
    private static final int MOST_PIXELS = 400;

    private final KernelDescriptor kernel;
    private final KernelDescriptor.Array array;
    private final List<Tap> taps;

    private Footprint(KernelDescriptor kernel, int position) {
        this.kernel = kernel;
        this.array = kernel.arrays().get(position);
        this.taps = kernel.taps().stream()
                .filter(tap -> tap.array() == position)
                .sorted(Comparator.comparing(Footprint::offsets, Arrays::compare))
                .toList();
    }

    static DomContent of(KernelDescriptor kernel) {
        DivTag all = div(h3("Footprint"));
        for (int position = 0; position < kernel.arrays().size(); position++) {
            if (!isShownBySlices(kernel, position)) {
                all.with(new Footprint(kernel, position).html(kernel.resultFor(position) >= 0));
            }
        }
        return kernel.arrays().isEmpty() ? all.with(p("It reads no array.")) : all;
    }

    private static boolean isShownBySlices(KernelDescriptor kernel, int array) {
        boolean sliced = kernel.slicing().stream()
                .flatMap(slicing -> slicing.slices().stream())
                .anyMatch(slice -> slice.array() == array);
        return kernel.isRest(array) || (sliced && kernel.arrays().get(array).access() == KernelDescriptor.Access.NONE);
    }

    private DomContent html(boolean state) {
        Map<String, List<Tap>> planes = new LinkedHashMap<>();
        taps.forEach(tap ->
                planes.computeIfAbsent(plane(tap), caption -> new ArrayList<>()).add(tap));
        DivTag pictures = div().withClass("planes");
        planes.forEach((caption, read) -> pictures.with(figure(picture(caption, read), figcaption(caption))));
        String reads =
                switch (array.access()) {
                    case NONE -> "no cell is read";
                    case OWN_CELL, TAPS -> taps.size() + (taps.size() == 1 ? " cell" : " cells");
                    case ANYWHERE -> "read at computed places" + (taps.isEmpty() ? "" : ", and at those shown");
                };
        String edges = array.edges().stream().distinct().count() == 1
                ? array.edges().get(0).toString()
                : array.edges().toString();
        return div(
                p(array.type() + "[]".repeat(array.rank()) + " " + array.name() + ": " + reads
                        + (state ? ", a state" : "") + ", edges " + edges),
                pictures);
    }

    private DomContent picture(String caption, List<Tap> read) {
        int across = reach(array.rank() - 1);
        int down = reach(array.rank() - 2);
        int columns = 2 * across + 1;
        int rows = 2 * down + 1;
        int pixels = Math.min(CELL_PIXELS, MOST_PIXELS / Math.max(columns, rows));
        StringBuilder lattice = new StringBuilder();
        for (int column = 0; column <= columns; column++) {
            lattice.append("M")
                    .append(column - across)
                    .append(" ")
                    .append(-down)
                    .append("v")
                    .append(rows);
        }
        for (int row = 0; row <= rows; row++) {
            lattice.append("M")
                    .append(-across)
                    .append(" ")
                    .append(row - down)
                    .append("h")
                    .append(columns);
        }
        List<DomContent> parts = new ArrayList<>();
        for (Tap tap : read) {
            parts.add(cell("tap", offset(tap, array.rank() - 1), offset(tap, array.rank() - 2))
                    .with(tag("title").withText(array.name() + subscripts(tap, array.rank()))));
        }
        parts.add(tag("path").attr("d", lattice));
        parts.add(cell("own", 0, 0));
        return tag("svg")
                .attr("role", "img")
                .attr("aria-label", read.size() + " of " + caption)
                .attr("viewBox", -across + " " + -down + " " + columns + " " + rows)
                .attr("width", columns * pixels)
                .attr("height", rows * pixels)
                .with(parts);
    }

    private static ContainerTag<?> cell(String kind, int x, int y) {
        return tag("rect")
                .attr("class", kind)
                .attr("x", x)
                .attr("y", y)
                .attr("width", 1)
                .attr("height", 1);
    }

    /** The subscripts that a picture's taps share: those of the outer axes, and the bare indices of the last two. */
    private String plane(Tap tap) {
        return array.name() + subscripts(tap, array.rank() - 2);
    }

    private String subscripts(Tap tap, int axesWithOffsets) {
        List<String> parts = new ArrayList<>();
        for (Subscript subscript : tap.subscripts()) {
            int offset = parts.size() < axesWithOffsets ? subscript.offset() : 0;
            parts.add(kernel.indices().get(subscript.index()).name()
                    + (offset == 0 ? "" : (offset < 0 ? " - " : " + ") + Math.abs(offset)));
        }
        return parts.stream().collect(Collectors.joining("][", "[", "]"));
    }

    private int reach(int axis) {
        return taps.stream().mapToInt(tap -> Math.abs(offset(tap, axis))).max().orElse(0);
    }

    private static int offset(Tap tap, int axis) {
        return axis < 0 ? 0 : tap.subscripts().get(axis).offset();
    }

    private static int[] offsets(Tap tap) {
        return tap.subscripts().stream().mapToInt(Subscript::offset).toArray();
    }
}
