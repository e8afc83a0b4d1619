package dev.heddle.runtime.cpu.rows;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.cpu.machine.Runs;
import dev.heddle.runtime.cpu.machine.Workers;
import dev.heddle.runtime.spi.cpu.Scratch;
import dev.heddle.runtime.spi.cpu.TapLine;

/** One step of a stencil's JVM form, row by row. */
public final class StencilPass {
    /** The planes in reach of a band should stay in the second-level cache. */
    private static final int BAND_BYTES = 512 << 10;

    private static final int MIN_BAND_ROWS = 16;

    private StencilPass() {}

    public static void run(Workers workers, Job job) {
        Box space = job.space;
        int rows = job.rank() == 3 && space.extent(2) <= Scratch.MAX_RUN ? bandRows(job) : Integer.MAX_VALUE;
        if (ShortRows.suit(job)) {
            ShortRows.forEach(workers, workers.threadsFor(Effort.of(job)), job, blocks -> blocks::store);
        } else if (job.rank() == 3 && rows < space.extent(1)) {
            inBands(workers, job, rows);
        } else {
            Runs.forEach(
                    workers,
                    workers.threadsFor(Effort.of(job)),
                    space,
                    workspace -> new RowRunner(job, workspace)::store);
        }
    }

    /** All rows, unless some array is read in several planes. */
    private static int bandRows(Job job) {
        int[] least = new int[job.arrays.length];
        int[] most = new int[job.arrays.length];
        for (TapLine line : job.kernel.lines()) {
            if (line.outer().size() == 2 && line.outer().get(0).index() == 0) {
                least[line.array()] =
                        Math.min(least[line.array()], line.outer().get(0).offset());
                most[line.array()] =
                        Math.max(most[line.array()], line.outer().get(0).offset());
            }
        }
        long bytes = 0;
        for (int array = 0; array < least.length; array++) {
            long reach = (long) most[array] - least[array];
            bytes += reach == 0 ? 0 : (reach + 2) * job.arrays[array].type().bytes() * job.space.extent(2);
        }
        return bytes == 0 ? Integer.MAX_VALUE : (int) Math.max(MIN_BAND_ROWS, BAND_BYTES / bytes);
    }

    /** Takes each band of rows through the planes, or through as many of them as leaves all threads enough to do. */
    private static void inBands(Workers workers, Job job, int mostRows) {
        Box space = job.space;
        int threads = workers.threadsFor(Effort.of(job));
        long bands = Runs.divideUp(space.extent(1), mostRows);
        long cuts = Math.min(space.extent(0), Runs.divideUp((long) threads * Runs.TASKS_PER_THREAD, bands));
        workers.run(threads, bands * cuts, workspace -> {
            RowRunner runner = new RowRunner(job, workspace);
            int[] index = {0, 0, space.lower(2)};
            return task -> {
                int firstRow = border(space, 1, task % bands, bands);
                int endRow = border(space, 1, task % bands + 1, bands);
                int endPlane = border(space, 0, task / bands + 1, cuts);
                for (index[0] = border(space, 0, task / bands, cuts); index[0] < endPlane; index[0]++) {
                    for (index[1] = firstRow; index[1] < endRow; index[1]++) {
                        runner.store(index, space.extent(2));
                    }
                }
            };
        });
    }

    /** Where one of several equal parts of an axis starts. */
    private static int border(Box space, int axis, long part, long parts) {
        return space.lower(axis) + (int) (space.extent(axis) * part / parts);
    }
}
