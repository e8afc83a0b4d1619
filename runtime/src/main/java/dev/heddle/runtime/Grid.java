package dev.heddle.runtime;

import dev.heddle.runtime.backend.HostCells;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.host.ArrayType;
import dev.heddle.runtime.host.FillValue;
import dev.heddle.runtime.host.FlatBuffer;
import dev.heddle.runtime.host.NestedArray;
import dev.heddle.runtime.spi.Cells;
import dev.heddle.runtime.spi.GridHandle;
import java.nio.Buffer;
import java.util.Arrays;
import java.util.Objects;

/**
 * A rectangular array of primitives that lives on a device, or a view of one. It may be used from any thread.
 *
 * <p>A grid that becomes unreachable is freed, and {@link #close} frees it at once. Using it after that, or after its
 * device or the grid that it views is closed, throws {@link IllegalStateException}.
 *
 * @param <A> the Java array that it mirrors, such as {@code float[][]}
 */
public final class Grid<A> extends GridHandle implements AutoCloseable {
    Grid(Cells cells) {
        super(cells);
    }

    /** The extent of each axis, slowest first. */
    public int[] shape() {
        return view().shape();
    }

    /** The number of cells. */
    public long size() {
        return view().size();
    }

    /** Waits for the device, and returns the cells in a new array. */
    @SuppressWarnings("unchecked") // A grid is only ever made with the type of its array.
    public A toArray() {
        NestedArray array = cells().newArray();
        cells().download(array);
        return (A) array.array();
    }

    /** Sets every cell of a numeric grid. A grid of floats rounds the value; one of integers must be able to hold it. */
    public void fill(double value) {
        cells().fill(FillValue.of(view().type(), value));
    }

    /** Sets every cell of a numeric grid. A grid of floats rounds the value; one of integers must be able to hold it. */
    public void fill(long value) {
        cells().fill(FillValue.of(view().type(), value));
    }

    /** Sets every cell of a grid of booleans. */
    public void fill(boolean value) {
        cells().fill(FillValue.of(view().type(), value));
    }

    /** Copies in an array of this grid's shape. */
    public void copyFrom(A array) {
        upload(NestedArray.like(view(), array));
    }

    /** Copies in a grid of the same shape from any device. The two may overlap. */
    public void copyFrom(Grid<A> grid) {
        View source = Objects.requireNonNull(grid, "grid is null").view();
        if (source.type() != view().type() || !Arrays.equals(source.shape(), shape())) {
            throw new IllegalArgumentException(
                    "Cannot copy " + grid + " into " + this + ": their types or shapes differ");
        }
        cells().copyFrom(grid.cells());
    }

    /**
     * Copies in the remaining elements of a buffer of this grid's type, in row-major order, without moving its position.
     * A grid of booleans takes a {@link java.nio.ByteBuffer}.
     */
    public void copyFrom(Buffer buffer) {
        upload(FlatBuffer.like(view(), buffer));
    }

    /** Waits for the device, and copies the cells into an array of this grid's shape. */
    public void copyTo(A array) {
        cells().download(NestedArray.like(view(), array));
    }

    /** Waits for the device, and copies the cells into a buffer as {@link #copyFrom(Buffer)} reads one. */
    public void copyTo(Buffer buffer) {
        FlatBuffer target = FlatBuffer.like(view(), buffer);
        if (buffer.isReadOnly()) {
            throw new IllegalArgumentException("buffer is read-only");
        }
        cells().download(target);
    }

    /** A view of the cells from {@code from} up to, and not including, {@code to} along one axis. */
    public Grid<A> slice(int axis, int from, int to) {
        return slice(axis, from, to, 1);
    }

    /** A view of every {@code step}th cell from {@code from} up to, and not including, {@code to} along one axis. */
    public Grid<A> slice(int axis, int from, int to, int step) {
        View view = view();
        if (axis < 0 || axis >= view.rank()) {
            throw new IllegalArgumentException(
                    "axis is " + axis + ", but " + this + " has axes 0 to " + (view.rank() - 1));
        }
        if (from < 0 || from > to || to > view.extent(axis)) {
            throw new IllegalArgumentException(
                    "The slice from " + from + " to " + to + " does not lie within axis " + axis + " of " + this);
        }
        if (step < 1) {
            throw new IllegalArgumentException("step is " + step + ", and must be at least 1");
        }
        return new Grid<>(cells().part(view.slice(axis, from, to, step)));
    }

    /** A view with the last two axes swapped. */
    public Grid<A> transpose() {
        View view = view();
        if (view.rank() < 2) {
            throw new IllegalArgumentException("Cannot transpose " + this + ": it has only one axis");
        }
        return new Grid<>(cells().part(view.swapAxes(view.rank() - 2, view.rank() - 1)));
    }

    /** A view of the same cells, which must be contiguous, in another shape. */
    public <B> Grid<B> reshape(Class<B> type, int... shape) {
        View view = view();
        ArrayType target = ArrayType.of(Objects.requireNonNull(type, "type is null"), "type");
        int[] extents = Objects.requireNonNull(shape, "shape is null").clone();
        if (target.element() != view.type() || target.sizeOf(extents) != view.size()) {
            throw new IllegalArgumentException("Cannot reshape " + this + " to " + target + " "
                    + Arrays.toString(extents) + ": the element type and the number of cells must stay the same");
        }
        if (!view.isContiguous()) {
            throw new IllegalArgumentException(
                    "Cannot reshape " + this + ": its cells are not contiguous. Reshape device.copyOf(grid) instead");
        }
        return new Grid<>(cells().part(view.reshape(extents)));
    }

    /** Frees the grid and closes its views. Closing a view leaves its parent open, and a second close does nothing. */
    @Override
    public void close() {
        cells().close();
    }

    @Override
    public String toString() {
        return cells().toString();
    }

    View view() {
        return cells().openView();
    }

    void upload(HostCells source) {
        cells().upload(source);
    }
}
