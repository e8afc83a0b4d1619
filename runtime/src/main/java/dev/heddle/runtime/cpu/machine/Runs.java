package dev.heddle.runtime.cpu.machine;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.spi.cpu.Scratch;
import java.util.function.Function;

/** Cuts a box into runs along its last axis, and shares them among threads in row-major order. */
public final class Runs {
    public static final int TASKS_PER_THREAD = 8;

    /** What one thread does with each run. */
    public interface Action {
        /** Handles the run that starts at {@code index}, which it may change only in its last place. */
        void run(int[] index, int count);
    }

    private Runs() {}

    public static void forEach(Workers workers, Box box, Function<Workspace, Action> factory) {
        forEach(workers, workers.threadsFor(box.size()), box, factory);
    }

    public static void forEach(Workers workers, int threads, Box box, Function<Workspace, Action> factory) {
        int last = box.rank() - 1;
        int length = (int) Math.min(Scratch.MAX_RUN, divideUp(box.size(), tasksFor(threads)));
        long perRow = divideUp(box.extent(last), length);
        long runs = box.size() / box.extent(last) * perRow;
        long perTask = divideUp(runs, tasksFor(threads));
        workers.run(threads, divideUp(runs, perTask), workspace -> {
            Action action = factory.apply(workspace);
            int[] index = new int[box.rank()];
            return task -> {
                long first = task * perTask;
                seek(box, first / perRow, index);
                long run = first % perRow;
                for (long left = Math.min(perTask, runs - first); left > 0; left--) {
                    index[last] = box.lower(last) + (int) run * length;
                    action.run(index, Math.min(length, box.upper(last) - index[last]));
                    if (++run == perRow) {
                        run = 0;
                        nextRow(box, index);
                    }
                }
            };
        });
    }

    public static int tasksFor(int threads) {
        return threads == 1 ? 1 : threads * TASKS_PER_THREAD;
    }

    public static long divideUp(long total, long part) {
        return (total + part - 1) / part;
    }

    /** Sets all but the last index to those of the row with this number. */
    public static void seek(Box box, long row, int[] index) {
        long rest = row;
        for (int axis = box.rank() - 2; axis >= 0; axis--) {
            index[axis] = box.lower(axis) + (int) (rest % box.extent(axis));
            rest /= box.extent(axis);
        }
    }

    private static void nextRow(Box box, int[] index) {
        for (int axis = box.rank() - 2; axis >= 0 && ++index[axis] == box.upper(axis); axis--) {
            index[axis] = box.lower(axis);
        }
    }
}
