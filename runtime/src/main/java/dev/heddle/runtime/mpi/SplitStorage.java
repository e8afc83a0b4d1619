package dev.heddle.runtime.mpi;

import dev.heddle.runtime.backend.Backend;
import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.Sites;
import dev.heddle.runtime.backend.Storage;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.ElementType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A grid whose rows are shared out among the processes in order. Each of them knows where every cell is. */
final class SplitStorage implements Storage {
    /** Shares differ by at most one part in this many, or by one row. */
    private static final int GRAINS_PER_SHARE = 64;

    private final ElementType type;
    private final long number;
    private final int rows;
    private final long rowCells;
    private final int processes;
    private final long ownStart;
    private final View own;
    private final Replicas replicas = new Replicas();

    /** Of the kernels that take this as their first array, if they are known. */
    @Nullable
    Sites sites;

    /**
     * Makes this process's share.
     *
     * @param number the same on all processes, and for no other grid
     */
    SplitStorage(Node node, long number, ElementType type, int[] shape, Function<int[], Storage> allocator) {
        this.type = type;
        this.number = number;
        this.rows = shape[0];
        this.rowCells = Cuts.all(shape).with(0, 0, 1).size();
        this.processes = node.processes();
        this.ownStart = start(node.rank());
        int[] share = shape.clone();
        share[0] = firstRow(rows, node.rank() + 1, processes) - firstRow(rows, node.rank(), processes);
        this.own = View.dense(allocator.apply(share), share);
    }

    static SplitStorage of(View view) {
        return (SplitStorage) view.storage();
    }

    /** Shares start at multiples of a power of two, so that each is a few subtrees of a reduction. */
    static int firstRow(int rows, int process, int processes) {
        long grain = Math.max(1, Integer.highestOneBit(rows / processes / GRAINS_PER_SHARE));
        long grains = divideUp(rows, grain);
        return (int) Math.min(rows, divideUp(grains * process, processes) * grain);
    }

    /** The same cells on this process's device. Only those that it owns may be touched. */
    static View local(View view) {
        SplitStorage storage = of(view);
        return view.at(storage.own.storage(), view.offset() - storage.ownStart);
    }

    /** Whether a process owns all cells of a view that is not empty. */
    static boolean isOwned(View view, int process) {
        return view.offset() >= of(view).start(process) && view.lastCell() < of(view).start(process + 1);
    }

    /** The cells of a view that a process owns: one box if the view keeps to the grid's rows, and a few otherwise. */
    static List<Box> ownedBoxes(View view, int process) {
        Share share = new Share(view, of(view).start(process), of(view).start(process + 1), new ArrayList<>());
        if (!view.isEmpty() && share.start < share.end) {
            List<Integer> widestFirst = IntStream.range(0, view.rank())
                    .boxed()
                    .sorted(Comparator.comparingLong(axis -> -view.stride(axis)))
                    .toList();
            share.collect(Cuts.all(view.shape()), view.offset(), widestFirst);
        }
        return share.boxes;
    }

    /** The positions along an axis of a view at which a process owns every cell. */
    static Rows ownedRows(View view, int axis, int process) {
        for (Box box : ownedBoxes(view, process)) {
            if (box.with(axis, 0, view.extent(axis)).size() == view.size()) {
                return new Rows(box.lower(axis), box.upper(axis));
            }
        }
        return new Rows(0, 0);
    }

    /** The first position along an axis of a view whose first cell is this process's or a later one's. */
    static long firstStartingAt(View view, int axis, int process) {
        return divideUp(of(view).start(process) - view.offset(), view.stride(axis));
    }

    @Override
    public ElementType type() {
        return type;
    }

    @Override
    public long size() {
        return rows * rowCells;
    }

    long number() {
        return number;
    }

    Replicas replicas() {
        return replicas;
    }

    void free(Backend local) {
        replicas.drop(local);
        local.free(own.storage());
    }

    void recycle(Backend local) {
        replicas.drop(local);
        local.recycle(own);
    }

    private long start(int process) {
        return firstRow(rows, process, processes) * rowCells;
    }

    private static long divideUp(long total, long part) {
        return -Math.floorDiv(-total, part);
    }

    /** The cells of a view whose numbers are from {@code start} to below {@code end}. */
    private record Share(View view, long start, long end, List<Box> boxes) {
        /** Takes the box's slices along the first of the axes: the whole ones together, and those that are cut singly. */
        void collect(Box box, long firstCell, List<Integer> axes) {
            int axis = axes.get(0);
            List<Integer> inner = axes.subList(1, axes.size());
            long span = 0;
            for (int other : inner) {
                span += (view.extent(other) - 1) * view.stride(other);
            }
            int wholeFrom = position(axis, start - firstCell);
            int wholeTo = position(axis, end - span - firstCell);
            int touchedTo = position(axis, end - firstCell);
            for (int at = position(axis, start - span - firstCell); at < touchedTo; ) {
                if (at == wholeFrom && wholeFrom < wholeTo) {
                    boxes.add(box.with(axis, wholeFrom, wholeTo));
                    at = wholeTo;
                } else {
                    collect(box.with(axis, at, at + 1), firstCell + at * view.stride(axis), inner);
                    at++;
                }
            }
        }

        private int position(int axis, long distance) {
            return (int) Math.max(0, Math.min(view.extent(axis), divideUp(distance, view.stride(axis))));
        }
    }
}
