package dev.heddle.runtime.gpu.stencil;

import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.format.Argument.Kind;
import dev.heddle.runtime.format.GpuModule.Fusion;
import dev.heddle.runtime.gpu.launch.LoadedKernel;
import dev.heddle.runtime.gpu.launch.Pass;
import dev.heddle.runtime.gpu.launch.Tiling;
import dev.heddle.runtime.tuning.Knob;
import dev.heddle.runtime.tuning.Steering;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Overlapping tiles along one axis, which share out a range of cells to write. Each holds its own cells and a halo on
 * both sides, but needs none beyond an edge that is not periodic.
 *
 * @param firstEnd where the first one's own cells end
 * @param lastFrom where the last one's start
 */
record Windows(int count, int stride, int firstOrigin, int firstEnd, int lastOrigin, int lastFrom) {
    /** The cells from {@code lower} to {@code upper} of an axis with {@code extent} in all. */
    record Range(int lower, int upper, int extent, boolean periodic) {
        static Range of(Launch launch, Fusion fusion, int axis) {
            return new Range(
                    launch.space().lower(axis),
                    launch.space().upper(axis),
                    launch.arrays().get(fusion.arrays().get(0)).extent(axis),
                    fusion.periodic().contains(axis));
        }
    }

    static Windows single(int origin, int lower) {
        return new Windows(1, 0, origin, lower, origin, lower);
    }

    /** Runs of one length, or shorter at the end, with no halo. */
    static Windows runs(int lower, int upper, int length) {
        int count = (upper - lower - 1) / length + 1;
        int lastFrom = lower + (count - 1) * length;
        return new Windows(count, length, lower, lower + length, lastFrom, lastFrom);
    }

    /** The length of runs along an extent: the one that is asked for, or the planner's own. */
    static int runLength(Steering steering, int own, int extent, long tilesAcross) {
        if (!steering.sets(Knob.PLANES)) {
            return own;
        }
        long runs = (extent - 1) / steering.size(Knob.PLANES, own, Integer.MAX_VALUE) + 1L;
        return (int) ((extent - 1) / Math.min(runs, Tiling.MAX_TILES / tilesAcross) + 1);
    }

    /**
     * Covers a range with windows that are made of patches, so that no edge within a window's halo runs through a patch.
     * Where the extent is no multiple of the patch, that takes one window in line with each edge.
     *
     * @param patch a power of two that divides {@code size} and twice the halo
     * @return null if the range is too short for that, or the halo too wide
     */
    static @Nullable Windows cover(Range range, int size, int halo, int patch) {
        int lower = range.lower();
        int start = (lower - halo) & -patch;
        int first = range.periodic() ? start : Math.max(0, start);
        boolean passesEnd = range.upper() + halo > range.extent();
        int end = passesEnd
                ? range.extent() + (range.periodic() ? roundUp(halo, patch) : 0)
                : roundUp(range.upper() + halo, patch);
        boolean ragged = passesEnd && range.extent() % patch != 0;
        if (!ragged && end - first <= size) {
            return single(first, lower);
        }
        int lastOrigin = end - size;
        int lastFrom = Math.min(range.upper(), Math.max(lastOrigin + halo, ragged ? halo : 0));
        int stride = size - 2 * halo;
        if (lastFrom <= lower && lastOrigin + halo <= lower && halo <= lower) {
            return single(lastOrigin, lower);
        } else if (stride <= 0 || lastFrom <= lower || (ragged && lastFrom + halo > range.extent())) {
            return null;
        }
        int firstEnd = first + halo + stride;
        int between = (Math.max(0, lastFrom - firstEnd) + stride - 1) / stride;
        return new Windows(between + 2, stride, first, firstEnd, lastOrigin, lastFrom);
    }

    static int roundUp(int value, int powerOfTwo) {
        return (value + powerOfTwo - 1) & -powerOfTwo;
    }

    static long tiles(List<Windows> axes) {
        long tiles = 1;
        for (Windows windows : axes) {
            tiles *= windows.count();
        }
        return tiles;
    }

    /** A pass with one block for each combination of windows. */
    static Pass pass(LoadedKernel.Callable callable, Launch launch, List<Windows> axes) {
        int tiles = Math.toIntExact(tiles(axes));
        Pass pass = new Pass(callable, launch).spread(tiles, tiles).setSpace(launch.space());
        for (int axis = 0; axis < axes.size(); axis++) {
            axes.get(axis).describe(pass.set(Kind.TILES, axis, axes.get(axis).count()), axis);
        }
        return pass;
    }

    void describe(Pass pass, int axis) {
        pass.set(Kind.WINDOW_STRIDE, axis, stride)
                .set(Kind.FIRST_ORIGIN, axis, firstOrigin)
                .set(Kind.FIRST_END, axis, firstEnd)
                .set(Kind.LAST_ORIGIN, axis, lastOrigin)
                .set(Kind.LAST_FROM, axis, lastFrom);
    }
}
