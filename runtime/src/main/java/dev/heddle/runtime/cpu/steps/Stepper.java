package dev.heddle.runtime.cpu.steps;

import dev.heddle.runtime.backend.Heap;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.cpu.machine.CpuSettings;
import dev.heddle.runtime.cpu.machine.Runs;
import dev.heddle.runtime.cpu.machine.Workers;
import dev.heddle.runtime.cpu.rows.Effort;
import dev.heddle.runtime.cpu.rows.Job;
import dev.heddle.runtime.cpu.rows.StencilPass;
import dev.heddle.runtime.cpu.rows.SweepPass;
import dev.heddle.runtime.cpu.timetile.RingMemory;
import dev.heddle.runtime.cpu.timetile.SteeredTiles;
import dev.heddle.runtime.cpu.timetile.TilePlan;
import dev.heddle.runtime.cpu.timetile.TileSpace;
import dev.heddle.runtime.cpu.timetile.TimeTile;
import dev.heddle.runtime.cpu.wavefront.WavePlan;
import dev.heddle.runtime.cpu.wavefront.WavePlanner;
import dev.heddle.runtime.cpu.wavefront.Wavefront;
import dev.heddle.runtime.tuning.Steering;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Advances a stencil's states, in passes over memory of one step or several. */
public final class Stepper {
    private final CpuSettings settings;
    private final Workers workers;
    private final Steering steering;

    /** By seat. */
    private final List<RingMemory> rings = new ArrayList<>();

    private final Spares spares;

    public Stepper(CpuSettings settings, Workers workers, Steering steering, Spares spares) {
        this.steering = steering;
        this.settings = settings;
        this.workers = workers;
        this.spares = spares;
    }

    public void run(Job job, int steps) {
        boolean inWavefronts = takesWavefronts(job);
        TilePlan plan = inWavefronts || job.descriptor.kind().isSweep()
                ? null
                : SteeredTiles.plan(job, steps, threads(job, steps), settings, steering);
        Heap.requireReserve();
        Buffers buffers = new Buffers(workers, job, plan == null);
        List<View> borrowed = spares.like(buffers.wanted());
        try {
            buffers.start(borrowed);
            advance(job, steps, plan, buffers);
        } finally {
            spares.giveBack(borrowed);
        }
    }

    /** Leaves the spares of some jobs where their steps will find them. */
    public void reserve(List<Job> jobs) {
        List<View> wanted = new ArrayList<>();
        for (Job job : jobs) {
            wanted.addAll(new Buffers(workers, job, takesWavefronts(job)).wanted());
        }
        spares.giveBack(spares.like(wanted));
    }

    private void advance(Job job, int steps, @Nullable TilePlan plan, Buffers buffers) {
        long starts = workers.starts();
        try {
            if (takesWavefronts(job)) {
                inWavefronts(job, steps, buffers);
            } else {
                inPasses(job, steps, plan, buffers);
            }
        } catch (OutOfMemoryError e) {
            if (workers.starts() > starts) {
                throw Heap.exhausted(job.descriptor.name(), e).asPartway();
            }
            buffers.finish(0);
            throw e;
        }
    }

    /** Whether the steps run as wavefronts in the grids themselves, and not in rings or as a sweep. */
    public static boolean takesWavefronts(Job job) {
        return !job.descriptor.kind().isSweep()
                && (job.isNative || (job.kernel.isOptimised() && !TileSpace.fitsRings(job.descriptor)));
    }

    private int threads(Job job, int steps) {
        return workers.threadsFor(Effort.of(job) * Math.min(steps, 16));
    }

    private void inWavefronts(Job job, int steps, Buffers buffers) {
        Job[] turns = {new Job(job.kernel, buffers.turn(0, 0)), new Job(job.kernel, buffers.turn(1, 0))};
        for (int done = 0; done < steps; ) {
            // A pass shows what a body's loops cost, and that may call for another plan.
            int threads = threads(job, steps);
            WavePlan plan = WavePlanner.steps(turns[0], steps, threads, settings, steering);
            do {
                int depth = (steps - done) / (int) Runs.divideUp(steps - done, plan.depth());
                long start = workers.workNanos();
                Wavefront.run(workers, plan, turns, done, depth);
                Effort.record(job, (workers.workNanos() - start) / depth);
                done += depth;
            } while (done < steps && threads(job, steps) == threads);
        }
        buffers.finish(steps);
    }

    private void inPasses(Job job, int steps, @Nullable TilePlan plan, Buffers buffers) {
        while (rings.size() < settings.threads()) {
            rings.add(new RingMemory());
        }

        TilePlan tiles = plan;
        int passes = 0;
        for (int done = 0; done < steps; ) {
            int left = steps - done;
            int depth = tiles == null
                    ? 1
                    : left / (int) Runs.divideUp(left, tiles.shape().depth());
            Job step = new Job(job.kernel, buffers.turn(passes, done));
            long start = workers.workNanos();
            if (step.descriptor.kind().isSweep()) {
                SweepPass.run(workers, step, List.of());
            } else if (tiles == null) {
                StencilPass.run(workers, step);
            } else if (!inTiles(step, tiles, depth, threads(job, steps))) {
                tiles = null;
                continue;
            }
            Effort.record(job, (workers.workNanos() - start) / depth);
            done += depth;
            passes++;
        }
        buffers.finish(passes);
    }

    /** Says whether there was room for the rings. A pass in tiles changes nothing that it reads, so another can replace it. */
    private boolean inTiles(Job step, TilePlan plan, int depth, int threads) {
        try {
            workers.run(threads, plan.tiles(), workspace -> {
                RingMemory memory = rings.get(workspace.seat());
                memory.startPass();
                return new TimeTile(step, plan, depth, workspace, memory)::run;
            });
            return true;
        } catch (OutOfMemoryError e) {
            rings.clear();
            return false;
        }
    }
}
