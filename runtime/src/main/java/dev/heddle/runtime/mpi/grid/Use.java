package dev.heddle.runtime.mpi.grid;

import dev.heddle.runtime.backend.View;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A view that a call goes through.
 *
 * @param axes for each index of the call, the axis of the view that moves with it, or -1
 */
public record Use(View view, List<Integer> axes) {
    /** Each axis moves with its own index. */
    public static Use whole(View view) {
        return new Use(view, IntStream.range(0, view.rank()).boxed().toList());
    }

    /** For each index, the axis of the grid along which it moves, or -1. */
    int[] axesOfGrid(Placement placement) {
        return axes.stream()
                .mapToInt(axis -> axis >= 0 && view.extent(axis) > 1 ? placement.axis(axis) : -1)
                .toArray();
    }
}
