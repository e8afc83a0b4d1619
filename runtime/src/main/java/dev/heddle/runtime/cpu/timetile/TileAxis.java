package dev.heddle.runtime.cpu.timetile;

import dev.heddle.runtime.cpu.machine.Runs;

/**
 * One of the three axes of a time tile. A grid with fewer has axes of extent 1 in their place.
 *
 * @param index the kernel's index that runs along it, or -1
 * @param lower with {@code upper}, the index space along it
 * @param reach how far one step looks in either direction
 * @param wraps whether its ends meet
 */
public record TileAxis(int index, int extent, int lower, int upper, int reach, boolean wraps) {
    static final TileAxis ABSENT = new TileAxis(-1, 1, 0, 1, 0, false);

    int span() {
        return upper - lower;
    }

    boolean isWhole() {
        return span() == extent;
    }

    /** Whether a halo that runs on past the grid's end, if any does, meets only cells of the index space. */
    boolean hasNoGap() {
        return !wraps || isWhole();
    }

    /** The nearest position in the index space or at its end. A halo that runs on past the grid's end is all in it. */
    int clip(int position) {
        return wraps ? position : Math.max(lower, Math.min(upper, position));
    }

    boolean computes(int position) {
        return position >= lower && position < upper;
    }

    /** The same axis for a tile that holds all of it, and so finds the other end without a halo. */
    TileAxis heldWholeBy(int size) {
        return size >= extent && isWhole() ? new TileAxis(index, extent, lower, upper, reach, false) : this;
    }

    /** Where a level must start for a tile to be right so many steps later. On an axis that wraps, perhaps below 0. */
    int haloStart(int tileStart, int stepsLeft) {
        int start = tileStart - stepsLeft * reach;
        return wraps ? start : Math.max(0, start);
    }

    int haloEnd(int tileEnd, int stepsLeft) {
        int end = tileEnd + stepsLeft * reach;
        return wraps ? end : Math.min(extent, end);
    }

    /** The most cells that the first level of a tile can hold. */
    int widest(int size, int depth) {
        long cells = size + 2L * depth * reach;
        return (int) (wraps ? cells : Math.min(extent, cells));
    }

    /** The cells that a tile computes on average, halos included, for each that it delivers. */
    double redundancy(int size, int depth) {
        long tiles = Runs.divideUp(span(), size);
        return 1 + (double) (wraps ? tiles : tiles - 1) * (depth - 1) * reach / span();
    }
}
