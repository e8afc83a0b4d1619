package dev.heddle.runtime.cpu.fold;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.cpu.machine.Runs;
import dev.heddle.runtime.cpu.machine.Workers;
import dev.heddle.runtime.cpu.rows.Effort;
import dev.heddle.runtime.cpu.rows.Job;
import dev.heddle.runtime.cpu.rows.RowRunner;
import dev.heddle.runtime.cpu.rows.ShortRows;
import dev.heddle.runtime.cpu.storage.Strips;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.spi.cpu.Strip;
import org.jspecify.annotations.Nullable;

/** Running totals. Along any index but the last, whole strips are scanned cell by cell, so memory is read along rows. */
public final class Scans {
    private static final int STRIP_CELLS = 2048;

    private Scans() {}

    /** Takes the totals that a scan along the first index continues from, if any. */
    public static void run(Workers workers, Job job, @Nullable Strip before) {
        int along = 0;
        while (!job.folds(along)) {
            along++;
        }
        if (along == job.rank() - 1 && ShortRowScan.suits(job)) {
            ShortRows.forEach(
                    workers, workers.threadsFor(job.space.size()), job, blocks -> new ShortRowScan(job, blocks));
        } else if (along == job.rank() - 1) {
            new RowScan(job, before).run(workers);
        } else {
            acrossRows(workers, job, along, before);
        }
    }

    private static void acrossRows(Workers workers, Job job, int along, @Nullable Strip before) {
        int last = job.rank() - 1;
        Box starts = job.space.with(along, job.space.lower(along), job.space.lower(along) + 1);
        int threads = workers.threadsFor(Effort.of(job));
        int columns = job.space.extent(last);
        int width = (int) Math.max(
                Math.min(64, Effort.subtree(job)), Math.min(STRIP_CELLS, Runs.divideUp(starts.size(), threads)));
        long perRow = Runs.divideUp(columns, width);
        workers.run(threads, starts.size() / columns * perRow, workspace -> {
            RowRunner runner = new RowRunner(job, workspace);
            PrefixStack totals = new PrefixStack(Operator.of(job, workspace), () -> workspace.take(job.resultTypes));
            Strip identity = workspace.take(job.resultTypes);
            Strips.fillWithIdentity(job.descriptor, identity, Math.min(width, columns));
            int[] index = new int[job.rank()];
            return task -> {
                Runs.seek(starts, task / perRow, index);
                index[last] = job.space.lower(last) + (int) (task % perRow) * width;
                int count = Math.min(width, job.space.upper(last) - index[last]);
                totals.start(count, before, (int) (task / perRow * columns + task % perRow * width));
                scanStrip(job, runner, totals, identity, index, along, count);
            };
        });
    }

    /** Reads each row before it writes that, since the output may be the input. */
    private static void scanStrip(
            Job job, RowRunner runner, PrefixStack totals, Strip identity, int[] index, int along, int count) {
        boolean exclusive = job.descriptor.kind() == KernelDescriptor.Kind.EXCLUSIVE_SCAN;
        for (; index[along] < job.space.upper(along); index[along]++) {
            runner.computeInto(totals.next(), index, count);
            if (exclusive) {
                boolean starts = index[along] == job.space.lower(along) && !totals.continues();
                job.write(starts ? identity : totals.total(), index, count);
            }
            totals.push();
            if (!exclusive) {
                job.write(totals.total(), index, count);
            }
        }
    }
}
