package dev.heddle.runtime.cpu;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.spi.cpu.Scratch;
import dev.heddle.runtime.spi.cpu.Strip;

/**
 * Folds some or all indices in the promised order.
 *
 * <p>The leaves are runs along the last index. If that index is folded, each run becomes one value; if it is kept, a
 * run stays a strip and is folded cell by cell, so memory is read along its rows either way. A unit of the output is
 * one value or one strip. Where there are too few units for the threads, each is cut into aligned power-of-two parts
 * along one folded axis. Such parts are subtrees, so the cut does not change the result.
 */
final class Reduction {
    private static final int TASKS_PER_THREAD = 8;

    /** Short enough for the top of a stack of strips to stay in the first-level cache. */
    private static final int KEPT_RUN = Integer.getInteger("x.kept", 2048);

    private final Workers workers;
    private final Job job;
    private final int last;
    private final int[] kept;
    private final int[] folded;
    private final boolean foldsRuns;
    private final int runLength;

    /** The leaves along each index. */
    private final int[] leaves;

    private final long units;
    private final int threads;

    /** A part has one leaf of each folded axis before this one, some along it, and all along those after it. */
    private int cutAxis;

    private int partLength;

    Reduction(Workers workers, Job job) {
        this.workers = workers;
        this.job = job;
        last = job.rank() - 1;
        kept = job.descriptor.keptIndices();
        folded = new int[job.rank() - kept.length];
        foldsRuns = job.descriptor.indices().get(last).folded();
        runLength = foldsRuns ? Scratch.MAX_RUN : KEPT_RUN;
        leaves = new int[job.rank()];
        long unitCount = 1;
        for (int index = 0, count = 0; index <= last; index++) {
            leaves[index] = (int) Runs.divideUp(job.space.extent(index), index == last ? runLength : 1);
            if (job.descriptor.indices().get(index).folded()) {
                folded[count++] = index;
            } else {
                unitCount *= leaves[index];
            }
        }
        units = unitCount;
        threads = workers.threadsFor(job.space.size());
    }

    void run() {
        int[] partsAlong = cut();
        long parts = new Box(new int[partsAlong.length], partsAlong).size();
        if (parts == 1) {
            long perTask = Runs.divideUp(units, (long) threads * TASKS_PER_THREAD);
            workers.run(threads, Runs.divideUp(units, perTask), workspace -> {
                Folder folder = new Folder(workspace);
                return task -> {
                    for (long unit = task * perTask; unit < Math.min(units, (task + 1) * perTask); unit++) {
                        folder.write(folder.fold(unit, 0));
                    }
                };
            });
            return;
        }
        int width = foldsRuns ? 1 : Math.min(runLength, job.space.extent(last));
        Strip partials = Strips.allocate(job.resultTypes, Math.toIntExact(units * parts * width));
        workers.run(threads, units * parts, workspace -> {
            Folder folder = new Folder(workspace);
            return task -> Strips.copy(folder.fold(task / parts, task % parts), 0, partials, (int) task * width, width);
        });
        Folder folder = new Folder(workers.own());
        for (long unit = 0; unit < units; unit++) {
            folder.select(unit);
            folder.stack.start(partsAlong, folder.width());
            for (long part = 0; part < parts; part++) {
                Strips.copy(partials, (int) (unit * parts + part) * width, folder.stack.next(), 0, width);
                folder.stack.push();
            }
            folder.write(folder.stack.top());
        }
    }

    /** Chooses the parts, and returns how many there are along each folded axis up to the cut. */
    private int[] cut() {
        long wanted = threads == 1 ? 1 : Runs.divideUp((long) threads * TASKS_PER_THREAD, units);
        long before = 1;
        for (cutAxis = 0; cutAxis < folded.length - 1 && before * leaves[folded[cutAxis]] < wanted; cutAxis++) {
            before *= leaves[folded[cutAxis]];
        }
        int along = leaves[folded[cutAxis]];
        partLength =
                wanted == 1 ? along : Integer.highestOneBit((int) Math.max(1, along / Runs.divideUp(wanted, before)));
        int[] parts = new int[cutAxis + 1];
        for (int axis = 0; axis <= cutAxis; axis++) {
            parts[axis] = (int) Runs.divideUp(leaves[folded[axis]], axis == cutAxis ? partLength : 1);
        }
        return parts;
    }

    /** One thread's state. */
    private final class Folder {
        private final RowRunner runner;
        private final RunFolder runs;
        private final TreeStack stack;
        private final Strip computed;
        private final Strip located = new Strip(job.resultTypes.size());
        private final int[] index = new int[job.rank()];
        private final int[] cell = new int[Math.max(1, kept.length)];
        private final int[] extents = new int[folded.length - cutAxis];

        Folder(Workspace workspace) {
            runner = new RowRunner(job, workspace);
            runs = new RunFolder(job, workspace);
            stack = new TreeStack(job.kernel.folds(), () -> workspace.take(job.resultTypes));
            computed = workspace.take(job.resultTypes);
        }

        void select(long unit) {
            long rest = unit;
            for (int axis = kept.length - 1; axis >= 0; axis--) {
                moveTo(kept[axis], (int) (axis == 0 ? rest : rest % leaves[kept[axis]]));
                cell[axis] = index[kept[axis]];
                rest /= leaves[kept[axis]];
            }
        }

        int width() {
            return foldsRuns ? 1 : runCount();
        }

        Strip fold(long unit, long part) {
            select(unit);
            long partsAlongCut = Runs.divideUp(leaves[folded[cutAxis]], partLength);
            int first = (int) (part % partsAlongCut) * partLength;
            long rest = part / partsAlongCut;
            for (int axis = cutAxis - 1; axis >= 0; axis--) {
                moveTo(folded[axis], (int) (rest % leaves[folded[axis]]));
                rest /= leaves[folded[axis]];
            }
            for (int axis = cutAxis; axis < folded.length; axis++) {
                extents[axis - cutAxis] = leaves[folded[axis]];
            }
            extents[0] = Math.min(partLength, extents[0] - first);
            stack.start(extents, width());
            pushLeaves(cutAxis, first);
            return stack.top();
        }

        void write(Strip total) {
            job.write(total, cell, width());
        }

        private void pushLeaves(int axis, int first) {
            for (int leaf = 0; leaf < extents[axis - cutAxis]; leaf++) {
                moveTo(folded[axis], first + leaf);
                if (axis + 1 < folded.length) {
                    pushLeaves(axis + 1, 0);
                } else {
                    pushLeaf();
                }
            }
        }

        private void pushLeaf() {
            int count = runCount();
            boolean found = runner.locate(located, index, count);
            if (!found) {
                runner.computeInto(foldsRuns ? computed : stack.next(), index, count);
            }
            if (foldsRuns) {
                runs.fold(found ? located : computed, count, stack.next(), 0);
            } else if (found) {
                Strips.copy(located, 0, stack.next(), 0, count);
            }
            stack.push();
        }

        private void moveTo(int position, int leaf) {
            index[position] = job.space.lower(position) + leaf * (position == last ? runLength : 1);
        }

        private int runCount() {
            return Math.min(runLength, job.space.upper(last) - index[last]);
        }
    }
}
