package dev.heddle.runtime.mpi;

import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.ElementType;
import java.util.ArrayList;
import java.util.List;

/** This process's memory for the span of one call. */
final class Scratch implements AutoCloseable {
    private final Node node;
    private final List<View> held = new ArrayList<>();

    Scratch(Node node) {
        this.node = node;
    }

    View grid(ElementType type, int... shape) {
        return hold(node.allocate(type, shape));
    }

    View hold(View grid) {
        held.add(grid);
        return grid;
    }

    /** A grid like a view, with another extent on one axis. */
    View like(View view, int axis, int extent) {
        int[] shape = view.shape();
        shape[axis] = extent;
        return grid(view.type(), shape);
    }

    /** The last rows of a grid with this shape, of which no others may be touched. */
    View lastRows(ElementType type, int[] shape, int rows) {
        int[] held = shape.clone();
        held[0] = rows;
        View whole = View.dense(grid(type, held).storage(), shape);
        return whole.at(whole.storage(), (rows - shape[0]) * whole.stride(0));
    }

    @Override
    public void close() {
        held.forEach(grid -> node.local().free(grid.storage()));
    }
}
