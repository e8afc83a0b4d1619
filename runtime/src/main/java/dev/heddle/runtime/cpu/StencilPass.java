package dev.heddle.runtime.cpu;

/** One step of a stencil, row by row. */
final class StencilPass {
    private StencilPass() {}

    static void run(Workers workers, Job job) {
        Runs.forEach(workers, job.space, workspace -> new RowRunner(job, workspace)::store);
    }
}
