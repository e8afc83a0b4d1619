package dev.heddle.runtime.gpu;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.format.GpuArgument.Kind;
import dev.heddle.runtime.format.GpuModule.Schedule;
import dev.heddle.runtime.format.GpuModule.Size;
import java.util.ArrayList;
import java.util.List;

/**
 * Picks a stencil's entry. The fast ones apply boundaries themselves, so as a rule one launch covers the index space. A
 * rim is left to the general entry only where taps may throw, or rows end in part of a vector.
 */
final class StencilPlan {
    /** Below this many elements, a launch for the rim costs more than a faster entry saves. */
    private static final long SPLIT_SIZE = 1 << 20;

    /** A warp along the row. */
    private static final int VECTOR_ROW_BITS = 5;

    /** As many bytes for 4-byte cells, so that few sectors are shared between blocks whatever the alignment. */
    private static final int CELL_ROW_BITS = 7;

    private final LoadedKernel kernel;
    private final Launch launch;
    private final Box space;
    private final int last;

    private StencilPlan(LoadedKernel kernel, Launch launch) {
        this.kernel = kernel;
        this.launch = launch;
        this.space = launch.space();
        this.last = space.rank() - 1;
    }

    static Plan of(LoadedKernel kernel, Launch launch) {
        return new Plan(new StencilPlan(kernel, launch).passes(), Plan.Partials.NONE);
    }

    private List<Pass> passes() {
        Box patchable = kernel.footprint().patchable(launch);
        LoadedKernel.Callable direct = kernel.find(Schedule.DIRECT);
        if (direct != null && !Strategy.GENERAL.isForced() && !Strategy.STRIDED.isForced()) {
            int vector = direct.entry().size(Size.VECTOR);
            int end = Footprint.outputsAreAligned(launch, 0, vector)
                    ? kernel.footprint().vectorEnd(launch, 0, vector) & -vector
                    : 0;
            Box inner = Boxes.with(patchable, last, patchable.lower(last), Math.min(end, patchable.upper(last)));
            if (isWorthwhile(Strategy.DIRECT, inner)) {
                int skipped = inner.lower(last) & (vector - 1);
                Box padded = Boxes.with(inner, last, inner.lower(last) - skipped, inner.upper(last));
                return withRim(
                        Strategy.DIRECT, pass(direct, padded, VECTOR_ROW_BITS).set(Kind.SKIPPED, skipped), inner);
            }
        }
        LoadedKernel.Callable strided = kernel.find(Schedule.STRIDED);
        if (strided != null && !Strategy.GENERAL.isForced() && isWorthwhile(Strategy.STRIDED, patchable)) {
            return withRim(Strategy.STRIDED, pass(strided, patchable, CELL_ROW_BITS), patchable);
        }
        Strategy.GENERAL.report(launch);
        return List.of(general(space));
    }

    private boolean isWorthwhile(Strategy strategy, Box inner) {
        return inner.size() == space.size() || inner.size() >= (strategy.isForced() ? 1 : SPLIT_SIZE);
    }

    private List<Pass> withRim(Strategy strategy, Pass pass, Box inner) {
        strategy.report(launch);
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

    /** The outer axes take turns, so that the block's threads find most of their neighbours' cells in the cache. */
    private Pass pass(LoadedKernel.Callable callable, Box box, int rowBits) {
        Tiling tiling =
                new Tiling(callable, launch, box, !callable.entry().slot().isEmpty());
        tiling.grow(last, tiling.snugBits(last, rowBits - 2, rowBits));
        for (int turn = tiling.freeBits(); turn > 0; turn--) {
            for (int axis = last - 1; axis >= 0; axis--) {
                tiling.grow(axis, 1);
            }
        }
        tiling.finish();
        return tiling.pass();
    }
}
