package dev.heddle.it.support;

import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.lang.reflect.Array;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The ways in which a kernel's argument can lie in its grid. */
public enum Layout {
    WHOLE,
    /** Contiguous cells, not aligned, of a grid with one axis. */
    RESHAPED,
    /** All the cells of a grid whose rows have another length. */
    REFOLDED,
    /** Rows that are dense, but apart. */
    WINDOW,
    STEPPED,
    /** The same as a window where there is only one axis. */
    TRANSPOSED;

    /** A view, and the grid around it, whose other cells are all 1. */
    public record Placed(Grid<Object> view, Grid<?> parent) implements AutoCloseable {
        /** One for each component of its records. */
        public List<Placed> components(Class<?> record) {
            return Stream.of(record.getRecordComponents())
                    .map(part -> new Placed(component(view, part), component(parent, part)))
                    .toList();
        }

        /** Asserts what the view holds and that no cell outside it has changed. */
        public void assertHolds(Object expected, String what) {
            Cells.assertHolds(view, expected, what);
            if (parent.size() > view.size()) {
                Primitive type = Cells.type(expected);
                fillWithOnes(view, type);
                Cells.assertHolds(parent, Cells.filled(type, parent.shape(), at -> type.cast(1)), what + ", outside");
            }
        }

        @Override
        public void close() {
            parent.close();
        }
    }

    /** Puts an array on a device. The shape is given apart, since an empty array does not know all of it. */
    @SuppressWarnings("unchecked") // The grids are made from the array's own class.
    public Placed place(Device device, Object array, int[] shape) {
        Class<Object> type = (Class<Object>) array.getClass();
        Class<?> flat = Cells.cellClass(type).arrayType();
        int size = Arrays.stream(shape).reduce(1, Math::multiplyExact);
        int last = shape.length - 1;
        Grid<?> parent;
        Grid<Object> view;
        if (this == WHOLE) {
            view = device.zeros(type, shape);
            parent = view;
        } else if (this == RESHAPED) {
            parent = device.zeros(flat, size + 4);
            view = parent.slice(0, 3, size + 3).reshape(type, shape);
        } else if (this == REFOLDED) {
            int row = IntStream.of(7, 5, 3, 2, 1)
                    .filter(length -> size % length == 0)
                    .findFirst()
                    .orElseThrow();
            parent = device.zeros(flat.arrayType(), size / row, row);
            view = parent.reshape(type, shape);
        } else {
            int step = this == STEPPED ? 2 : 1;
            int[] larger = Arrays.stream(shape).map(extent -> step * extent + 2).toArray();
            boolean transposed = this == TRANSPOSED && last > 0;
            if (transposed) {
                larger[last] = shape[last - 1] + 2;
                larger[last - 1] = shape[last] + 2;
            }
            view = device.zeros(type, larger);
            parent = view;
            view = transposed ? view.transpose() : view;
            for (int axis = 0; axis <= last; axis++) {
                view = view.slice(axis, 1, 1 + step * shape[axis], step);
            }
        }
        if (flat.getComponentType().isRecord()) {
            for (RecordComponent part : flat.getComponentType().getRecordComponents()) {
                fillWithOnes(component(parent, part), Primitive.of(part.getType()));
            }
        } else {
            fillWithOnes(parent, Cells.type(array));
        }
        view.copyFrom(array);
        return new Placed(view, parent);
    }

    /** Another layout, so that outputs do not always lie as their inputs do. */
    public Layout next() {
        List<Layout> all = List.of(values());
        return all.get((all.indexOf(this) + 1) % all.size());
    }

    @SuppressWarnings("unchecked") // Any array is an object.
    private static Grid<Object> component(Grid<?> records, RecordComponent part) {
        Object empty = Array.newInstance(part.getType(), new int[records.shape().length]);
        return (Grid<Object>) records.component(empty.getClass(), part.getName());
    }

    private static void fillWithOnes(Grid<?> grid, Primitive type) {
        if (type == Primitive.BOOLEAN) {
            grid.fill(true);
        } else {
            grid.fill(1);
        }
    }
}
