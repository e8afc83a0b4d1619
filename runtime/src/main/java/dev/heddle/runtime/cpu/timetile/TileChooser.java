package dev.heddle.runtime.cpu.timetile;

import dev.heddle.runtime.cpu.machine.Caches;
import dev.heddle.runtime.cpu.machine.CpuSettings;
import dev.heddle.runtime.cpu.machine.Runs;
import dev.heddle.runtime.cpu.machine.TileShape;
import dev.heddle.runtime.cpu.rows.Job;
import dev.heddle.runtime.cpu.rows.ShortRows;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.spi.cpu.RowKernel;
import dev.heddle.runtime.spi.cpu.Scratch;
import dev.heddle.runtime.spi.cpu.TapLine;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Picks the time tile with the least estimated cost. A deeper tile goes to memory less often, but computes more of its
 * neighbours' cells and needs more cache. Interleaved rows make a step cheaper and a trip to memory dearer.
 *
 * <p>Costs are in cycles, as measured on a Zen 4 core.
 */
final class TileChooser {
    /** Longer rows gain nothing more. */
    private static final int ROW_BYTES = 8192;

    /** Columns are cut at multiples of this, so that every tile starts on a vector. */
    private static final int COLUMN_UNIT = 64;

    // For 64 bytes of cells.
    private static final double PER_TAP = 1.3;
    private static final double PER_TAP_INTERLEAVED = 1.1;

    private static final double PER_SHIFTED_COPY = 5;
    private static final double PER_LINE = 1.7;

    private static final double PER_ROW = 60;
    private static final double PER_ROW_JOINED = 400;
    private static final double PER_LINE_BOUND = 60;
    private static final double PER_RUN_MOVED = 500;
    private static final double PER_BYTE_MOVED = 0.36;
    private static final double PER_CELL_INTERLEAVED = 2.5;

    private final Job job;
    private final TileSpace space;
    private final int steps;
    private final int threads;
    private int shiftedTaps;
    private int widestCell;

    private TileChooser(Job job, TileSpace space, int steps, int threads) {
        this.job = job;
        this.space = space;
        this.steps = steps;
        this.threads = threads;
        for (KernelDescriptor.Tap tap : job.descriptor.taps()) {
            shiftedTaps += TapLine.offset(tap) == 0 ? 0 : 1;
        }
        for (TileSpace.Field field : space.fields()) {
            widestCell = Math.max(widestCell, field.type().bytes());
        }
    }

    /** The plan for a launch, or null if each step has to be, or is best as, a pass of its own. */
    static @Nullable TilePlan choose(Job job, int steps, int threads, CpuSettings settings) {
        // A tile binds each row by itself, where a pass takes short rows in blocks.
        boolean direct = settings.schedule() == CpuSettings.Schedule.DIRECT
                || (ShortRows.suit(job) && !settings.forcesTimeTiles());
        TileSpace space = steps < 2 || direct ? null : TileSpace.of(job, steps);
        return space == null ? null : new TileChooser(job, space, steps, threads).cheapest(settings);
    }

    private @Nullable TilePlan cheapest(CpuSettings settings) {
        boolean asked = settings.schedule() == CpuSettings.Schedule.INTERLEAVED;
        RowKernel interleaved = space.placeless() ? job.kernel.interleaved() : null;
        boolean forced = settings.forcesTimeTiles();
        List<TilePlan> plans = new ArrayList<>();
        if (interleaved != null && settings.schedule() != CpuSettings.Schedule.TEMPORAL) {
            addPlans(plans, interleaved.lanes(), settings.tile());
        }
        if (plans.isEmpty() || !asked) {
            addPlans(plans, 1, settings.tile());
        }
        TilePlan best = null;
        double least = forced ? Double.POSITIVE_INFINITY : costOfPasses();
        for (TilePlan plan : plans) {
            double cost = cost(plan);
            if (cost < least) {
                best = plan;
                least = cost;
            }
        }
        return best;
    }

    private void addPlans(List<TilePlan> plans, int lanes, @Nullable TileShape forced) {
        int widest = Math.min(Scratch.MAX_RUN * 3 / 4, ROW_BYTES / widestCell);
        for (int passes = (int) Runs.divideUp(steps, TileShape.MAX_DEPTH), depth = steps + 1;
                depth > 2;
                passes += 1 + passes / 4) {
            depth = (int) Runs.divideUp(steps, passes);
            for (int columns = widest; columns >= widest / 8; columns /= 2) {
                TilePlan plan = forced == null
                        ? largest(
                                depth,
                                (int) Runs.divideUp(evenly(space.x().span(), columns), COLUMN_UNIT) * COLUMN_UNIT,
                                lanes)
                        : TilePlan.fitted(space, forced, lanes);
                if (plan != null && plan.fitsRows()) {
                    plans.add(plan);
                }
            }
        }
    }

    /** The tile of this depth with the most rows that the cache holds, cut so that all threads get equal shares. */
    private @Nullable TilePlan largest(int depth, int columns, int lanes) {
        TileAxis y = space.y();
        int planes = space.z().span();
        long held = Caches.BYTES_PER_THREAD
                        / TilePlan.fitted(space, new TileShape(depth, planes, 1, columns), lanes)
                                .bytesPerRow()
                - 2L * y.reach();
        long rows = held >= y.extent() && y.isWhole() ? y.extent() : held - 2L * depth * y.reach();
        if (rows < 1) {
            return null;
        }
        TileShape column = new TileShape(depth, planes, evenly(y.span(), (int) rows), columns);
        long across = TilePlan.fitted(space, column, lanes).tilesAcross();
        int cuts = 1;
        while (across * cuts % threads != 0 && across * cuts < 8L * threads) {
            cuts++;
        }
        return TilePlan.fitted(
                space, new TileShape(depth, (int) Runs.divideUp(planes, cuts), column.rows(), columns), lanes);
    }

    /** For one cell and step. */
    private double cost(TilePlan plan) {
        boolean interleaved = plan.lanes() > 1;
        int columns = plan.shape().columns();
        double extra =
                (interleaved ? PER_CELL_INTERLEAVED : 0) + (columns < space.x().span() ? PER_RUN_MOVED / columns : 0);
        double trip = 0;
        for (TileSpace.Field field : space.fields()) {
            trip += (plan.overlap() + (field.result() >= 0 ? 1 : 0))
                    * (PER_BYTE_MOVED * field.type().bytes() + extra);
        }
        double perRow = (space.placeless()
                        ? PER_ROW
                        : PER_LINE_BOUND / 2 * (4 + job.kernel.lines().size()))
                + (interleaved ? PER_ROW_JOINED : 0);
        double idle = Math.max(1, (double) threads / plan.tiles());
        return idle
                * (plan.redundancy() * (work(interleaved) + perRow / columns)
                        + trip / plan.shape().depth());
    }

    /** A plain pass computes while it waits for memory, unless the grid stays in cache. */
    private double costOfPasses() {
        double bytes = 0;
        for (TileSpace.Field field : space.fields()) {
            bytes += (field.result() >= 0 ? 2 : 1) * field.type().bytes();
        }
        double perRow = PER_LINE_BOUND * (5 + job.kernel.lines().size());
        // Its loads are seldom aligned, and planes a power of two apart compete for the cache.
        return 1.3 * work(false) + perRow / Math.min(Scratch.MAX_RUN, space.x().span()) + 0.7 * PER_BYTE_MOVED * bytes;
    }

    private double work(boolean interleaved) {
        int taps = job.descriptor.taps().size();

        double loads = interleaved ? PER_TAP_INTERLEAVED * taps : PER_TAP * taps + PER_SHIFTED_COPY * shiftedTaps;
        return (loads + PER_LINE * job.kernel.lines().size()) * widestCell / 64;
    }

    /** The size of the fewest equal parts that are no larger than {@code most}. */
    private static int evenly(int total, int most) {
        return (int) Runs.divideUp(total, Runs.divideUp(total, most));
    }
}
