package dev.heddle.runtime.cpu.wavefront;

import dev.heddle.runtime.cpu.machine.Caches;
import dev.heddle.runtime.cpu.machine.CpuSettings;
import dev.heddle.runtime.cpu.machine.Runs;
import dev.heddle.runtime.cpu.machine.TileShape;
import dev.heddle.runtime.cpu.rows.Effort;
import dev.heddle.runtime.cpu.rows.Job;
import dev.heddle.runtime.cpu.timetile.SteeredTiles;
import dev.heddle.runtime.cpu.timetile.TileAxis;
import dev.heddle.runtime.cpu.timetile.TileSpace;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.spi.cpu.TapLine;
import dev.heddle.runtime.tuning.Steering;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Chooses the tiles and parts of a {@link Wavefront}. */
public final class WavePlanner {
    /** Of a box, past which the call that computes it costs little. */
    private static final int BOX_BYTES = 256 << 10;

    /** Rows are not shared among threads in runs shorter than this, counting all grids. */
    private static final int LEAST_RUN_BYTES = 8 << 10;

    /** Nor are they cut into tiles shorter than this. */
    private static final int LONG_RUN_BYTES = 32 << 10;

    private static final int LEAST_BAND_ROWS = 16;

    /** How far the last step of a pass lies behind the first. On Zen 3, more gained nothing. */
    private static final int LAG_OF_ROWS = 32;

    private static final int LAG_OF_PLANES = 8;

    private static final int PARTS_PER_THREAD = 4;

    private static final int UNEVEN_PARTS_PER_THREAD = 8;

    /** A part should be this many times as long as its wedges are wide, since those are read from memory again. */
    private static final int PART_PER_WEDGE = 8;

    private final Job job;
    private final int threads;
    private final int last;
    private final int streamed;

    /** Per axis: how far a step reads the states, and whether they wrap. */
    private final int[] reach;

    private final boolean[] wraps;
    private final int[] extents;

    /** Of all grids that a step touches. */
    private final int cellBytes;

    /** How far a tap, or any read of a state, reaches along the streamed axis. */
    private final int planesInReach;

    private final int lanes;
    private final int blockRows;

    /** Whether it is one step of elements that may differ in cost, so that threads need many parts to end together. */
    private final boolean uneven;

    private WavePlanner(Job job, int threads, @Nullable TileSpace states) {
        this.job = job;
        this.threads = threads;
        last = job.rank() - 1;
        streamed = WavePlan.streamed(job.rank());
        reach = new int[job.rank()];
        wraps = new boolean[job.rank()];
        extents = new int[job.rank()];
        for (TileAxis axis : states == null ? List.<TileAxis>of() : List.of(states.z(), states.y(), states.x())) {
            if (axis.index() >= 0) {
                reach[axis.index()] = axis.reach();
                wraps[axis.index()] = axis.wraps();
                extents[axis.index()] = axis.extent();
            }
        }
        int furthest = reach[streamed];
        for (TapLine line : job.kernel.lines()) {
            for (KernelDescriptor.Subscript subscript : line.outer()) {
                furthest = Math.max(furthest, subscript.index() == streamed ? Math.abs(subscript.offset()) : 0);
            }
        }
        planesInReach = furthest;
        cellBytes = job.cellBytes();
        lanes = job.unit(last);
        blockRows = last == 0 ? 1 : job.unit(streamed);
        uneven = states == null && Effort.loops(job);
    }

    public static WavePlan singleStep(Job job, int threads) {
        WavePlanner planner = new WavePlanner(job, threads, null);
        return planner.plan(planner.shapeOfOneStep());
    }

    public static WavePlan steps(Job job, int steps, int threads, CpuSettings settings, Steering steering) {
        CpuSettings asked = settings.orSchedule(steering.schedule());
        TileSpace states =
                steps < 2 || asked.schedule() == CpuSettings.Schedule.DIRECT ? null : TileSpace.ofStates(job, steps);
        if (states == null) {
            return singleStep(job, threads);
        }
        WavePlanner planner = new WavePlanner(job, threads, states);
        TileShape own = settings.tile() != null ? settings.tile() : planner.shapeOfSteps(steps);
        if (own.depth() == 1 && !asked.forcesTimeTiles()) {
            return singleStep(job, threads);
        }
        TileShape shape = SteeredTiles.sized(own, states, steps, steering);
        WavePlan plan = planner.plan(shape);
        SteeredTiles.report(
                asked.schedule() == CpuSettings.Schedule.INTERLEAVED,
                shape.withDepth(plan.depth()),
                job.rank(),
                steering);
        return plan;
    }

    /** Bands of whole rows, narrow enough that the planes in reach stay in cache. */
    private TileShape shapeOfOneStep() {
        int columns = job.space.extent(last);
        long planeBytes = Caches.BYTES_PER_THREAD / 4 / (blockRows + 2L * planesInReach);
        long rows = rereadsPlanes() ? Math.max(LEAST_BAND_ROWS, planeBytes / columns / cellBytes) : Integer.MAX_VALUE;
        return new TileShape(1, partLength(1), (int) rows, columns);
    }

    /** Whether some array is tapped in several planes. A lattice that streams each component from one plane is not. */
    private boolean rereadsPlanes() {
        Integer[] planes = new Integer[job.arrays.length];
        for (TapLine line : job.kernel.lines()) {
            for (KernelDescriptor.Subscript subscript : line.outer()) {
                Integer earlier = planes[line.array()];
                if (subscript.index() == streamed && earlier != null && earlier != subscript.offset()) {
                    return true;
                } else if (subscript.index() == streamed) {
                    planes[line.array()] = subscript.offset();
                }
            }
        }
        return false;
    }

    /** Whole rows, unless they are very long: the hardware prefetches those best, and they use all of the caches' sets. */
    private TileShape shapeOfSteps(int steps) {
        int furthest = Math.max(1, last == 2 ? Math.max(reach[0], reach[1]) : reach[0]);
        int depth = Math.min(
                steps,
                last == 2
                        ? Math.max(1, LAG_OF_PLANES / furthest)
                        : Math.max(2, LAG_OF_ROWS / (last == 0 ? 1 : furthest)));
        while (depth > 1 && mostParts(depth) < threads) {
            depth /= 2;
        }
        if (last == 2 && depth == 2 && furthest > 2 && !job.inPlace) {
            // Two steps to a pass save no more than stores that bypass the caches do.
            depth = 1;
        }
        if (last == 0) {
            return new TileShape(depth, 1, 1, BOX_BYTES / 2 / cellBytes);
        }
        long planes = (depth + 2L) * reach[0] + blockRows;
        long cells = Caches.BYTES_PER_THREAD / 2 / cellBytes / planes;
        int columns = evenly(
                job.space.extent(last),
                Math.max(LONG_RUN_BYTES / cellBytes, last == 2 ? cells / LEAST_BAND_ROWS : cells),
                lanes);
        int rows = last == 2
                ? evenly(job.space.extent(1) + depth * reach[1], Math.max(2 * LEAST_BAND_ROWS, cells / columns), 1)
                : 1;
        return new TileShape(depth, partLength(depth), rows, columns);
    }

    /** How many parts there can be that are twice as long as their wedges are wide. */
    private long mostParts(int depth) {
        double parts = 1;
        for (int axis = 0; axis <= last; axis++) {
            parts *= Math.max(1, job.space.extent(axis) / Math.max(leastPart(axis), 4L * skew(axis) * depth));
        }
        return (long) parts;
    }

    private int leastPart(int axis) {
        return axis == last ? Math.max(1, Math.min(Effort.grain(job), LEAST_RUN_BYTES / cellBytes)) : 1;
    }

    /** The size of the fewest equal parts that are about as large as that at most, in whole units. */
    private static int evenly(int total, long most, int unit) {
        return (int) Math.min(total, Runs.divideUp(Runs.divideUp(total, Runs.divideUp(total, most)), unit) * unit);
    }

    /** As many parts for each thread as can be long beside their wedges, and at least one. */
    private int partLength(int depth) {
        int span = job.space.extent(streamed);
        long wedge = 2L * Math.max(1, planesInReach) * depth;
        long each =
                threads == 1 ? 1 : Math.max(1, Math.min(PARTS_PER_THREAD, span / (wedge * threads * PART_PER_WEDGE)));
        return (int) Runs.divideUp(span, threads * (uneven && threads > 1 ? UNEVEN_PARTS_PER_THREAD : each));
    }

    private int skew(int axis) {
        return axis == last ? (int) Runs.divideUp(reach[axis], lanes) * lanes : reach[axis];
    }

    /** The plan with tiles of this shape, and with as much of its depth as the parts allow. */
    private WavePlan plan(TileShape shape) {
        int[] tiles = new int[job.rank()];
        Arrays.fill(tiles, 1);
        if (last >= 2) {
            tiles[last - 1] = shape.rows();
        }
        tiles[last] = shape.columns();
        long across = 1;
        for (int axis = streamed + 1; axis <= last; axis++) {
            across *= Math.min(tiles[axis], job.space.extent(axis));
        }
        if (last > 0) {
            tiles[streamed] = shape.depth() == 1
                    ? Integer.MAX_VALUE
                    : (int) Runs.divideUp(BOX_BYTES / cellBytes, across * blockRows) * blockRows;
        }

        WaveAxis[] axes = new WaveAxis[job.rank()];
        int depth = shape.depth();
        long tasks = 1;
        for (int i = 0; i <= last; i++) {
            int axis = (streamed + i) % axes.length;
            long wanted = i == 0 && last > 0
                    ? Runs.divideUp(job.space.extent(axis), shape.planes())
                    : threads == 1
                            ? 1
                            : Runs.divideUp(
                                    (long) threads
                                            * (uneven ? UNEVEN_PARTS_PER_THREAD : last == 0 ? PARTS_PER_THREAD : 1),
                                    tasks);
            axes[axis] = axis(axis, depth == 1 ? Math.max(tiles[axis], job.unit(axis)) : tiles[axis], wanted, depth);
            depth = Math.min(depth, axes[axis].deepest());
            tasks *= axes[axis].parts();
        }
        boolean streams = shape.depth() == 1 && !job.foldsInLanes() && job.outgrowsCaches();
        return new WavePlan(axes, depth, threads, streams);
    }

    /** It gets fewer parts than are wanted where those would be too short for the depth. */
    private WaveAxis axis(int axis, int tile, long wanted, int depth) {
        int unit = job.unit(axis);
        int lower = wraps[axis] ? 0 : job.space.lower(axis);
        int upper = wraps[axis] ? extents[axis] : job.space.upper(axis);
        // Columns are counted from a whole vector before the first, as rows are aligned.
        lower -= axis == last && lower > 0 && !job.folds(axis) ? lower % unit : 0;
        long least = Math.max(leastPart(axis), 2L * skew(axis) * (depth - 1));
        int parts =
                (int) Math.max(1, Math.min(wanted, (upper - lower) / unit / Math.max(1, Runs.divideUp(least, unit))));
        return parts == 1 && tile >= job.space.extent(axis)
                ? new WaveAxis(lower, upper, 0, false, 1, upper - lower, unit)
                : new WaveAxis(lower, upper, skew(axis), wraps[axis], parts, tile, unit);
    }
}
