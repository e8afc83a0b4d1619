package dev.heddle.runtime.mpi.chain;

import dev.heddle.runtime.fusion.Skew;
import dev.heddle.runtime.mpi.grid.SplitStorage;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a zone of a chain needs and gives along one axis. A zone is the elements whose {@link Skew} positions are from its
 * {@code low} up to its {@code high}. They depend on no others, so a zone can run by itself on copies of the cells around it.
 * What holds for all fields is counted in their common frame, in which a slab starts at its origin.
 */
final class Margins {
    /** The positions in a grid from a zone's low end plus {@code below} to its high end plus {@code above}. */
    record Range(long below, long above) {
        Range hull(Range other) {
            return new Range(Math.min(below, other.below), Math.max(above, other.above));
        }

        Range plus(int distance) {
            return new Range(below + distance, above + distance);
        }

        Range common(Range other) {
            return new Range(Math.max(below, other.below), Math.min(above, other.above));
        }
    }

    final Skew skew;

    /** Of each field: what the zone's views cover, and what it touches. */
    final Map<SplitStorage, Range> viewed = new HashMap<>();

    final Map<SplitStorage, Range> touched = new HashMap<>();

    /** The cells for which it runs all elements that write or sample them. */
    private @Nullable Range settled;

    private final int axis;
    private boolean wraps;
    private long reach;

    Margins(int axis, Skew skew) {
        this.axis = axis;
        this.skew = skew;
    }

    void add(int call, Link link, Fit fit) {
        long up = skew.up(call);
        long down = skew.down(call);
        for (Fit.Band band : fit.bands()) {
            Skew.Rows rows = band.rows();
            Range cells = new Range(rows.least() - up, rows.most() - down);
            SplitStorage grid = band.operand().grid();
            touched.merge(grid, cells, Range::hull);
            viewed.merge(
                    grid,
                    band.isNear()
                            ? new Range(band.start() - fit.before() - up, band.start() + band.after() - down)
                            : cells,
                    Range::hull);
            if (band.operand().access().writes() || link.visit() != null) {
                long last = band.operand().access().writes() ? rows.most() : rows.least();
                Range written = new Range(last - up, rows.least() - down).plus(origin(grid, axis));
                settled = settled == null ? written : settled.common(written);
            }
            reach = Math.max(reach, rows.most() - rows.least());
        }
        wraps |= fit.wraps();
    }

    Range settled() {
        return Objects.requireNonNull(settled);
    }

    boolean wraps() {
        return wraps;
    }

    /** The widest span of rows that one element touches. */
    long reach() {
        return reach;
    }

    /** How many more rows a zone touches than it settles, on both sides together. */
    long halos() {
        Range all = touched.entrySet().stream()
                .map(field -> field.getValue().plus(origin(field.getKey(), axis)))
                .reduce(Range::hull)
                .orElseThrow();
        return settled().below() - all.below + all.above - settled().above();
    }

    /** A zone that runs past an edge that wraps is made of images of all fields, so they must have one period. */
    boolean hasOnePeriod() {
        return !wraps
                || touched.keySet().stream()
                                .mapToInt(grid -> extent(grid, axis))
                                .distinct()
                                .count()
                        == 1;
    }

    static int origin(SplitStorage grid, int axis) {
        return grid.blocks().origin(grid.blocks().cutAxes()[axis]);
    }

    static int frame(SplitStorage grid, int axis) {
        return grid.blocks().frame(grid.blocks().cutAxes()[axis]);
    }

    static int extent(SplitStorage grid, int axis) {
        return grid.whole().extent(grid.blocks().cutAxes()[axis]);
    }
}
