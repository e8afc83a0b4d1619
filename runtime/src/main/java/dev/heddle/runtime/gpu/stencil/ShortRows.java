package dev.heddle.runtime.gpu.stencil;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.Argument.Kind;
import dev.heddle.runtime.format.GpuModule;
import dev.heddle.runtime.format.GpuModule.Schedule;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.gpu.launch.Footprint;
import dev.heddle.runtime.gpu.launch.LoadedKernel;
import dev.heddle.runtime.gpu.launch.Pass;
import dev.heddle.runtime.gpu.launch.Strategy;
import java.util.Arrays;

/** Plans the entry that takes the last two axes as one line of pixels with their channels. */
final class ShortRows {
    /** Blocks start at a multiple of this along the line, so that a warp's stores fill their sectors. */
    private static final int WARP = 32;

    private ShortRows() {}

    /** Unless it is forced, a line must fill half a block. */
    static boolean isChosen(LoadedKernel kernel, Launch launch, Box box) {
        LoadedKernel.Callable callable = kernel.find(Schedule.SHORT_ROWS);
        if (callable == null || !fits(launch, box)) {
            return false;
        }
        return Strategy.SHORT_ROWS.isForced(kernel)
                || (kernel.threadsShareCheaply()
                        && !Strategy.forcesSingleSteps(kernel)
                        && 2 * line(box) >= callable.threads().x()
                        && BlockShape.leadingAxis(launch, box) >= box.rank() - 2);
    }

    static Pass pass(LoadedKernel kernel, Launch launch, Box box) {
        LoadedKernel.Callable callable = kernel.get(Schedule.SHORT_ROWS);
        int last = box.rank() - 1;
        int skipped = box.lower(last - 1) * box.extent(last) % WARP;
        int[] slots = new int[box.rank()];
        Arrays.setAll(slots, axis -> axis < last - 1 ? box.extent(axis) : 1);
        slots[last - 1] = (skipped + line(box) - 1) / callable.threads().x() + 1;
        return new Pass(callable, launch)
                .cover(box, axis -> slots[axis], callable.entry().slot()::get)
                .set(Kind.SKIPPED, skipped);
    }

    private static int line(Box box) {
        return box.extent(box.rank() - 2) * box.extent(box.rank() - 1);
    }

    /** Whether the box has few channels, and those are all that the arrays have which are read at other pixels. */
    private static boolean fits(Launch launch, Box box) {
        int last = box.rank() - 1;
        int channels = box.extent(last);
        boolean fits = !box.isEmpty()
                && channels <= GpuModule.MAX_CHANNELS
                && (long) box.upper(last - 1) * channels <= Footprint.MAX_FUSED_EXTENT;
        for (KernelDescriptor.Tap tap : launch.descriptor().taps()) {
            View array = launch.arrays().get(tap.array());
            if (array.rank() == box.rank() && tap.subscripts().get(last - 1).offset() != 0) {
                fits &= array.extent(last) == channels
                        && array.hasDenseRows()
                        && array.stride(last - 1) == channels
                        && (long) array.extent(last - 1) * channels <= Footprint.MAX_FUSED_EXTENT;
            }
        }
        return fits;
    }
}
