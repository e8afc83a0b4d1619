package dev.heddle.runtime.gpu.fold;

import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.format.Argument.Kind;
import dev.heddle.runtime.format.Argument.Mode;
import dev.heddle.runtime.format.Argument.Source;
import dev.heddle.runtime.format.GpuModule.Schedule;
import dev.heddle.runtime.gpu.launch.LoadedKernel;
import dev.heddle.runtime.gpu.launch.Pass;
import dev.heddle.runtime.gpu.launch.Plan;
import dev.heddle.runtime.gpu.launch.Tiling;
import java.util.List;

/**
 * The two launches of a filter. Their first output is a grid of {@code int}s: a count for each tile, and then the tiles' bits.
 * The second launch finds each tile's place in the result instead of its count, and has the result as its second output.
 *
 */
public record FilterPlan(Plan mark, Plan compact, int tiles) {
    private static final int WORD_BITS = 5;
    private static final int MOST_WORDS = 256;

    public static FilterPlan of(LoadedKernel kernel, Launch launch) {
        Stage stage = Stage.first(kernel, Schedule.MARK, launch);
        boolean patches = stage.source() == Source.PATCHES;
        Tiling tiling = new Tiling(stage.callable(), launch, launch.space(), patches);
        if (!patches && stage.callable().entry().takes(Kind.ACTIVE)) {
            tiling.spread(kernel.multiprocessors(), WORD_BITS);
        }
        tiling.finish();
        int words = (patches ? stage.callable().entry().slot().get(0) : 1) << (tiling.bits(0) - WORD_BITS);
        Pass compact = new Pass(kernel.get(Schedule.COMPACT), launch)
                .spread(tiling.tiles(), tiling.tiles())
                .set(Kind.LOWER, launch.space().lower(0))
                .set(Kind.TILES, tiling.tiles());
        return new FilterPlan(alone(stage.pass(tiling, Mode.TOTALS), words), alone(compact, words), tiling.tiles());
    }

    /** A length of the first output that serves any tiling: a tile has at least one word, and at most one for each thread. */
    public static int mostCells(Launch launch) {
        return 2 * (launch.space().extent(0) >> WORD_BITS) + MOST_WORDS + 2;
    }

    private static Plan alone(Pass pass, int words) {
        return new Plan(List.of(pass.set(Kind.SPAN, words)), Plan.Partials.NONE);
    }
}
