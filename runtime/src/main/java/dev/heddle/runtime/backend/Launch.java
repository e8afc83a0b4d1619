package dev.heddle.runtime.backend;

import dev.heddle.runtime.format.CompiledKernel;
import dev.heddle.runtime.format.FailureReport;
import dev.heddle.runtime.format.KernelDescriptor;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One call of a kernel.
 *
 * <p>Outputs share no cell with each other. No cell that is written is read either, except by the element that writes it:
 * in a stencil or sweep, or in a scan that reads nothing else of that array. The output then starts where the array does.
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

    /** The same on other views of the same shapes. */
    public Launch on(UnaryOperator<View> views) {
        List<View> newArrays = new ArrayList<>(arrays);
        List<@Nullable View> newOutputs = new ArrayList<>(outputs);
        newArrays.replaceAll(views);
        newOutputs.replaceAll(output -> output == null ? null : views.apply(output));
        return with(newArrays, scalars, newOutputs);
    }

    /** Some of the same elements. */
    public Launch within(Box part) {
        return new Launch(kernel, arrays, scalars, outputs, part, windows);
    }

    /** Those of one of its outputs that it may write. */
    public View cellsWritten(View output) {
        int[] kept = descriptor().keptIndices();
        View cells = output;
        for (int axis = 0; axis < kept.length; axis++) {
            cells = cells.slice(axis, space.lower(kept[axis]), space.upper(kept[axis]), 1);
        }
        return cells;
    }

    /** The one grid of which the outputs are the components, if the kernel has {@code @Components} and there is one. */
    public Optional<View> joinedOutputs() {
        View first = descriptor().slicing().isEmpty() ? null : outputs.get(0);
        if (first == null) {
            return Optional.empty();
        }
        View second = outputs.get(Math.min(1, outputs.size() - 1));
        long stride = second == null ? 1 : Math.max(1, second.offset() - first.offset());
        View joined = first.withAxis(componentAxis(), outputs.size(), stride);
        for (int result = 0; result < outputs.size(); result++) {
            View output = outputs.get(result);
            if (output == null || !output.sameCells(component(joined, result))) {
                return Optional.empty();
            }
        }
        return Optional.of(joined);
    }

    /** One result's part of a grid like the {@link #joinedOutputs}. */
    public View component(View joined, int result) {
        return joined.component(componentAxis(), result);
    }

    private int componentAxis() {
        return descriptor().slicing().orElseThrow().axis().position(space.rank());
    }

    public KernelDescriptor descriptor() {
        return kernel.descriptor();
    }

    /** Whether an output may have cells of an array, which the launch must then leave whole if it finds no memory. */
    public boolean mayWriteItsArrays() {
        for (int result = 0; result < outputs.size(); result++) {
            View output = outputs.get(result);
            for (int array = 0; output != null && array < arrays.size(); array++) {
                if (Overlap.isPossible(arrays.get(array), output)) {
                    return true;
                }
            }
        }
        return false;
    }
}
