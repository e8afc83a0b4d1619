package dev.heddle.runtime.cpu.fold;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.Stretches;
import dev.heddle.runtime.cpu.machine.CallQueue;
import dev.heddle.runtime.cpu.machine.Workspace;
import dev.heddle.runtime.cpu.rows.Job;
import dev.heddle.runtime.cpu.rows.RowRunner;
import dev.heddle.runtime.cpu.storage.Strips;
import dev.heddle.runtime.spi.cpu.Scratch;
import dev.heddle.runtime.spi.cpu.Strip;

/** Lists the results of {@link Stretches} of a job's elements on one thread. */
final class Lister {
    /** A job of elements that lie in place has at least this many stretches, for threads to share. */
    private static final int LEAST_STRETCHES = 256;

    private final RowRunner runner;
    private final boolean inPlace;
    private final int[] index;

    Lister(Job job, Workspace workspace) {
        runner = new RowRunner(job, workspace);
        inPlace = needsNoRoom(job);
        index = new int[job.rank()];
    }

    /** Whether every result is a tap that needs no computing, in rows that are long enough to be taken one by one. */
    static boolean needsNoRoom(Job job) {
        return job.passesTapsInPlace() && (job.rank() == 1 || job.space.extent(job.rank() - 1) > Scratch.MAX_RUN / 2);
    }

    /** Each stretch fits a workspace's strip, unless it needs no room. It is then as long as a native call may be. */
    static Stretches stretches(Job job, int most) {
        int row = job.space.extent(job.rank() - 1);
        long longest = Math.min(job.space.size() / LEAST_STRETCHES, CallQueue.MOST_WORK / Merger.work(job));
        return new Stretches(
                job.space,
                needsNoRoom(job)
                        ? (int) Math.min(row, Math.max(Scratch.MAX_RUN, longest))
                        : Math.min(most, Scratch.MAX_RUN));
    }

    /** Points a strip at the results, in row-major order: where they lie in the arrays, or else in the room. */
    void list(Box stretch, Strip room, Strip results) {
        for (int axis = 0; axis < index.length; axis++) {
            index[axis] = stretch.lower(axis);
        }
        if (!inPlace || !runner.locate(results, index, (int) stretch.size())) {
            runner.computeInto(room, stretch);
            Strips.shifted(room, 0, results);
        }
    }
}
