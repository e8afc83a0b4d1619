package dev.heddle.runtime.cpu.wavefront;

import dev.heddle.runtime.cpu.machine.Caches;
import dev.heddle.runtime.cpu.machine.CpuSettings;
import dev.heddle.runtime.cpu.machine.Runs;
import dev.heddle.runtime.cpu.machine.TileShape;
import dev.heddle.runtime.cpu.rows.Job;
import dev.heddle.runtime.cpu.rows.NativeEntry;
import dev.heddle.runtime.cpu.storage.HeapView;
import dev.heddle.runtime.cpu.timetile.SteeredTiles;
import dev.heddle.runtime.cpu.timetile.TileAxis;
import dev.heddle.runtime.cpu.timetile.TileSpace;
import dev.heddle.runtime.format.CpuModule;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.spi.cpu.TapLine;
import dev.heddle.runtime.tuning.Steering;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Chooses the tiles and parts of a {@link Wavefront}. */
public final class WavePlanner {
    /** The cells of a box, past which the call that computes it costs little. */
    private static final int BOX_CELLS = Integer.getInteger("BOX", 8192);

    /** Rows are cut and skewed by whole vectors of any type. */
    private static final int LINE_BYTES = 64;

    private static final int PARTS_PER_THREAD = 4;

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

    private final int lanes;
    private final int blockRows;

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
        int bytes = 0;
        for (int array = 0; array < job.arrays.length; array++) {
            boolean read = job.descriptor.arrays().get(array).access() != KernelDescriptor.Access.NONE;
            bytes += read && job.arrays[array].view().rank() == job.rank()
                    ? job.arrays[array].type().bytes()
                    : 0;
        }
        for (HeapView output : job.outputs) {
            bytes += output == null || job.inPlace ? 0 : output.type().bytes();
        }
        cellBytes = Math.max(1, bytes);
        NativeEntry vector = job.kernel.entry(CpuModule.Schedule.VECTOR);
        lanes = vector == null ? 1 : vector.lanes();
        blockRows = vector == null ? 1 : vector.rows();
    }

    public static WavePlan singleStep(Job job, int threads) {
        WavePlanner planner = new WavePlanner(job, threads, null);
        return planner.plan(planner.shapeOfOneStep());
    }

    public static WavePlan steps(Job job, int steps, int threads, CpuSettings settings, Steering steering) {
        CpuSettings asked = settings.orSchedule(steering.schedule());
        TileSpace states =
                steps < 2 || asked.schedule() == CpuSettings.Schedule.DIRECT ? null : TileSpace.ofStates(job);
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

    /** Bands of whole rows, narrow enough that the planes in reach stay in the second-level cache. */
    private TileShape shapeOfOneStep() {
        int planes = blockRows;
        for (TapLine line : job.kernel.lines()) {
            for (KernelDescriptor.Subscript subscript : line.outer()) {
                planes = Math.max(
                        planes, subscript.index() == streamed ? blockRows + 2 * Math.abs(subscript.offset()) : 0);
            }
        }
        int columns = job.space.extent(last);
        long rows = planes == blockRows
                ? Integer.MAX_VALUE
                : Long.getLong("BAND", Caches.NEAR_BYTES) / ((long) planes * columns * cellBytes);
        return new TileShape(1, partLength(1), (int) Math.max(8, rows), columns);
    }

    private TileShape shapeOfSteps(int steps) {
        if (Integer.getInteger("D", 0) > 0) {
            int d = Math.min(steps, Integer.getInteger("D"));
            return new TileShape(d, partLength(d), Integer.getInteger("R", 64), Integer.getInteger("C", 100000));
        } // TEMP
        int depth = Math.min(steps, 8);
        return new TileShape(depth, partLength(depth), 64, 1024);
    }

    /** As many parts for each thread as can be long beside their wedges, and at least one. */
    private int partLength(int depth) {
        int span = job.space.extent(streamed);
        long wedge = 2L * Math.max(1, skew(streamed)) * depth;
        long each =
                threads == 1 ? 1 : Math.max(1, Math.min(PARTS_PER_THREAD, span / (threads * PART_PER_WEDGE * wedge)));
        return (int) Runs.divideUp(span, threads * each);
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
                    : (int) Runs.divideUp(Integer.getInteger("BOX", BOX_CELLS), across * blockRows) * blockRows;
        }

        WaveAxis[] axes = new WaveAxis[job.rank()];
        int depth = shape.depth();
        long tasks = 1;
        for (int i = 0; i <= last; i++) {
            int axis = (streamed + i) % axes.length;
            long wanted = i == 0 && last > 0
                    ? Runs.divideUp(job.space.extent(axis), shape.planes())
                    : threads == 1 ? 1 : Runs.divideUp(depth == 1 ? (long) threads * PARTS_PER_THREAD : threads, tasks);
            axes[axis] = axis(axis, tiles[axis], wanted, depth);
            depth = Math.min(depth, axes[axis].deepest());
            tasks *= axes[axis].parts();
        }
        boolean streams = shape.depth() == 1 && !job.inPlace && Caches.isOutgrownBy(job.space.size(), cellBytes);
        return new WavePlan(axes, depth, threads, streams && !Boolean.getBoolean("NONT"));
    }

    /** It gets fewer parts than are wanted where those would be too short for the depth. */
    private WaveAxis axis(int axis, int tile, long wanted, int depth) {
        int unit = axis == last ? lanes : axis == streamed ? blockRows : 1;
        int lower = wraps[axis] ? 0 : job.space.lower(axis);
        int upper = wraps[axis] ? extents[axis] : job.space.upper(axis);
        // Columns are counted from a whole vector before the first, as rows are aligned.
        lower -= axis == last && lower > 0 ? lower % unit : 0;
        long least = Math.max(axis == last ? 16 * LINE_BYTES / cellBytes : 1, 2L * skew(axis) * (depth - 1));
        int parts =
                (int) Math.max(1, Math.min(wanted, (upper - lower) / unit / Math.max(1, Runs.divideUp(least, unit))));
        return parts == 1 && tile >= job.space.extent(axis)
                ? new WaveAxis(lower, upper, 0, false, 1, upper - lower, unit)
                : new WaveAxis(lower, upper, skew(axis), wraps[axis], parts, tile, unit);
    }
}
