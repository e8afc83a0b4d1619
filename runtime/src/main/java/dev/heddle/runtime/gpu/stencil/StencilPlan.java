package dev.heddle.runtime.gpu.stencil;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.format.Argument.Kind;
import dev.heddle.runtime.format.GpuModule.Schedule;
import dev.heddle.runtime.format.GpuModule.Size;
import dev.heddle.runtime.gpu.launch.Boxes;
import dev.heddle.runtime.gpu.launch.Footprint;
import dev.heddle.runtime.gpu.launch.LoadedKernel;
import dev.heddle.runtime.gpu.launch.Pass;
import dev.heddle.runtime.gpu.launch.Plan;
import dev.heddle.runtime.gpu.launch.PlanCache;
import dev.heddle.runtime.gpu.launch.Strategy;
import dev.heddle.runtime.gpu.launch.TiledChoice;
import dev.heddle.runtime.gpu.launch.Tiling;
import dev.heddle.runtime.tuning.Knob;
import dev.heddle.runtime.tuning.Steering;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Picks a stencil's entry. The fast ones apply boundaries themselves, so as a rule one launch covers the index space. A
 * rim is left to the general entry only where taps may throw, or where rows end in part of a vector
 * and the entries are of the first format.
 */
public final class StencilPlan {
    public static final PlanCache.Planner<Plan> PLANNER = (kernel, launch, steps) -> new Plan(
            launch.descriptor().kind().isSweep()
                    ? List.of(SweepPlan.pass(kernel, launch))
                    : new StencilPlan(kernel, launch).passes(),
            Plan.Partials.NONE);

    /** Below this many elements, a launch for the rim costs more than a faster entry saves. */
    private static final long SPLIT_SIZE = 1 << 20;

    /** A warp along the row. */
    private static final int VECTOR_ROW_BITS = 5;

    /** As many bytes for 4-byte cells, so that few sectors are shared between blocks whatever the alignment. */
    static final int CELL_ROW_BITS = 7;

    /** 256 bytes. */
    private static final int MARCH_ROW_BITS = 4;

    /** Of two with as many loads, the later is taken: it moves less between the caches, or between registers. */
    private static final List<Strategy> ALIGNED =
            List.of(Strategy.DIRECT, Strategy.SHUFFLE, Strategy.STREAM, Strategy.VECTOR_SCATTER);

    /** A warp's load takes 4 cycles of the cache, and its vector of cells 90 of its share of the memory bus. */
    private static final int MANY_LOADS = 8;

    /** With fewer elements, runs are too short for their warm-up or too few to fill the device. */
    private static final long MARCH_SIZE = 1 << 23;

    private static final int RUN_IN_WARM_UPS = 4;
    private static final int MAX_WAVES = 8;

    private final LoadedKernel kernel;
    private final Steering steering;
    private final Launch launch;
    private final Box space;
    private final int last;

    private StencilPlan(LoadedKernel kernel, Launch launch) {
        this.kernel = kernel;
        this.steering = kernel.steering();
        this.launch = launch;
        this.space = launch.space();
        this.last = space.rank() - 1;
    }

    private List<Pass> passes() {
        LoadedKernel.Callable tiled = kernel.find(Schedule.TILED);
        if (tiled != null && TiledChoice.forStencil(kernel, tiled, launch)) {
            Strategy.TILED.report(kernel, launch);
            return List.of(new Pass(tiled, launch)
                    .cover(space, space::extent, tiled.entry().slot()::get));
        }
        Box patchable = kernel.footprint().patchable(launch);
        if (ShortRows.isChosen(kernel, launch, patchable) && isWorthwhile(Strategy.SHORT_ROWS, patchable)) {
            return withRim(Strategy.SHORT_ROWS, ShortRows.pass(kernel, launch, patchable), patchable);
        }
        LoadedKernel.Callable anyAligned = anyAligned(kernel);
        if (anyAligned != null && !Strategy.GENERAL.isForced(kernel) && !Strategy.STRIDED.isForced(kernel)) {
            int vector = anyAligned.entry().size(Size.VECTOR);
            int end = Footprint.outputsAreAligned(launch, 0, vector)
                    ? kernel.footprint().vectorEnd(launch, 0, vector)
                            & (anyAligned.entry().masksRowEnds() ? -1 : -vector)
                    : 0;
            Box inner = Boxes.with(patchable, last, patchable.lower(last), Math.min(end, patchable.upper(last)));
            Strategy strategy = aligned(inner);
            if (strategy != null && isWorthwhile(strategy, inner)) {
                LoadedKernel.Callable callable = kernel.get(Schedule.valueOf(strategy.name()));
                int skipped = inner.lower(last) & (vector - 1);
                Box padded = Boxes.with(inner, last, inner.lower(last) - skipped, inner.upper(last));
                Pass pass = marches(strategy) ? march(callable, padded) : pass(callable, padded, VECTOR_ROW_BITS);
                return withRim(strategy, pass.set(Kind.SKIPPED, skipped), inner);
            }
        }
        LoadedKernel.Callable strided = kernel.find(Schedule.STRIDED);
        if (strided != null && prefersColumns() && isWorthwhile(Strategy.STRIDED, patchable)) {
            return withRim(Strategy.STRIDED, pass(strided, patchable, CELL_ROW_BITS), patchable);
        }
        Strategy.GENERAL.report(kernel, launch);
        return List.of(general(space));
    }

    /** A thread of {@code strided} takes a column of cells, which is no use where a warp cannot lie along the rows. */
    private boolean prefersColumns() {
        return Strategy.STRIDED.isForced(kernel)
                || (!Strategy.GENERAL.isForced(kernel) && BlockShape.suitsRows(kernel, launch));
    }

    /** One of the entries for aligned rows, which all have vectors of one length. It is {@code direct} if there is one. */
    static LoadedKernel.@Nullable Callable anyAligned(LoadedKernel kernel) {
        for (Strategy strategy : ALIGNED) {
            LoadedKernel.Callable callable = kernel.find(Schedule.valueOf(strategy.name()));
            if (callable != null) {
                return callable;
            }
        }
        return null;
    }

    /** Of those entries, the one that is forced, or else the first unless a later one saves loads where they matter. */
    private @Nullable Strategy aligned(Box box) {
        Strategy best = null;
        int fewest = Integer.MAX_VALUE;
        boolean mayChoose = true;
        for (Strategy strategy : ALIGNED) {
            LoadedKernel.Callable callable = kernel.find(Schedule.valueOf(strategy.name()));
            if (callable == null || (marches(strategy) && box.upper(0) > Footprint.MAX_FUSED_EXTENT)) {
                continue;
            } else if (strategy.isForced(kernel)) {
                return strategy;
            }
            int loads = callable.entry().size(Size.LOADS);
            boolean shares = kernel.threadsShareCheaply();
            boolean isLongEnough = (box.size() >= MARCH_SIZE || !shares)
                    && box.extent(0) >= RUN_IN_WARM_UPS * callable.entry().size(Size.LAG);
            boolean saves = marches(strategy) ? isLongEnough && loads <= fewest : shares && loads < fewest;
            if (best == null || (mayChoose && saves)) {
                mayChoose = best != null || isBoundByLoads(callable);
                best = strategy;
                fewest = loads;
            }
        }
        return best;
    }

    /** Whether an entry's loads keep the first-level cache busy for a good part of its time. */
    static boolean isBoundByLoads(LoadedKernel.Callable callable) {
        return callable.entry().size(Size.LOADS) >= MANY_LOADS;
    }

    private static boolean marches(Strategy strategy) {
        return strategy == Strategy.STREAM || strategy == Strategy.VECTOR_SCATTER;
    }

    /** Cuts the first axis into as many runs as make the resident blocks finish soonest. */
    private Pass march(LoadedKernel.Callable callable, Box box) {
        Tiling single = across(callable, Boxes.with(box, 0, 0, 1));
        int planes = box.extent(0);
        int best = planes;
        long least = Long.MAX_VALUE;
        for (long waves = 1; waves <= MAX_WAVES; waves++) {
            long runs = Math.max(1, waves * callable.residentBlocks() / single.tiles()) << single.bits(0);
            int length = (int) ((planes - 1) / runs + 1);
            long blocks = (long) single.tiles() * ((((planes - 1) / length) >> single.bits(0)) + 1);
            long turns = ((blocks - 1) / callable.residentBlocks() + 1)
                    * (length + callable.entry().size(Size.LAG));
            if (turns < least) {
                least = turns;
                best = length;
            }
        }
        best = Windows.runLength(steering, best, planes, single.tiles());
        steering.took(Knob.PLANES, best);
        Windows runs = Windows.runs(box.lower(0), box.upper(0), best);
        Pass pass = across(callable, Boxes.with(box, 0, 0, runs.count())).pass();
        runs.describe(pass, 0);
        return pass.setSpace(box);
    }

    /** Near a square, since a block's threads share their neighbours' cells only within a plane. */
    private Tiling across(LoadedKernel.Callable callable, Box box) {
        Tiling tiling = new Tiling(callable, launch, box, true);
        int rowBits = tiling.snugBits(last, MARCH_ROW_BITS - 1, MARCH_ROW_BITS);
        tiling.grow(last, steering.bits(Knob.BLOCK_WIDTH, rowBits, tiling.freeBits()));
        for (int axis = 1; axis <= last; axis++) {
            tiling.grow(axis, tiling.freeBits());
        }
        tiling.finish();
        steering.took(Knob.BLOCK_WIDTH, 1 << tiling.bits(last));
        return tiling;
    }

    private boolean isWorthwhile(Strategy strategy, Box inner) {
        return inner.size() == space.size() || inner.size() >= (strategy.isForced(kernel) ? 1 : SPLIT_SIZE);
    }

    private List<Pass> withRim(Strategy strategy, Pass pass, Box inner) {
        strategy.report(kernel, launch);
        List<Pass> passes = new ArrayList<>();
        passes.add(pass);
        Box rest = space;
        for (int axis = 0; axis <= last; axis++) {
            for (Box slab : Boxes.sides(rest, inner, axis)) {
                passes.add(general(slab));
            }
            rest = Boxes.with(rest, axis, inner.lower(axis), inner.upper(axis));
        }
        return passes;
    }

    private Pass general(Box box) {
        return pass(kernel.get(Schedule.GENERAL), box, CELL_ROW_BITS);
    }

    private Pass pass(LoadedKernel.Callable callable, Box box, int rowBits) {
        return new BlockShape(kernel, callable, launch, box).pass(rowBits);
    }
}
