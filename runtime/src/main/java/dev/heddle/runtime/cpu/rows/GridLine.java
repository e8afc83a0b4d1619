package dev.heddle.runtime.cpu.rows;

import dev.heddle.annotations.Edge;
import dev.heddle.runtime.cpu.machine.Workspace;
import dev.heddle.runtime.cpu.storage.HeapView;
import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.format.KernelDescriptor.Subscript;
import dev.heddle.runtime.format.Sides;
import dev.heddle.runtime.spi.cpu.Edges;
import dev.heddle.runtime.spi.cpu.Gather;
import dev.heddle.runtime.spi.cpu.Primitives;
import dev.heddle.runtime.spi.cpu.Strip;
import dev.heddle.runtime.spi.cpu.TapLine;
import java.util.Arrays;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * Supplies one {@link TapLine} from its grid. Boundaries on the outer axes only choose the row. Where the taps leave
 * the row, or its cells are not side by side, the kernel gets a patched copy, so it never applies a boundary itself.
 */
final class GridLine {
    private static final long NO_ROW = -1;
    private static final Comparator<GridLine> BY_ROW = Comparator.comparingInt(GridLine::rowOffset);

    final int number;
    private final HeapView grid;
    private final Workspace workspace;
    private final Sides[] edges;
    private final long fill;
    private final int[] indices;
    private final int[] offsets;
    private final int[] extents;
    private final long[] strides;
    private final long origin;
    private final int least;
    private final int most;
    private final int width;
    private @Nullable GridLine ahead;
    private Copy patch = new Copy();
    private long rowStart;

    /** How often the outer axes' edges flip the selected row's values. */
    private int rowFlips;

    /** A patched run, and which it is. */
    private static final class Copy {
        @Nullable
        Object cells;

        long rowStart;
        int flips;
        int from;
        int count;

        boolean holds(long row, int rowFlips, int first, int length) {
            return rowStart == row && flips == rowFlips && from == first && count == length;
        }
    }

    GridLine(Job job, int number, Workspace workspace) {
        TapLine line = job.kernel.lines().get(number);
        KernelDescriptor.Array array = job.descriptor.arrays().get(line.array());
        this.number = number;
        this.grid = job.arrays[line.array()];
        this.workspace = workspace;
        edges = array.edges().toArray(new Sides[0]);
        fill = array.fill();
        indices = new int[line.outer().size()];
        offsets = new int[indices.length];
        extents = grid.view().shape();
        strides = new long[indices.length];
        origin = grid.view().offset();
        for (int axis = 0; axis < indices.length; axis++) {
            Subscript subscript = line.outer().get(axis);
            indices[axis] = subscript.index();
            offsets[axis] = subscript.offset();
            strides[axis] = grid.view().stride(axis);
        }
        least = line.least();
        most = line.most();
        width = grid.view().extent(indices.length);
    }

    /** The first column whose taps stay in the row. */
    int firstInside() {
        return -least;
    }

    /**
     * Lets each line take over the patch of the one a row further on, and orders the lines so that it is bound first.
     *
     * @return how many lines still need a new patch for each whole row
     */
    static int chain(GridLine[] lines) {
        int fresh = 0;
        Arrays.sort(lines, BY_ROW);
        for (int i = 0; i < lines.length; i++) {
            for (int j = i; lines[i].most > lines[i].least && j < lines.length; j++) {
                lines[i].ahead = lines[i].isFollowedBy(lines[j]) ? lines[j] : lines[i].ahead;
            }
            fresh += lines[i].most > lines[i].least && lines[i].ahead == null ? 1 : 0;
        }
        return fresh;
    }

    private int rowOffset() {
        return offsets.length == 0 ? 0 : offsets[offsets.length - 1];
    }

    private boolean isFollowedBy(GridLine other) {
        return other.grid == grid
                && other.least == least
                && other.most == most
                && other.rowOffset() == rowOffset() + 1
                && Arrays.equals(offsets, 0, offsets.length - 1, other.offsets, 0, offsets.length - 1);
    }

    int endInside() {
        return width - most;
    }

    /** How many more cells than elements a run of it has. */
    int reach() {
        return most - least;
    }

    boolean isInOneArray() {
        return grid.isOneArray();
    }

    void selectRow(int[] index) {
        long start = origin;
        rowFlips = 0;
        for (int axis = 0; axis < indices.length; axis++) {
            int subscript = index[indices[axis]] + offsets[axis];
            if (!Edges.inside(subscript, extents[axis])) {
                rowFlips += Edges.flips(edges[axis], subscript, extents[axis]);
                subscript = Edges.locate(edges[axis], subscript, extents[axis]);
                if (subscript < 0) {
                    rowStart = NO_ROW;
                    return;
                }
            }
            start += subscript * strides[axis];
        }
        rowStart = start;
    }

    /** Whether the selected row can serve these columns where it lies. */
    boolean isDirect(int from, int count) {
        return rowStart != NO_ROW
                && rowFlips == 0
                && from >= firstInside()
                && from + count <= endInside()
                && grid.isDirect(rowStart + from + least, count + most - least);
    }

    void bind(Strip lines, int from, int count) {
        if (isDirect(from, count)) {
            grid.bind(lines, number, rowStart + from);
            return;
        }
        GridLine donor = ahead;
        boolean inherits = donor != null && donor.patch.holds(rowStart, rowFlips, from, count);
        if (donor != null && inherits) {
            Copy spent = patch;
            patch = donor.patch;
            donor.patch = spent;
        }
        Object cells = bindPatch(lines);
        if (!inherits) {
            patch.rowStart = rowStart;
            patch.flips = rowFlips;
            patch.from = from;
            patch.count = count;
            fill(cells, from, count);
        }
    }

    /**
     * Binds the first of some rows that follow each other along an index, on which none of them leaves the grid.
     *
     * @return how far apart the rows lie
     */
    int bindRows(Strip lines, int[] index, int along, int rows, int count) {
        int from = index[index.length - 1];
        selectRow(index);
        int stride = 0;
        for (int axis = 0; rowStart != NO_ROW && axis < indices.length; axis++) {
            stride += indices[axis] == along ? (int) strides[axis] : 0;
        }
        if (stride == 0 || isDirect(from, count)) {
            bind(lines, from, count);
            return stride;
        }
        Object cells = bindPatch(lines);
        patch.count = 0;
        int pitch = count + reach();
        Sides sides = edges[indices.length];
        if (sides.include(Edge.CONSTANT)) {
            Primitives.fill(grid.type(), cells, 0, rows * pitch, fill);
        }
        for (int i = 0; i < pitch; i++) {
            int column = Edges.locate(sides, from + least + i, width);
            if (column >= 0) {
                Gather gather = grid.gather();
                int start = gather.position(rowStart + column * grid.step());
                Primitives.copy(grid.type(), gather.nearChunk(), start, stride, cells, i, pitch, rows);
                flip(cells, i, pitch, rows, rowFlips + Edges.flips(sides, from + least + i, width));
            }
        }
        return pitch;
    }

    private Object bindPatch(Strip lines) {
        if (patch.cells == null) {
            patch.cells = workspace.take(grid.type());
        }
        lines.set(number, patch.cells, -least);
        return patch.cells;
    }

    private void fill(Object copy, int from, int count) {
        int cells = count + most - least;
        if (rowStart == NO_ROW) {
            Primitives.fill(grid.type(), copy, 0, cells, fill);
            return;
        }
        long first = (long) from + least;
        int insideFrom = (int) Math.max(0, Math.min(cells, -first));
        int insideTo = (int) Math.max(insideFrom, Math.min(cells, width - first));
        extend(copy, first, 0, insideFrom);
        if (insideFrom < insideTo) {
            grid.read(rowStart + (first + insideFrom) * grid.step(), copy, insideFrom, insideTo - insideFrom);
        }
        extend(copy, first, insideTo, cells);
        flip(copy, 0, 1, cells, rowFlips);
    }

    private void extend(Object cells, long firstColumn, int from, int to) {
        for (int i = from; i < to; i++) {
            int subscript = (int) (firstColumn + i);
            int column = Edges.locate(edges[indices.length], subscript, width);
            Primitives.set(grid.type(), cells, i, column < 0 ? fill : grid.get(rowStart + column * grid.step()));
            flip(cells, i, 1, 1, Edges.flips(edges[indices.length], subscript, width));
        }
    }

    private void flip(Object cells, int first, int step, int count, int times) {
        ElementType type = grid.type();
        for (int time = 0; time < times; time++) {
            for (int i = 0, cell = first; i < count; i++, cell += step) {
                Primitives.set(type, cells, cell, Edges.flipped(type, fill, Primitives.get(type, cells, cell)));
            }
        }
    }
}
