package dev.heddle.runtime.cpu.timetile;

import dev.heddle.runtime.cpu.machine.CpuSettings;
import dev.heddle.runtime.cpu.machine.Runs;
import dev.heddle.runtime.cpu.machine.TileShape;
import dev.heddle.runtime.cpu.rows.Job;
import dev.heddle.runtime.spi.cpu.Scratch;
import dev.heddle.runtime.tuning.Knob;
import dev.heddle.runtime.tuning.Steering;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lets tuning overrule the choice of a time tile. */
public final class SteeredTiles {
    public static final List<String> SCHEDULES = List.of("direct", "temporal", "interleaved");

    /** A thread's rings are meant for its caches, and must not exhaust the heap. */
    private static final long MOST_RING_BYTES = 32 << 20;

    private SteeredTiles() {}

    /** Null for one pass a step. */
    public static @Nullable TilePlan plan(Job job, int steps, int threads, CpuSettings settings, Steering steering) {
        TilePlan own = TileChooser.choose(job, steps, threads, settings.orSchedule(steering.schedule()));
        if (own == null) {
            return null;
        }
        TilePlan plan = resized(own, steps, steering);
        report(plan.lanes() > 1, plan.shape(), job.rank(), steering);
        return plan;
    }

    /** Tells tuning which tile a launch took. */
    public static void report(boolean interleaved, TileShape shape, int rank, Steering steering) {
        steering.took(interleaved ? "interleaved" : "temporal");
        steering.took(Knob.DEPTH, shape.depth());
        steering.took(Knob.COLUMNS, shape.columns());
        if (rank > 1) {
            steering.took(Knob.PLANES, shape.planes());
        }
        if (rank > 2) {
            steering.took(Knob.ROWS, shape.rows());
        }
    }

    /** A tile with the sizes that tuning asks for in place of its own. */
    public static TileShape sized(TileShape own, TileSpace space, int steps, Steering steering) {
        return new TileShape(
                size(steering, Knob.DEPTH, own.depth(), TileShape.MAX_DEPTH, steps),
                size(
                        steering,
                        Knob.PLANES,
                        own.planes(),
                        Integer.MAX_VALUE,
                        space.z().span()),
                size(
                        steering,
                        Knob.ROWS,
                        own.rows(),
                        Integer.MAX_VALUE,
                        space.y().span()),
                size(
                        steering,
                        Knob.COLUMNS,
                        own.columns(),
                        Integer.MAX_VALUE,
                        space.x().span()));
    }

    private static TilePlan resized(TilePlan own, int steps, Steering steering) {
        TileSpace space = own.space();
        TileShape shape = own.shape();
        TileShape wanted = sized(shape, space, steps, steering);
        TilePlan plan = TilePlan.fitted(space, wanted, own.lanes());
        if (plan.shape().equals(shape)) {
            return own;
        } else if (!plan.fitsRows()) {
            steering.refuse("a tile's row and its halo may have " + Scratch.MAX_RUN + " cells, and the halo "
                    + RingMemory.MAX_MARGIN / own.lanes() + " a step");
            return own;
        } else if (plan.bytesPerRow() * plan.ringRows() > MOST_RING_BYTES) {
            steering.refuse("a tile may take " + (MOST_RING_BYTES >> 20) + " MiB");
            return own;
        }
        return plan;
    }

    /** A size that is asked for becomes that of the fewest equal parts that are no larger. */
    private static int size(Steering steering, Knob knob, int own, int limit, int total) {
        return steering.sets(knob)
                ? (int) Runs.divideUp(total, Runs.divideUp(total, steering.size(knob, own, limit)))
                : own;
    }
}
