package dev.heddle.runtime.cpu.timetile;

import dev.heddle.annotations.Edge;
import dev.heddle.runtime.cpu.rows.Job;
import dev.heddle.runtime.cpu.storage.HeapView;
import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.format.Sides;
import dev.heddle.runtime.spi.cpu.Edges;
import dev.heddle.runtime.spi.cpu.Primitives;
import dev.heddle.runtime.spi.cpu.Strip;

/**
 * The planes of one array that a time tile is working on, at every level of time. A plane of a state takes the place of
 * the one two levels before it, which was last read a moment ago. Each plane has room around it for the boundary.
 *
 * <p>Rows are numbered so that row y of a plane is {@code plane(level, z) + y}.
 */
final class Ring {
    private final ElementType type;
    private final Sides planeEdge;
    private final Sides rowEdge;
    private final Sides columnEdge;
    private final long fill;
    private final TileAxis zAxis;
    private final TileAxis yAxis;
    private final TileAxis xAxis;
    private final int levels;
    private final int planes;
    private final int rowsPerPlane;
    private final int margin;
    private final int pitch;

    /** After the levels comes a plane of the fill value, which stands for any beyond a constant or throwing edge. */
    private final Strip rows;

    private int firstRow;

    /** The plane that was loaded last, and its place in a level. */
    private int front;

    private int frontSlot;
    private RowLayout layout;

    Ring(Job job, TilePlan plan, int field, RingMemory memory) {
        KernelDescriptor.Array array =
                job.descriptor.arrays().get(plan.space().fields().get(field).array());
        type = array.type();
        fill = array.fill();
        zAxis = plan.z();
        yAxis = plan.y();
        xAxis = plan.x();
        planeEdge = array.edges().get(0);
        rowEdge = array.edges().get(Math.max(0, yAxis.index()));
        columnEdge = array.edges().get(xAxis.index());
        levels = plan.space().levels(field);
        planes = plan.ringPlanes();
        rowsPerPlane = plan.ringRows();
        margin = plan.margin();
        pitch = plan.pitch();
        layout = plan.layout(0, plan.ringColumns());

        rows = memory.lend(type, Math.multiplyExact(levels * planes + 1, rowsPerPlane), pitch);
        for (int row = levels * planes * rowsPerPlane;
                planeEdge.include(Edge.CONSTANT) && row < rows.at.length;
                row++) {
            fillRow(row);
        }
    }

    /** Starts on a tile whose first level begins at this row. */
    void moveTo(int row, RowLayout columns) {
        firstRow = row - yAxis.reach();
        layout = columns;
    }

    /** Makes room for the plane after the last, or for the first of a tile. */
    void advanceTo(int z) {
        front = z;
        frontSlot = Math.floorMod(z, planes);
    }

    /** The number of row 0 of a plane, after the boundary. The level is at least -1. */
    int plane(int level, int z) {
        int resolved = zAxis.wraps() ? z : Edges.locate(planeEdge, z, zAxis.extent());
        if (resolved < 0 && !zAxis.wraps()) {
            return levels * planes * rowsPerPlane - firstRow;
        }
        // This runs for every row of a 2-D tile, where a division would show.
        int slot = frontSlot - (front - resolved);
        int way = levels == 3 ? (level + 3) % 3 : level & (levels - 1);
        return (way * planes + (slot < 0 ? slot + planes : slot)) * rowsPerPlane - firstRow;
    }

    /** Whether planes lie one after another, with neither a boundary nor the ring's end between them. */
    boolean areConsecutive(int zFrom, int zTo) {
        int slot = frontSlot - (front - zFrom);
        return (zAxis.wraps() || (zFrom >= 0 && zTo <= zAxis.extent())) && (slot >= 0 || slot + zTo - zFrom <= 0);
    }

    /** Points a component of a strip at a position of a row. */
    void bind(Strip strip, int component, int row, int position) {
        strip.set(component, rows.arrays[row], rows.at[row] + position);
    }

    void load(int row, int x, HeapView grid, long cell, int count) {
        for (int done = 0, piece; done < count; done += piece) {
            piece = Math.min(count - done, layout.leftInPiece(x + done));
            grid.read(
                    cell + done * grid.step(),
                    rows.arrays[row],
                    rows.at[row] + layout.position(x + done),
                    layout.lanes(),
                    piece);
        }
    }

    void store(int row, int x, HeapView grid, long cell, int count) {
        for (int done = 0, piece; done < count; done += piece) {
            piece = Math.min(count - done, layout.leftInPiece(x + done));
            grid.write(
                    cell + done * grid.step(),
                    rows.arrays[row],
                    rows.at[row] + layout.position(x + done),
                    layout.lanes(),
                    piece);
        }
    }

    void copyRow(int from, int to) {
        System.arraycopy(rows.arrays[from], rows.at[from] - margin, rows.arrays[to], rows.at[to] - margin, pitch);
    }

    /** Copies one column of some rows to a column of as many others. */
    void copyColumn(int fromRow, int fromX, int toRow, int toX, int count) {
        int from = layout.position(fromX);
        int to = layout.position(toX);
        for (int row = 0; row < count; row++) {
            Primitives.set(
                    type,
                    rows.arrays[toRow + row],
                    rows.at[toRow + row] + to,
                    Primitives.get(type, rows.arrays[fromRow + row], rows.at[fromRow + row] + from));
        }
    }

    /** Applies the boundary wherever this part of a plane reaches an edge of the grid, and joins the pieces of its rows. */
    void extend(int plane, Patch part) {
        if (layout.lanes() > 1) {
            extendColumns(plane, part, true);
            for (int row = plane + part.yFrom(); row < plane + part.yTo(); row++) {
                join(row);
            }
        }
        extendColumns(plane, part, false);
        for (int distance = 1; !yAxis.wraps() && distance <= yAxis.reach(); distance++) {
            if (part.yFrom() == 0) {
                extendRow(plane, part, -distance);
            }
            if (part.yTo() == yAxis.extent()) {
                extendRow(plane, part, part.yTo() - 1 + distance);
            }
        }
    }

    /** Fills the blocks at both ends of an interleaved row from the other end, one lane along. */
    private void join(int row) {
        Object cells = rows.arrays[row];
        int start = rows.at[row];
        int end = start + layout.cells();
        Primitives.move(cells, end - margin, start - margin + 1, margin - 1);
        Primitives.move(cells, start + 1, end, margin - 1);
    }

    /** @param inPieces whether to set the columns that joining reads, or the others, which it overwrites */
    private void extendColumns(int plane, Patch part, boolean inPieces) {
        for (int distance = 1;
                !xAxis.wraps() && !columnEdge.areBoth(Edge.THROW) && distance <= xAxis.reach();
                distance++) {
            if (part.xFrom() == 0 && !inPieces) {
                extendColumn(plane, part, -distance);
            }
            int x = part.xTo() - 1 + distance;
            if (part.xTo() == xAxis.extent() && inPieces == (layout.lanes() > 1 && layout.holds(x))) {
                extendColumn(plane, part, x);
            }
        }
    }

    /** A column that repeats one outside the part is further out than any that the tile reads, and so is a row. */
    private void extendColumn(int plane, Patch part, int x) {
        int repeated = Edges.locate(columnEdge, x, xAxis.extent());
        if (repeated >= part.xFrom() && repeated < part.xTo()) {
            copyColumn(plane + part.yFrom(), repeated, plane + part.yFrom(), x, part.rows());
            return;
        }
        int position = layout.position(x);
        for (int row = plane + part.yFrom(); row < plane + part.yTo(); row++) {
            Primitives.set(type, rows.arrays[row], rows.at[row] + position, fill);
        }
    }

    private void extendRow(int plane, Patch part, int y) {
        int repeated = Edges.locate(rowEdge, y, yAxis.extent());
        if (repeated >= part.yFrom() && repeated < part.yTo()) {
            copyRow(plane + repeated, plane + y);
        } else {
            fillRow(plane + y);
        }
    }

    private void fillRow(int row) {
        Primitives.fill(type, rows.arrays[row], rows.at[row] - margin, pitch, fill);
    }
}
