package dev.heddle.processor.gpu.fold;

import static dev.heddle.processor.ir.Exprs.and;
import static dev.heddle.processor.ir.Exprs.atMost;
import static dev.heddle.processor.ir.Exprs.greater;
import static dev.heddle.processor.lowering.Loops.THREAD;
import static dev.heddle.processor.lowering.Loops.ZERO;
import static dev.heddle.processor.lowering.Loops.all;
import static dev.heddle.processor.lowering.Loops.assignAll;
import static dev.heddle.processor.lowering.Loops.forBlock;
import static dev.heddle.processor.lowering.Loops.mutables;
import static dev.heddle.processor.lowering.Loops.plus;
import static dev.heddle.processor.lowering.Loops.times;

import dev.heddle.processor.gpu.tile.Patch;
import dev.heddle.processor.gpu.tile.PatchTaps;
import dev.heddle.processor.gpu.tile.Tile;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.lowering.KernelCode;
import dev.heddle.processor.lowering.Parameters;
import dev.heddle.runtime.format.Argument.Kind;
import dev.heddle.runtime.format.Argument.Source;
import java.util.Collections;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Computes the elements of a tile in the way that the host has chosen: see {@link Source}. */
final class TileReader {
    /**
     * The elements of one slot, in order.
     *
     * @param number of the slot in its tile
     * @param patch which of the thread's patches holds the cells
     */
    record Run(Expr number, int patch, List<List<Integer>> cells) {}

    /** The results of the body, which are unspecified unless the element is present. */
    record Element(List<Expr> results, Expr present) {}

    private final Builder code;
    private final KernelCode kernel;
    private final Parameters parameters;
    private final TileShape shape;

    TileReader(Builder code, KernelCode kernel, TileShape shape) {
        this.code = code;
        this.kernel = kernel;
        this.parameters = kernel.parameters();
        this.shape = shape;
    }

    /** Runs one or the other, as the source says. */
    void bySource(Runnable patches, Runnable singles) {
        if (shape.readsPatches()) {
            code.when(parameters.is(Source.PATCHES), patches, singles);
        } else {
            singles.run();
        }
    }

    /** This thread's slots when the source is patches. Either way a warp's vectors are neighbours in memory. */
    List<Run> runs() {
        List<List<Integer>> cells = Patch.cells(shape.patchSize());
        return IntStream.range(0, shape.slots())
                .mapToObj(slot -> shape.runsAlongRows()
                        ? new Run(plus(THREAD, slot * shape.threads()), slot, cells)
                        : new Run(
                                plus(times(THREAD, shape.slots()), slot),
                                0,
                                cells.stream()
                                        .filter(cell -> cell.get(shape.rank() - 1) == slot)
                                        .toList()))
                .toList();
    }

    List<Patch> patches(Tile tile) {
        List<Expr> lowerCorner = Collections.nCopies(shape.rank(), ZERO);
        return runs().subList(0, shape.patches()).stream()
                .map(run -> Patch.at(
                        code,
                        parameters,
                        tile.offsets(code, run.number(), shape.slotSize()),
                        lowerCorner,
                        shape.patchSize(),
                        ZERO))
                .toList();
    }

    /** Computes the elements of each of {@link #runs}. */
    void readPatches(Tile tile, BiConsumer<Run, List<Element>> consumer) {
        List<Patch> patches = patches(tile);
        Expr lastVector = plus(parameters.get(Kind.VECTOR_END), -shape.vector());
        Expr aligned = and(
                greater(parameters.get(Kind.VECTOR_END), ZERO),
                all(patches.stream()
                        .map(patch -> atMost(patch.origin().get(shape.rank() - 1), lastVector))
                        .toList()));
        List<PatchTaps> taps = PatchTaps.load(
                patches.stream()
                        .map(patch -> new PatchTaps(code, kernel, patch))
                        .toList(),
                aligned);
        for (Run run : runs()) {
            consumer.accept(
                    run,
                    run.cells().stream()
                            .map(cell -> new Element(
                                    taps.get(run.patch()).element(cell),
                                    patches.get(run.patch()).contains(cell)))
                            .toList());
        }
    }

    /** Visits this thread's slots when they are single elements, with their offsets from the lower corner. */
    void forSingles(Tile tile, BiConsumer<Expr, List<Expr>> visitor) {
        forBlock(
                code,
                "slot",
                shape.usedSlots(kernel),
                shape.threads(),
                slot -> visitor.accept(slot, tile.offsets(code, slot)));
    }

    /**
     * Computes a single element, or takes what an earlier launch left in its place.
     *
     * @param partial loads the latter; null if the schedule has no such launch
     */
    Element readSingle(List<Expr> offsets, @Nullable Supplier<List<Expr>> partial) {
        Expr present = code.let("present", parameters.allBelow(offsets, Kind.EXTENT));
        List<Var> results = mutables(code, "value", kernel.nothing());
        Runnable compute = () -> assignAll(code, results, kernel.general(code, parameters.indices(offsets)));
        code.when(
                present,
                partial == null
                        ? compute
                        : () -> code.when(
                                parameters.is(Source.PARTIALS),
                                () -> assignAll(code, results, partial.get()),
                                compute));
        return new Element(List.copyOf(results), present);
    }
}
