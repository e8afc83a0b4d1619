package dev.heddle.processor.gpu;

import static dev.heddle.processor.gpu.Threads.THREAD;
import static dev.heddle.processor.gpu.Threads.ZERO;
import static dev.heddle.processor.gpu.Threads.plus;

import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.KernelForms;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Tap;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Walk;
import dev.heddle.runtime.format.GpuArgument.Kind;
import dev.heddle.runtime.format.GpuModule.Schedule;
import dev.heddle.runtime.format.GpuModule.Size;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The schedules {@code direct} and {@code strided}: a thread loads the taps of a patch of elements, computes them all
 * and stores them.
 *
 * <p>A patch spans several rows, which share most of their taps and keep enough loads in flight to fill the memory bus.
 * A {@code direct} patch is one 16-byte vector wide, and needs dense, aligned rows. A {@code strided} patch is one cell
 * wide, so a warp's accesses are neighbours whatever the alignment. With one index, a thread takes several patches a
 * block apart in place of rows.
 */
final class PatchStencil {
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

    /** Empty where only gathers read the arrays, since a wide patch would spread those across a warp. */
    static Optional<Scheduled> direct(KernelCode kernel) {
        List<Tap> taps = kernel.forms().taps();
        if (taps.isEmpty() && gathers(kernel)) {
            return Optional.empty();
        }
        int width =
                Vectors.length(Stream.concat(taps.stream().map(Tap::type), kernel.parameters().outputTypes().stream()));
        int rows = Math.min(kernel.rank() == 1 ? 2 : DIRECT_ROWS, MAX_ELEMENTS / width);
        return largest(kernel, rows, width).map(stencil -> stencil.build(Schedule.DIRECT));
    }

    /** Empty where nothing is read, since {@code general} is then no slower. */
    static Optional<Scheduled> strided(KernelCode kernel) {
        if (kernel.forms().taps().isEmpty() && !gathers(kernel)) {
            return Optional.empty();
        }
        return largest(kernel, STRIDED_ROWS, 1).map(stencil -> stencil.build(Schedule.STRIDED));
    }

    private static boolean gathers(KernelCode kernel) {
        return Walk.any(
                kernel.forms().interior().statements(),
                statement -> statement instanceof Stmt.Read read && read.array() instanceof Array.Parameter);
    }

    /** A single row may have more taps than registers: native compilers then load them as they go. */
    private static Optional<PatchStencil> largest(KernelCode kernel, int maxRows, int width) {
        KernelForms forms = kernel.forms();
        List<Type> outputs = kernel.parameters().outputTypes();
        for (int rows = maxRows; rows >= 1; rows /= 2) {
            PatchStencil stencil = new PatchStencil(kernel, rows, width);
            if (PatchBudget.allowsCode(forms, rows * width, STORE_COST * outputs.size())
                    && (rows == 1 || PatchBudget.allowsValues(forms, stencil.size, stencil.patches, outputs))) {
                return Optional.of(stencil);
            }
        }
        return Optional.empty();
    }

    private Scheduled build(Schedule schedule) {
        Tile tile = new Tile(code, parameters, parameters.block(), List.of());
        List<Expr> first = tile.offsets(code, THREAD, size);
        code.when(parameters.allBelow(first, Kind.EXTENT), () -> compute(tile, first, schedule == Schedule.DIRECT));
        Map<Size, Integer> sizes =
                Map.of(Size.THREADS, Tile.THREADS, Size.SLOTS_PER_THREAD, patches, Size.VECTOR, width);
        return new Scheduled(schedule, sizes, size, code.statements());
    }

    /** Every load comes before the first store, since an output may be an array that is read at the element's cell. */
    private void compute(Tile tile, List<Expr> first, boolean direct) {
        Expr skipped = direct ? parameters.get(Kind.SKIPPED) : ZERO;
        List<Patch> own = new ArrayList<>();
        for (int i = 0; i < patches; i++) {
            List<Expr> offsets = i == 0 ? first : tile.offsets(code, plus(THREAD, i * Tile.THREADS), size);
            own.add(Patch.at(code, parameters, offsets, first, size, i == 0 ? skipped : ZERO));
        }
        List<Map<List<Integer>, List<Expr>>> results = new ArrayList<>();
        for (PatchTaps taps : PatchTaps.load(code, kernel, own, Const.of(direct))) {
            Map<List<Integer>, List<Expr>> byCell = new HashMap<>();
            Patch.cells(size).forEach(cell -> byCell.put(cell, taps.element(cell)));
            results.add(byCell);
        }
        for (int i = 0; i < patches; i++) {
            PatchStores.store(code, parameters, own.get(i), results.get(i), Const.of(direct));
        }
    }
}
