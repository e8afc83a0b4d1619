package dev.heddle.runtime.cpu.fold;

import dev.heddle.runtime.cpu.machine.Workspace;
import dev.heddle.runtime.cpu.rows.Job;
import dev.heddle.runtime.cpu.rows.RowRunner;
import dev.heddle.runtime.cpu.rows.ShortRows;
import dev.heddle.runtime.cpu.storage.Strips;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.spi.cpu.Strip;

/** A scan along many short rows, on one thread. It takes a block of them a column at a time, with a row in each cell. */
final class ShortRowScan implements ShortRows.Action {
    private final Job job;
    private final ShortRows blocks;
    private final RowRunner runner;
    private final PrefixStack totals;
    private final Strip values;
    private final Strip identity;
    private final int width;
    private final boolean exclusive;

    ShortRowScan(Job job, ShortRows blocks) {
        Workspace workspace = blocks.workspace();
        this.job = job;
        this.blocks = blocks;
        runner = new RowRunner(job, workspace);
        totals = new PrefixStack(Operator.of(job, workspace), () -> workspace.take(job.resultTypes));
        values = workspace.take(job.resultTypes);
        identity = workspace.take(job.resultTypes);
        width = job.space.extent(job.rank() - 1);
        exclusive = job.descriptor.kind() == KernelDescriptor.Kind.EXCLUSIVE_SCAN;
    }

    static boolean suits(Job job) {
        return ShortRows.suit(job) && job.space.extent(job.rank() - 2) >= ShortRows.ENOUGH_ROWS;
    }

    @Override
    public void run(int[] index, int rows) {
        runner.computeRows(values, index, rows, width);
        totals.start(rows, null, 0);
        if (exclusive) {
            Strips.fillWithIdentity(job.descriptor, identity, rows);
        }
        for (int x = 0; x < width; x++) {
            Strips.gather(job.resultTypes, values, x, width, totals.next(), rows);
            if (exclusive) {
                Strips.spread(job.resultTypes, x == 0 ? identity : totals.total(), values, x, width, rows);
            }
            totals.push();
            if (!exclusive) {
                Strips.spread(job.resultTypes, totals.total(), values, x, width, rows);
            }
        }
        blocks.write(values, index, rows);
    }
}
