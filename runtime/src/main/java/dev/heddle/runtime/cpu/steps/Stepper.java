package dev.heddle.runtime.cpu.steps;

import dev.heddle.runtime.cpu.machine.CpuSettings;
import dev.heddle.runtime.cpu.machine.Runs;
import dev.heddle.runtime.cpu.machine.Workers;
import dev.heddle.runtime.cpu.rows.Effort;
import dev.heddle.runtime.cpu.rows.Job;
import dev.heddle.runtime.cpu.rows.StencilPass;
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
        TilePlan plan = inWavefronts ? null : SteeredTiles.plan(job, steps, threads(job, steps), settings, steering);
        Buffers buffers = new Buffers(workers, job, spares, plan == null);
        try {
            if (inWavefronts) {
                inWavefronts(job, steps, buffers);
            } else {
                onTheJvm(job, steps, plan, buffers);
            }
        } finally {
            buffers.giveBack(spares);
        }
    }

    /** Whether the steps run in the grids themselves, and not in rings. */
    public static boolean takesWavefronts(Job job) {
        return job.isNative || (job.kernel.isOptimised() && !TileSpace.fitsRings(job.descriptor));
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

    private void onTheJvm(Job job, int steps, @Nullable TilePlan plan, Buffers buffers) {
        while (rings.size() < settings.threads()) {
            rings.add(new RingMemory());
        }
        rings.forEach(RingMemory::startCall);
        int passes =
                plan == null ? steps : (int) Runs.divideUp(steps, plan.shape().depth());
        for (int pass = 0, done = 0; pass < passes; pass++) {
            int depth = (steps - done) / (passes - pass);
            Job step = new Job(job.kernel, buffers.turn(pass, done));
            long start = workers.workNanos();
            if (plan == null) {
                StencilPass.run(workers, step);
            } else {

                workers.run(threads(job, steps), plan.tiles(), workspace -> {
                    RingMemory memory = rings.get(workspace.seat());
                    memory.startPass();
                    return new TimeTile(step, plan, depth, workspace, memory)::run;
                });
            }
            Effort.record(job, (workers.workNanos() - start) / depth);
            done += depth;
        }
        buffers.finish(passes);
    }
}
