package dev.heddle.runtime.cpu.wavefront;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.cpu.machine.Workers;
import dev.heddle.runtime.cpu.machine.Workspace;
import dev.heddle.runtime.cpu.rows.BoxRunner;
import dev.heddle.runtime.cpu.rows.Boxes;
import dev.heddle.runtime.cpu.rows.Effort;
import dev.heddle.runtime.cpu.rows.Job;
import dev.heddle.runtime.cpu.rows.JvmBoxes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Runs one pass: some steps of a stencil, in the grids themselves.
 *
 * <p>Steps alternate between two jobs, each of which writes what the other reads. An element of a step runs only after
 * all of the step before that are within its reach, so it finds their values, and overwrites none that is still needed.
 * The {@link WaveAxis}es see to that. Nothing is copied or computed twice.
 *
 * <p>A task is one piece of each axis. Those with equally many wedges are independent, and make one phase.
 */
public final class Wavefront {
    private final WavePlan plan;
    private final WaveAxis[] axes;
    private final Job[] jobs;
    private final int firstStep;
    private final int depth;
    private final Consumer<BoxRunner> setUp;

    private Wavefront(WavePlan plan, Job[] jobs, int firstStep, int depth, Consumer<BoxRunner> setUp) {
        this.setUp = setUp;
        this.plan = plan;
        this.axes = plan.axes();
        this.jobs = jobs;
        this.firstStep = firstStep;
        this.depth = depth;
    }

    /** Runs one step. */
    public static void run(Workers workers, Job job) {
        int threads = workers.threadsFor(Effort.of(job));
        if (Effort.of(job) > Workers.MIN_SHARE) {
            run(workers, job, threads, runner -> {});
            return;
        }
        BoxRunner runner = new BoxRunner(job, workers.own(), false);
        workers.start();
        runner.compute(job.space);
        runner.flush();
    }

    /** Runs one step, with each thread's runner set up first. */
    public static void run(Workers workers, Job job, int threads, Consumer<BoxRunner> setUp) {
        new Wavefront(WavePlanner.singleStep(job, threads), new Job[] {job}, 0, 1, setUp).phases(workers);
    }

    /** Runs some steps, which take turns among the jobs by their numbers. */
    public static void run(Workers workers, WavePlan plan, Job[] jobs, int firstStep, int depth) {
        new Wavefront(plan, jobs, firstStep, depth, runner -> {}).phases(workers);
    }

    private void phases(Workers workers) {
        for (int wedges = 0; wedges <= axes.length; wedges++) {
            List<WaveAxis.Piece[]> tasks = new ArrayList<>();
            addTasks(new WaveAxis.Piece[axes.length], 0, wedges, tasks);
            if (!tasks.isEmpty()) {
                workers.run(plan.threads(), tasks.size(), workspace -> new Tiles(workspace, tasks));
            }
        }
    }

    private void addTasks(WaveAxis.Piece[] task, int axis, int wedges, List<WaveAxis.Piece[]> tasks) {
        if (axis == axes.length) {
            if (wedges == 0) {
                tasks.add(task.clone());
            }
            return;
        }
        for (int taken = 0; taken <= Math.min(1, wedges); taken++) {
            for (int number = 0; number < axes[axis].pieces(taken == 1, depth); number++) {
                task[axis] = axes[axis].piece(taken == 1, number);
                addTasks(task, axis + 1, wedges - taken, tasks);
            }
        }
    }

    /** One thread's way through its tasks. */
    private final class Tiles implements Workers.Worker {
        private final List<WaveAxis.Piece[]> tasks;
        private final Boxes[] runners = new Boxes[jobs.length];
        private final Box space = jobs[0].space;

        /** Where the tile starts at the first step. */
        private final long[] origin = new long[axes.length];

        private final int[] from = new int[axes.length];
        private final int[] to = new int[axes.length];

        Tiles(Workspace workspace, List<WaveAxis.Piece[]> tasks) {
            this.tasks = tasks;
            for (int i = 0; i < runners.length; i++) {
                runners[i] = jobs[i].isNative ? nativeBoxes(jobs[i], workspace) : new JvmBoxes(jobs[i], workspace);
            }
        }

        private Boxes nativeBoxes(Job job, Workspace workspace) {
            BoxRunner runner = new BoxRunner(job, workspace, false);
            runner.stream(plan.streams());
            setUp.accept(runner);
            return runner;
        }

        @Override
        public void run(long task) {
            tiles(tasks.get((int) task), 0);
            runners[0].flush();
        }

        /** The streamed axis is innermost, so that a tile finds most of its cells where the last left them. */
        private void tiles(WaveAxis.Piece[] task, int level) {
            if (level == axes.length) {
                for (int step = 0; step < depth; step++) {
                    Boxes runner = runners[(firstStep + step) % runners.length];
                    runner.step(firstStep + step);
                    box(task, 0, step, runner);
                }
                return;
            }
            int axis = (plan.streamed() + 1 + level) % axes.length;
            long end = task[axis].to(depth - 1) + (long) axes[axis].skew() * (depth - 1);
            for (origin[axis] = task[axis].from(); origin[axis] < end; origin[axis] += axes[axis].tile()) {
                tiles(task, level + 1);
            }
        }

        /** Only the wedge across the ends of an axis that wraps reaches below 0, and that part lies at the other end. */
        private void box(WaveAxis.Piece[] task, int axis, int step, Boxes runner) {
            if (axis == axes.length) {
                runner.compute(from, to);
                return;
            }
            WaveAxis cut = axes[axis];
            long corner = origin[axis] - (long) cut.skew() * step;
            long start = Math.max(corner, task[axis].from(step));
            long end = Math.min(corner + cut.tile(), task[axis].to(step));
            if (enter(axis, start, end)) {
                box(task, axis + 1, step, runner);
            }
            if (cut.wraps() && enter(axis, start + cut.span(), end + cut.span())) {
                box(task, axis + 1, step, runner);
            }
        }

        private boolean enter(int axis, long start, long end) {
            long first = Math.max(start, space.lower(axis));
            long after = Math.min(end, space.upper(axis));
            from[axis] = (int) first;
            to[axis] = (int) after;
            return first < after;
        }
    }
}
