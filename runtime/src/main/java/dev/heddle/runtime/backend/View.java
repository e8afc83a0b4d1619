package dev.heddle.runtime.backend;

import dev.heddle.runtime.format.ElementType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Cells of a storage seen as a grid: cell (i, j, …) is number {@code offset + i * stride(0) + j * stride(1) + …}. */
public final class View {
    private final Storage storage;
    private final long offset;
    private final int[] shape;
    private final long[] strides;

    private View(Storage storage, long offset, int[] shape, long[] strides) {
        this.storage = storage;
        this.offset = offset;
        this.shape = shape;
        this.strides = strides;
    }

    /** The first cells of a storage in row-major order. */
    public static View dense(Storage storage, int... shape) {
        return dense(storage, 0, shape);
    }

    /** The same subscripts for other cells of the storage. It keeps the array. */
    public View laidOut(long newOffset, long[] newStrides) {
        return new View(storage, newOffset, shape, newStrides);
    }

    /** The same layout at another place, which may start outside the storage if the cells there are never touched. */
    public View at(Storage other, long newOffset) {
        return new View(other, newOffset, shape, strides);
    }

    /** The same cells, behind further axes of extent 1. */
    public View withRank(int rank) {
        int[] newShape = new int[rank];
        long[] newStrides = new long[rank];
        int added = rank - rank();
        Arrays.setAll(newShape, axis -> axis < added ? 1 : shape[axis - added]);
        Arrays.setAll(newStrides, axis -> strides[Math.max(0, axis - added)]);
        return new View(storage, offset, newShape, newStrides);
    }

    private static View dense(Storage storage, long offset, int[] shape) {
        long[] strides = new long[shape.length];
        long stride = 1;
        for (int axis = shape.length - 1; axis >= 0; axis--) {
            strides[axis] = stride;
            stride *= Math.max(1, shape[axis]);
        }
        return new View(storage, offset, shape.clone(), strides);
    }

    public Storage storage() {
        return storage;
    }

    public ElementType type() {
        return storage.type();
    }

    public long offset() {
        return offset;
    }

    /** The number of the last cell, unless the view is empty. */
    public long lastCell() {
        long last = offset;
        for (int axis = 0; axis < shape.length; axis++) {
            last += (shape[axis] - 1) * strides[axis];
        }
        return last;
    }

    public int rank() {
        return shape.length;
    }

    public int[] shape() {
        return shape.clone();
    }

    public int extent(int axis) {
        return shape[axis];
    }

    /** In cells, and always positive. */
    public long stride(int axis) {
        return strides[axis];
    }

    public long[] strides() {
        return strides.clone();
    }

    public long size() {
        long size = 1;
        for (int extent : shape) {
            size *= extent;
        }
        return size;
    }

    public boolean isEmpty() {
        return size() == 0;
    }

    /** Whether the cells of each row are neighbours in the storage. */
    public boolean hasDenseRows() {
        return strides[rank() - 1] == 1 || shape[rank() - 1] <= 1;
    }

    /** Whether all cells follow each other in the storage, in row-major order. */
    public boolean isContiguous() {
        long expected = 1;
        for (int axis = rank() - 1; axis >= 0; axis--) {
            if (shape[axis] > 1 && strides[axis] != expected) {
                return isEmpty();
            }
            expected *= shape[axis];
        }
        return true;
    }

    /** Whether both name the same cell by the same subscripts. */
    public boolean sameCells(View other) {
        if (storage != other.storage || offset != other.offset || !Arrays.equals(shape, other.shape)) {
            return false;
        }
        for (int axis = 0; axis < rank(); axis++) {
            if (shape[axis] > 1 && strides[axis] != other.strides[axis]) {
                return false;
            }
        }
        return true;
    }

    public View slice(int axis, int from, int to, int step) {
        int[] newShape = shape.clone();
        long[] newStrides = strides.clone();
        newShape[axis] = from == to ? 0 : (to - from - 1) / step + 1;
        if (newShape[axis] > 1) {
            newStrides[axis] *= step;
        }
        return new View(storage, offset + from * strides[axis], newShape, newStrides);
    }

    /** The cells in a box that lies within this view. */
    public View slice(Box box) {
        int[] newShape = new int[shape.length];
        long newOffset = offset;
        for (int axis = 0; axis < shape.length; axis++) {
            newShape[axis] = box.extent(axis);
            newOffset += box.lower(axis) * strides[axis];
        }
        return new View(storage, newOffset, newShape, strides);
    }

    /** The cells outside a box that lies within this view, as slabs that are not empty. */
    public List<View> around(Box box) {
        List<View> slabs = new ArrayList<>();
        View rest = this;
        for (int axis = 0; axis < rank(); axis++) {
            if (box.lower(axis) > 0) {
                slabs.add(rest.slice(axis, 0, box.lower(axis), 1));
            }
            if (box.upper(axis) < shape[axis]) {
                slabs.add(rest.slice(axis, box.upper(axis), shape[axis], 1));
            }
            rest = rest.slice(axis, box.lower(axis), box.upper(axis), 1);
        }
        return slabs;
    }

    /** The cells with one subscript along an axis, without that axis. */
    public View component(int axis, int subscript) {
        int[] newShape = new int[rank() - 1];
        long[] newStrides = new long[newShape.length];
        for (int own = 0; own < newShape.length; own++) {
            newShape[own] = shape[own < axis ? own : own + 1];
            newStrides[own] = strides[own < axis ? own : own + 1];
        }
        return new View(storage, offset + subscript * strides[axis], newShape, newStrides);
    }

    /** The view of which this is the first {@link #component} along an axis. */
    public View withAxis(int axis, int extent, long stride) {
        int[] newShape = new int[rank() + 1];
        long[] newStrides = new long[newShape.length];
        Arrays.setAll(newShape, own -> own == axis ? extent : shape[own < axis ? own : own - 1]);
        Arrays.setAll(newStrides, own -> own == axis ? stride : strides[own < axis ? own : own - 1]);
        return new View(storage, offset, newShape, newStrides);
    }

    public View swapAxes(int first, int second) {
        int[] newShape = shape.clone();
        long[] newStrides = strides.clone();
        newShape[first] = shape[second];
        newShape[second] = shape[first];
        newStrides[first] = strides[second];
        newStrides[second] = strides[first];
        return new View(storage, offset, newShape, newStrides);
    }

    /** The cells of a contiguous view in another shape of the same size. */
    public View reshape(int... newShape) {
        return dense(storage, offset, newShape);
    }
}
