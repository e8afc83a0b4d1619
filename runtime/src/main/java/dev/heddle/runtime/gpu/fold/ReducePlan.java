package dev.heddle.runtime.gpu.fold;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.format.Argument.Kind;
import dev.heddle.runtime.format.Argument.Mode;
import dev.heddle.runtime.format.GpuModule.Schedule;
import dev.heddle.runtime.gpu.launch.LoadedKernel;
import dev.heddle.runtime.gpu.launch.Pass;
import dev.heddle.runtime.gpu.launch.Plan;
import dev.heddle.runtime.gpu.launch.Strategy;
import dev.heddle.runtime.gpu.launch.Tiling;
import dev.heddle.runtime.tuning.Knob;
import dev.heddle.runtime.tuning.Steering;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Folds by passes over ever fewer totals or, where the order is free, by one pass that merges atomically. */
public final class ReducePlan {
    /** With several results, more blocks than run at once even out the load. */
    private static final int WAVES = 4;

    private ReducePlan() {}

    public static Plan of(LoadedKernel kernel, Launch launch) {
        Stage stage = Stage.first(kernel, Schedule.REDUCE, launch);
        boolean merges = stage.callable().entry().takes(Kind.TILE_STEP) && !Strategy.TREE.isForced(stage.kernel());
        (merges ? Strategy.ATOMIC : Strategy.TREE).report(stage.kernel(), launch);
        return merges ? merging(stage) : tree(stage);
    }

    private static Plan tree(Stage first) {
        List<Pass> passes = new ArrayList<>();
        Stage stage = first;
        while (true) {
            Tiling tiling = stage.tiling(false, true);
            Box totals = tiling.segments();
            if (IntStream.range(0, totals.rank()).noneMatch(axis -> first.isFolded(axis) && totals.extent(axis) > 1)) {
                passes.add(stage.pass(tiling, Mode.FINAL));
                return new Plan(passes, Plan.Partials.of(first.launch(), stage.end()));
            }
            passes.add(stage.pass(tiling, Mode.TOTALS));
            stage = stage.next(totals, stage.end());
        }
    }

    /** Blocks step by a multiple of the kept tiles, and so stay with the same results. */
    private static Plan merging(Stage stage) {
        Tiling tiling = stage.tiling(true, true);
        int tiles = tiling.tiles();
        int kept = IntStream.range(0, stage.box().rank())
                .filter(axis -> !stage.isFolded(axis))
                .map(tiling::tiles)
                .reduce(1, (a, b) -> a * b);
        int wanted = Strategy.ATOMIC.isForced(stage.kernel())
                ? Math.max(2 * kept, stage.callable().residentBlocks())
                : stage.callable().residentBlocks() * (kept > 1 ? WAVES : 1);
        Steering steering = stage.kernel().steering();
        int blocks = Math.min(tiles, Math.max(1, steering.size(Knob.BLOCKS, wanted, Tiling.MAX_TILES) / kept) * kept);
        steering.took(Knob.BLOCKS, blocks);
        if (blocks == kept) {
            return new Plan(List.of(stage.pass(tiling, Mode.FINAL).spread(tiles, blocks)), Plan.Partials.NONE);
        }
        Pass identities = stage.pass(tiling, Mode.FINAL).spread(0, kept);
        return new Plan(List.of(identities, stage.pass(tiling, Mode.MERGE).spread(tiles, blocks)), Plan.Partials.NONE);
    }
}
