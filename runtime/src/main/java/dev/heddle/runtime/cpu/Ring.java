package dev.heddle.runtime.cpu;

import dev.heddle.annotations.Edge;
import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.spi.cpu.Edges;
import dev.heddle.runtime.spi.cpu.Primitives;
import dev.heddle.runtime.spi.cpu.Strip;

/**
 * The planes of one state that a time tile is working on, at every level of time. A plane takes the place of the one
 * two levels before it, which was last read a moment ago, so even levels share one ring and odd levels another. Rows
 * have room at both ends for the boundary.
 */
final class Ring {
    private final ElementType type;
    private final Edge planeEdge;
    private final Edge rowEdge;
    private final long fill;
    private final TilePlan plan;
    private final int planes;
    private final int rowsPerPlane;
    private final int margin;

    /** The last holds the fill value, and stands for any row beyond a constant or throwing edge. */
    private final Strip rows;

    /** The column that each cell beyond the ends of a row repeats, those before the start first; -1 for the fill. */
    private final int[] repeated;

    private int firstRow;
    private int firstColumn;

    Ring(Job job, int result, TilePlan plan, RingMemory memory) {
        KernelDescriptor.Array state = job.descriptor.arrays().get(job.descriptor.results().get(result).state().orElseThrow());
        this.plan = plan;
        type = state.type();
        fill = state.fill();
        planeEdge = state.edges().get(0);
        rowEdge = state.edges().get(Math.max(0, plan.y().index()));
        planes = plan.ringPlanes();
        rowsPerPlane = plan.ringRows();
        int reach = plan.x().reach();
        int perLine = 64 / type.bytes();
        margin = (int) Runs.divideUp(reach, perLine) * perLine;
        int cells = plan.ringColumns() + 2 * margin;
        rows = memory.take(type, 2 * planes * rowsPerPlane + 1, cells, !job.kernel.isVectorised());
        Primitives.fill(type, rows.arrays[noRow()], rows.at[noRow()], cells, fill);
        repeated = new int[2 * reach];
        Edge edge = state.edges().get(state.rank() - 1);
        for (int i = 0; i < reach; i++) {
            repeated[i] = Edges.resolve(edge, i - reach, plan.x().extent());
            repeated[reach + i] = Edges.resolve(edge, plan.x().extent() + i, plan.x().extent());
        }
    }

    /** Starts on a tile whose first level begins at this row and column. */
    void moveTo(int row, int column) {
        firstRow = row;
        firstColumn = column;
    }

    /** The number of a plane, after the boundary; -1 if there is none. */
    int plane(int level, int z) {
        int resolved = plan.z().wraps() ? z : Edges.resolve(planeEdge, z, plan.z().extent());
        return resolved < 0 && !plan.z().wraps() ? -1 : (level & 1) * planes + Math.floorMod(resolved, planes);
    }

    /** The number of a row of a plane, after the boundary. */
    int row(int plane, int y) {
        int resolved = plan.y().wraps() ? y : Edges.resolve(rowEdge, y, plan.y().extent());
        return plane < 0 || (resolved < 0 && !plan.y().wraps()) ? noRow() : plane * rowsPerPlane + resolved - firstRow;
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

    /** Applies the boundary at each end of the grid's row that these columns reach. */
    void extend(int row, int from, int to) {
        TileAxis x = plan.x();
        if (!x.wraps() && from == 0) {
            repeat(row, 0, -x.reach(), from, to);
        }
        if (!x.wraps() && to == x.extent()) {
            repeat(row, x.reach(), x.extent(), from, to);
        }
    }

    private void repeat(int row, int first, int x, int from, int to) {
        Object cells = rows.arrays[row];
        int origin = position(row, 0);
        for (int i = 0; i < repeated.length / 2; i++) {
            // A cell that repeats one outside the tile is further out than any that the tile reads.
            int column = repeated[first + i];
            long bits = column < from || column >= to ? fill : Primitives.get(type, cells, origin + column);
            Primitives.set(type, cells, origin + x + i, bits);
        }
    }

    private int position(int row, int x) {
        return rows.at[row] + margin + x - firstColumn;
    }

    private int noRow() {
        return rows.at.length - 1;
    }
}
