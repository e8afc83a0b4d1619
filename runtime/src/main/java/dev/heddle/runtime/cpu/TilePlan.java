package dev.heddle.runtime.cpu;

import dev.heddle.annotations.Edge;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.format.KernelDescriptor.Access;
import dev.heddle.runtime.format.KernelDescriptor.Subscript;
import dev.heddle.runtime.spi.cpu.CacheLines;
import dev.heddle.runtime.spi.cpu.Scratch;
import dev.heddle.runtime.spi.cpu.TapLine;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * How {@code Steps} cuts an index space into time tiles. A deeper tile goes to memory less often, but computes more of
 * its neighbours' cells and needs more cache; the plan is the shape with the least estimated cost that fits.
 */
record TilePlan(TileAxis z, TileAxis y, TileAxis x, TileShape shape, int threads) {
    /** What a tile's rings may take: most of a core's second-level cache. */
    private static final long CACHE_BYTES = Long.getLong("x.cache", 768) << 10;

    /** The rows of one step should stay in the first-level cache. */
    private static final int ROW_BYTES = Integer.getInteger("x.row", 4096);

    /** A cell's trip to memory and back, in the time of one tap. */
    private static final double MEMORY_COST = 30;

    /** The plan for a launch, or null if each step has to be, or is best as, a pass of its own. */
    static @Nullable TilePlan of(Job job, int steps, Workers workers, @Nullable TileShape forced) {
        int rank = job.rank();
        if (steps < 2 || rank > 3 || job.tapsNothing || !statesAreLocal(job)) {
            return null;
        }
        TileAxis z = rank >= 2 ? axis(job, 0) : TileAxis.ABSENT;
        TileAxis y = rank == 3 ? axis(job, 1) : TileAxis.ABSENT;
        TileAxis x = axis(job, rank - 1);
        if (z == null || y == null || x == null) {
            return null;
        }
        int threads = workers.threadsFor(job.space.size() * Math.min(steps, 16));
        if (forced != null) {
            TilePlan plan = fitted(z, y, x, forced, threads);
            return plan.fitsRows() ? plan : null;
        }
        return cheapest(job, z, y, x, steps, threads);
    }

    long tiles() {
        return Runs.divideUp(z.span(), shape.planes()) * tilesAcross();
    }

    long tilesAcross() {
        return Runs.divideUp(y.span(), shape.rows()) * Runs.divideUp(x.span(), shape.columns());
    }

    /** The planes in each of a state's two rings. */
    int ringPlanes() {
        return Math.min(Math.max(2, shape.depth()) * z.reach() + 1, z.widest(shape.planes(), shape.depth()));
    }

    int ringRows() {
        return y.widest(shape.rows(), shape.depth());
    }

    int ringColumns() {
        return x.widest(shape.columns(), shape.depth());
    }

    /** The distance between the rows of a ring: an odd number of cache lines, so that they spread over the cache. */
    int pitch(List<ElementType> states) {
        int perLine = 1;
        for (ElementType type : states) {
            perLine = Math.max(perLine, CacheLines.cells(type));
        }
        int beforeFirst = shape.columns() == x.extent() && !x.wraps() ? 0 : perLine - 1;
        return (int) (Runs.divideUp(beforeFirst + ringColumns() + 2L * x.reach(), perLine) | 1) * perLine;
    }

    private static @Nullable TilePlan cheapest(Job job, TileAxis z, TileAxis y, TileAxis x, int steps, int threads) {
        int cellBytes = 0;
        int widestCell = 1;
        for (ElementType type : job.resultTypes) {
            cellBytes += type.bytes();
            widestCell = Math.max(widestCell, type.bytes());
        }
        double work = Math.max(4, job.descriptor.taps().size()) * (job.kernel.isVectorised() ? 1 : 2);
        double trip = MEMORY_COST * job.resultTypes.size();
        int columns = evenly(x.span(), Math.min(Scratch.MAX_RUN / 2, ROW_BYTES / widestCell));
        TilePlan best = null;
        double least = work + trip;
        for (int passes = (int) Runs.divideUp(steps, TileShape.MAX_DEPTH), depth = steps;
                depth > 2;
                passes += 1 + passes / 4) {
            depth = (int) Runs.divideUp(steps, passes);
            TilePlan plan = largest(z, y, x, depth, columns, cellBytes, threads);
            if (plan != null && plan.cost(work, trip) < least) {
                best = plan;
                least = plan.cost(work, trip);
            }
        }
        return steps == 2 ? largest(z, y, x, 2, columns, cellBytes, threads) : best;
    }

    /** The tile of this depth with the most rows that the cache holds, cut so that all threads get equal shares. */
    private static @Nullable TilePlan largest(
            TileAxis z, TileAxis y, TileAxis x, int depth, int columns, int cellBytes, int threads) {
        TilePlan oneRow = fitted(z, y, x, new TileShape(depth, z.span(), 1, columns), threads);
        long held = CACHE_BYTES / (2L * oneRow.ringPlanes() * oneRow.ringColumns() * cellBytes);
        long rows = held >= y.extent() && y.isWhole() ? held : held - 2L * depth * y.reach();
        if (rows < 1 || !oneRow.fitsRows()) {
            return null;
        }
        TilePlan column =
                fitted(z, y, x, new TileShape(depth, z.span(), evenly(y.span(), (int) rows), columns), threads);
        int cuts = 1;
        while (column.tilesAcross() * cuts % threads != 0 && column.tilesAcross() * cuts < 8L * threads) {
            cuts++;
        }
        int planes = (int) Runs.divideUp(z.span(), cuts);
        return fitted(z, y, x, new TileShape(depth, planes, column.shape.rows(), columns), threads);
    }

    private static TilePlan fitted(TileAxis z, TileAxis y, TileAxis x, TileShape wanted, int threads) {
        TileShape shape = new TileShape(
                wanted.depth(),
                Math.min(wanted.planes(), z.span()),
                Math.min(wanted.rows(), y.span()),
                Math.min(wanted.columns(), x.span()));
        return new TilePlan(z, y.heldWholeBy(shape.rows()), x.heldWholeBy(shape.columns()), shape, threads);
    }

    private boolean fitsRows() {
        return ringColumns() <= Scratch.MAX_RUN;
    }

    private double cost(double work, double trip) {
        int depth = shape.depth();
        double redundancy = z.redundancy(shape.planes(), depth)
                * y.redundancy(shape.rows(), depth)
                * x.redundancy(shape.columns(), depth);
        return redundancy * (work + trip / depth);
    }

    /** The size of the fewest equal parts that are no larger than {@code most}. */
    private static int evenly(int total, int most) {
        return (int) Runs.divideUp(total, Runs.divideUp(total, most));
    }

    /** Whether all states have one shape and are read only near the element, each axis by its own index. */
    private static boolean statesAreLocal(Job job) {
        for (int result = 0; result < job.outputs.length; result++) {
            OptionalInt state = job.descriptor.results().get(result).state();
            if (state.isEmpty()
                    || job.descriptor.arrays().get(state.getAsInt()).access() == Access.ANYWHERE
                    || !Arrays.equals(
                            job.arrays[state.getAsInt()].view().shape(),
                            firstState(job).shape())) {
                return false;
            }
        }
        for (TapLine line : job.kernel.lines()) {
            for (int axis = 0;
                    job.descriptor.resultFor(line.array()) >= 0
                            && axis < line.outer().size();
                    axis++) {
                if (line.outer().get(axis).index() != axis) {
                    return false;
                }
            }
        }
        return true;
    }

    private static View firstState(Job job) {
        return job.arrays[job.descriptor.results().get(0).state().orElseThrow()].view();
    }

    /** Null if one state wraps along it and another ends there, or if halos could overflow its subscripts. */
    private static @Nullable TileAxis axis(Job job, int index) {
        int reach = 0;
        boolean wraps = false;
        boolean ends = false;
        for (KernelDescriptor.Tap tap : job.descriptor.taps()) {
            if (job.descriptor.resultFor(tap.array()) >= 0) {
                Subscript subscript = tap.subscripts().get(index);
                boolean wrap = job.descriptor.arrays().get(tap.array()).edges().get(index) == Edge.WRAP;
                reach = Math.max(reach, Math.abs(subscript.offset()));
                wraps |= subscript.offset() != 0 && wrap;
                ends |= subscript.offset() != 0 && !wrap;
            }
        }
        int extent = firstState(job).extent(index);
        return (wraps && ends) || extent > Integer.MAX_VALUE - (1 << 16)
                ? null
                : new TileAxis(index, extent, job.space.lower(index), job.space.upper(index), reach, wraps);
    }
}
