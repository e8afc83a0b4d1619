package dev.heddle.runtime.mpi.grid;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.View;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** The cells of any view whose numbers are from {@code start} to below {@code end}, as those of a block of whole rows are. */
record Stretch(View view, long start, long end) {
    /** One box if the view keeps to the grid's rows, and a few otherwise. */
    List<Box> boxes() {
        List<Box> boxes = new ArrayList<>();
        if (!view.isEmpty() && start < end) {
            List<Integer> widestFirst = IntStream.range(0, view.rank())
                    .boxed()
                    .sorted(Comparator.comparingLong(axis -> -view.stride(axis)))
                    .toList();
            collect(Boxes.all(view.shape()), view.offset(), widestFirst, boxes);
        }
        return boxes;
    }

    /** The first position along an axis whose first cell is in it, or after it. */
    int firstPosition(int axis) {
        return position(axis, start - view.offset());
    }

    /** Takes the box's slices along the first of the axes: the whole ones together, and those that are cut singly. */
    private void collect(Box box, long firstCell, List<Integer> axes, List<Box> boxes) {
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
                collect(box.with(axis, at, at + 1), firstCell + at * view.stride(axis), inner, boxes);
                at++;
            }
        }
    }

    private int position(int axis, long distance) {
        return (int) Math.max(0, Math.min(view.extent(axis), -Math.floorDiv(-distance, view.stride(axis))));
    }
}
