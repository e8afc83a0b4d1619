package dev.heddle.runtime.cpu.rows;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.cpu.machine.Runs;
import dev.heddle.runtime.cpu.machine.Workers;
import dev.heddle.runtime.cpu.machine.Workspace;
import dev.heddle.runtime.cpu.storage.HeapView;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.spi.cpu.Scratch;
import java.util.List;
import java.util.function.Consumer;

/** One step of a sweep, in either form. A thread takes a bundle of neighbouring lines from end to end. */
public final class SweepPass {
    /** Bundles that lie side by side in a row are cut where they share no cache line. */
    private static final int LEAST_COLUMNS = 16;

    private final Job job;
    private final Box space;
    private final int along;
    private final int last;

    /** The extents of a bundle. It has all of each index after one, a part of that, and one of those before. */
    private final int[] bundle;

    private SweepPass(Job job, int threads) {
        this.job = job;
        space = job.space;
        along = job.descriptor.sweptIndex();
        last = job.rank() - 1;
        // Along an outer index, fewer bundles have longer rows.
        int wanted = along == last || Effort.loops(job) ? Runs.tasksFor(threads) : threads;
        int across = along == last ? last - 1 : last;
        int unit =
                across < 0 ? 1 : Math.max(job.unit(across), across == last && !Effort.loops(job) ? LEAST_COLUMNS : 1);
        int room = (int) Math.min(
                Carries.MOST_LINES, roundUp(Runs.divideUp(space.size() / space.extent(along), wanted), unit));
        bundle = new int[job.rank()];
        for (int axis = last; axis >= 0; axis--) {
            int extent = space.extent(axis);
            if (axis == along) {
                bundle[axis] = extent;
            } else if (extent <= room) {
                bundle[axis] = extent;
                room /= extent;
            } else {
                bundle[axis] =
                        (int) roundUp(Runs.divideUp(extent, Runs.divideUp(extent, room)), axis == across ? unit : 1);
                room = 1;
            }
        }
    }

    /** Takes, per result, what each line starts from; or nothing, for the launcher's argument. */
    public static void run(Workers workers, Job job, List<HeapView> before) {
        int threads = workers.threadsFor(Effort.of(job));
        SweepPass pass = new SweepPass(job, threads);
        workers.run(threads, pass.bundles(), workspace -> {
            Carries carries = new Carries(job, workspace);
            Consumer<Box> sweep =
                    job.isNative ? pass.inNativeCode(workspace, carries) : pass.onTheJvm(workspace, carries);
            return task -> {
                Box lines = pass.bundle(task);
                carries.start(lines, before);
                sweep.accept(lines);
            };
        });
    }

    private long bundles() {
        long count = 1;
        for (int axis = 0; axis <= last; axis++) {
            count *= Runs.divideUp(space.extent(axis), bundle[axis]);
        }
        return count;
    }

    private Box bundle(long number) {
        int[] lower = new int[bundle.length];
        int[] upper = new int[bundle.length];
        long rest = number;
        for (int axis = last; axis >= 0; axis--) {
            long count = Runs.divideUp(space.extent(axis), bundle[axis]);
            lower[axis] = space.lower(axis) + (int) (rest % count) * bundle[axis];
            upper[axis] = lower[axis] + Math.min(bundle[axis], space.upper(axis) - lower[axis]);
            rest /= count;
        }
        return new Box(lower, upper);
    }

    private Consumer<Box> inNativeCode(Workspace workspace, Carries carries) {
        BoxRunner runner = new BoxRunner(job, workspace, false);
        runner.carryIn(carries);
        runner.stream(job.outgrowsCaches());
        return lines -> {
            runner.compute(lines);
            runner.flush();
        };
    }

    private Consumer<Box> onTheJvm(Workspace workspace, Carries carries) {
        RowRunner runner = new RowRunner(job, workspace);
        int[] index = new int[bundle.length];
        return lines -> eachRun(lines, 0, index, (first, count) -> {
            carries.bind(runner.row().carries, first);
            runner.store(first, count);
        });
    }

    private void eachRun(Box lines, int axis, int[] index, Runs.Action action) {
        boolean descends = axis == along && job.descriptor.kind() == KernelDescriptor.Kind.REVERSE_SWEEP;
        for (int done = 0, count; done < lines.extent(axis); done += count) {
            count = axis == last ? Math.min(Scratch.MAX_RUN, lines.extent(axis) - done) : 1;
            index[axis] = descends ? lines.upper(axis) - done - count : lines.lower(axis) + done;
            if (axis == last) {
                action.run(index, count);
            } else {
                eachRun(lines, axis + 1, index, action);
            }
        }
    }

    private static long roundUp(long count, int unit) {
        return Runs.divideUp(count, unit) * unit;
    }
}
