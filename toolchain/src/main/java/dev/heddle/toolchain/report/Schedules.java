package dev.heddle.toolchain.report;

import static j2html.TagCreator.code;
import static j2html.TagCreator.div;
import static j2html.TagCreator.h3;
import static j2html.TagCreator.td;
import static j2html.TagCreator.tr;

import dev.heddle.annotations.Edge;
import dev.heddle.runtime.format.Argument;
import dev.heddle.runtime.format.CpuForm;
import dev.heddle.runtime.format.Footprint.Op;
import dev.heddle.runtime.format.Footprint.Read;
import dev.heddle.runtime.format.Footprint.Term;
import dev.heddle.runtime.format.GpuModule;
import dev.heddle.runtime.format.GpuModule.Entry;
import dev.heddle.runtime.format.GpuModule.Size;
import dev.heddle.runtime.format.KernelDescriptor;
import j2html.tags.DomContent;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The schedules that a kernel has code for, and why it has none for the others. A call's shape can rule out more. */
final class Schedules {
    private static final String CPU = "CPU";
    private static final String GPU = "GPU";

    private final KernelDescriptor kernel;
    private final List<DomContent> rows = new ArrayList<>();

    private Schedules(KernelDescriptor kernel) {
        this.kernel = kernel;
    }

    static DomContent of(KernelDescriptor kernel) {
        Schedules schedules = new Schedules(kernel);
        schedules.addCpu();
        kernel.gpu().entries().forEach(schedules::add);
        kernel.gpu()
                .declined()
                .forEach(declined -> schedules.add(GPU, label(declined.schedule()), false, declined.reason()));
        return div(
                h3("Schedules"),
                Tables.of(List.of("Device", "Schedule", "Applies", "How, or why not"), schedules.rows));
    }

    static String label(Enum<?> schedule) {
        return schedule.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    private void addCpu() {
        boolean vectors =
                kernel.cpu().entries().stream().anyMatch(entry -> entry.gang().lanes() > 1);
        add(CPU, "direct", true, vectors ? "One pass, which native code takes in vectors." : "One pass.");
        if (kernel.kind() != KernelDescriptor.Kind.STENCIL) {
            return;
        }
        Optional<String> noTiles = whyNoTimeTiles();
        add(CPU, "temporal", noTiles.isEmpty(), noTiles.orElse("Several steps on a tile that stays in cache."));
        boolean interleaves = noTiles.isEmpty() && kernel.cpuForms().contains(CpuForm.PLAIN_INTERLEAVED);
        add(
                CPU,
                "interleaved",
                interleaves,
                noTiles.orElse(
                        interleaves
                                ? "The same for the JVM form, with rows laid out so that neighbours are whole vectors."
                                : "It needs a body that vectorises, reads a neighbour along the row, and uses its indices only in subscripts."));
    }

    private Optional<String> whyNoTimeTiles() {
        if (kernel.results().stream().anyMatch(result -> result.state().isEmpty())) {
            return Optional.of("It serves Steps, and no array is a @State.");
        } else if (kernel.indices().size() > 3) {
            return Optional.of("It needs at most three indices.");
        } else if (IntStream.range(0, kernel.indices().size()).anyMatch(this::statesDifferInWrapping)) {
            return Optional.of("One state wraps along an axis where another ends.");
        } else if (kernel.stateReadWhole() >= 0) {
            return Optional.of("The state is read at a component that is not a constant within its bounds.");
        }
        return kernel.footprint().reads().stream()
                .filter(read -> kernel.resultFor(read.array()) >= 0 && isAnywhere(read))
                .findFirst()
                .map(read -> "The state " + kernel.arrays().get(read.array()).name()
                        + " is read at any distance from the element"
                        + read.place().map(place -> ", at " + place).orElse("") + ".");
    }

    private boolean statesDifferInWrapping(int axis) {
        return kernel.taps().stream()
                        .filter(tap -> kernel.resultFor(tap.array()) >= 0
                                && tap.subscripts().get(axis).offset() != 0)
                        .map(tap -> kernel.arrays()
                                .get(tap.array())
                                .edges()
                                .get(axis)
                                .areBoth(Edge.WRAP))
                        .distinct()
                        .count()
                > 1;
    }

    /** How far other reads reach is known only in a call. */
    private boolean isAnywhere(Read read) {
        return IntStream.range(0, read.subscripts().size())
                .anyMatch(axis -> !follows(read.subscripts().get(axis), axis));
    }

    private boolean follows(int subscript, int index) {
        List<Term> terms = kernel.footprint().terms();
        boolean[] follows = new boolean[subscript + 1];
        for (int position = 0; position <= subscript; position++) {
            Term term = terms.get(position);
            follows[position] = term.op().isLeaf()
                    ? term.op() == Op.INDEX && term.left() == index
                    : follows[term.left()] || follows[term.right()];
        }
        return follows[subscript];
    }

    private void add(Entry entry) {
        String block = "Blocks of " + entry.size(Size.THREADS) + " threads";
        switch (entry.schedule()) {
            case REDUCE -> {
                boolean merges = entry.takes(Argument.Kind.TILE_STEP);
                add(GPU, "tree", true, block + ", folding in the promised order.");
                add(
                        GPU,
                        "atomic",
                        merges,
                        merges
                                ? block + ", which merge their totals into the output."
                                : "It needs a built-in operator that is exact or under @FastMath.");
            }
            case SCAN -> {
                add(GPU, "look-back", true, block + ", in one pass. Not under OpenCL, where a block may not wait.");
                add(GPU, "two-pass", true, block + ", which read the input twice.");
            }
            case HISTOGRAM -> {
                add(
                        GPU,
                        "shared-bins",
                        true,
                        block + ", with up to " + entry.size(Size.SHARED_BINS) + " bins in shared memory.");
                add(GPU, "global-bins", true, block + ", which update device memory.");
            }
            case TILED ->
                add(GPU, "tiled", true, block + tile(entry, ", which share operands on a tile of ", " elements."));
            case GENERAL -> add(GPU, "general", true, block + (kernel.kind().isSweep() ? ", each on one line." : "."));
            case STAGED ->
                add(
                        GPU,
                        "staged",
                        true,
                        block + tile(entry, ", which pass tiles of ", " elements through shared memory."));
            case SCATTER -> add(GPU, "direct", true, block + ".");
            case MERGE -> {
                add(
                        GPU,
                        "one-block",
                        true,
                        "One block of " + entry.size(Size.THREADS)
                                + " threads, which merges a few elements in their order.");
                add(
                        GPU,
                        "buckets",
                        true,
                        block + ", each of which merges one bucket of cells, after two launches that fill those.");
            }
            case SERIAL -> add(GPU, "serial", true, "One thread, where a CPU stands in for the GPU.");
            case MARK ->
                add(GPU, "direct", true, block + ", which leave a bit for each element. A second launch lists them.");
            case PARTITION, COMPACT -> {}
            default -> add(GPU, label(entry.schedule()), true, block + stencilSizes(entry) + ".");
        }
    }

    private static String tile(Entry entry, String before, String after) {
        return entry.slot().stream()
                .filter(extent -> extent > 1)
                .map(String::valueOf)
                .collect(Collectors.joining(" × ", before, after));
    }

    private static String stencilSizes(Entry entry) {
        String patch = entry.slot().isEmpty()
                ? ""
                : entry.slot().stream().map(String::valueOf).collect(Collectors.joining(" × ", ", each on ", " cells"));
        return patch
                + (entry.schedule() == GpuModule.Schedule.TEMPORAL
                        ? ", " + entry.size(Size.LEVELS) + " steps a launch"
                        : "")
                + (entry.schedule() == GpuModule.Schedule.RESIDENT
                        ? ", on up to " + entry.size(Size.SHARED_CELLS) + " cells in shared memory"
                        : "");
    }

    private void add(String device, String schedule, boolean applies, String remark) {
        rows.add(tr(td(device), td(code(schedule)), td(applies ? "yes" : "no"), td(remark))
                .withClass(applies ? "applies" : "declined"));
    }
}
