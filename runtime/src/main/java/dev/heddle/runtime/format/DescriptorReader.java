package dev.heddle.runtime.format;

import dev.heddle.runtime.format.KernelDescriptor.Access;
import dev.heddle.runtime.format.KernelDescriptor.Array;
import dev.heddle.runtime.format.KernelDescriptor.Dimension;
import dev.heddle.runtime.format.KernelDescriptor.Index;
import dev.heddle.runtime.format.KernelDescriptor.Kind;
import dev.heddle.runtime.format.KernelDescriptor.Order;
import dev.heddle.runtime.format.KernelDescriptor.Result;
import dev.heddle.runtime.format.KernelDescriptor.Scalar;
import dev.heddle.runtime.format.KernelDescriptor.Source;
import dev.heddle.runtime.format.KernelDescriptor.Subscript;
import dev.heddle.runtime.format.KernelDescriptor.Tap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;

/** Reads the text of a descriptor. */
public final class DescriptorReader {
    private final List<Line> lines;

    private DescriptorReader(List<Line> lines) {
        this.lines = lines;
    }

    /**
     * Parses a descriptor.
     *
     * @throws IllegalStateException if the text is damaged or in a format newer than this runtime's
     */
    public static KernelDescriptor read(String text) {
        try {
            // The version comes first and alone: the other lines of a newer format may not parse.
            int version = Line.parse(text.lines().findFirst().orElse("")).integer("format");
            if (version > Format.VERSION) {
                throw new IllegalStateException(
                        "A kernel was compiled in format " + version + ", but this Heddle runtime reads formats up to "
                                + Format.VERSION + ". Upgrade heddle-runtime.");
            }
            return new DescriptorReader(text.lines().map(Line::parse).toList()).kernel(version);
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            throw new IllegalStateException("A kernel descriptor is damaged: " + e.getMessage() + ". Rebuild it.", e);
        }
    }

    private KernelDescriptor kernel(int version) {
        Line kernel = only("kernel");
        List<Array> arrays = all("array").map(DescriptorReader::array).toList();
        List<Tap> taps = all("tap").map(DescriptorReader::tap).toList();
        return new KernelDescriptor(
                kernel.text("name"),
                kernel.text("signature"),
                Kind.valueOf(kernel.text("kind")),
                Order.valueOf(kernel.text("order")),
                all("index").map(DescriptorReader::index).toList(),
                arrays,
                all("scalar")
                        .map(line -> new Scalar(
                                line.text("name"),
                                type(line),
                                line.flag("step"),
                                line.has("carried") && line.flag("carried")))
                        .toList(),
                all("result").map(DescriptorReader::result).toList(),
                all("components").findFirst().map(this::slicing),
                new KernelDescriptor.Placing(
                        all("coordinate").map(DescriptorReader::result).toList(), version > 1 && kernel.flag("merges")),
                taps,
                version == 1 ? firstFootprint(arrays, taps) : footprint(),
                all("site").map(DescriptorReader::site).toList(),
                split(only("split"), version),
                all("source")
                        .map(line -> new Source(line.text("name"), line.texts("hash")))
                        .toList(),
                // Format 1 also lists classes for the Vector API, which are not used.
                only("cpu").texts("forms").stream()
                        .filter(form -> !form.startsWith("VECTOR_"))
                        .map(CpuForm::valueOf)
                        .toList(),
                version == 1 ? CpuModule.OF_FIRST_FORMAT : cpu(only("native")),
                new GpuModule(
                        only("gpu").text("hash"),
                        only("gpu").flag("fastMath"),
                        only("gpu").texts("needs").stream()
                                .map(GpuModule.Need::valueOf)
                                .toList(),
                        only("gpu").has("tableBytes") ? only("gpu").integer("tableBytes") : 0,
                        only("gpu").integers("passedOn"),
                        all("entry").map(DescriptorReader::entry).toList(),
                        all("declined").map(DescriptorReader::declined).toList()));
    }

    private Slicing slicing(Line line) {
        return new Slicing(
                new ComponentAxis(line.integer("count"), line.flag("last")),
                line.optionalInteger("state"),
                all("slice")
                        .map(slice -> new Slicing.Slice(
                                slice.integer("array"), slice.integer("axis"), slice.integer("component")))
                        .toList());
    }

    private Stream<Line> all(String keyword) {
        return lines.stream().filter(line -> line.keyword().equals(keyword));
    }

    private Line only(String keyword) {
        return all(keyword)
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("it has no '" + keyword + "' line"));
    }

    private CpuModule cpu(Line line) {
        List<CpuModule.Entry> entries = new ArrayList<>();
        for (Line entry : all("native-entry").toList()) {
            entries.add(new CpuModule.Entry(
                    CpuModule.Schedule.valueOf(entry.text("schedule")),
                    new CpuModule.Gang(
                            entry.integer("laneIndex"),
                            entry.integer("lanes"),
                            entry.integer("rowIndex"),
                            entry.integer("rows")),
                    new CpuModule.Cost(entry.integer("cost"), entry.integer("stridedCost")),
                    arguments(entry)));
        }
        return new CpuModule(
                line.text("hash"),
                line.text("declined"),
                new CpuModule.Element(line.integer("operations"), line.flag("loops"), line.flag("joinsRows")),
                line.integer("scratch"),
                List.copyOf(entries));
    }

    private Footprint footprint() {
        return new Footprint(
                all("term")
                        .map(line -> new Footprint.Term(
                                Footprint.Op.valueOf(line.text("op")), line.integer("left"), line.integer("right")))
                        .toList(),
                all("read")
                        .map(line -> new Footprint.Read(
                                line.integer("array"),
                                line.integers("terms"),
                                line.has("file") ? Optional.of(Place.of(line)) : Optional.empty()))
                        .toList());
    }

    private Footprint firstFootprint(List<Array> arrays, List<Tap> taps) {
        return FirstFootprint.of(
                arrays,
                taps,
                all("band").toList(),
                only("split").texts("inside").stream()
                        .map(DescriptorReader::dimension)
                        .toList());
    }

    private Split split(Line line, int version) {
        List<Split.Cut> cuts = new ArrayList<>(List.of(cut(line, 0, version)));
        all("cut").forEach(later -> cuts.add(cut(later, later.integer("index"), version)));
        return new Split(List.copyOf(cuts), line.integers("whole"), Split.Hazard.valueOf(line.text("hazard")));
    }

    private Split.Cut cut(Line line, int index, int version) {
        return new Split.Cut(
                index,
                all("band")
                        .filter(band -> (band.has("index") ? band.integer("index") : 0) == index)
                        .map(band -> band(band, version))
                        .toList(),
                line.flag("pinned"),
                line.optionalInteger("origin"),
                line.optionalInteger("period"));
    }

    private static Split.Band band(Line line, int version) {
        return new Split.Band(
                line.integer("array"),
                line.integer("axis"),
                version == 1 ? OptionalInt.empty() : line.optionalInteger("origin"),
                line.optionalInteger("hiddenRows"));
    }

    private static Index index(Line line) {
        return new Index(
                line.text("name"),
                line.integer("margin"),
                line.flag("folded"),
                line.texts("bare").stream().map(DescriptorReader::dimension).toList(),
                line.texts("offset").stream().map(DescriptorReader::dimension).findFirst());
    }

    private static Dimension dimension(String text) {
        int dot = text.indexOf('.');
        return new Dimension(Integer.parseInt(text.substring(0, dot)), Integer.parseInt(text.substring(dot + 1)));
    }

    private static Array array(Line line) {
        return new Array(
                line.text("name"),
                type(line),
                line.texts("edges").stream().map(Sides::parse).toList(),
                line.bits("fill"),
                Access.valueOf(line.text("access")));
    }

    private static Result result(Line line) {
        return new Result(
                line.text("name"),
                type(line),
                line.optionalInteger("state"),
                line.bits("identity"),
                line.optionalInteger("tap"));
    }

    private static Tap tap(Line line) {
        List<String> indices = line.texts("indices");
        List<String> offsets = line.texts("offsets");
        List<Subscript> subscripts = new ArrayList<>();
        for (int axis = 0; axis < indices.size(); axis++) {
            subscripts.add(new Subscript(Integer.parseInt(indices.get(axis)), Integer.parseInt(offsets.get(axis))));
        }
        return new Tap(line.integer("array"), List.copyOf(subscripts));
    }

    private static FailureSite site(Line line) {
        return new FailureSite(
                FailureSite.Kind.valueOf(line.text("kind")),
                line.text("subject"),
                line.text("file"),
                line.integer("line"));
    }

    private static GpuModule.Entry entry(Line line) {
        List<String> names = line.texts("sizes");
        List<String> values = line.texts("values");
        Map<GpuModule.Size, Integer> sizes = new HashMap<>();
        for (int i = 0; i < names.size(); i++) {
            sizes.put(GpuModule.Size.valueOf(names.get(i)), Integer.valueOf(values.get(i)));
        }
        return new GpuModule.Entry(
                line.text("function"),
                GpuModule.Schedule.valueOf(line.text("schedule")),
                Map.copyOf(sizes),
                line.integers("slot"),
                new GpuModule.Fusion(
                        line.integers("held"),
                        line.integers("reach"),
                        line.integers("periodic"),
                        line.flag("checksTaps")),
                arguments(line));
    }

    private static GpuModule.Declined declined(Line line) {
        return new GpuModule.Declined(GpuModule.Schedule.valueOf(line.text("schedule")), line.text("reason"));
    }

    private static List<Argument> arguments(Line line) {
        List<Argument> arguments = new ArrayList<>();
        for (String text : line.texts("arguments")) {
            String[] parts = text.split("\\.", -1);
            arguments.add(new Argument(
                    Argument.Kind.valueOf(parts[0]), Integer.parseInt(parts[1]), Integer.parseInt(parts[2])));
        }
        return List.copyOf(arguments);
    }

    private static ElementType type(Line line) {
        return ElementType.valueOf(line.text("type"));
    }
}
