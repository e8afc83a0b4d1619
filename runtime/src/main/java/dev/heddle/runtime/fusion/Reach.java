package dev.heddle.runtime.fusion;

import dev.heddle.annotations.Edge;
import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.CellsRead;
import dev.heddle.runtime.backend.Span;
import dev.heddle.runtime.format.Sides;
import org.jspecify.annotations.Nullable;

/**
 * The positions along one axis of a grid that a call's elements touch.
 *
 * @param index the one that they follow, or {@link #NONE}
 * @param least with {@code most}, how far from that index of an element they lie
 * @param first with {@code last}, the ends of them all
 * @param seam where they cross an edge that wraps, if they follow an index and do
 */
public record Reach(
        int index,
        long least,
        long most,
        long first,
        long last,
        @Nullable Seam seam) {
    public static final int NONE = -1;

    /** The positions below {@code lowEnd} and from {@code highStart} on may be read from the other end. */
    public record Seam(long lowEnd, long highStart) {}

    static Reach fixed(long first, long last) {
        return new Reach(NONE, 0, 0, first, last, null);
    }

    /** Within so far of an index of a box. */
    static Reach along(Box space, int index, long least, long most) {
        return new Reach(index, least, most, space.lower(index) + least, space.upper(index) - 1 + most, null);
    }

    /** The same positions after a boundary has brought them onto an axis that is not empty. */
    Reach folded(Sides sides, int extent, Span subscripts, Box space) {
        Span positions = CellsRead.positions(sides, subscripts, extent);
        long below = Math.max(0, -first);
        long above = Math.max(0, last - (extent - 1));
        if (index == NONE
                || (givesCells(sides.lower()) && below >= extent)
                || (givesCells(sides.upper()) && above >= extent)) {
            return fixed(positions.min(), positions.max());
        }
        long lowest = space.lower(index);
        long highest = space.upper(index) - 1L;
        boolean wraps = sides.areBoth(Edge.WRAP);
        return new Reach(
                index,
                !wraps && givesCells(sides.upper()) && above > 0
                        ? Math.min(least, extent - 1 - (Sides.reflects(sides.upper()) ? above : 0) - highest)
                        : least,
                !wraps && givesCells(sides.lower()) && below > 0
                        ? Math.max(most, (Sides.reflects(sides.lower()) ? below : 0) - lowest)
                        : most,
                positions.min(),
                positions.max(),
                wraps && below + above > 0 ? new Seam(Math.max(below, above), extent - Math.max(below, above)) : null);
    }

    private static boolean givesCells(Edge edge) {
        return edge != Edge.THROW && edge != Edge.CONSTANT;
    }

    /** In a storage, of which the grid has every so many positions from a start. */
    Reach placed(long start, long step) {
        return step == 1
                ? new Reach(
                        index,
                        start + least,
                        start + most,
                        start + first,
                        start + last,
                        seam == null ? null : new Seam(start + seam.lowEnd, start + seam.highStart))
                : fixed(start + step * first, start + step * last);
    }

    long width() {
        return Math.max(0, last - first + 1);
    }
}
