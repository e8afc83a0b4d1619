package dev.heddle.runtime.cpu;

import dev.heddle.annotations.Edge;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.format.KernelDescriptor.Subscript;
import dev.heddle.runtime.spi.cpu.Edges;
import dev.heddle.runtime.spi.cpu.Primitives;
import dev.heddle.runtime.spi.cpu.Strip;
import dev.heddle.runtime.spi.cpu.TapLine;
import org.jspecify.annotations.Nullable;

/**
 * Supplies one {@link TapLine} from its grid. Boundaries on the outer axes only choose the row. Where the taps leave
 * the row, or its cells are not side by side, the kernel gets a patched copy, so it never applies a boundary itself.
 */
final class GridLine {
    private static final long NO_ROW = -1;

    private final int number;
    private final HeapView grid;
    private final Workspace workspace;
    private final Edge[] edges;
    private final long fill;
    private final int[] indices;
    private final int[] offsets;
    private final int least;
    private final int most;
    private final int width;
    private @Nullable Object patch;
    private long rowStart;

    GridLine(Job job, int number, Workspace workspace) {
        TapLine line = job.kernel.lines().get(number);
        KernelDescriptor.Array array = job.descriptor.arrays().get(line.array());
        this.number = number;
        this.grid = job.arrays[line.array()];
        this.workspace = workspace;
        edges = array.edges().toArray(new Edge[0]);
        fill = array.fill();
        indices = new int[line.outer().size()];
        offsets = new int[indices.length];
        for (int axis = 0; axis < indices.length; axis++) {
            Subscript subscript = line.outer().get(axis);
            indices[axis] = subscript.index();
            offsets[axis] = subscript.offset();
        }
        least = line.least();
        most = line.most();
        width = grid.view().extent(indices.length);
    }

    /** The first column whose taps stay in the row. */
    int firstInside() {
        return -least;
    }

    int endInside() {
        return width - most;
    }

    void selectRow(int[] index) {
        View view = grid.view();
        rowStart = view.offset();
        for (int axis = 0; axis < indices.length; axis++) {
            int subscript = Edges.resolve(edges[axis], index[indices[axis]] + offsets[axis], view.extent(axis));
            if (subscript < 0) {
                rowStart = NO_ROW;
                return;
            }
            rowStart += subscript * view.stride(axis);
        }
    }

    /** Whether the selected row can serve these columns where it lies. */
    boolean isDirect(int from, int count) {
        return rowStart != NO_ROW
                && from >= firstInside()
                && from + count <= endInside()
                && grid.isDirect(rowStart + from + least, count + most - least);
    }

    void bind(Strip lines, int from, int count) {
        if (isDirect(from, count)) {
            grid.bind(lines, number, rowStart + from);
            return;
        }
        if (patch == null) {
            patch = workspace.take(grid.type());
        }
        lines.set(number, patch, -least);
        int cells = count + most - least;
        if (rowStart == NO_ROW) {
            Primitives.fill(grid.type(), patch, 0, cells, fill);
            return;
        }
        long first = (long) from + least;
        int insideFrom = (int) Math.max(0, Math.min(cells, -first));
        int insideTo = (int) Math.max(insideFrom, Math.min(cells, width - first));
        extend(patch, first, 0, insideFrom);
        if (insideFrom < insideTo) {
            grid.read(rowStart + (first + insideFrom) * grid.step(), patch, insideFrom, insideTo - insideFrom);
        }
        extend(patch, first, insideTo, cells);
    }

    private void extend(Object cells, long firstColumn, int from, int to) {
        for (int i = from; i < to; i++) {
            int column = Edges.resolve(edges[indices.length], (int) (firstColumn + i), width);
            Primitives.set(grid.type(), cells, i, column < 0 ? fill : grid.get(rowStart + column * grid.step()));
        }
    }
}
