package dev.heddle.runtime.mpi.chain;

import dev.heddle.annotations.Edge;
import dev.heddle.runtime.backend.Span;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.Sides;
import dev.heddle.runtime.format.Split;
import dev.heddle.runtime.fusion.Reach;
import dev.heddle.runtime.fusion.Skew;
import dev.heddle.runtime.mpi.grid.Placement;
import dev.heddle.runtime.mpi.grid.Rows;
import dev.heddle.runtime.mpi.halo.Along;
import dev.heddle.runtime.mpi.halo.Reads;
import dev.heddle.runtime.mpi.points.Visit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How a link lies along one axis of a chain. All distances are from an element's index to positions in a grid.
 *
 * @param index the link's along the axis, or {@link Reach#NONE}
 * @param before how far before an element the windows with the common origin start
 * @param wraps whether it reads across the edge
 */
record Fit(int index, int before, boolean wraps, List<Band> bands) {
    /**
     * How an operand that is a field lies.
     *
     * @param axis of the view, on which it has a window; or -1 where it is one cell thick and needs none
     * @param start of the view in its grid
     * @param rows that the elements touch
     * @param isNear whether it has a window that starts at the common origin. Any other has just the rows that are read.
     */
    record Band(Link.Operand operand, int axis, int start, Skew.Rows rows, boolean wraps, boolean isNear) {
        long before() {
            return start - rows.least();
        }

        long after() {
            return isNear ? Math.max(0, rows.most() - start) : rows.most() - start;
        }

        /** The subscripts that some elements are given of a view with this extent. */
        Rows window(Rows elements, int commonOrigin, int extent) {
            long first = elements.from() - before();
            long from = isNear ? commonOrigin : wraps ? first : Math.max(0, Math.min(first, extent));
            long to = wraps ? elements.to() + after() : Math.min(elements.to() + after(), extent);
            return new Rows((int) from, (int) Math.max(from, to));
        }
    }

    /**
     * Empty if the link's arguments cannot be given as windows of the chain's fields.
     *
     * @param axis which of the cut axes of those
     */
    static Optional<Fit> of(Link link, List<Link.Operand> fields, Skew skew, int call, int axis) {
        int index = skew.index(call);
        Reads reads = link.reads();
        Along along = reads == null || index == Reach.NONE
                ? null
                : reads.along(index).filter(Along::isMovable).orElse(null);
        if (reads != null && index != Reach.NONE && along == null) {
            return Optional.empty();
        }
        List<Band> bands = new ArrayList<>();
        long before = along == null ? 0 : along.before();
        for (Link.Operand field : fields) {
            Band band = band(link, field, skew, call, field.grid().blocks().cutAxes()[axis], along);
            if (band == null) {
                return Optional.empty();
            }
            before = band.isNear ? Math.max(before, band.before()) : before;
            bands.add(band);
        }
        boolean wraps = bands.stream().anyMatch(Band::wraps);
        boolean suits = before <= Integer.MAX_VALUE
                && (reads == null || along == null || othersSuit(reads, along, bands, wraps));
        return suits ? Optional.of(new Fit(index, (int) before, wraps, bands)) : Optional.empty();
    }

    private static @Nullable Band band(
            Link link, Link.Operand field, Skew skew, int call, int ofGrid, @Nullable Along along) {
        int index = skew.index(call);
        if (skew.axis(field.grid()) != ofGrid) {
            return null;
        }
        Placement placement = Placement.of(field.view()).orElseThrow();
        Visit visit = link.visit();
        int axis = index;
        boolean isNear = true;
        if (index == Reach.NONE) {
            axis = -1;
        } else if (visit != null) {
            axis = index + field.view().rank() - visit.sites().hull().rank();
        } else if (along != null && field.array() >= 0) {
            Optional<Split.Band> band = along.cut().band(field.array());
            axis = band.map(Split.Band::axis).orElse(-1);
            isNear = band.filter(Split.Band::isNear).isPresent();
        }
        boolean lies = axis < 0
                ? placement.spanning(ofGrid) < 0
                : placement.axis(axis) == ofGrid
                        && placement.step(axis) == 1
                        && (placement.spanning(ofGrid) < 0 || placement.spanning(ofGrid) == axis);
        boolean wraps = field.access().axes().get(ofGrid).seam() != null;
        if (!lies
                || (wraps
                        && (axis < 0
                                || field.view().extent(axis)
                                        < field.grid().whole().extent(ofGrid)))) {
            return null;
        }
        Skew.Rows rows = skew.rows(call, field.access());
        int start = placement.start(ofGrid);
        Reads reads = link.reads();
        if (reads != null
                && field.array() >= 0
                && axis >= 0
                && field.access().axes().get(ofGrid).index() != index) {
            // Only the cells that the boundary rule leads to are known, and the window must have the edges that it
            // needs too.
            Span subscripts = reads.cells().subscripts(field.array(), axis);
            int last = field.view().extent(axis) - 1;
            boolean needsBoth = !subscripts.isWithin(0, last)
                    && sides(reads, field.array(), axis).areBoth(Edge.WRAP);
            rows = new Skew.Rows(
                    Math.min(
                            rows.least(),
                            needsBoth || subscripts.min() < 0 ? start - (skew.to(call) - 1) : Long.MAX_VALUE),
                    Math.max(
                            rows.most(),
                            needsBoth || subscripts.max() > last ? start + last - skew.from(call) : Long.MIN_VALUE));
        }
        return new Band(field, axis, start, rows, wraps, isNear && axis >= 0);
    }

    private static Sides sides(Reads reads, int array, int axis) {
        return reads.launch().descriptor().arrays().get(array).edges().get(axis);
    }

    /** A copy is cut off at the common origin, so its boundary must not lead back there. Where that origin may lie before the
     * edge, no copy can start there, and no field can be left to its own rule. */
    private static boolean othersSuit(Reads reads, Along along, List<Band> fields, boolean wraps) {
        for (Split.Band band : along.cut().bands()) {
            View array = reads.launch().arrays().get(band.array());
            Band field = fields.stream()
                    .filter(any -> any.operand.array() == band.array())
                    .findFirst()
                    .orElse(null);
            boolean staysInside =
                    reads.cells().subscripts(band.array(), band.axis()).isWithin(0, array.extent(band.axis()) - 1L);
            Sides sides = sides(reads, band.array(), band.axis());
            boolean suits = field != null
                    ? !wraps || field.wraps || staysInside
                    : !band.isNear()
                            || (!wraps && (staysInside || sides.areBoth(Edge.THROW) || sides.areBoth(Edge.CONSTANT)));
            if (array.isEmpty() || !suits) {
                return false;
            }
        }
        return true;
    }
}
