package dev.heddle.runtime.spi;

import dev.heddle.runtime.backend.Sites;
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

    /** A view with further axes of one cell in front. */
    public static GridHandle withRank(GridHandle grid, int rank) {
        Cells cells = grid.cells;
        cells.openView();
        return cells.device().wrap(cells.part(view -> view.withRank(rank)));
    }

    /** Says where the kernels that take a table as their first array touch their fields. */
    public static void noteSites(GridHandle table, Sites sites) {
        table.cells.noteSites(sites);
    }
}
