package dev.heddle.runtime.mpi;

import dev.heddle.runtime.backend.Backend;
import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.Sites;
import dev.heddle.runtime.backend.Storage;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.ElementType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A grid whose rows are shared out among the processes in order. Each of them knows where every cell is.
 *
 * <p>A grid of components is cut along its second axis instead, so that a process has all the components of its rows. Each
 * place along its first axis is then a <i>layer</i>. Any other grid is one layer.
 */
final class SplitStorage implements Storage {
    /** Shares differ by at most one part in this many, or by one row. */
    private static final int GRAINS_PER_SHARE = 64;

    private final ElementType type;
    private final long number;
    private final int[] shape;
    private final int process;
    private final int processes;
    private final Replicas replicas = new Replicas();

    /** The axis along which it is cut. */
    private int axis;

    private View own;

    /** Of the kernels that take this as their first array, if they are known. */
    @Nullable
    Sites sites;

    /** What it holds, until it is first written. */
    Start start = Start.WRITTEN;

    enum Start {
        ANYTHING,
        ZEROS,
        WRITTEN
    }

    /**
     * Makes this process's share.
     *
     * @param number the same on all processes, and for no other grid
     * @param axis 0, or 1 for a grid in layers
     */
    SplitStorage(Node node, long number, ElementType type, int[] shape, int axis, Function<int[], Storage> allocator) {
        this.type = type;
        this.number = number;
        this.shape = shape.clone();
        this.axis = axis;
        this.process = node.rank();
        this.processes = node.processes();
        int[] share = shape.clone();
        share[axis] = firstRow(shape[axis], process + 1, processes) - firstRow(shape[axis], process, processes);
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
        View moved = view.at(storage.own.storage(), view.offset() - storage.start(storage.process));
        if (!storage.isLayered()) {
            return moved;
        }
        long others = storage.layerCells() - storage.own.stride(0);
        long[] strides = view.strides();
        Arrays.setAll(strides, axis -> strides[axis] - strides[axis] / storage.layerCells() * others);
        return moved.laidOut(moved.offset() - view.offset() / storage.layerCells() * others, strides);
    }

    /** The cells of a view as they lie in a layer. It keeps the axes that go from layer to layer, with extent 1. */
    static View inOneLayer(View view) {
        return of(view).isLayered() ? of(view).inFirstLayer(view) : view;
    }

    /** Whether a process owns all cells of a view that is not empty. */
    static boolean isOwned(View view, int process) {
        View cells = inOneLayer(view);
        return cells.offset() >= of(view).start(process) && cells.lastCell() < of(view).start(process + 1);
    }

    /** The cells of a view that a process owns: one box if the view keeps to the grid's rows, and a few otherwise. */
    static List<Box> ownedBoxes(View view, int process) {
        View cells = inOneLayer(view);
        Share share = new Share(cells, of(view).start(process), of(view).start(process + 1), new ArrayList<>());
        if (!view.isEmpty() && share.start < share.end) {
            List<Integer> widestFirst = IntStream.range(0, view.rank())
                    .boxed()
                    .sorted(Comparator.comparingLong(axis -> -view.stride(axis)))
                    .toList();
            // An axis that goes from layer to layer is never cut.
            List<Integer> cut = widestFirst.stream()
                    .filter(axis -> cells.extent(axis) == view.extent(axis))
                    .toList();
            if (!cut.isEmpty()) {
                share.collect(Cuts.all(view.shape()), cells.offset(), cut);
            } else if (isOwned(view, process)) {
                share.boxes.add(Cuts.all(view.shape()));
            }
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
        return divideUp(of(view).start(process) - inOneLayer(view).offset(), view.stride(axis));
    }

    @Override
    public ElementType type() {
        return type;
    }

    @Override
    public long size() {
        return Cuts.all(shape).size();
    }

    int[] shape() {
        return shape.clone();
    }

    boolean isLayered() {
        return axis > 0;
    }

    /** Whether a view would keep to its layers. Only a reshaped one may not. */
    boolean mayLayer(View view) {
        return view.isEmpty() || inFirstLayer(view).lastCell() < layerCells();
    }

    /** Whether a view has one axis less than the grid, and all its cells at one place along the first. */
    boolean isInOneLayer(View view) {
        return !view.isEmpty()
                && view.rank() == shape.length - 1
                && view.offset() / layerCells() == view.lastCell() / layerCells();
    }

    private View inFirstLayer(View view) {
        View cells = view.at(this, view.offset() % layerCells());
        for (int along = 0; along < view.rank(); along++) {
            if (view.stride(along) % layerCells() == 0) {
                cells = cells.slice(along, 0, Math.min(1, view.extent(along)), 1);
            }
        }
        return cells;
    }

    /** Trades memory, and the way that it is cut, with a grid of the same shape. */
    void trade(SplitStorage other) {
        int ownAxis = axis;
        View ownCells = own;
        axis = other.axis;
        own = other.own;
        other.axis = ownAxis;
        other.own = ownCells;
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

    /** The first cell of a layer that a process owns. */
    private long start(int process) {
        return firstRow(shape[axis], process, processes) * cellsAfter(axis);
    }

    private long layerCells() {
        return cellsAfter(0);
    }

    private long cellsAfter(int outer) {
        long cells = 1;
        for (int inner = outer + 1; inner < shape.length; inner++) {
            cells *= shape[inner];
        }
        return cells;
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
