package dev.heddle.runtime.gpu.launch;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.format.Argument.Kind;
import dev.heddle.runtime.format.GpuModule.Entry;
import dev.heddle.runtime.format.GpuModule.Size;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;

/** Shares the bits of a tile's slot numbers out among the axes of a box. See {@link Argument}. */
public final class Tiling {
    /** Lets a block add its step to a tile's number. */
    public static final int MAX_TILES = 1 << 30;

    /** The warps that a multiprocessor issues from at once. */
    private static final int SCHEDULERS = 4;

    private static final int WARP_BITS = 5;

    private final LoadedKernel.Callable callable;
    private final Launch launch;
    private final Box box;
    private final int[] slots;
    private final int[] bits;
    private final boolean[] folded;
    private int free;

    /** Starts with no bits given out. A slot is one element, or {@code patches} and as large as the entry says. */
    public Tiling(LoadedKernel.Callable callable, Launch launch, Box box, boolean patches) {
        Entry entry = callable.entry();
        this.callable = callable;
        this.launch = launch;
        this.box = box;
        this.slots = new int[box.rank()];
        this.bits = new int[box.rank()];
        this.folded = new boolean[box.rank()];
        this.free = log2(entry.size(Size.THREADS)) + log2(entry.size(Size.SLOTS_PER_THREAD));
        Arrays.setAll(
                slots, axis -> (box.extent(axis) - 1) / (patches ? entry.slot().get(axis) : 1) + 1);
    }

    /** Rounds down. */
    public static int log2(long value) {
        return Long.SIZE - 1 - Long.numberOfLeadingZeros(value);
    }

    public int freeBits() {
        return free;
    }

    /**
     * Gives up bits, down to the least, until costly elements make enough tiles for the whole device. Short of a warp a tile,
     * one tile for each multiprocessor is enough.
     */
    public void spread(int multiprocessors, int leastBits) {
        int warps = log2(Math.max(1, box.size() / ((long) multiprocessors * SCHEDULERS)));
        int lanes = Math.min(WARP_BITS, log2(2 * ((box.size() - 1) / multiprocessors) + 1));
        free = Math.min(free, Math.max(leastBits, Math.max(warps, lanes)));
    }

    public int slots(int axis) {
        return slots[axis];
    }

    public int bits(int axis) {
        return bits[axis];
    }

    /** Gives an axis up to this many more bits, but none once one tile covers it. */
    public void grow(int axis, int most) {
        pad(axis, Math.max(0, Math.min(most, coveringBits(axis) - bits[axis])));
    }

    /** The bits with which one tile covers an axis. */
    public int coveringBits(int axis) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(slots[axis] - 1);
    }

    /** Gives an axis this many more bits, if they are left. */
    public void pad(int axis, int more) {
        int given = Math.min(free, more);
        bits[axis] += given;
        free -= given;
    }

    /** The most bits from {@code least} to {@code most} with which few slots of an axis lie beyond its end. */
    public int snugBits(int axis, int least, int most) {
        int snug = most;
        while (snug > least && (-slots[axis] & ((1 << snug) - 1)) > slots[axis] / 4) {
            snug--;
        }
        return snug;
    }

    /** Gives out the bits that are left, from the last axis to the first. */
    public void finish() {
        for (int axis = bits.length - 1; axis >= 0; axis--) {
            grow(axis, free);
        }
        pad(0, free);
    }

    /** Has the pass fold what a tile holds of an axis. */
    public void fold(int axis) {
        folded[axis] = true;
    }

    public int tiles(int axis) {
        return ((slots[axis] - 1) >> bits[axis]) + 1;
    }

    public int tiles() {
        return count(launch, bits.length, this::tiles);
    }

    /** The product of the tiles along each axis, if a call may have so many. */
    static int count(Launch launch, int rank, IntUnaryOperator tiles) {
        long count = 1;
        for (int axis = 0; axis < rank; axis++) {
            count *= tiles.applyAsInt(axis);
            if (count > MAX_TILES) {
                throw new IllegalArgumentException("The index space " + launch.space() + " of kernel "
                        + launch.descriptor().name() + " takes more than " + MAX_TILES
                        + " tiles, the limit of one call on a GPU. Split it with within(Region).");
            }
        }
        return (int) count;
    }

    /** The box of the totals that the pass leaves, with the same lower corner. */
    public Box segments() {
        int[] lower = new int[bits.length];
        int[] upper = new int[bits.length];
        Arrays.setAll(lower, box::lower);
        Arrays.setAll(upper, axis -> box.lower(axis) + segments(axis));
        return new Box(lower, upper);
    }

    /** A pass with one block a tile. */
    public Pass pass() {
        Pass pass = new Pass(callable, launch).spread(tiles(), tiles());
        int depth = 0;
        for (int axis = 0; axis < bits.length; axis++) {
            depth += folded[axis] ? bits[axis] : 0;
        }
        int loadShift = 0;
        int foldedShift = 0;
        int keptShift = depth;
        for (int axis = bits.length - 1; axis >= 0; axis--) {
            pass.set(Kind.LOWER, axis, box.lower(axis))
                    .set(Kind.EXTENT, axis, box.extent(axis))
                    .set(Kind.TILES, axis, tiles(axis))
                    .set(Kind.TILE_BITS, axis, bits[axis])
                    .set(Kind.LOAD_SHIFT, axis, loadShift)
                    .set(Kind.FOLD_SHIFT, axis, folded[axis] ? foldedShift : keptShift)
                    .set(Kind.FOLDED_BITS, axis, folded[axis] ? bits[axis] : 0)
                    .set(Kind.SEGMENTS, axis, segments(axis));
            loadShift += bits[axis];
            foldedShift += folded[axis] ? bits[axis] : 0;
            keptShift += folded[axis] ? 0 : bits[axis];
        }
        return pass.set(Kind.DEPTH, depth).set(Kind.ACTIVE, 1L << loadShift);
    }

    private int segments(int axis) {
        return folded[axis] ? tiles(axis) : slots[axis];
    }
}
