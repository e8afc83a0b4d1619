package dev.heddle.processor.gpu.fold;

import dev.heddle.processor.gpu.thread.Scheduled;
import dev.heddle.processor.gpu.thread.SharedValues;
import dev.heddle.processor.gpu.thread.Vectors;
import dev.heddle.processor.gpu.tile.PatchBudget;
import dev.heddle.processor.gpu.tile.Tile;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Gathering;
import dev.heddle.processor.ir.KernelForms;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Tap;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.lowering.KernelCode;
import dev.heddle.processor.lowering.Words;
import dev.heddle.runtime.format.Argument.Kind;
import dev.heddle.runtime.format.GpuModule.Schedule;
import dev.heddle.runtime.format.GpuModule.Size;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * How a block of a reduction, scan, histogram or scatter divides its tile among threads.
 *
 * @param slots the slots of each thread
 * @param axis the last axis that is combined along
 * @param run the elements along that axis in one slot, or 0 if the kernel is not read by patches
 * @param vector the width of a patch. If {@code axis} is the last of all, a patch is one slot; if not, a thread's slots
 *     are the columns of its one patch.
 */
record TileShape(int rank, int threads, int slots, int axis, int run, int vector) {
    /** What OpenCL promises. */
    static final int SHARED_BYTES = 32 * 1024;

    private static final int MAX_COLUMNS = 4;
    private static final int ELEMENTS = 16;
    private static final int MAX_ELEMENTS = 32;

    /**
     * What a schedule does besides computing elements.
     *
     * @param shared the types of which it keeps one per slot and two per thread in shared memory
     * @param stored the types of which it holds one per element in registers, and stores as vectors
     * @param cost the operations that it spends on each element
     * @param slots the most that it wants a thread to have
     */
    record Demands(List<Type> shared, List<Type> stored, int cost, int slots) {
        /** With four slots a thread, whose loads in flight fill the memory bus. */
        Demands(List<Type> shared, int cost) {
            this(shared, List.of(), cost, 4);
        }
    }

    /** The largest shape within the budgets. */
    static TileShape of(KernelCode kernel, int axis, Demands demands) {
        int threads = Tile.THREADS;
        int slots = demands.slots();
        int bytes = Words.count(demands.shared()) * Integer.BYTES;
        while (threads > 2 && (SharedValues.padded(threads * slots) + 2 * threads + 1) * bytes > SHARED_BYTES) {
            if (slots > 1) {
                slots /= 2;
            } else {
                threads /= 2;
            }
        }
        KernelForms forms = kernel.forms();
        int rank = kernel.rank();
        int vector = Vectors.length(Stream.concat(forms.taps().stream().map(Tap::type), demands.stored().stream()));
        int columns = Math.min(Math.min(slots, vector), MAX_COLUMNS);
        for (int count = axis == rank - 1 ? Math.min(slots, MAX_ELEMENTS / vector) : ELEMENTS / columns;
                count >= 1;
                count /= 2) {
            TileShape shape = axis == rank - 1
                    ? new TileShape(rank, threads, count, axis, vector, vector)
                    : new TileShape(rank, threads, columns, axis, count, columns);
            if (!forms.taps().isEmpty()
                    && PatchBudget.allowsCode(forms, shape.slots * shape.run, demands.cost())
                    && PatchBudget.allowsValues(forms, shape.patchSize(), shape.patches(), demands.stored())) {
                return shape;
            }
        }
        return new TileShape(rank, threads, slots, axis, 0, 1);
    }

    boolean readsPatches() {
        return run > 0;
    }

    boolean runsAlongRows() {
        return axis == rank - 1;
    }

    int tileSlots() {
        return threads * slots;
    }

    /** Whether the host may leave a tile's last slots empty, to spread few costly elements over more blocks. */
    static boolean mayBeSparse(KernelCode kernel) {
        return !(kernel.forms().general().gathering() instanceof Gathering.Scan)
                && !PatchBudget.allowsCode(kernel.forms(), 1, 0);
    }

    /** The slots that are not left empty. */
    Expr usedSlots(KernelCode kernel) {
        return mayBeSparse(kernel) ? kernel.parameters().get(Kind.ACTIVE) : Const.of(tileSlots());
    }

    int patches() {
        return runsAlongRows() ? slots : 1;
    }

    List<Integer> slotSize() {
        return IntStream.range(0, rank)
                .mapToObj(other -> other == axis ? run : 1)
                .toList();
    }

    List<Integer> patchSize() {
        return IntStream.range(0, rank)
                .mapToObj(other -> other == axis ? run : other == rank - 1 ? vector : 1)
                .toList();
    }

    Scheduled scheduled(Schedule schedule, Map<Size, Integer> ownSizes, List<Stmt> statements) {
        Map<Size, Integer> sizes = new HashMap<>(ownSizes);
        sizes.putAll(Map.of(Size.THREADS, threads, Size.SLOTS_PER_THREAD, slots, Size.VECTOR, vector));
        return new Scheduled(schedule, Map.copyOf(sizes), readsPatches() ? slotSize() : List.of(), statements);
    }
}
