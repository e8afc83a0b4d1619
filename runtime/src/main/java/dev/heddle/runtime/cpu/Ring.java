package dev.heddle.runtime.cpu;

import dev.heddle.annotations.Edge;
import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.spi.cpu.CacheLines;
import dev.heddle.runtime.spi.cpu.Edges;
import dev.heddle.runtime.spi.cpu.Primitives;
import dev.heddle.runtime.spi.cpu.Scratch;
import dev.heddle.runtime.spi.cpu.Strip;

/**
 * The planes of one state that a time tile is working on, at every level of time. A plane takes the place of the one
 * two levels before it, which was last read a moment ago, so even levels share one ring and odd levels another. Each
 * plane has room around it for the boundary.
 *
 * <p>Rows are numbered so that row y of a plane is {@code plane(level, z) + y}.
 */
final class Ring {
    private final ElementType type;
    private final Edge planeEdge;
    private final Edge rowEdge;
    private final Edge columnEdge;
    private final long fill;
    private final TileAxis zAxis;
    private final TileAxis yAxis;
    private final TileAxis xAxis;
    private final int planes;
    private final int rowsPerPlane;

    /** After the rings comes a plane of the fill value, which stands for any beyond a constant or throwing edge. */
    private final Strip rows;

    private int firstRow;
    private int firstColumn;

    Ring(Job job, int result, TilePlan plan, RingMemory memory, Scratch scratch) {
        KernelDescriptor.Array state = job.descriptor
                .arrays()
                .get(job.descriptor.results().get(result).state().orElseThrow());
        type = state.type();
        fill = state.fill();
        zAxis = plan.z();
        yAxis = plan.y();
        xAxis = plan.x();
        planeEdge = state.edges().get(0);
        rowEdge = state.edges().get(Math.max(0, yAxis.index()));
        columnEdge = state.edges().get(xAxis.index());
        planes = plan.ringPlanes();
        rowsPerPlane = plan.ringRows() + 2 * yAxis.reach();
        int pitch = plan.pitch(job.resultTypes);
        int count = Math.multiplyExact(2 * planes + 1, rowsPerPlane);
        rows = job.kernel.isVectorised()
                ? memory.adjacent(type, count, pitch)
                : RingMemory.separate(type, count, pitch, scratch);
        for (int row = 2 * planes * rowsPerPlane; planeEdge == Edge.CONSTANT && row < rows.at.length; row++) {
            Primitives.fill(type, rows.arrays[row], rows.at[row] - xAxis.reach(), pitch, fill);
        }
    }

    /** Starts on a tile whose first level begins at this row and column. */
    void moveTo(int row, int column) {
        firstRow = row - yAxis.reach();
        // The same columns then start cache lines here as in a grid whose rows do.
        firstColumn = column & -CacheLines.cells(type);
    }

    /** The number of row 0 of a plane, after the boundary. */
    int plane(int level, int z) {
        int resolved = zAxis.wraps() ? Math.floorMod(z, planes) : Edges.resolve(planeEdge, z, zAxis.extent());
        return (resolved < 0 ? 2 * planes : (level & 1) * planes + resolved % planes) * rowsPerPlane - firstRow;
    }

    void bind(Strip strip, int component, int row, int x) {
        strip.set(component, rows.arrays[row], position(row, x));
    }

    void load(int row, int x, HeapView grid, long cell, int count) {
        grid.read(cell, rows.arrays[row], position(row, x), count);
    }

    void copy(int fromRow, int toRow, int x, int count) {
        System.arraycopy(rows.arrays[fromRow], position(fromRow, x), rows.arrays[toRow], position(toRow, x), count);
    }

    /** Applies the boundary wherever this part of a plane reaches an edge of the grid. */
    void extend(int plane, Patch part) {
        for (int distance = 1; !xAxis.wraps() && distance <= xAxis.reach(); distance++) {
            if (part.xFrom() == 0) {
                extendColumn(plane, part, -distance);
            }
            if (part.xTo() == xAxis.extent()) {
                extendColumn(plane, part, part.xTo() - 1 + distance);
            }
        }
        for (int distance = 1; !yAxis.wraps() && distance <= yAxis.reach(); distance++) {
            if (part.yFrom() == 0) {
                extendRow(plane, part, -distance);
            }
            if (part.yTo() == yAxis.extent()) {
                extendRow(plane, part, part.yTo() - 1 + distance);
            }
        }
    }

    /** A column that repeats one outside the part is further out than any that the tile reads, and so is a row. */
    private void extendColumn(int plane, Patch part, int x) {
        int repeated = Edges.resolve(columnEdge, x, xAxis.extent());
        boolean held = repeated >= part.xFrom() && repeated < part.xTo();
        for (int row = plane + part.yFrom(); row < plane + part.yTo(); row++) {
            Object cells = rows.arrays[row];
            Primitives.set(
                    type, cells, position(row, x), held ? Primitives.get(type, cells, position(row, repeated)) : fill);
        }
    }

    private void extendRow(int plane, Patch part, int y) {
        int repeated = Edges.resolve(rowEdge, y, yAxis.extent());
        int from = xAxis.wraps() || part.xFrom() > 0 ? part.xFrom() : -xAxis.reach();
        int to = xAxis.wraps() || part.xTo() < xAxis.extent() ? part.xTo() : part.xTo() + xAxis.reach();
        if (repeated >= part.yFrom() && repeated < part.yTo()) {
            copy(plane + repeated, plane + y, from, to - from);
        } else {
            Primitives.fill(type, rows.arrays[plane + y], position(plane + y, from), to - from, fill);
        }
    }

    private int position(int row, int x) {
        return rows.at[row] + x - firstColumn;
    }
}
