package dev.heddle.runtime.gpu.stencil;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.Argument.Kind;
import dev.heddle.runtime.format.GpuModule.Schedule;
import dev.heddle.runtime.gpu.launch.Footprint;
import dev.heddle.runtime.gpu.launch.LoadedKernel;
import dev.heddle.runtime.gpu.launch.Pass;
import dev.heddle.runtime.gpu.launch.Plan;
import dev.heddle.runtime.gpu.launch.Strategy;
import dev.heddle.runtime.gpu.memory.Temporaries;
import dev.heddle.runtime.gpu.memory.ViewCopies;
import java.util.List;
import java.util.stream.IntStream;

/** Picks a sweep's entry. Either takes each line from end to end in one launch. */
public final class SweepPlan {
    /** With fewer lines than this for each multiprocessor, their loads cannot hide each other's latency. */
    private static final int FEW_LINES = 512;

    /** With fewer lines side by side, or shorter ones, most threads of a staged block would have nothing to move. */
    private static final int LEAST_STAGED = 4;

    private SweepPlan() {}

    /** Sweeps along the first index from the carries that an earlier sweep ended with. */
    public static Plan continuing(
            LoadedKernel kernel, Launch launch, List<View> before, Temporaries temporaries, ViewCopies copies) {
        return new Plan(
                List.of(pass(kernel, launch).set(Kind.CONTINUES, 1)),
                Plan.Partials.of(launch, before.get(0).size()).holding(before, List.of(0L), temporaries, copies));
    }

    static Pass pass(LoadedKernel kernel, Launch launch) {
        Box space = launch.space();
        int along = launch.descriptor().sweptIndex();
        LoadedKernel.Callable staged = kernel.find(Schedule.STAGED);
        if (staged != null
                && mayStage(launch)
                && (Strategy.STAGED.isForced(kernel)
                        || (!Strategy.GENERAL.isForced(kernel) && stagingPays(kernel, launch)))) {
            Strategy.STAGED.report(kernel, launch);
            return new Pass(staged, launch)
                    .cover(
                            space,
                            axis -> axis == along ? 1 : space.extent(axis),
                            staged.entry().slot()::get);
        }
        Strategy.GENERAL.report(kernel, launch);
        Box ends = space.with(along, space.lower(along), space.lower(along) + 1);
        return new BlockShape(kernel, kernel.get(Schedule.GENERAL), launch, ends)
                .pass(StencilPlan.CELL_ROW_BITS)
                .setSpace(space);
    }

    /** Taps need arrays that are not empty, and indices that leave room for their offsets. */
    private static boolean mayStage(Launch launch) {
        Box space = launch.space();
        return launch.descriptor().taps().stream()
                        .noneMatch(tap -> launch.arrays().get(tap.array()).isEmpty())
                && IntStream.range(0, space.rank())
                        .allMatch(axis -> space.lower(axis) > -Footprint.MAX_FUSED_EXTENT / 2
                                && space.upper(axis) < Footprint.MAX_FUSED_EXTENT);
    }

    private static boolean stagingPays(LoadedKernel kernel, Launch launch) {
        Box space = launch.space();
        int along = launch.descriptor().sweptIndex();
        int last = space.rank() - 1;
        return kernel.threadsShareCheaply()
                && BlockShape.leadingAxis(launch, space) == last
                && Math.min(space.extent(along), space.extent(along == last ? last - 1 : last)) >= LEAST_STAGED
                && (along == last || space.size() / space.extent(along) < (long) FEW_LINES * kernel.multiprocessors());
    }
}
