package dev.heddle.runtime.cpu.rows;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.cpu.machine.Runs;
import dev.heddle.runtime.cpu.machine.Workspace;
import dev.heddle.runtime.cpu.storage.Strips;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.spi.cpu.KernelFault;
import dev.heddle.runtime.spi.cpu.Row;
import dev.heddle.runtime.spi.cpu.RowKernel;
import dev.heddle.runtime.spi.cpu.Scratch;
import dev.heddle.runtime.spi.cpu.Strip;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Computes runs of elements on one thread: the interior of each with no checks, and its rim apart. */
public final class RowRunner {
    /** Binding a line for two rims, and computing its share of them, costs about as much as copying this many cells. */
    private static final int CELLS_PER_LINE_SPLIT = 256;

    private final Job job;
    private final Row row;
    private final int last;
    private final GridLine[] gridLines;
    private final int[] callersLines;
    private final boolean advancesResults;
    private final boolean advancesCarries;

    /** Whether it is a sweep that takes a run from its end. */
    private final boolean backwards;

    private final @Nullable RowKernel asWritten;
    private final int interiorFrom;
    private final int interiorTo;

    /** The longest run that is cheaper to patch whole than to split. */
    private final int longestPatched;

    private final Strip relay;
    private final Workspace workspace;
    private @Nullable ShortRows shortRows;

    /** Computes into strips where the job is native. */
    private final @Nullable BoxRunner boxes;

    /** Takes every line from its grid. */
    public RowRunner(Job job, Workspace workspace) {
        this(job, workspace, new int[0]);
    }

    /**
     * Leaves some lines to the caller.
     *
     * @param callersLines in ascending order; the caller binds them before each run
     */
    public RowRunner(Job job, Workspace workspace, int[] callersLines) {
        this.job = job;
        relay = workspace.take(job.resultTypes);
        this.workspace = workspace;
        this.callersLines = callersLines;
        boxes = job.isNative ? new BoxRunner(job, workspace, true) : null;
        int lines = job.kernel.lines().size();
        row = new Row(
                job.rank(),
                job.launch.scalars().clone(),
                job.gathers,
                lines,
                job.outputs.length,
                workspace.forKernels());
        last = job.rank() - 1;
        asWritten = job.tapsNothing ? job.kernel.reference() : null;
        advancesResults = !job.placesElements();
        int swept = job.descriptor.sweptIndex();
        advancesCarries = swept >= 0 && swept < last;
        backwards = swept == last && job.descriptor.kind() == KernelDescriptor.Kind.REVERSE_SWEEP;
        gridLines = new GridLine[lines - callersLines.length];
        int from = job.safe.lower(last);
        int to = job.safe.upper(last);

        for (int line = 0, count = 0; line < lines; line++) {
            if (Arrays.binarySearch(callersLines, line) < 0) {
                GridLine gridLine = new GridLine(job, line, workspace);
                gridLines[count++] = gridLine;
                from = Math.max(from, gridLine.firstInside());
                to = Math.min(to, gridLine.endInside());
            }
        }
        interiorFrom = from;
        interiorTo = to;
        longestPatched = CELLS_PER_LINE_SPLIT * (1 + gridLines.length / Math.max(1, GridLine.chain(gridLines)));
    }

    public Row row() {
        return row;
    }

    GridLine[] lines() {
        return gridLines;
    }

    /** Computes the run that starts at {@code index} into the row's results, which the caller has bound. */
    public void compute(int[] index, int count) {
        int from = index[last];
        int to = from + count;
        row.index[last] = from;
        boolean safeRow = true;
        for (int axis = 0; axis < last; axis++) {
            row.index[axis] = index[axis];
            safeRow &= index[axis] >= job.safe.lower(axis) && index[axis] < job.safe.upper(axis);
        }
        if (asWritten != null) {
            row.count = count;
            run(asWritten);
            return;
        }
        for (GridLine line : gridLines) {
            line.selectRow(index);
        }
        if ((from >= interiorFrom && to <= interiorTo) || (count <= longestPatched && isSafe(from, to))) {
            segment(from, to, safeRow);
            return;
        }
        int rimEnd = Math.max(from, Math.min(to, interiorFrom));
        int rimStart = Math.max(rimEnd, Math.min(to, interiorTo));
        if (backwards) {
            advance(rimStart - from);
            segment(rimStart, to, safeRow);
            advance(rimEnd - rimStart);
            segment(rimEnd, rimStart, safeRow);
            advance(from - rimEnd);
            segment(from, rimEnd, safeRow);
            return;
        }
        advance(segment(from, rimEnd, safeRow));
        advance(segment(rimEnd, rimStart, safeRow));
        segment(rimStart, to, safeRow);
    }

    /** Computes a run into a strip. */
    public void computeInto(Strip target, int[] index, int count) {
        if (boxes != null) {
            boxes.computeInto(target, index, 1, count);
        } else {
            Strips.shifted(target, 0, row.results);
            compute(index, count);
        }
    }

    /** Computes a box of at most {@link Scratch#MAX_RUN} elements, which is a run or whole rows, into a strip. */
    public void computeInto(Strip target, Box box) {
        if (boxes != null) {
            boxes.computeInto(target, box);
            return;
        }
        int width = box.extent(last);
        int rows = ShortRows.suit(job) && width == job.space.extent(last) ? box.extent(last - 1) : 1;
        int[] index = new int[job.rank()];
        Strip part = new Strip(target.at.length);
        for (int done = 0; done < box.size(); done += rows * width) {
            Runs.seek(box, done / width, index);
            index[last] = box.lower(last);
            if (rows > 1) {
                computeRows(Strips.shifted(target, done, part), index, rows, width);
            } else {
                computeInto(Strips.shifted(target, done, part), index, width);
            }
        }
    }

    /** Computes a run into the job's outputs, at its own indices. */
    public void store(int[] index, int count) {
        if (job.bindOutputs(row.results, relay, index, count)) {
            compute(index, count);
        } else {
            computeInto(relay, index, count);
            job.write(relay, index, count);
        }
    }

    /**
     * Points a strip at a run's elements where they already lie in the arrays, as when a kernel sums a grid.
     *
     * @return false if they have to be computed
     */
    public boolean locate(Strip target, int[] index, int count) {
        for (Job.PassedTap tap : job.passedTaps) {
            if (tap == null) {
                return false;
            }
        }
        boolean direct = bindDirect(index, count);
        for (int result = 0; direct && result < job.passedTaps.length; result++) {
            point(target, result);
        }
        return direct;
    }

    /** The same for one component. If it succeeds, no element of the run fails. */
    public boolean locate(Strip target, int result, int[] index, int count) {
        boolean direct = job.passedTaps[result] != null && bindDirect(index, count);
        if (direct) {
            point(target, result);
        }
        return direct;
    }

    /** Computes consecutive short rows into a strip, in row-major order. */
    public void computeRows(Strip target, int[] index, int rows, int width) {
        if (boxes != null) {
            boxes.computeInto(target, index, rows, width);
            return;
        }
        if (shortRows == null) {
            shortRows = new ShortRows(job, workspace, this, last - 1);
        }
        shortRows.computeInto(target, index, rows);
    }

    private boolean bindDirect(int[] index, int count) {
        for (GridLine line : gridLines) {
            line.selectRow(index);
            if (!line.isDirect(index[last], count)) {
                return false;
            }
            line.bind(row.lines, index[last], count);
        }
        return true;
    }

    private void point(Strip target, int result) {
        Job.PassedTap tap = Objects.requireNonNull(job.passedTaps[result]);
        target.set(result, row.lines.arrays[tap.line()], row.lines.at[tap.line()] + tap.offset());
    }

    private boolean isSafe(int from, int to) {
        return from >= job.safe.lower(last) && to <= job.safe.upper(last);
    }

    private int segment(int from, int to, boolean safeRow) {
        int count = to - from;
        if (count > 0) {
            for (GridLine line : gridLines) {
                line.bind(row.lines, from, count);
            }
            row.index[last] = from;
            row.count = count;
            run(safeRow && isSafe(from, to) ? job.kernel.interior() : job.kernel.guarded());
        }
        return count;
    }

    private void run(RowKernel kernel) {
        try {
            kernel.run(row);
        } catch (KernelFault fault) {
            throw fault.locate(position -> {
                row.index[last] += position;
                return row.index;
            });
        }
    }

    private void advance(int columns) {
        for (int line : callersLines) {
            row.lines.at[line] += columns;
        }
        for (int result = 0; advancesResults && result < row.results.at.length; result++) {
            row.results.at[result] += columns;
            row.carries.at[result] += advancesCarries ? columns : 0;
        }
    }
}
