package dev.heddle.runtime.gpu.fold;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.format.Argument.Kind;
import dev.heddle.runtime.format.Argument.Mode;
import dev.heddle.runtime.format.Argument.Source;
import dev.heddle.runtime.format.GpuModule.Schedule;
import dev.heddle.runtime.format.GpuModule.Size;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.gpu.launch.LoadedKernel;
import dev.heddle.runtime.gpu.launch.Pass;
import dev.heddle.runtime.gpu.launch.Strategy;
import dev.heddle.runtime.gpu.launch.Tiling;
import dev.heddle.runtime.tuning.Knob;

/**
 * What one pass of a reduction, scan, histogram or scatter reads: the kernel's elements, or the results of the pass
 * before.
 *
 * @param start the cell of the partial results where the latter start
 */
record Stage(LoadedKernel kernel, LoadedKernel.Callable callable, Launch launch, Source source, Box box, long start) {
    /** The least that a tile takes of a long row, so that its totals stay few. */
    private static final int SMALL_SEGMENT_BITS = 5;

    /** Of ten bits: rows of 64 cells. */
    private static final double KEPT_ROW_SHARE = 0.6;

    /** What a kept row must leave of a tile, so that each pass has fewer totals than the one before. */
    private static final int LEAST_FOLDED_BITS = 2;

    static Stage first(LoadedKernel kernel, Schedule schedule, Launch launch) {
        LoadedKernel.Callable callable = kernel.get(schedule);
        boolean patches = !callable.entry().slot().isEmpty()
                && !Strategy.GENERAL.isForced(kernel)
                && kernel.footprint().patchable(launch).size() == launch.space().size();
        if (!patches) {
            Strategy.GENERAL.mention(launch);
        }
        return new Stage(kernel, callable, launch, patches ? Source.PATCHES : Source.ELEMENTS, launch.space(), 0);
    }

    /** The stage that reads partial results. */
    Stage next(Box results, long firstCell) {
        return new Stage(kernel, callable, launch, Source.PARTIALS, results, firstCell);
    }

    /** The first cell of the partial results that this stage does not read. */
    long end() {
        return source == Source.PARTIALS ? start + box.size() : 0;
    }

    /** Whether this pass can finish a reduction over all indices by itself. */
    boolean mayFinish() {
        return source != Source.PARTIALS && callable.entry().takes(Kind.TOTALS) && !kernel.needsSingleBlock();
    }

    boolean isFolded(int axis) {
        KernelDescriptor descriptor = launch.descriptor();
        return descriptor.indices().get(axis).folded()
                || descriptor.kind() == KernelDescriptor.Kind.HISTOGRAM
                || descriptor.kind() == KernelDescriptor.Kind.SCATTER;
    }

    /**
     * Fits a tile to the shape. The folded axes take its bits from the last to the first, after a kept row has had enough
     * for whole cache lines.
     *
     * @param anyOrder whether an axis may be folded before those after it are finished
     * @param maySplitRows whether to cut a row that fits a tile badly into smaller segments
     */
    Tiling tiling(boolean anyOrder, boolean maySplitRows) {
        return tiling(anyOrder, maySplitRows, 0);
    }

    /** For a scan along the first axis that takes carries even where one tile covers that. */
    Tiling carriedTiling() {
        return tiling(false, false, leastFoldedBits());
    }

    /** A scan has room for one carry a thread, so a tile must have no more segments than threads. */
    private int leastFoldedBits() {
        boolean carries = callable.entry().schedule() == Schedule.SCAN;
        return Math.max(
                LEAST_FOLDED_BITS, carries ? Tiling.log2(callable.entry().size(Size.SLOTS_PER_THREAD)) : 0);
    }

    private Tiling tiling(boolean anyOrder, boolean maySplitRows, int leastFirstBits) {
        Tiling tiling = new Tiling(callable, launch, box, source == Source.PATCHES);
        if (source == Source.ELEMENTS && callable.entry().takes(Kind.ACTIVE)) {
            tiling.spread(kernel.multiprocessors(), SMALL_SEGMENT_BITS);
        }
        int all = tiling.freeBits();
        int row = box.rank() - 1;
        if (source == Source.PATCHES && !isFolded(row)) {
            tiling.pad(row, Tiling.log2(callable.entry().size(Size.VECTOR)));
        }
        while (row > 0 && box.extent(row) == 1) {
            row--;
        }
        int rowBits = all;
        if (!isFolded(row)) {
            int kept = (int) (all * KEPT_ROW_SHARE);
            if (source != Source.PARTIALS) {
                kept = kernel.steering().bits(Knob.SEGMENT, kept, all - leastFoldedBits());
                kernel.steering().took(Knob.SEGMENT, 1 << kept);
            }
            tiling.grow(row, kept - (all - tiling.freeBits()));
        } else if (Strategy.SMALL_SEGMENTS.isForced(kernel)) {
            rowBits = SMALL_SEGMENT_BITS;
        } else if (maySplitRows
                && source != Source.PARTIALS
                && !mayFinish()
                && !Strategy.LARGE_SEGMENTS.isForced(kernel)) {
            int snug = tiling.snugBits(row, SMALL_SEGMENT_BITS, Math.min(all, tiling.coveringBits(row)));
            rowBits = Math.max(SMALL_SEGMENT_BITS, snug);
        }
        if (isFolded(row) && source != Source.PARTIALS && maySplitRows) {
            rowBits = Math.max(SMALL_SEGMENT_BITS, kernel.steering().bits(Knob.SEGMENT, rowBits, all));
            kernel.steering()
                    .took(Knob.SEGMENT, 1 << Math.max(SMALL_SEGMENT_BITS, Math.min(rowBits, tiling.coveringBits(row))));
        }
        for (int axis = box.rank() - 1; axis >= 0; axis--) {
            if (isFolded(axis)) {
                tiling.fold(axis);
                tiling.grow(axis, axis == row ? rowBits : all);
                if (axis == row && Strategy.LARGE_SEGMENTS.isForced(kernel) && source != Source.PARTIALS) {
                    tiling.pad(axis, all);
                }
                if (!anyOrder && tiling.tiles(axis) > 1) {
                    break;
                }
            }
        }
        tiling.pad(0, Math.max(0, leastFirstBits - tiling.bits(0)));
        for (int axis = box.rank() - 1; axis >= 0; axis--) {
            tiling.grow(axis, axis == row ? 0 : all);
        }
        tiling.finish();
        if (source != Source.PARTIALS) {
            (!isFolded(row)
                            ? Strategy.OUTER_AXIS
                            : tiling.bits(row) < all ? Strategy.SMALL_SEGMENTS : Strategy.LARGE_SEGMENTS)
                    .mention(launch);
        }
        return tiling;
    }

    /** A pass that reads this stage, with one block a tile. */
    Pass pass(Tiling tiling, Mode mode) {
        Pass pass = tiling.pass()
                .set(source)
                .set(mode)
                .set(Kind.PARTIALS_READ, start)
                .set(Kind.PARTIALS_WRITTEN, end());
        if (source == Source.PATCHES) {
            int column = box.lower(box.rank() - 1);
            pass.set(
                    Kind.VECTOR_END,
                    kernel.footprint()
                            .vectorEnd(launch, column, callable.entry().size(Size.VECTOR)));
        }
        return pass;
    }
}
