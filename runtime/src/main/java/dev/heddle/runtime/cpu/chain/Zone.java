package dev.heddle.runtime.cpu.chain;

import dev.heddle.runtime.fusion.Reach;
import dev.heddle.runtime.fusion.Skew;
import java.util.List;

/**
 * The elements whose {@linkplain Skew positions} along one axis lie between bounds, the lower of each included.
 *
 * @param upFrom with {@code upTo}, bounds the up position
 * @param downFrom with {@code downTo}, bounds the down position
 */
record Zone(long upFrom, long upTo, long downFrom, long downTo) {
    static final long FAR = Long.MAX_VALUE / 4;
    static final Zone ALL = new Zone(-FAR, FAR, -FAR, FAR);

    /** It depends on nothing outside itself. */
    static Zone trapezoid(long from, long to) {
        return new Zone(from, FAR, -FAR, to);
    }

    /** What the trapezoids on both sides of a position leave. */
    static Zone wedge(long between) {
        return new Zone(-FAR, between, between, FAR);
    }

    /** What one trapezoid leaves at both ends of an axis that wraps. The two parts depend on each other. */
    static List<Zone> ends(Reach.Seam seam) {
        return List.of(new Zone(-FAR, seam.lowEnd(), -FAR, FAR), new Zone(seam.lowEnd(), FAR, seam.highStart(), FAR));
    }

    /** A part of it, which depends only on the parts before. */
    Zone tile(long from, long to) {
        return new Zone(upFrom, upTo, Math.max(downFrom, from), Math.min(downTo, to));
    }

    /** The first index of a call that lies in it. */
    long from(Skew skew, int call) {
        return Math.max(skew.from(call), Math.max(upFrom - skew.up(call), downFrom - skew.down(call)));
    }

    long to(Skew skew, int call) {
        return Math.min(skew.to(call), Math.min(upTo - skew.up(call), downTo - skew.down(call)));
    }
}
