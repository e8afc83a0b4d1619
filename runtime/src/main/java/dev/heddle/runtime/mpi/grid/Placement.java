package dev.heddle.runtime.mpi.grid;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.View;
import java.util.Arrays;
import java.util.Optional;

/** Where a view that keeps to the axes of its grid lies in that. Only a reshaped one may not. */
public final class Placement {
    private final View view;

    /** By axis of the grid. */
    private final int[] start;

    /** By axis of the view. */
    private final int[] axes;

    private final int[] steps;

    private Placement(View view, int rank) {
        this.view = view;
        start = new int[rank];
        axes = new int[view.rank()];
        steps = new int[view.rank()];
    }

    /** Empty too for a view without cells. */
    public static Optional<Placement> of(View view) {
        if (view.isEmpty()) {
            return Optional.empty();
        }
        View grid = SplitStorage.of(view).whole();
        Placement placement = new Placement(view, grid.rank());
        for (int axis = 0; axis < grid.rank(); axis++) {
            placement.start[axis] = (int) (view.offset() / grid.stride(axis) % grid.extent(axis));
        }
        int taken = 0;
        for (int axis = 0; axis < view.rank(); axis++) {
            int own = 0;
            while (grid.stride(own) > view.stride(axis)) {
                own++;
            }
            long step = view.extent(axis) == 1 ? 1 : view.stride(axis) / grid.stride(own);
            if (view.extent(axis) > 1) {
                if ((taken >> own & 1) != 0
                        || step * grid.stride(own) != view.stride(axis)
                        || placement.start[own] + step * (view.extent(axis) - 1) >= grid.extent(own)) {
                    return Optional.empty();
                }
                taken |= 1 << own;
            }
            placement.axes[axis] = own;
            placement.steps[axis] = (int) step;
        }
        return Optional.of(placement);
    }

    /** The axis of the grid along which one of the view's runs. */
    public int axis(int ofView) {
        return axes[ofView];
    }

    public int step(int ofView) {
        return steps[ofView];
    }

    /** The view's first position along an axis of the grid. */
    public int start(int ofGrid) {
        return start[ofGrid];
    }

    /** The axis of the view that has several positions along one of the grid, or -1. */
    public int spanning(int ofGrid) {
        for (int axis = 0; axis < axes.length; axis++) {
            if (axes[axis] == ofGrid && view.extent(axis) > 1) {
                return axis;
            }
        }
        return -1;
    }

    /** The least box of the grid with all the view's cells. */
    public Box hull() {
        return Boxes.of(start.length, this::start, axis -> {
            int own = spanning(axis);
            return start[axis] + 1 + (own < 0 ? 0 : steps[own] * (view.extent(own) - 1));
        });
    }

    /** The view's subscripts of the cells in a box of the grid. */
    public Box within(Box cells) {
        Box box = Boxes.all(view.shape());
        for (int axis = 0; axis < start.length; axis++) {
            int own = spanning(axis);
            if (own >= 0) {
                box = box.with(own, firstFrom(own, cells.lower(axis)), firstFrom(own, cells.upper(axis)));
            } else if (start[axis] < cells.lower(axis) || start[axis] >= cells.upper(axis)) {
                return box.with(0, 0, 0);
            }
        }
        return box;
    }

    /** The same subscripts in a dense grid that holds a box of this one. Only the cells of that box may be touched. */
    public View in(View memory, Box held) {
        long offset = 0;
        for (int axis = 0; axis < start.length; axis++) {
            offset += ((long) start[axis] - held.lower(axis)) * memory.stride(axis);
        }
        long[] strides = new long[axes.length];
        Arrays.setAll(strides, axis -> steps[axis] * memory.stride(axes[axis]));
        return view.at(memory.storage(), 0).laidOut(offset, strides);
    }

    private int firstFrom(int ofView, int position) {
        long subscript = -Math.floorDiv((long) start[axes[ofView]] - position, steps[ofView]);
        return (int) Math.max(0, Math.min(view.extent(ofView), subscript));
    }
}
