package dev.heddle.runtime.mpi.halo;

import dev.heddle.annotations.Edge;
import dev.heddle.runtime.backend.CellsRead;
import dev.heddle.runtime.backend.Span;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.Sides;
import dev.heddle.runtime.mpi.grid.Rows;
import dev.heddle.runtime.spi.cpu.Edges;
import java.util.ArrayList;
import java.util.List;

/**
 * Some rows of an array, laid out as a smaller array in which a kernel finds the same cells under its own boundary rule.
 * An edge that matters is kept where it is, and rows from beyond one are put where the kernel will look for them.
 *
 * @param origin the subscript in the array that subscript 0 stands for
 */
record Window(int axis, int origin, int extent, List<Run> runs) {
    /** Rows of the array that lie side by side in the window from {@code at} on. */
    record Run(int at, Rows rows) {}

    /** For the subscripts in {@code read}, none of which is before the origin unless that is 0. */
    static Window forReading(View array, int axis, Sides sides, int origin, Rows read) {
        Edge edge = sides.upper();
        int rows = array.extent(axis);
        int first = Math.max(0, read.from());
        List<Run> runs = new ArrayList<>();
        if (rows > 0 && !sides.arePlain()) {
            // Copies of rows cannot stand for these rules, so the halo is deep enough for the kernel to apply them.
            int end = Math.min(rows, Math.max(read.to(), 1 - read.from()));
            runs.add(new Run(first - origin, new Rows(first, end)));
            return new Window(axis, origin, end - origin, runs);
        } else if (rows == 0 || !sides.fold()) {
            int end = Math.min(rows, read.to());
            boolean clamps = edge == Edge.CLAMP && rows > 0;
            int from = clamps ? Math.min(first, rows - 1) : first;
            if (from < end) {
                runs.add(new Run(Math.max(0, from - origin), new Rows(from, end)));
            }
            return new Window(axis, origin, Math.max(clamps ? 1 : 0, end - origin), runs);
        } else if (edge == Edge.WRAP && read.count() >= rows) {
            return wrapping(array, axis, new Rows(origin, origin + rows));
        }
        int end = edge == Edge.WRAP ? read.to() : Math.max(read.to(), 1 - read.from());
        addRuns(runs, edge, rows, first - origin, new Rows(first, end));
        // What wraps round from before the first row is found at the window's other end.
        Rows appended = new Rows(edge == Edge.WRAP ? read.from() : 0, 0);
        addRuns(runs, edge, rows, end - origin, appended);
        return new Window(axis, origin, end - origin + appended.count(), runs);
    }

    /** The fewest rows that serve some subscripts, for a kernel that takes the window's origin off them. */
    static Window serving(View array, int axis, Sides sides, Span subscripts) {
        boolean wraps = sides.areBoth(Edge.WRAP);
        int rows = array.extent(axis);
        Span positions = rows == 0 ? subscripts : CellsRead.positions(sides, subscripts, rows);
        if (rows == 0 || positions.isEmpty()) {
            return new Window(axis, 0, 0, List.of());
        } else if (wraps && subscripts.width() < rows && subscripts.max() < Integer.MAX_VALUE) {
            return wrapping(array, axis, new Rows((int) subscripts.min(), (int) subscripts.max() + 1));
        }
        boolean keepsStart = subscripts.min() < 0 || (wraps && subscripts.max() >= rows);
        boolean keepsEnd = subscripts.max() >= rows || (wraps && subscripts.min() < 0);
        Rows held = new Rows(keepsStart ? 0 : (int) positions.min(), keepsEnd ? rows : (int) positions.max() + 1);
        return new Window(axis, held.from(), held.count(), List.of(new Run(0, held)));
    }

    /** The rows with these subscripts, going on at one end of the array where they pass the other. */
    static Window wrapping(View array, int axis, Rows subscripts) {
        List<Run> runs = new ArrayList<>();
        addRuns(runs, Edge.WRAP, array.extent(axis), 0, subscripts);
        return new Window(axis, subscripts.from(), subscripts.count(), runs);
    }

    /** Whether a window for reading has copies of rows beyond the upper end. */
    static boolean copiesBeyondEnd(Sides sides) {
        return sides.arePlain() && sides.fold();
    }

    /** Whether it is a slice of the array. */
    boolean isSlice() {
        return runs.size() == 1
                && runs.get(0).rows.from() == origin + runs.get(0).at
                && runs.get(0).rows.to() == origin + extent
                && origin >= 0;
    }

    private static void addRuns(List<Run> runs, Edge edge, int rows, int at, Rows subscripts) {
        for (int subscript = subscripts.from(); subscript < subscripts.to(); ) {
            int row = Edges.resolve(edge, subscript, rows);
            int count = edge == Edge.WRAP || row == subscript ? Math.min(subscripts.to() - subscript, rows - row) : 1;
            runs.add(new Run(at + subscript - subscripts.from(), new Rows(row, row + count)));
            subscript += count;
        }
    }
}
