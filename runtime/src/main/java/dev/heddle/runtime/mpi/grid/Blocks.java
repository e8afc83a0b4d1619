package dev.heddle.runtime.mpi.grid;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.mpi.job.Node;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A grid cut into a block for each process. The processes are numbered through the blocks in row-major order. The cuts share out a
 * <i>frame</i> evenly, which is the grid itself unless that is a {@linkplain Slabs slab} of another.
 */
public final class Blocks {
    private static final int MOST_CUT_AXES = 3;

    /** Blocks differ by at most one part in this many, or by one row. */
    private static final int GRAINS_PER_BLOCK = 64;

    /** A face across a later axis lies in shorter runs, so the earlier axis wins where the two are about equal. */
    private static final double LATER_AXIS = 1.02;

    private final int[] shape;
    private final int[] counts;
    private final int[] frame;
    private final int[] origin;

    Blocks(int[] shape, int[] counts) {
        this(shape, counts, shape, new int[shape.length]);
    }

    Blocks(int[] shape, int[] counts, int[] frame, int[] origin) {
        this.shape = shape.clone();
        this.counts = counts.clone();
        this.frame = frame.clone();
        this.origin = origin.clone();
    }

    /** Only the first axis is cut. */
    static Blocks rows(int[] shape, int processes) {
        int[] counts = new int[shape.length];
        Arrays.setAll(counts, axis -> axis == 0 ? processes : 1);
        return new Blocks(shape, counts);
    }

    /**
     * Those that the settings ask for, or else those with the smallest faces among all that keep the most processes busy.
     *
     * @param whole a bit for each axis that must not be cut. It is ignored if no other is left.
     */
    public static Blocks choose(int[] shape, int whole, Node node) {
        int[] free = IntStream.range(0, shape.length)
                .filter(axis -> (whole >> axis & 1) == 0)
                .toArray();
        if (free.length == 0) {
            return rows(shape, node.processes());
        }
        int[] counts = new int[shape.length];
        Arrays.fill(counts, 1);
        List<Integer> asked = node.settings().blocks();
        if (asked.isEmpty()) {
            return best(shape, counts, free, 0, node.processes());
        }
        for (int place = 0; place < asked.size(); place++) {
            counts[free[place < free.length ? place : 0]] *= asked.get(place);
        }
        return new Blocks(shape, counts);
    }

    /** Deals so many processes out to the free axes from one on. */
    private static Blocks best(int[] shape, int[] counts, int[] free, int place, int processes) {
        int[] next = counts.clone();
        next[free[place]] = processes;
        Blocks best = new Blocks(shape, next);
        boolean mayCutMore = place + 1 < free.length;
        boolean isFull = IntStream.of(counts).filter(count -> count > 1).count() + 1 >= MOST_CUT_AXES;
        for (int count = isFull ? 1 : processes / 2; mayCutMore && count > 0; count--) {
            if (processes % count == 0) {
                next[free[place]] = count;
                Blocks other = best(shape, next, free, place + 1, processes / count);
                boolean isBetter =
                        other.busy() == best.busy() ? other.faces() < best.faces() : other.busy() > best.busy();
                best = isBetter ? other : best;
            }
        }
        return best;
    }

    /** Of the processes along an axis. */
    public int count(int axis) {
        return counts[axis];
    }

    /** The extent of the frame. */
    public int frame(int axis) {
        return frame[axis];
    }

    /** Where in the frame the grid starts. */
    public int origin(int axis) {
        return origin[axis];
    }

    public int[] cutAxes() {
        return IntStream.range(0, counts.length)
                .filter(axis -> counts[axis] > 1)
                .toArray();
    }

    public Box of(int process) {
        int[] lower = new int[shape.length];
        int[] upper = new int[shape.length];
        for (int axis = shape.length - 1, rest = process; axis >= 0; rest /= counts[axis--]) {
            lower[axis] = firstRow(axis, rest % counts[axis]);
            upper[axis] = firstRow(axis, rest % counts[axis] + 1);
        }
        return new Box(lower, upper);
    }

    boolean areRows() {
        return !cutAny(~1);
    }

    boolean cutAny(int axes) {
        for (int axis = 0; axis < counts.length; axis++) {
            if (counts[axis] > 1 && (axes >> axis & 1) != 0) {
                return true;
            }
        }
        return false;
    }

    boolean areCutLike(Blocks other) {
        return haveCountsOf(other) && Arrays.equals(frame, other.frame) && Arrays.equals(origin, other.origin);
    }

    boolean haveCountsOf(Blocks other) {
        return Arrays.equals(counts, other.counts);
    }

    boolean areOfSlab() {
        return !Arrays.equals(frame, shape);
    }

    /** How many processes hold cells. */
    int busy() {
        int busy = 1;
        for (int axis = 0; axis < counts.length; axis++) {
            busy *= Math.min(counts[axis], Math.max(1, shape[axis]));
        }
        return busy;
    }

    /** For each cell of the grid. */
    private double faces() {
        double faces = 0;
        for (int axis = 0; axis < counts.length; axis++) {
            faces += (counts[axis] - 1.0) / Math.max(1, shape[axis]) * Math.pow(LATER_AXIS, axis);
        }
        return faces;
    }

    /**
     * Blocks start at multiples of a power of two. So each is a few subtrees of a reduction, and staggered grids, whose
     * extents differ by one, are mostly cut at the same rows.
     */
    private int firstRow(int axis, int place) {
        int rows = frame[axis];
        int count = counts[axis];
        if (place == 0 || place == count) {
            return place == 0 ? 0 : shape[axis];
        }
        long grain = Math.max(1, Integer.highestOneBit(rows / count / GRAINS_PER_BLOCK));
        long even = ((long) rows * place + count - 1) / count;
        return (int) Math.max(0, Math.min(shape[axis], (even + grain / 2) / grain * grain - origin[axis]));
    }
}
