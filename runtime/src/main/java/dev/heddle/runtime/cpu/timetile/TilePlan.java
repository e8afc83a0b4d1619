package dev.heddle.runtime.cpu.timetile;

import dev.heddle.runtime.cpu.machine.Runs;
import dev.heddle.runtime.cpu.machine.TileShape;
import dev.heddle.runtime.cpu.storage.CacheLines;
import dev.heddle.runtime.spi.cpu.Scratch;

/**
 * How {@code Steps} cuts an index space into time tiles.
 *
 * @param lanes of the {@link RowLayout}
 */
public record TilePlan(TileSpace space, TileAxis z, TileAxis y, TileAxis x, TileShape shape, int lanes) {

    private static final int TURN = 8;

    /** The plan with a tile of this shape, or as much of it as the index space has. */
    static TilePlan fitted(TileSpace space, TileShape wanted, int lanes) {
        TileShape shape = new TileShape(
                wanted.depth(),
                Math.min(wanted.planes(), space.z().span()),
                Math.min(wanted.rows(), space.y().span()),
                Math.min(wanted.columns(), space.x().span()));
        return new TilePlan(
                space,
                space.z(),
                space.y().heldWholeBy(shape.rows()),
                space.x().heldWholeBy(shape.columns()),
                shape,
                lanes);
    }

    public long tiles() {
        return Runs.divideUp(z.span(), shape.planes()) * tilesAcross();
    }

    long tilesAcross() {
        return Runs.divideUp(y.span(), shape.rows()) * Runs.divideUp(x.span(), shape.columns());
    }

    /** The planes of each level of a ring: from the one being loaded back to the last that the last step reads. */
    int ringPlanes() {
        return Math.min((shape.depth() + 1) * z.reach() + turn(), z.widest(shape.planes(), shape.depth()));
    }

    /** With room for the boundary. */
    int ringRows() {
        return y.widest(shape.rows(), shape.depth()) + 2 * y.reach();
    }

    int ringColumns() {
        return x.widest(shape.columns(), shape.depth());
    }

    /** The cells of a ring's row that come before its first column. */
    int margin() {
        return x.reach() * lanes;
    }

    /** The distance between the rows of a ring: never a large power of two, so that they spread over the cache. */
    int pitch() {
        if (lanes > 1) {
            int blocks = RowLayout.blocks(ringColumns(), lanes, x.reach()) + 2 * x.reach();
            return (blocks % 16 == 0 ? blocks + 1 : blocks) * lanes;
        }
        int perLine = cellsPerLine();
        int beforeFirst = shape.columns() == x.extent() && !x.wraps() ? 0 : perLine - 1;
        long used = (long) beforeFirst + ringColumns();
        // A row's last vector is written whole, and must stop short of the boundary before the next row.
        long written = Math.max(used + x.reach(), Runs.divideUp(used, perLine) * perLine);
        return (int) (Runs.divideUp(written + x.reach(), perLine) | 1) * perLine;
    }

    /** The layout of a tile whose first level has these columns. */
    RowLayout layout(int from, int to) {
        // The same columns start cache lines in plain rows as in a grid whose rows do.
        return lanes == 1
                ? new RowLayout(from & -cellsPerLine(), 1, pitch())
                : new RowLayout(from, lanes, RowLayout.blocks(to - from, lanes, x.reach()));
    }

    /** What the rings take for each of their rows. */
    long bytesPerRow() {
        long cellBytes = 0;
        for (int field = 0; field < space.fields().size(); field++) {
            cellBytes += (long) space.levels(field)
                    * space.fields().get(field).type().bytes();
        }
        return cellBytes * ringPlanes() * pitch();
    }

    boolean fitsRows() {
        return ringColumns() <= Scratch.MAX_RUN && margin() <= RingMemory.MAX_MARGIN;
    }

    /** The cells that are computed for each that is delivered. Interleaved rows do not narrow from step to step. */
    double redundancy() {
        int depth = shape.depth();
        double across = lanes == 1
                ? x.redundancy(shape.columns(), depth)
                : (double) lanes * RowLayout.blocks(ringColumns(), lanes, x.reach()) / shape.columns();
        return z.redundancy(shape.planes(), depth) * y.redundancy(shape.rows(), depth) * across;
    }

    /** The cells that are loaded for each that is delivered. */
    double overlap() {
        int twice = 2 * shape.depth() + 1;
        return z.redundancy(shape.planes(), twice)
                * y.redundancy(shape.rows(), twice)
                * x.redundancy(shape.columns(), twice);
    }

    private int cellsPerLine() {
        int cells = 1;
        for (TileSpace.Field field : space.fields()) {
            cells = Math.max(cells, CacheLines.cells(field.type()));
        }
        return cells;
    }

    /** The planes that a level computes before the next takes over. Where each is one row, several make a longer loop. */
    int turn() {
        return y.index() < 0 ? TURN : 1;
    }
}
