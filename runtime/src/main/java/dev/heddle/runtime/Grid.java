package dev.heddle.runtime;

import dev.heddle.runtime.backend.Heap;
import dev.heddle.runtime.backend.HostCells;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.host.ArrayType;
import dev.heddle.runtime.host.FillValue;
import dev.heddle.runtime.host.FlatBuffer;
import dev.heddle.runtime.host.NestedArray;
import dev.heddle.runtime.host.RecordType;
import dev.heddle.runtime.host.Shapes;
import dev.heddle.runtime.spi.Cells;
import dev.heddle.runtime.spi.GridHandle;
import java.lang.reflect.Array;
import java.nio.Buffer;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * A rectangular array that lives on a device, or a view of one. It may be used from any thread. Its cells are primitives,
 * or records, of which it keeps each primitive in an array of its own.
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

    /** Waits for the device, and returns the cells in a new array. Records are built by their canonical constructor. */
    @SuppressWarnings("unchecked") // A grid is only ever made with the type of its array.
    public A toArray() {
        List<NestedArray> components = download();
        Optional<RecordType> records = type().records();
        if (records.isEmpty()) {
            return (A) components.get(0).array();
        }
        int[] shape = shape();
        return (A) cells().onHost(() -> {
            Object array = Array.newInstance(type().cell(), shape);
            records.get().arrays().join(components, array);
            return array;
        });
    }

    /**
     * Sets every cell of a numeric grid, and every component of a record. A float rounds the value; an integer must be
     * able to hold it, which a byte or short may also do as unsigned.
     */
    public void fill(double value) {
        type().records().ifPresent(records -> records.requireOrdinal(value));
        cells().fill(element -> FillValue.of(element, value));
    }

    /** As {@link #fill(double)}, for a value that a {@code double} might round. */
    public void fill(long value) {
        type().records().ifPresent(records -> records.requireOrdinal((double) value));
        cells().fill(element -> FillValue.of(element, value));
    }

    /** Sets every cell of a grid of booleans. */
    public void fill(boolean value) {
        cells().fill(element -> FillValue.of(element, value));
    }

    /** Copies in an array of this grid's shape. */
    public void copyFrom(A array) {
        Shapes.require(array, type(), shape());
        upload(array);
    }

    /** Copies in a grid of the same shape from any device. The two may overlap. */
    public void copyFrom(Grid<A> grid) {
        int[] shape = Objects.requireNonNull(grid, "grid is null").shape();
        if (!Arrays.equals(shape, shape()) || grid.type().cell() != type().cell()) {
            throw new IllegalArgumentException(
                    "Cannot copy " + grid + " into " + this + ": their types or shapes differ");
        }
        cells().copyFrom(grid.cells());
    }

    /**
     * Copies in the remaining elements of a buffer of this grid's type, in row-major order, without moving its position.
     * A grid of booleans takes a {@link java.nio.ByteBuffer}, and a grid of records none.
     */
    public void copyFrom(Buffer buffer) {
        cells().upload(List.of(flat(buffer)));
    }

    /** Waits for the device, and copies the cells into an array of this grid's shape. */
    public void copyTo(A array) {
        Shapes.require(array, type(), shape());
        Optional<RecordType> records = type().records();
        if (records.isEmpty()) {
            cells().download(List.of(NestedArray.of(array, view().type(), shape())));
            return;
        }
        List<NestedArray> components = download();
        cells().onHost(() -> {
            records.get().arrays().join(components, array);
            return array;
        });
    }

    /** Waits for the device, and copies the cells into a buffer as {@link #copyFrom(Buffer)} reads one. */
    public void copyTo(Buffer buffer) {
        FlatBuffer target = flat(buffer);
        if (buffer.isReadOnly()) {
            throw new IllegalArgumentException("buffer is read-only");
        }
        cells().download(List.of(target));
    }

    /**
     * A view of one component of a grid of records, as in {@code component(double[][].class, "h")}.
     *
     * @param type an array of the component's type with this grid's rank. An enum is an {@code int}, its ordinal.
     * @param name such as {@code "flow.u"} for one within a nested record
     */
    public <B> Grid<B> component(Class<B> type, String name) {
        view();
        Objects.requireNonNull(name, "name is null");
        ArrayType wanted = ArrayType.of(Objects.requireNonNull(type, "type is null"), "type");
        RecordType.Member member = type().records()
                .orElseThrow(() -> new IllegalArgumentException(this + " holds no records, and so has no components"))
                .member(name);
        if (member.cell() != wanted.cell() || wanted.rank() != type().rank()) {
            throw new IllegalArgumentException("The component " + name + " of " + this + " is a "
                    + new ArrayType(member.cell(), type().rank()) + ", not a " + wanted);
        }
        return new Grid<>(cells().member(member));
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
        return new Grid<>(cells().part(whole -> whole.slice(axis, from, to, step)));
    }

    /** A view with the last two axes swapped. */
    public Grid<A> transpose() {
        View view = view();
        if (view.rank() < 2) {
            throw new IllegalArgumentException("Cannot transpose " + this + ": it has only one axis");
        }
        return new Grid<>(cells().part(whole -> whole.swapAxes(view.rank() - 2, view.rank() - 1)));
    }

    /** A view of the same cells, which must be contiguous, in another shape. */
    public <B> Grid<B> reshape(Class<B> type, int... shape) {
        View view = view();
        ArrayType target = ArrayType.of(Objects.requireNonNull(type, "type is null"), "type");
        int[] extents = Objects.requireNonNull(shape, "shape is null").clone();
        if (target.cell() != type().cell() || target.sizeOf(extents) != view.size()) {
            throw new IllegalArgumentException("Cannot reshape " + this + " to " + target + " "
                    + Arrays.toString(extents) + ": the element type and the number of cells must stay the same");
        }
        if (!view.isContiguous()) {
            throw new IllegalArgumentException(
                    "Cannot reshape " + this + ": its cells are not contiguous. Reshape device.copyOf(grid) instead");
        }
        return new Grid<>(cells().part(whole -> whole.reshape(extents)));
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

    ArrayType type() {
        return cells().type();
    }

    /** Takes an array that has this grid's type and shape. */
    void upload(Object array) {
        Optional<RecordType> records = type().records();
        if (records.isEmpty()) {
            uploadComponents(List.of(NestedArray.of(array, view().type(), shape())));
            return;
        }
        List<NestedArray> components = cells().newArrays();
        records.get().arrays().split(array, components);
        uploadComponents(components);
    }

    /** Takes all of its records in row-major order. */
    void uploadFlatRecords(Object[] records) {
        List<NestedArray> components = cells().onHost(() -> type().elements().stream()
                .map(element -> NestedArray.of(Heap.array(element, records.length), element, records.length))
                .toList());
        RecordType.of(type().cell()).arrays().split(records, components);
        uploadComponents(components);
    }

    void uploadComponents(List<? extends HostCells> sources) {
        cells().upload(sources);
    }

    private List<NestedArray> download() {
        List<NestedArray> components = cells().newArrays();
        cells().download(components);
        return components;
    }

    private FlatBuffer flat(Buffer buffer) {
        if (type().records().isPresent()) {
            throw new IllegalArgumentException(
                    "A buffer cannot hold the records of " + this + ". Copy each component(type, name) by itself");
        }
        return FlatBuffer.like(view(), buffer);
    }
}
