package dev.heddle.runtime.cpu.fold;

import dev.heddle.runtime.cpu.machine.Runs;
import dev.heddle.runtime.cpu.machine.Workers;
import dev.heddle.runtime.cpu.machine.Workspace;
import dev.heddle.runtime.cpu.rows.Effort;
import dev.heddle.runtime.cpu.rows.Job;
import dev.heddle.runtime.cpu.rows.RowRunner;
import dev.heddle.runtime.cpu.storage.Strips;
import dev.heddle.runtime.format.CpuModule;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.spi.cpu.Scratch;
import dev.heddle.runtime.spi.cpu.Strip;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A scan along the last index, in one pass over memory. A task takes a few runs of a row, folds each, waits for its turn
 * to add their totals to the row's, and scans them while they are still in cache.
 */
final class RowScan {
    private static final int RUNS_PER_TASK = 16;
    private static final int SPINS = 1 << 8;
    private static final int MOST_TASK_CELLS = RUNS_PER_TASK * Scratch.MAX_RUN;

    private final Job job;
    private final int last;
    private final int taskCells;
    private final int tasksPerRow;
    private final int runCells;
    private final boolean exclusive;

    /** The total that the only row continues from, if any. */
    private final @Nullable Strip earlier;

    /** How far on a thread's next task is likely to start. */
    private int stride;

    private volatile long turn;
    private volatile boolean abandoned;

    RowScan(Job job, @Nullable Strip earlier) {
        this.earlier = earlier;
        this.job = job;
        last = job.rank() - 1;
        taskCells = Math.min(MOST_TASK_CELLS, Effort.subtree(job));
        tasksPerRow = (int) Runs.divideUp(job.space.extent(last), taskCells);
        runCells = Leaves.needsNoRoom(job) && job.needsNoRelay() ? taskCells : Math.min(taskCells, Scratch.MAX_RUN);
        exclusive = job.descriptor.kind() == KernelDescriptor.Kind.EXCLUSIVE_SCAN;
    }

    void run(Workers workers) {
        long rows = job.space.size() / job.space.extent(last);
        int threads = workers.threadsFor(Effort.of(job));
        if (tasksPerRow > 1) {
            stride = runCells == taskCells ? threads * taskCells : 0;
            PrefixStack prefix = newPrefix();
            workers.run(threads, rows * tasksPerRow, workspace -> new Scanner(workspace, prefix)::takeTurn);
            return;
        }
        long perTask = Math.max(1, taskCells / job.space.extent(last));
        workers.run(threads, Runs.divideUp(rows, perTask), workspace -> {
            Scanner scanner = new Scanner(workspace, newPrefix());
            return task -> {
                for (long row = task * perTask; row < Math.min(rows, (task + 1) * perTask); row++) {
                    scanner.evaluate(row);
                    scanner.addTotals();
                    scanner.write();
                }
            };
        });
    }

    /** Single values are not worth a call of native code. */
    private PrefixStack newPrefix() {
        return new PrefixStack(job.kernel.folds()::combine, () -> Strips.allocate(job.resultTypes, 1));
    }

    /** One thread's state. */
    private final class Scanner {
        private final Workspace workspace;
        private final PrefixStack totals;
        private final RowRunner runner;
        private final Operator operator;
        private final Strip[] values = new Strip[RUNS_PER_TASK];
        private final @Nullable Strip[] computed = new Strip[RUNS_PER_TASK];
        private final Strip runTotals = Strips.allocate(job.resultTypes, RUNS_PER_TASK + CpuModule.OVERRUN);

        /** The total before each run, and after the last. */
        private final Strip carries = Strips.allocate(job.resultTypes, RUNS_PER_TASK + 1);

        private final Strip relay;
        private final Strip carry = new Strip(job.resultTypes.size());
        private final Strip direct = new Strip(job.resultTypes.size());
        private final Strip shifted = new Strip(job.resultTypes.size());
        private final int[] index = new int[job.rank()];
        private int start;
        private int cells;

        Scanner(Workspace workspace, PrefixStack totals) {
            this.workspace = workspace;
            this.totals = totals;
            runner = new RowRunner(job, workspace);
            operator = Operator.of(job, workspace);
            relay = workspace.take(job.resultTypes);
            Arrays.setAll(values, run -> new Strip(job.resultTypes.size()));
        }

        void takeTurn(long task) {
            try {
                evaluate(task);
                for (int spins = 0; turn != task; spins++) {
                    if (abandoned) {
                        return;
                    }
                    giveWay(spins);
                }
                addTotals();
                turn = task + 1;
            } catch (RuntimeException | Error e) {
                abandoned = true;
                throw e;
            }
            write();
        }

        void evaluate(long task) {
            Runs.seek(job.space, task / tasksPerRow, index);
            start = (int) (task % tasksPerRow) * taskCells;
            cells = Math.min(taskCells, job.space.extent(last) - start);
            for (int run = 0; run * runCells < cells; run++) {
                int count = enter(run);
                if (!runner.locate(values[run], index, count)) {
                    runner.computeInto(Strips.shifted(room(run), 0, values[run]), index, count);
                }
                if (count == runCells) {
                    operator.foldRows(values[run], 0, 1, count, runTotals, run);
                }
            }
        }

        void addTotals() {
            if (start == 0) {
                totals.start(1, earlier, 0);
            }
            if (start > 0 || earlier != null) {
                Strips.copy(totals.total(), 0, carries, 0, 1);
            }
            for (int run = 0; run < cells / runCells; run++) {
                Strips.copy(runTotals, run, totals.next(), 0, 1);
                totals.push();
                Strips.copy(totals.total(), 0, carries, run + 1, 1);
            }
        }

        void write() {
            for (int run = 0; run * runCells < cells; run++) {
                int count = enter(run);
                boolean inOutputs = job.bindOutputs(direct, relay, index, count);
                Strip target = inOutputs ? direct : relay;
                Strip before = start == 0 && run == 0 && earlier == null ? null : Strips.shifted(carries, run, carry);
                if (exclusive) {
                    if (before == null) {
                        Strips.fillWithIdentity(job.descriptor, target, 1);
                    } else {
                        Strips.copy(before, 0, target, 0, 1);
                    }
                    operator.scan(values[run], count - 1, before, Strips.shifted(target, 1, shifted), stride);
                } else {
                    operator.scan(values[run], count, before, target, stride);
                    if (count == runCells) {
                        Strips.copy(carries, run + 1, target, count - 1, 1);
                    }
                }
                if (!inOutputs) {
                    job.write(relay, index, count);
                }
            }
        }

        /** Moves to a run of this task, and returns its length. */
        private int enter(int run) {
            index[last] = job.space.lower(last) + start + run * runCells;
            return Math.min(runCells, cells - run * runCells);
        }

        private Strip room(int run) {
            Strip room = computed[run];
            if (room == null) {
                room = workspace.take(job.resultTypes);
                computed[run] = room;
            }
            return room;
        }

        @SuppressWarnings("ThreadPriorityCheck") // The wait is microseconds, unless the thread ahead has lost its core.
        private static void giveWay(int spins) {
            if (spins < SPINS) {
                Thread.onSpinWait();
            } else {
                Thread.yield();
            }
        }
    }
}
