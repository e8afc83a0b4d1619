package dev.heddle.runtime.mpi.job;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.ElementType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** This process's memory for the span of one call. */
public final class Scratch implements AutoCloseable {
    private final Node node;
    private final List<View> held = new ArrayList<>();
    private final Map<ElementType, View> unread = new HashMap<>();
    private final boolean isKept;

    public Scratch(Node node) {
        this(node, false);
    }

    private Scratch(Node node, boolean isKept) {
        this.node = node;
        this.isKept = isKept;
    }

    /** One whose grids become {@link Leftovers}. */
    public static Scratch forStrips(Node node) {
        return new Scratch(node, node.local().isGarbageCollected());
    }

    public View grid(ElementType type, int... shape) {
        View left = isKept ? node.leftovers().take(type, shape) : null;
        return hold(left != null ? left : node.allocate(type, shape));
    }

    public View hold(View grid) {
        held.add(grid);
        return grid;
    }

    /** Stands in for an array of which a kernel takes only the shape. */
    public View shapeOf(View array) {
        return View.dense(
                unread.computeIfAbsent(array.type(), type -> grid(type, 1)).storage(), array.shape());
    }

    /** A grid of which only the cells in a box may be touched. */
    public View box(ElementType type, Box box) {
        View held = grid(type, IntStream.range(0, box.rank()).map(box::extent).toArray());
        long offset = IntStream.range(0, box.rank())
                .mapToLong(axis -> -box.lower(axis) * held.stride(axis))
                .sum();
        return View.dense(
                        held.storage(),
                        IntStream.range(0, box.rank()).map(box::upper).toArray())
                .laidOut(offset, held.strides());
    }

    /** The same with whole rows, which a kernel may be given. */
    public View lastRows(ElementType type, Box box) {
        Box rows = box;
        for (int axis = 1; axis < box.rank(); axis++) {
            rows = rows.with(axis, 0, box.upper(axis));
        }
        return box(type, rows);
    }

    @Override
    public void close() {
        if (isKept) {
            node.leftovers().replace(held);
        } else {
            held.forEach(grid -> node.local().free(grid.storage()));
        }
    }
}
