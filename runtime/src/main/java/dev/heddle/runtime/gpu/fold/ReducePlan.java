package dev.heddle.runtime.gpu.fold;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.format.Argument;
import dev.heddle.runtime.format.Argument.Kind;
import dev.heddle.runtime.format.Argument.Mode;
import dev.heddle.runtime.format.Argument.Source;
import dev.heddle.runtime.format.GpuModule.Schedule;
import dev.heddle.runtime.gpu.launch.Boxes;
import dev.heddle.runtime.gpu.launch.LoadedKernel;
import dev.heddle.runtime.gpu.launch.Pass;
import dev.heddle.runtime.gpu.launch.Plan;
import dev.heddle.runtime.gpu.launch.Strategy;
import dev.heddle.runtime.gpu.launch.TiledChoice;
import dev.heddle.runtime.gpu.launch.Tiling;
import dev.heddle.runtime.tuning.Knob;
import dev.heddle.runtime.tuning.Steering;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Folds all indices in one pass. With some kept, it takes passes over ever fewer totals or, where the order is free, one that
 * merges atomically.
 */
public final class ReducePlan {
    /** With several results, more blocks than run at once even out the load. */
    private static final int WAVES = 4;

    /** A tiled run of fewer turns would spend too much on its totals. */
    private static final int LEAST_RUN_BITS = 7;

    /** The most that a tuning file can name. */
    private static final int MAX_RUN_BITS = 20;

    private ReducePlan() {}

    public static Plan of(LoadedKernel kernel, Launch launch) {
        LoadedKernel.Callable tiled = kernel.find(Schedule.TILED);
        if (tiled != null && TiledChoice.forReduction(kernel, tiled, launch)) {
            Strategy.TILED.report(kernel, launch);
            return tiled(kernel, tiled, launch);
        }
        Stage stage = Stage.first(kernel, Schedule.REDUCE, launch);
        // A block that gathers many tiles cannot be cut short.
        boolean merges = stage.callable().entry().takes(Kind.TILE_STEP)
                && !Strategy.TREE.isForced(kernel)
                && !kernel.mayOutlastWatchdog(launch, 1);
        (merges ? Strategy.ATOMIC : Strategy.TREE).report(stage.kernel(), launch);
        return merges ? merging(stage) : tree(stage, new ArrayList<>());
    }

    /**
     * Where the output has too few tiles for the device, each is folded in several aligned runs, and the tree finishes. The
     * partial results start with the blocks' own levels of totals.
     */
    private static Plan tiled(LoadedKernel kernel, LoadedKernel.Callable callable, Launch launch) {
        Box space = launch.space();
        int along = IntStream.range(0, space.rank())
                .filter(axis -> launch.descriptor().indices().get(axis).folded())
                .findFirst()
                .orElseThrow();
        int bits = runBits(kernel, TiledChoice.tiles(callable, space.with(along, 0, 1)), space.extent(along));
        Pass pass = new Pass(callable, launch)
                .cover(
                        space,
                        space::extent,
                        axis -> axis == along
                                ? 1 << bits
                                : callable.entry().slot().get(axis));
        Steering steering = kernel.steering();
        int blocks = Math.min(pass.blocks(), steering.size(Knob.BLOCKS, callable.residentBlocks(), Tiling.MAX_TILES));
        steering.took(Knob.BLOCKS, blocks);
        int levels = callable.entry().takes(Kind.DEPTH) ? bits + 1 : 0;
        long own = (long) blocks * levels * TiledChoice.elements(callable);
        pass.spread(pass.blocks(), blocks).set(Kind.DEPTH, levels);

        int runs = ((space.extent(along) - 1) >> bits) + 1;
        if (runs == 1) {
            return new Plan(List.of(pass.set(Mode.FINAL)), Plan.Partials.of(launch, own));
        }
        Box totals = space.with(along, 0, runs);

        pass.set(Mode.TOTALS).set(Kind.PARTIALS_WRITTEN, own);
        Stage rest = new Stage(kernel, kernel.get(Schedule.REDUCE), launch, Source.PARTIALS, totals, own);
        return tree(rest, new ArrayList<>(List.of(pass)));
    }

    private static int runBits(LoadedKernel kernel, long tiles, int extent) {
        int covering = Math.min(MAX_RUN_BITS, Tiling.log2(2L * extent - 1));
        int bits = covering;
        while (bits > LEAST_RUN_BITS && tiles * (((extent - 1) >> bits) + 1) < kernel.multiprocessors()) {
            bits--;
        }
        bits = Math.min(covering, kernel.steering().bits(Knob.SEGMENT, bits, MAX_RUN_BITS));
        kernel.steering().took(Knob.SEGMENT, 1 << bits);
        return bits;
    }

    private static Plan tree(Stage first, List<Pass> passes) {
        Stage stage = first;
        while (true) {
            Tiling tiling = stage.tiling(false, true);
            Box totals = tiling.segments();
            if (stage.mayFinish() && totals.size() == tiling.tiles()) {
                Optional<Plan> single = finishing(stage, stage.pass(tiling, Mode.FINISH), totals);
                if (single.isPresent()) {
                    return single.get();
                }
            }
            if (IntStream.range(0, totals.rank()).noneMatch(axis -> first.isFolded(axis) && totals.extent(axis) > 1)) {
                passes.add(stage.pass(tiling, Mode.FINAL));
                return new Plan(passes, Plan.Partials.of(first.launch(), stage.end()));
            }
            passes.add(stage.pass(tiling, Mode.TOTALS));
            stage = stage.next(totals, stage.end());
        }
    }

    /** One pass, whose last blocks fold the box of all blocks' totals. Empty if that has more groups than there are counters. */
    private static Optional<Plan> finishing(Stage stage, Pass pass, Box totals) {
        int[] counts = IntStream.range(0, totals.rank()).map(totals::extent).toArray();
        for (int axis = 0; axis < counts.length; axis++) {
            pass.set(Kind.TOTALS, axis, counts[axis]);
        }
        long groups = 0;
        while (Boxes.of(counts).size() > 1) {
            int free = Tiling.log2(stage.callable().threads().x());
            for (int axis = counts.length - 1; axis >= 0; axis--) {
                int bits = Math.min(free, Tiling.log2(2L * counts[axis] - 1));
                counts[axis] = ((counts[axis] - 1) >> bits) + 1;
                free -= bits;
            }
            groups += Boxes.of(counts).size();
        }
        return groups > Argument.LOCK_COUNT
                ? Optional.empty()
                : Optional.of(new Plan(
                        List.of(pass), Plan.Partials.of(stage.launch(), groups == 0 ? 0 : totals.size() + groups)));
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
        if (stage.mayFinish()) {
            int last = stage.box().rank() - 1;
            int[] row = IntStream.rangeClosed(0, last)
                    .map(axis -> axis == last ? blocks : 1)
                    .toArray();
            Optional<Plan> single =
                    finishing(stage, stage.pass(tiling, Mode.FINISH).spread(tiles, blocks), Boxes.of(row));
            if (single.isPresent()) {
                return single.get();
            }
        }
        if (blocks == kept) {
            return new Plan(List.of(stage.pass(tiling, Mode.FINAL).spread(tiles, blocks)), Plan.Partials.NONE);
        }
        Pass identities = stage.pass(tiling, Mode.FINAL).spread(0, kept);
        return new Plan(List.of(identities, stage.pass(tiling, Mode.MERGE).spread(tiles, blocks)), Plan.Partials.NONE);
    }
}
