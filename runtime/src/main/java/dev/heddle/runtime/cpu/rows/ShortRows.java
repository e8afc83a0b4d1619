package dev.heddle.runtime.cpu.rows;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.cpu.machine.Runs;
import dev.heddle.runtime.cpu.machine.Workers;
import dev.heddle.runtime.cpu.machine.Workspace;
import dev.heddle.runtime.cpu.storage.HeapView;
import dev.heddle.runtime.cpu.storage.Strips;
import dev.heddle.runtime.spi.cpu.KernelFault;
import dev.heddle.runtime.spi.cpu.Row;
import dev.heddle.runtime.spi.cpu.RowKernel;
import dev.heddle.runtime.spi.cpu.Scratch;
import dev.heddle.runtime.spi.cpu.Strip;
import java.util.Arrays;
import java.util.function.Function;

/**
 * Computes blocks of short rows in the JVM form, on one thread. Lines are bound once for a block and then only moved on
 * from row to row. Where each row follows the last in memory, the whole block is one run.
 */
public final class ShortRows {
    /** Below this length, binding a row costs more than its elements. */
    public static final int LIMIT = 48;

    /** An axis of so many rows repays binding a block along it. */
    public static final int ENOUGH_ROWS = 32;

    /** What one thread does with each block. */
    public interface Action {
        /** Handles the rows from {@code index} on, which are as wide as the job. */
        void run(int[] index, int rows);
    }

    private final Job job;
    private final Workspace workspace;
    private final RowRunner runner;
    private final Row row;
    private final GridLine[] lines;
    private final int axis;
    private final int last;
    private final int width;
    private final Strip relay;

    /** Where the block's first row of results goes. */
    private final Strip results;

    private final int[] resultStrides;
    private final int[] lineStrides;

    /** Along the axis, the rows whose lines all lie evenly apart. Others are bound one by one. */
    private final int evenFrom;

    private final int evenTo;
    private final int mostPatchedRows;

    /** Blocks reach along {@code axis}, which is not the last. */
    ShortRows(Job job, Workspace workspace, RowRunner runner, int axis) {
        this.job = job;
        this.workspace = workspace;
        this.runner = runner;
        this.axis = axis;
        row = runner.row();
        lines = runner.lines();
        last = job.rank() - 1;
        width = job.space.extent(last);
        relay = workspace.take(job.resultTypes);
        results = new Strip(job.resultTypes.size());
        resultStrides = new int[job.resultTypes.size()];
        lineStrides = new int[row.lines.at.length];
        int from = job.inside.lower(axis);
        int to = job.tapsNothing || !job.kernel.isOptimised() ? from : job.inside.upper(axis);
        int reach = 0;
        for (GridLine line : lines) {
            to = line.isInOneArray() ? to : from;
            reach = Math.max(reach, line.reach());
        }
        evenFrom = from;
        evenTo = to;
        mostPatchedRows = Scratch.CAPACITY / (width + reach);
    }

    public Workspace workspace() {
        return workspace;
    }

    public static boolean suit(Job job) {
        return job.rank() > 1 && job.space.extent(job.rank() - 1) < LIMIT;
    }

    /** Cuts a job that they {@linkplain #suit suit} into blocks, and shares those among threads. */
    public static void forEach(Workers workers, int threads, Job job, Function<ShortRows, Action> factory) {
        Box space = job.space;
        int last = job.rank() - 1;
        int axis = blockAxis(space);
        int rows = (int) Math.min(
                Scratch.MAX_RUN / space.extent(last),
                Runs.divideUp(space.size() / space.extent(last), Runs.tasksFor(threads)));
        int[] blocks = new int[job.rank()];
        Arrays.setAll(blocks, space::extent);
        blocks[axis] = (int) Runs.divideUp(space.extent(axis), rows);
        blocks[last] = 1;
        Runs.forEach(workers, threads, new Box(new int[job.rank()], blocks), workspace -> {
            Action action = factory.apply(new ShortRows(job, workspace, new RowRunner(job, workspace), axis));
            int[] index = new int[job.rank()];
            return (block, one) -> {
                for (int i = 0; i <= last; i++) {
                    index[i] = space.lower(i) + (i == axis ? rows * block[i] : block[i]);
                }
                action.run(index, Math.min(rows, space.upper(axis) - index[axis]));
            };
        });
    }

    /** The fastest axis with enough rows, or else the one with the most. */
    private static int blockAxis(Box space) {
        int best = space.rank() - 2;
        for (int axis = best - 1; axis >= 0 && space.extent(best) < ENOUGH_ROWS; axis--) {
            best = space.extent(axis) > space.extent(best) ? axis : best;
        }
        return best;
    }

    /** Computes a block into the job's outputs. */
    void store(int[] index, int rows) {
        boolean direct = job.bindOutputs(results, relay, index, width);
        for (int result = 0; result < resultStrides.length; result++) {
            HeapView output = job.outputs[result];
            resultStrides[result] = output == null ? width : (int) output.view().stride(axis);
            direct &= output == null || output.isOneArray();
        }
        if (direct) {
            compute(index, rows);
        } else {
            computeInto(relay, index, rows);
            write(relay, index, rows);
        }
    }

    /** Copies a block in row-major order to the job's outputs. */
    public void write(Strip values, int[] index, int rows) {
        boolean adjoining = true;
        for (HeapView output : job.outputs) {
            adjoining &=
                    output == null || (output.isOneDenseArray() && output.view().stride(axis) == width);
        }
        if (adjoining) {
            job.write(values, index, rows * width);
            return;
        }
        for (int y = 0; y < rows; y++, index[axis]++) {
            job.write(Strips.shifted(values, y * width, results), index, width);
        }
        index[axis] -= rows;
    }

    /** Computes a block into a strip, in row-major order. */
    void computeInto(Strip target, int[] index, int rows) {
        Strips.shifted(target, 0, results);
        Arrays.fill(resultStrides, width);
        compute(index, rows);
    }

    /** Has the elements of a histogram or scatter place themselves in an output of this length. */
    public Action placingIn(Strip cells, int length) {
        Strips.shifted(cells, 0, results);
        row.length = length;
        return this::compute;
    }

    private void compute(int[] index, int rows) {
        int first = index[axis];
        for (int done = 0, taken; done < rows; done += taken) {
            index[axis] = first + done;
            for (int result = 0; result < resultStrides.length; result++) {
                row.results.set(result, results.arrays[result], results.at[result] + done * resultStrides[result]);
            }
            if (index[axis] >= evenFrom && index[axis] < evenTo) {
                taken = Math.min(mostPatchedRows, Math.min(first + rows, evenTo) - index[axis]);
                computeEven(index, taken);
            } else {
                taken = 1;
                runner.compute(index, width);
            }
        }
        index[axis] = first;
    }

    private void computeEven(int[] index, int rows) {
        boolean safe = index[last] + width <= job.safe.upper(last);
        for (int i = 0; i <= last; i++) {
            row.index[i] = index[i];
            safe &= index[i] >= job.safe.lower(i) && index[i] < job.safe.upper(i);
        }
        RowKernel kernel = safe ? job.kernel.interior() : job.kernel.guarded();
        boolean oneRun = !kernel.usesIndices();
        for (GridLine line : lines) {
            lineStrides[line.number] = line.bindRows(row.lines, index, axis, rows, width);
            oneRun &= lineStrides[line.number] == width;
        }
        for (int stride : resultStrides) {
            oneRun &= stride == width || job.placesElements();
        }
        row.count = oneRun ? rows * width : width;
        try {
            for (int y = oneRun ? 1 : rows; y > 0; y--, row.index[axis]++) {
                kernel.run(row);
                advance(row.lines.at, lineStrides);
                advance(row.results.at, resultStrides);
            }
        } catch (KernelFault fault) {
            throw fault.locate(position -> {
                row.index[axis] += position / width;
                row.index[last] += position % width;
                return row.index;
            });
        }
    }

    private static void advance(int[] positions, int[] strides) {
        for (int i = 0; i < positions.length; i++) {
            positions[i] += strides[i];
        }
    }
}
