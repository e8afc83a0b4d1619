package dev.heddle.runtime.mpi.chain;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.fusion.Reach;
import dev.heddle.runtime.fusion.Skew;
import dev.heddle.runtime.mpi.grid.Boxes;
import dev.heddle.runtime.mpi.grid.Rows;
import dev.heddle.runtime.mpi.grid.SplitStorage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;

/**
 * Some of a chain's elements, which one process runs by themselves, and the cells that this settles. Along each cut axis they are
 * those whose {@link Skew} positions lie from {@link #low} to below {@link #high}. Beyond an edge that wraps, elements and cells are
 * images of those at the other end.
 */
final class Zone {
    private static final long FAR = Long.MAX_VALUE / 4;

    private final Plan plan;
    private final int process;
    private final long[] low;
    private final long[] high;

    /** By cut axis, in the frame. */
    private final Box settled;

    /** Whether it runs in the process's blocks, and not in copies. */
    private final boolean inPlace;

    private Zone(Plan plan, int process, long[] low, long[] high, Box settled, boolean inPlace) {
        this.plan = plan;
        this.process = process;
        this.low = low;
        this.high = high;
        this.settled = settled;
        this.inPlace = inPlace;
    }

    /** The largest that needs no other process's cells, if there is one, and then a strip at each face for what that leaves. */
    static List<Zone> of(Plan plan, int process) {
        int axes = plan.margins.size();
        long[] low = new long[axes];
        long[] high = new long[axes];
        Arrays.fill(low, -FAR);
        Arrays.fill(high, FAR);
        Box all = null;
        for (SplitStorage grid : plan.fields.keySet()) {
            Box owned = alongCuts(grid, grid.blocks().of(process));
            Box inFrame = alongCuts(grid, moved(grid, grid.blocks().of(process), axis -> Margins.origin(grid, axis)));
            all = owned.isEmpty() ? all : all == null ? inFrame : Boxes.hull(all, inFrame);
            for (int axis = 0; axis < axes; axis++) {
                Margins margins = plan.margins.get(axis);
                Margins.Range viewed = Objects.requireNonNull(margins.viewed.get(grid));
                if (margins.wraps() || owned.lower(axis) > 0) {
                    low[axis] = Math.max(low[axis], owned.lower(axis) - viewed.below());
                }
                if (margins.wraps() || owned.upper(axis) < Margins.extent(grid, axis)) {
                    high[axis] = Math.min(high[axis], owned.upper(axis) - viewed.above());
                }
            }
        }
        List<Zone> zones = new ArrayList<>();
        if (all == null) {
            return zones;
        }
        Box block = all;
        Box core = Boxes.of(
                axes,
                axis -> within(low[axis] + plan.margins.get(axis).settled().below(), block, axis),
                axis -> within(high[axis] + plan.margins.get(axis).settled().above(), block, axis));
        boolean hasCore = !core.isEmpty();
        if (hasCore) {
            zones.add(new Zone(plan, process, low, high, core, true));
        }
        for (Box strip : hasCore ? Boxes.without(block, core) : List.of(block)) {
            long[] from = new long[axes];
            long[] to = new long[axes];
            Arrays.setAll(
                    from,
                    axis -> strip.lower(axis) - plan.margins.get(axis).settled().below());
            Arrays.setAll(
                    to,
                    axis -> strip.upper(axis) - plan.margins.get(axis).settled().above());
            zones.add(new Zone(plan, process, from, to, strip, false));
        }
        return zones;
    }

    boolean isInPlace() {
        return inPlace;
    }

    /** The box of a field that the zone has in memory, which may run past an edge that wraps. */
    Box held(SplitStorage grid) {
        return inPlace ? grid.blocks().of(process) : around(grid, margins -> margins.viewed);
    }

    /** The part of that which it touches. */
    Box touched(SplitStorage grid) {
        return around(grid, margins -> margins.touched);
    }

    /** The process's cells of a field that are right once the zone has run. */
    Box settled(SplitStorage grid) {
        Box box = Boxes.common(grid.blocks().of(process), field(grid).hull);
        int[] cut = grid.blocks().cutAxes();
        for (int axis = 0; axis < cut.length; axis++) {
            int origin = Margins.origin(grid, axis);
            Rows rows = new Rows(settled.lower(axis) - origin, settled.upper(axis) - origin);
            box = rows.within(Rows.of(box, cut[axis])).in(box, cut[axis]);
        }
        return box;
    }

    /**
     * Some elements of a link.
     *
     * @param shifts by cut axis, the positions of their cells in the zone minus those in the grids
     */
    record Image(Box elements, List<Integer> shifts) {}

    /** The elements that it has of a link. */
    List<Image> images(int call) {
        Plan.Entry entry = plan.entries.get(call);
        List<Image> images = List.of(new Image(entry.link().footing().space(), List.of()));
        for (int axis = 0; axis < low.length; axis++) {
            Margins margins = plan.margins.get(axis);
            Skew skew = margins.skew;
            long from = low[axis] - skew.up(call);
            long to = high[axis] - skew.down(call);
            int period = Margins.extent(entry.link().lead().grid(), axis);
            long first = margins.wraps() ? Math.floorDiv(from - skew.to(call), period) + 1 : 0;
            long last = margins.wraps() ? Math.floorDiv(to - 1 - skew.from(call), period) : 0;
            List<Image> finer = new ArrayList<>();
            for (long shift = first * period; shift <= last * period; shift += period) {
                long lower = Math.max(from - shift, skew.from(call));
                long upper = Math.min(to - shift, skew.to(call));
                int index = skew.index(call);
                for (Image image : lower < upper ? images : List.<Image>of()) {
                    finer.add(new Image(
                            index == Reach.NONE ? image.elements : image.elements.with(index, (int) lower, (int) upper),
                            Stream.concat(image.shifts.stream(), Stream.of((int) shift))
                                    .toList()));
                }
            }
            images = finer;
        }
        return images;
    }

    /** A box of a grid, moved along the cut axes. */
    static Box moved(SplitStorage grid, Box box, IntUnaryOperator distance) {
        Box moved = box;
        int[] cut = grid.blocks().cutAxes();
        for (int axis = 0; axis < cut.length; axis++) {
            int by = distance.applyAsInt(axis);
            moved = moved.with(cut[axis], box.lower(cut[axis]) + by, box.upper(cut[axis]) + by);
        }
        return moved;
    }

    private Box around(SplitStorage grid, Function<Margins, Map<SplitStorage, Margins.Range>> ranges) {
        Box box = field(grid).hull;
        int[] cut = grid.blocks().cutAxes();
        for (int axis = 0; axis < cut.length; axis++) {
            Margins margins = plan.margins.get(axis);
            Margins.Range range = Objects.requireNonNull(ranges.apply(margins).get(grid));
            Rows rows =
                    new Rows(Math.toIntExact(low[axis] + range.below()), Math.toIntExact(high[axis] + range.above()));
            box = (margins.wraps() ? rows : rows.within(Rows.of(box, cut[axis]))).in(box, cut[axis]);
        }
        return box;
    }

    private Plan.Field field(SplitStorage grid) {
        return Objects.requireNonNull(plan.fields.get(grid));
    }

    private static Box alongCuts(SplitStorage grid, Box box) {
        int[] cut = grid.blocks().cutAxes();
        return Boxes.of(cut.length, axis -> box.lower(cut[axis]), axis -> box.upper(cut[axis]));
    }

    private static int within(long position, Box box, int axis) {
        return (int) Math.max(box.lower(axis), Math.min(box.upper(axis), position));
    }
}
