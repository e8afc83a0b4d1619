package dev.heddle.runtime.backend;

import dev.heddle.runtime.format.CompiledKernel;
import dev.heddle.runtime.format.FailureReport;
import dev.heddle.runtime.format.KernelDescriptor;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One call of a kernel.
 *
 * <p>Outputs share no cell with each other. No cell that is written is read either, except by the element that writes it:
 * in a stencil, or in a scan that reads nothing else of that array. The output then starts where the array does.
 *
 * @param scalars the bits of each, as {@link ElementType} defines them
 * @param outputs one per result, null where it is discarded. They are subscripted with the absolute indices that the
 *     kernel keeps, and contain the space. Those of a whole reduction have one cell; a histogram's or scatter's have
 *     an axis for each coordinate. A listed scatter has all of its outputs, or none if they are empty.
 */
@SuppressWarnings("ArrayRecordComponent") // Built for every launch, and never compared.
public record Launch(
        CompiledKernel kernel,
        List<View> arrays,
        long[] scalars,
        List<@Nullable View> outputs,
        Box space,
        Windows windows) {
    public Launch(CompiledKernel kernel, List<View> arrays, long[] scalars, List<@Nullable View> outputs, Box space) {
        this(kernel, arrays, scalars, outputs, space, Windows.NONE);
    }

    /** The same elements, with other arguments. */
    public Launch with(List<View> newArrays, long[] newScalars, List<@Nullable View> newOutputs) {
        return new Launch(kernel, newArrays, newScalars, newOutputs, space, windows);
    }

    public RuntimeException failure(FailureReport report) {
        return windows.failure(kernel, report);
    }

    public KernelDescriptor descriptor() {
        return kernel.descriptor();
    }
}
