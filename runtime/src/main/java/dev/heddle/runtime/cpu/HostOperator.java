package dev.heddle.runtime.cpu;

import dev.heddle.runtime.cpu.rows.KernelClasses;
import dev.heddle.runtime.format.CompiledKernel;
import dev.heddle.runtime.format.CpuForm;
import dev.heddle.runtime.spi.cpu.Folds;
import dev.heddle.runtime.spi.cpu.KernelFault;
import dev.heddle.runtime.spi.cpu.Strip;

/** A kernel's operator on the host, for partial results from any device. */
public final class HostOperator {
    private HostOperator() {}

    /** As {@link Folds#combine}, and throws what Java would where the operator fails. */
    public static void combine(CompiledKernel kernel, Strip left, Strip right, Strip target, int count) {
        try {
            KernelClasses.instance(kernel, CpuForm.PLAIN_FOLDS, Folds.class).combine(left, right, target, count);
        } catch (KernelFault fault) {
            throw kernel.failure(fault.report());
        }
    }
}
