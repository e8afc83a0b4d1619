package dev.heddle.runtime.cpu.chain;

import dev.heddle.runtime.backend.Sites;
import dev.heddle.runtime.backend.Storage;
import dev.heddle.runtime.cpu.machine.Workers;
import dev.heddle.runtime.cpu.rows.CpuKernel;
import dev.heddle.runtime.cpu.rows.Job;
import dev.heddle.runtime.format.CompiledKernel;
import org.jspecify.annotations.Nullable;

/** What a chain needs of its device. */
public interface Engine {
    CpuKernel load(CompiledKernel kernel);

    /** Runs a kernel of any kind, and lets its {@link KernelFault} pass. */
    void run(Workers workers, Job job);

    /** Those that were noted for a table, if any. */
    @Nullable
    Sites sites(Storage table);
}
