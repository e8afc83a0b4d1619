package dev.heddle.runtime.cpu;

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
    /** The rows of one step should stay in the first-level cache. */
    private static final int ROW_BYTES = 8192;

    private static final double PER_TAP = 1.3;
    private static final double PER_SHIFTED_TAP = 2.2;
    private static final double PER_ROW = 60;
    private static final double PER_BYTE_MOVED = 0.3;
    private static final double PER_CELL_INTERLEAVED = 0.9;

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
        TileSpace space = steps < 2 || settings.schedule() == CpuSettings.Schedule.DIRECT ? null : TileSpace.of(job);
        return space == null ? null : new TileChooser(job, space, steps, threads).cheapest(settings);
    }

    private @Nullable TilePlan cheapest(CpuSettings settings) {
        RowKernel interleaved = space.placeless() ? job.kernel.interleaved() : null;
        boolean forced = settings.tile() != null || settings.schedule() != CpuSettings.Schedule.CHOSEN;
        List<TilePlan> plans = new ArrayList<>();
        if (interleaved != null && settings.schedule() != CpuSettings.Schedule.TEMPORAL) {
            addPlans(plans, interleaved.lanes(), settings.tile());
        }
        if (plans.isEmpty() || settings.schedule() != CpuSettings.Schedule.INTERLEAVED) {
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
                        ? largest(depth, evenly(space.x().span(), columns), lanes)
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
        double extra = interleaved ? PER_CELL_INTERLEAVED : 0;
        double trip = 0;
        for (TileSpace.Field field : space.fields()) {
            trip += (plan.overlap() + (field.result() >= 0 ? 1 : 0))
                    * (PER_BYTE_MOVED * field.type().bytes() + extra);
        }
        double perRow = PER_ROW * ((space.placeless() ? 1 : 3) + (interleaved ? 1 : 0));
        double idle = Math.max(1, (double) threads / plan.tiles());
        return idle
                * (plan.redundancy()
                                * (work(interleaved) + perRow / plan.shape().columns())
                        + trip / plan.shape().depth());
    }

    /** A plain pass computes while it waits for memory, unless the grid stays in cache. */
    private double costOfPasses() {
        double bytes = 0;
        for (TileSpace.Field field : space.fields()) {
            bytes += (field.result() >= 0 ? 2 : 1) * field.type().bytes();
        }
        return work(false) + 8 * PER_ROW / Math.min(Scratch.MAX_RUN, space.x().span()) + PER_BYTE_MOVED * bytes / 2;
    }

    private double work(boolean interleaved) {
        double perShifted = interleaved ? 0 : PER_SHIFTED_TAP * (job.kernel.isVectorised() ? 1 : 3);
        return (PER_TAP * job.descriptor.taps().size() + perShifted * shiftedTaps) * widestCell / 64;
    }

    /** The size of the fewest equal parts that are no larger than {@code most}. */
    private static int evenly(int total, int most) {
        return (int) Runs.divideUp(total, Runs.divideUp(total, most));
    }
}
