package dev.heddle.processor.gpu.stencil;

import static dev.heddle.processor.lowering.Loops.THREAD;
import static dev.heddle.processor.lowering.Loops.ZERO;
import static dev.heddle.processor.lowering.Loops.plus;

import dev.heddle.processor.gpu.thread.Offer;
import dev.heddle.processor.gpu.thread.Scheduled;
import dev.heddle.processor.gpu.thread.Vectors;
import dev.heddle.processor.gpu.tile.CellLayout;
import dev.heddle.processor.gpu.tile.Halo;
import dev.heddle.processor.gpu.tile.LaneHalos;
import dev.heddle.processor.gpu.tile.Patch;
import dev.heddle.processor.gpu.tile.PatchBudget;
import dev.heddle.processor.gpu.tile.PatchStores;
import dev.heddle.processor.gpu.tile.PatchTaps;
import dev.heddle.processor.gpu.tile.ThreadBox;
import dev.heddle.processor.gpu.tile.Tile;
import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.KernelForms;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Tap;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Walk;
import dev.heddle.processor.lowering.KernelCode;
import dev.heddle.processor.lowering.Parameters;
import dev.heddle.runtime.format.Argument.Kind;
import dev.heddle.runtime.format.GpuModule.Schedule;
import dev.heddle.runtime.format.GpuModule.Size;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The schedules {@code direct}, {@code shuffle} and {@code strided}: a thread loads the taps of a patch of elements, computes them all
 * and stores them.
 *
 * <p>A patch spans several rows, which share most of their taps and keep enough loads in flight to fill the memory bus.
 * A {@code direct} patch is one 16-byte vector wide, and needs dense, aligned rows. A {@code strided} patch is one cell
 * wide, so a warp's accesses are neighbours whatever the alignment. With one index, a thread takes several patches a
 * block apart in place of rows. {@code shuffle} is {@code direct} with the cells beside a vector taken from other lanes.
 */
public final class PatchStencil {
    private static final int DIRECT_ROWS = 4;
    private static final int STRIDED_ROWS = 8;
    private static final int MAX_ELEMENTS = 32;

    /** For the address and the test of each store. */
    private static final int STORE_COST = 4;

    private final KernelCode kernel;
    private final Parameters parameters;
    private final int width;
    private final int patches;
    private final List<Integer> size;
    private final Builder code = new Builder();

    private PatchStencil(KernelCode kernel, int rows, int width) {
        this.kernel = kernel;
        this.parameters = kernel.parameters();
        this.width = width;
        int rank = kernel.rank();
        this.patches = rank == 1 ? rows : 1;
        int planes = rank > 2 && rows > 2 ? 2 : 1;
        this.size = IntStream.range(0, rank)
                .mapToObj(axis ->
                        axis == rank - 1 ? width : axis == rank - 2 ? rows / planes : axis == rank - 3 ? planes : 1)
                .toList();
    }

    public static Offer direct(KernelCode kernel) {
        if (kernel.forms().taps().isEmpty() && gathers(kernel)) {
            return new Offer.Declined(
                    "Only gathers read the arrays, and a wide patch would spread those across a warp.");
        }
        return Offer.orDeclined(aligned(kernel).map(PatchStencil::loadingDirectly), PatchBudget.BODY_TOO_LARGE);
    }

    private Offer loadingDirectly() {
        return PatchBudget.allowsLiveValues(PatchBudget.registers(taps()))
                ? build(Schedule.DIRECT)
                : new Offer.Declined(PatchBudget.TOO_MANY_TAPS);
    }

    public static Offer shuffle(KernelCode kernel) {
        return Offer.orDeclined(aligned(kernel).map(PatchStencil::shuffling), PatchBudget.BODY_TOO_LARGE);
    }

    private Offer shuffling() {
        if (PatchTaps.beside(taps(), width).isEmpty()) {
            return new Offer.Declined("No tap reads a neighbour in a row that is loaded as a vector.");
        }
        return PatchBudget.allowsTaps(taps()) ? build(Schedule.SHUFFLE) : new Offer.Declined(PatchBudget.TOO_MANY_TAPS);
    }

    /** The cells of a vector of the widest type that the kernel taps or writes. */
    public static int vectorLength(KernelCode kernel) {
        return Vectors.length(Stream.concat(
                kernel.forms().taps().stream().map(Tap::type), kernel.parameters().outputTypes().stream()));
    }

    /** Whether the body and its stores may be repeated for this many elements. */
    static boolean allowsCode(KernelCode kernel, int elements) {
        return PatchBudget.allowsCode(
                kernel.forms(),
                elements,
                STORE_COST * kernel.parameters().outputTypes().size());
    }

    private static Optional<PatchStencil> aligned(KernelCode kernel) {
        int width = vectorLength(kernel);
        return largest(kernel, Math.min(kernel.rank() == 1 ? 2 : DIRECT_ROWS, MAX_ELEMENTS / width), width);
    }

    public static Offer strided(KernelCode kernel) {
        if (kernel.forms().taps().isEmpty() && !gathers(kernel)) {
            return new Offer.Declined("Nothing is read, so general is no slower.");
        } else if (!PatchBudget.allowsTaps(kernel.forms().taps())) {
            return new Offer.Declined(PatchBudget.TOO_MANY_TAPS);
        }
        return Offer.orDeclined(
                largest(kernel, STRIDED_ROWS, 1).map(stencil -> stencil.build(Schedule.STRIDED)),
                PatchBudget.BODY_TOO_LARGE);
    }

    private static boolean gathers(KernelCode kernel) {
        return Walk.any(
                kernel.forms().interior().statements(),
                statement -> statement instanceof Stmt.Read read && read.array() instanceof Array.Parameter);
    }

    /** A single row may exceed the budget, at the price of fewer resident blocks. */
    private static Optional<PatchStencil> largest(KernelCode kernel, int maxRows, int width) {
        KernelForms forms = kernel.forms();
        List<Type> outputs = kernel.parameters().outputTypes();
        for (int rows = maxRows; rows >= 1; rows /= 2) {
            PatchStencil stencil = new PatchStencil(kernel, rows, width);
            if (allowsCode(kernel, rows * width)
                    && (rows == 1 || PatchBudget.allowsValues(forms, stencil.size, stencil.patches, outputs))) {
                return Optional.of(stencil);
            }
        }
        return Optional.empty();
    }

    private Set<Tap> taps() {
        return PatchTaps.shifted(kernel.forms().taps(), size);
    }

    private Scheduled build(Schedule schedule) {
        boolean shuffles = schedule == Schedule.SHUFFLE;
        if (shuffles || kernel.rank() == 1) {
            inPowersOfTwo(schedule);
        } else {
            ThreadBox.ifPresent(code, parameters, size, offsets -> compute(slot -> offsets, offsets, schedule));
        }
        Map<Size, Integer> sizes = Map.of(
                Size.THREADS,
                Tile.THREADS,
                Size.RESIDENT_BLOCKS,
                1,
                Size.SLOTS_PER_THREAD,
                patches,
                Size.VECTOR,
                width,
                Size.MASKS,
                1,
                Size.LOADS,
                PatchTaps.loads(taps(), width, shuffles ? Halo.LANES : Halo.CELLS)
                        * width
                        / Patch.cells(size).size());
        return new Scheduled(schedule, sizes, size, code.statements());
    }

    /** Lanes find their neighbours by the bits of their numbers, and so does a thread its further patches. */
    private void inPowersOfTwo(Schedule schedule) {
        Tile tile = new Tile(code, parameters, parameters.block(), List.of());
        List<Expr> first = tile.offsets(code, THREAD, size);
        Function<Expr, List<Expr>> places = slot -> slot.equals(THREAD) ? first : tile.offsets(code, slot, size);
        if (schedule == Schedule.SHUFFLE) {
            compute(places, tile.offsets(code, ZERO, size), schedule);
        } else {
            code.when(parameters.allBelow(first, Kind.EXTENT), () -> compute(places, first, schedule));
        }
    }

    /**
     * Every load comes before the first store, since an output may be an array that is read at the element's cell.
     *
     * @param places gives the offsets of a slot
     * @param fallback where a patch beyond the index space loads
     */
    private void compute(Function<Expr, List<Expr>> places, List<Expr> fallback, Schedule schedule) {
        Const aligned = Const.of(schedule != Schedule.STRIDED);
        Expr skipped = aligned.asBoolean() ? parameters.get(Kind.SKIPPED) : ZERO;
        List<Patch> own = new ArrayList<>();
        List<PatchTaps> loaded = new ArrayList<>();
        for (int i = 0; i < patches; i++) {
            Expr slot = plus(THREAD, i * Tile.THREADS);
            List<Expr> offsets = places.apply(slot);
            own.add(Patch.at(code, parameters, offsets, fallback, size, i == 0 ? skipped : ZERO));
            loaded.add(new PatchTaps(code, kernel, own.get(i)));
            if (schedule == Schedule.SHUFFLE) {
                loaded.get(i).loadWith(LaneHalos.of(code, parameters, slot, offsets, width));
            }
        }
        if (schedule == Schedule.STRIDED) {
            PatchTaps.load(loaded, aligned);
        } else if (schedule == Schedule.DIRECT) {
            loaded.forEach(PatchTaps::request);
            loaded.forEach(taps -> taps.finish(taps()));
        }
        List<Map<List<Integer>, List<Expr>>> results = new ArrayList<>();
        for (PatchTaps taps : loaded) {
            Map<List<Integer>, List<Expr>> byCell = new HashMap<>();
            Patch.cells(size).forEach(cell -> byCell.put(cell, taps.element(cell)));
            results.add(byCell);
        }
        for (int i = 0; i < patches; i++) {
            PatchStores.store(code, new CellLayout(parameters), own.get(i), results.get(i), aligned);
        }
    }
}
