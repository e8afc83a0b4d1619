package dev.heddle.runtime.cpu.fold;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.cpu.machine.CallQueue;
import dev.heddle.runtime.cpu.machine.Runs;
import dev.heddle.runtime.cpu.machine.Workers;
import dev.heddle.runtime.cpu.machine.Workspace;
import dev.heddle.runtime.cpu.rows.Effort;
import dev.heddle.runtime.cpu.rows.Job;
import dev.heddle.runtime.cpu.storage.HeapView;
import dev.heddle.runtime.cpu.storage.Strips;
import dev.heddle.runtime.spi.cpu.Primitives;
import dev.heddle.runtime.spi.cpu.Strip;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Folds some or all indices in the promised order.
 *
 * <p>The {@link Leaves} are runs along the last index. If that index is folded, each run becomes one value; if it is kept, a
 * run stays a strip and is folded cell by cell, so memory is read along its rows either way. A unit of the output is
 * one value or one strip. Where there are too few units for the threads, each is cut into aligned power-of-two parts
 * along one folded axis. Such parts are subtrees, so the cut does not change the result.
 */
public final class Reduction {
    private static final int TASKS_PER_THREAD = 8;

    private final Workers workers;
    private final Job job;
    private final int last;
    private final int[] kept;
    private final int[] folded;
    private final int[] leafShape;

    /** The kept index that a unit runs along, or -1 if a unit is one value. */
    private final int stripAxis;

    /** The leaves along each index. */
    private final int[] leaves;

    private final long units;
    private final int threads;

    /** A part has one leaf of each folded axis before this one, some along it, and all along those after it. */
    private int cutAxis;

    private int partLength;

    public Reduction(Workers workers, Job job) {
        this.workers = workers;
        this.job = job;
        last = job.rank() - 1;
        kept = job.descriptor.keptIndices();
        folded = new int[job.rank() - kept.length];
        leafShape = Leaves.shape(job);
        stripAxis = kept.length > 0 && leafShape[kept[kept.length - 1]] > 1 ? kept[kept.length - 1] : -1;
        leaves = new int[job.rank()];
        long unitCount = 1;
        for (int index = 0, count = 0; index <= last; index++) {
            leaves[index] = (int) Runs.divideUp(job.space.extent(index), leafShape[index]);
            if (job.folds(index)) {
                folded[count++] = index;
            } else {
                unitCount *= leaves[index];
            }
        }
        units = unitCount;
        threads = workers.threadsFor(Effort.of(job));
    }

    /** Folds the totals of subtrees that follow each other, given as one line for each component. */
    public static long[] foldTotals(Workers workers, Job job, List<View> totals) {
        Workspace workspace = workers.own();
        TreeStack stack = new TreeStack(Operator.of(job, workspace), () -> workspace.take(job.resultTypes));
        List<HeapView> lines = totals.stream().map(HeapView::new).toList();
        stack.start(totals.get(0).shape(), 1);
        for (int number = 0; number < totals.get(0).extent(0); number++) {
            Strip next = stack.next();
            for (int result = 0; result < lines.size(); result++) {
                lines.get(result).read(number, next.arrays[result], next.at[result], 1);
            }
            stack.push();
        }
        Strip total = stack.top();
        return IntStream.range(0, lines.size())
                .mapToLong(result -> Primitives.get(lines.get(result).type(), total.arrays[result], total.at[result]))
                .toArray();
    }

    public void run() {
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
        int width = stripAxis < 0 ? 1 : Math.min(leafShape[stripAxis], job.space.extent(stripAxis));
        Strip partials = Strips.bulk(job.resultTypes, Math.toIntExact(units * parts * width));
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
        private final CallQueue calls;
        private final Operator operator;
        private final Leaves source;
        private final TreeStack stack;
        private final int[] index = new int[job.rank()];
        private final int[] cell = new int[Math.max(1, kept.length)];
        private final int[] extents = new int[folded.length - cutAxis];

        Folder(Workspace workspace) {
            calls = workspace.calls();
            operator = Operator.of(job, workspace);
            source = new Leaves(job, workspace, operator);
            stack = new TreeStack(operator, () -> workspace.take(job.resultTypes));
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
            return stripAxis < 0 ? 1 : leafExtent(stripAxis);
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
            calls.hold();
            pushLeaves(cutAxis, first);
            calls.release();
            return stack.top();
        }

        void write(Strip total) {
            job.write(total, cell, width());
        }

        private void pushLeaves(int axis, int first) {
            int extent = extents[axis - cutAxis];
            for (int leaf = 0; leaf < extent; ) {
                moveTo(folded[axis], first + leaf);
                if (axis + 1 < folded.length) {
                    pushLeaves(axis + 1, 0);
                    leaf++;
                } else {
                    int group = operator.rowsAtOnce();
                    int taken = nextLeaves(folded[axis], leaf % group == 0 && leaf + group <= extent ? group : 1);
                    stack.push(taken);
                    leaf += taken;
                }
            }
        }

        /** Puts the total of one leaf or of a group on the stack's next place, and says of how many. */
        private int nextLeaves(int along, int group) {
            if (last > 0 && leafShape[last - 1] > 1) {
                source.rows(index, leafExtent(last - 1), stack.next());
            } else if (along != last && group > 1 && source.runs(index, group, leafExtent(last), along, stack.next())) {
                return group;
            } else {
                source.run(index, leafExtent(last), stack.next());
            }
            return 1;
        }

        private void moveTo(int position, int leaf) {
            index[position] = job.space.lower(position) + leaf * leafShape[position];
        }

        private int leafExtent(int position) {
            return Math.min(leafShape[position], job.space.upper(position) - index[position]);
        }
    }
}
