package dev.heddle.runtime.format;

import dev.heddle.runtime.format.KernelDescriptor.Dimension;
import dev.heddle.runtime.format.KernelDescriptor.Subscript;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns a descriptor into the text that {@link DescriptorReader} reads. */
public final class DescriptorWriter {
    private DescriptorWriter() {}

    public static String write(KernelDescriptor kernel) {
        List<Line> lines = new ArrayList<>();
        lines.add(new Line("heddle").with("format", Format.VERSION));
        lines.add(new Line("kernel")
                .with("name", kernel.name())
                .with("signature", kernel.signature())
                .with("kind", kernel.kind())
                .with("order", kernel.order())
                .with("merges", kernel.placing().merges()));
        kernel.indices()
                .forEach(index -> lines.add(new Line("index")
                        .with("name", index.name())
                        .with("margin", index.margin())
                        .with("folded", index.folded())
                        .withAll("bare", dimensions(index.bare().stream()))
                        .withAll("offset", dimensions(index.offset().stream()))));
        kernel.arrays()
                .forEach(array -> lines.add(new Line("array")
                        .with("name", array.name())
                        .with("type", array.type())
                        .withAll("edges", array.edges())
                        .with("fill", array.fill())
                        .with("access", array.access())));
        kernel.scalars()
                .forEach(scalar -> lines.add(new Line("scalar")
                        .with("name", scalar.name())
                        .with("type", scalar.type())
                        .with("step", scalar.step())
                        .with("carried", scalar.carried())));
        kernel.placing().coordinates().forEach(coordinate -> lines.add(result("coordinate", coordinate)));
        kernel.results().forEach(result -> lines.add(result("result", result)));
        kernel.slicing().ifPresent(slicing -> addSlicing(slicing, lines));
        kernel.taps()
                .forEach(tap -> lines.add(new Line("tap")
                        .with("array", tap.array())
                        .withAll(
                                "indices",
                                tap.subscripts().stream().map(Subscript::index).toList())
                        .withAll(
                                "offsets",
                                tap.subscripts().stream().map(Subscript::offset).toList())));
        addFootprint(kernel.footprint(), lines);
        kernel.sites()
                .forEach(site -> lines.add(new Line("site")
                        .with("kind", site.kind())
                        .with("subject", site.subject())
                        .with("file", site.file())
                        .with("line", site.line())));
        addSplit(kernel.split(), lines);
        kernel.sources()
                .forEach(source ->
                        lines.add(new Line("source").with("name", source.name()).withAll("hash", source.hashes())));
        lines.add(new Line("cpu").withAll("forms", kernel.cpuForms()));
        addNative(kernel.cpu(), lines);
        kernel.gpu().entries().forEach(entry -> lines.add(line(entry)));
        kernel.gpu()
                .declined()
                .forEach(declined -> lines.add(new Line("declined")
                        .with("schedule", declined.schedule())
                        .with("reason", declined.reason())));
        // Required and last, so that a file cut short never reads as a smaller kernel.
        lines.add(new Line("gpu")
                .with("fastMath", kernel.gpu().fastMath())
                .withAll("needs", kernel.gpu().needs())
                .with("tableBytes", kernel.gpu().tableBytes())
                .withAll("passedOn", kernel.gpu().passedOn())
                .with("hash", kernel.gpu().hash()));
        return lines.stream().map(line -> line + "\n").collect(Collectors.joining());
    }

    private static Line result(String keyword, KernelDescriptor.Result result) {
        return new Line(keyword)
                .with("name", result.name())
                .with("type", result.type())
                .withAll("state", result.state().stream().boxed().toList())
                .with("identity", result.identity())
                .withAll("tap", result.tap().stream().boxed().toList());
    }

    private static void addNative(CpuModule cpu, List<Line> lines) {
        lines.add(new Line("native")
                .with("hash", cpu.hash())
                .with("declined", cpu.declined())
                .with("operations", cpu.element().operations())
                .with("loops", cpu.element().loops())
                .with("joinsRows", cpu.element().joinsRows())
                .with("scratch", cpu.scratch()));
        cpu.entries()
                .forEach(entry -> lines.add(new Line("native-entry")
                        .with("schedule", entry.schedule())
                        .with("laneIndex", entry.gang().laneIndex())
                        .with("lanes", entry.gang().lanes())
                        .with("rowIndex", entry.gang().rowIndex())
                        .with("rows", entry.gang().rows())
                        .with("cost", entry.cost().dense())
                        .with("stridedCost", entry.cost().strided())
                        .withAll("arguments", arguments(entry.arguments()))));
    }

    private static void addFootprint(Footprint footprint, List<Line> lines) {
        for (Footprint.Term term : footprint.terms()) {
            lines.add(new Line("term")
                    .with("op", term.op())
                    .with("left", term.left())
                    .with("right", term.right()));
        }
        for (Footprint.Read read : footprint.reads()) {
            Line line = new Line("read").with("array", read.array()).withAll("terms", read.subscripts());
            read.place().ifPresent(place -> place.addTo(line));
            lines.add(line);
        }
    }

    private static void addSlicing(Slicing slicing, List<Line> lines) {
        lines.add(new Line("components")
                .with("count", slicing.axis().count())
                .with("last", slicing.axis().last())
                .withAll("state", slicing.state().stream().boxed().toList()));
        slicing.slices()
                .forEach(slice -> lines.add(new Line("slice")
                        .with("array", slice.array())
                        .with("axis", slice.axis())
                        .with("component", slice.component())));
    }

    private static void addSplit(Split split, List<Line> lines) {
        for (Split.Cut cut : split.cuts()) {
            Line line = cut.index() == 0
                    ? new Line("split").withAll("whole", split.whole()).with("hazard", split.hazard())
                    : new Line("cut").with("index", cut.index());
            lines.add(line.with("pinned", cut.pinned())
                    .withAll("origin", cut.origin().stream().boxed().toList())
                    .withAll("period", cut.period().stream().boxed().toList()));
            cut.bands()
                    .forEach(band -> lines.add(new Line("band")
                            .with("index", cut.index())
                            .with("array", band.array())
                            .with("axis", band.axis())
                            .withAll("origin", band.origin().stream().boxed().toList())
                            .withAll(
                                    "hiddenRows",
                                    band.hiddenRows().stream().boxed().toList())));
        }
    }

    private static Line line(GpuModule.Entry entry) {
        Map<GpuModule.Size, Integer> sizes = new TreeMap<>(entry.sizes());
        return new Line("entry")
                .with("function", entry.function())
                .with("schedule", entry.schedule())
                .withAll("sizes", List.copyOf(sizes.keySet()))
                .withAll("values", List.copyOf(sizes.values()))
                .withAll("slot", entry.slot())
                .withAll("held", entry.fusion().arrays())
                .withAll("reach", entry.fusion().reach())
                .withAll("periodic", entry.fusion().periodic())
                .with("checksTaps", entry.fusion().checksTaps())
                .withAll("arguments", arguments(entry.arguments()));
    }

    private static List<String> arguments(List<Argument> arguments) {
        return arguments.stream()
                .map(argument -> argument.kind() + "." + argument.of() + "." + argument.axis())
                .toList();
    }

    private static List<String> dimensions(Stream<Dimension> dimensions) {
        return dimensions
                .map(dimension -> dimension.array() + "." + dimension.axis())
                .toList();
    }
}
