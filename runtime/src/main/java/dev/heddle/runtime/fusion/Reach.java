package dev.heddle.runtime.fusion;

import dev.heddle.annotations.Edge;
import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.CellsRead;
import dev.heddle.runtime.backend.Span;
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
    Reach folded(Edge edge, int extent, Span subscripts, Box space) {
        Span positions = CellsRead.positions(edge, subscripts, extent);
        long below = Math.max(0, -first);
        long above = Math.max(0, last - (extent - 1));
        if (index == NONE || (edge != Edge.THROW && edge != Edge.CONSTANT && Math.max(below, above) >= extent)) {
            return fixed(positions.min(), positions.max());
        }
        long lowest = space.lower(index);
        long highest = space.upper(index) - 1L;
        boolean turnsBack = edge == Edge.REFLECT || edge == Edge.MIRROR;
        boolean stays = turnsBack || edge == Edge.CLAMP;
        return new Reach(
                index,
                stays && above > 0 ? Math.min(least, extent - 1 - (turnsBack ? above : 0) - highest) : least,
                stays && below > 0 ? Math.max(most, (turnsBack ? below : 0) - lowest) : most,
                positions.min(),
                positions.max(),
                edge == Edge.WRAP && below + above > 0
                        ? new Seam(Math.max(below, above), extent - Math.max(below, above))
                        : null);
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
