package dev.heddle.runtime.cpu.rows;

import dev.heddle.runtime.cpu.machine.Workspace;
import dev.heddle.runtime.spi.cpu.Scratch;

/** Takes boxes run by run through a kernel's JVM form. */
public final class JvmBoxes implements Boxes {
    private final Job job;
    private final RowRunner runner;
    private final int[] index;

    public JvmBoxes(Job job, Workspace workspace) {
        this.job = job;
        runner = new RowRunner(job, workspace);
        index = new int[job.rank()];
    }

    @Override
    public void step(int step) {
        job.descriptor.advance(job.launch.scalars(), step, runner.row().scalars);
    }

    @Override
    public void compute(int[] from, int[] to) {
        compute(0, from, to);
    }

    @Override
    public void flush() {}

    private void compute(int axis, int[] from, int[] to) {
        for (int at = from[axis], count = 1; at < to[axis]; at += count) {
            index[axis] = at;
            if (axis == index.length - 1) {
                count = Math.min(Scratch.MAX_RUN, to[axis] - at);
                runner.store(index, count);
            } else {
                compute(axis + 1, from, to);
            }
        }
    }
}
