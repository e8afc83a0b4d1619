package dev.heddle.runtime.gpu.stencil;

import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.GpuModule.Schedule;
import dev.heddle.runtime.format.GpuModule.Size;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.gpu.launch.Footprint;
import dev.heddle.runtime.gpu.launch.LoadedKernel;
import dev.heddle.runtime.tuning.Causes;
import java.util.List;

/** Says which of a call's grids kept it from a faster entry that its stencil has. */
public final class StencilObstacles {
    private static final List<String> OF_SINGLE_CELLS = List.of("general", "strided");
    private static final List<String> FUSED = List.of("temporal", "resident");

    private StencilObstacles() {}

    public static void explain(LoadedKernel kernel, Launch launch, int steps, String schedule, Causes causes) {
        LoadedKernel.Callable aligned = StencilPlan.anyAligned(kernel);
        if (aligned != null && OF_SINGLE_CELLS.contains(schedule)) {
            addRows(launch, aligned.entry().size(Size.VECTOR), causes);
        }
        LoadedKernel.Callable temporal = kernel.find(Schedule.TEMPORAL);
        if (steps > 1
                && temporal != null
                && !FUSED.contains(schedule)
                && !kernel.footprint().allows(temporal.entry().fusion(), launch)) {
            causes.add("Each step is a launch of its own. Several to a launch need grids of one shape, which is larger"
                    + " than the kernel's reach, and an index space that keeps every read off an edge that throws.");
        }
    }

    private static void addRows(Launch launch, int vector, Causes causes) {
        KernelDescriptor kernel = launch.descriptor();
        kernel.taps().stream()
                .map(KernelDescriptor.Tap::array)
                .distinct()
                .forEach(array -> addRows(
                        kernel.arrays().get(array).name(), launch.arrays().get(array), vector, causes));
        for (View output : launch.outputs()) {
            if (output != null && !launch.arrays().contains(output)) {
                addRows("an output", output, vector, causes);
            }
        }
    }

    private static void addRows(String name, View grid, int vector, Causes causes) {
        if (!Footprint.isAligned(grid, 0, vector)) {
            causes.add("Threads load and store single cells, not vectors, since the rows of " + name
                    + (grid.hasDenseRows()
                            ? " do not start at multiples of " + vector + " cells. Slice it from a grid whose rows do."
                            : " have gaps. Copy the view into a grid of its own if it is used often."));
        }
    }
}
