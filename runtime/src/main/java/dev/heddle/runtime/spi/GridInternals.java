package dev.heddle.runtime.spi;

import dev.heddle.runtime.backend.Backend;
import dev.heddle.runtime.backend.Share;
import dev.heddle.runtime.backend.Sites;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.host.ArrayType;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What {@code heddle-library} needs of a grid beyond what users have. */
public final class GridInternals {
    private GridInternals() {}

    /**
     * The type of the cells of a grid, which must be an open one of a device.
     *
     * @param argument how a refusal names it
     */
    public static Class<?> primitive(DeviceHandle device, @Nullable GridHandle grid, String argument) {
        if (grid == null) {
            throw new NullPointerException(argument + " is null");
        } else if (!grid.cells.components[0].isUsableOn(device)) {
            throw grid.cells.components[0].refusal(device, argument);
        }
        return grid.cells.type.cell();
    }

    public static DeviceHandle device(GridHandle grid) {
        return grid.cells.device();
    }

    public static ArrayType type(GridHandle grid) {
        return grid.cells.type;
    }

    /** A view with further axes of one cell in front. */
    public static GridHandle withRank(GridHandle grid, int rank) {
        return view(grid.cells, view -> view.withRank(rank));
    }

    /** A view with the axes in the opposite order. */
    public static GridHandle withAxesReversed(GridHandle grid) {
        return view(grid.cells, view -> {
            View reversed = view;
            for (int axis = 0; axis < view.rank() / 2; axis++) {
                reversed = reversed.swapAxes(axis, view.rank() - 1 - axis);
            }
            return reversed;
        });
    }

    /** As {@link Backend#onEachProcess}. Work that writes must set every cell, and is left out if there is none. */
    public static List<String> onEachProcess(
            GridHandle grid, String call, boolean writes, Function<Share, String> work) {
        return grid.cells.onEachProcess(call, writes, work);
    }

    /** The same for work that needs no cells. */
    public static List<String> onEachProcess(DeviceHandle device, String call, Supplier<String> work) {
        Claim claim = device.owner.enter(0);
        try {
            return device.owner.backend().onEachProcess(call, List.of(), false, none -> work.get());
        } finally {
            device.owner.exit(claim);
        }
    }

    /** Says where the kernels that take a table as their first array touch their fields. */
    public static void noteSites(GridHandle table, Sites sites) {
        table.cells.noteSites(sites);
    }

    private static GridHandle view(Cells cells, UnaryOperator<View> layout) {
        cells.openView();
        return cells.device().wrap(cells.part(layout));
    }
}
