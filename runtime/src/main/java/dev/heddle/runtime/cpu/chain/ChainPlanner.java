package dev.heddle.runtime.cpu.chain;

import dev.heddle.runtime.backend.Command;
import dev.heddle.runtime.backend.Span;
import dev.heddle.runtime.backend.Storage;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.cpu.machine.Caches;
import dev.heddle.runtime.cpu.machine.CpuSettings;
import dev.heddle.runtime.cpu.machine.Runs;
import dev.heddle.runtime.cpu.machine.TileShape;
import dev.heddle.runtime.fusion.Access;
import dev.heddle.runtime.fusion.Footing;
import dev.heddle.runtime.fusion.Reach;
import dev.heddle.runtime.fusion.Skew;
import dev.heddle.runtime.tuning.Chains;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds how many links from one on can run as a chain whose wavefront stays in cache, and cuts that into tiles. */
final class ChainPlanner {
    /**
     * What the planner made of the links. There is no plan where they are best run by themselves.
     *
     * @param count how many it has decided on
     */
    record Outcome(int count, Optional<ChainPlan> plan, Optional<Chains.Break> ending) {}

    private static final int MOST_LINKS = 256;

    /** The part of one thread's caches that a wavefront may fill. */
    private static final long WAVEFRONT_BYTES = Caches.BYTES_PER_THREAD / 2;

    /** What a tile has of all grids together. The larger it is, the less its calls cost, while it stays in the near cache. */
    private static final long TILE_BYTES = Math.max(256 << 10, Caches.NEAR_BYTES / 2);

    /** Kernels take 2, 3 or 4 rows at once. */
    private static final int ROW_UNIT = 12;

    private static final int CELL_UNIT = 1024;

    /** On Zen 3, a greater lag gained nothing. A few calls with a long reach may still have one. */
    private static final int LAG_OF_ROWS = 32;

    private static final int FEW_LINKS = 16;
    private static final int LAG_IN_BANDS = 8;

    /** Bands are needed only if the caches hold fewer whole rows than this. */
    private static final int ENOUGH_ROWS = 24;

    private static final int LEAST_BAND = 16;
    private static final int LEAST_BAND_BYTES = 32 << 10;
    private static final int LEAST_SWEPT = 16;
    private static final int PARTS_PER_THREAD = 4;

    /** A trapezoid should be this many times as long as its wedges are wide, since those are read from memory again. */
    private static final int PART_PER_WEDGE = 16;

    private final Renaming renaming;
    private final int start;
    private final int threads;
    private final @Nullable TileShape forced;
    private final List<Link> links = new ArrayList<>();
    private final List<Footing> calls = new ArrayList<>();
    private final Set<Storage> contested;
    private final Skew sweep;
    private final Skew across;
    private final IdentityHashMap<Skew, Optional<Reach.Seam>> seamsOfAll = new IdentityHashMap<>();

    /** Of the first link, along both axes. */
    private final long rows;

    private final long columns;

    private ChainPlanner(Renaming renaming, int start, int most, CpuSettings settings) {
        this.renaming = renaming;
        this.start = start;
        this.threads = settings.threads();
        this.forced = settings.tile();
        for (Link link : renaming.links.subList(start, Math.min(renaming.links.size(), start + most))) {
            if (!link.mayFuse()
                    || (!calls.isEmpty() && calls.get(calls.size() - 1).block() > 0)) {
                break;
            }
            links.add(link);
            calls.add(link.footing());
        }
        contested = Access.contested(calls);
        sweep = new Skew(calls, contested, call -> sweptIndex(calls.get(call)));
        across = new Skew(
                calls, contested, call -> sweep.index(call) == Reach.NONE ? Reach.NONE : sweep.index(call) + 1);
        rows = sweep.to(0) - sweep.from(0);
        columns = across.to(0) - across.from(0);
    }

    /** A chain starts with a link that moves enough data to pay for planning one. */
    static boolean isLargeEnough(Command first, CpuSettings settings) {
        return settings.tile() != null || Link.bytes(first) >= Caches.BYTES_PER_THREAD / 8;
    }

    /** Looks at a few links first, since most chains that end early end at once. */
    static Outcome plan(Renaming renaming, int start, CpuSettings settings) {
        int inCache = settings.tile() == null ? linksInCache(renaming, start) : 0;
        if (inCache > 0) {
            return new Outcome(inCache, Optional.empty(), Optional.empty());
        }
        ChainPlanner planner = new ChainPlanner(renaming, start, FEW_LINKS, settings);
        Outcome outcome = planner.plan();
        return planner.links.size() == FEW_LINKS && outcome.ending().isEmpty()
                ? new ChainPlanner(renaming, start, MOST_LINKS, settings).plan()
                : outcome;
    }

    /** The length of the longest possible chain, if the sizes of its grids show that it would spare nothing; else 0. */
    private static int linksInCache(Renaming renaming, int start) {
        Set<Storage> grids = new HashSet<>();
        long bytes = 0;
        int count = 0;
        for (Link link : renaming.links.subList(start, Math.min(renaming.links.size(), start + MOST_LINKS))) {
            if (!link.mayFuse()) {
                break;
            }
            for (View view : Link.views(link.command)) {
                Storage grid = view.storage();
                bytes += grids.add(grid) ? grid.size() * grid.type().bytes() : 0;
                if (grid.isDeferred() || Caches.isOutgrownBy(bytes, 1)) {
                    return 0;
                }
            }
            count++;
        }
        return count;
    }

    private Outcome plan() {
        Extent extent = new Extent();
        Optional<Chains.Break> ending = Optional.empty();
        List<Extent> prefixes = new ArrayList<>();
        while (extent.count < links.size() && ending.isEmpty()) {
            extent = extent.next();
            ending = obstacle(extent);
            if (ending.isEmpty()) {
                prefixes.add(extent);
            }
        }
        int count = beforeTemporaries(prefixes.size());
        if (count < 2) {
            return new Outcome(1, Optional.empty(), ending);
        }
        Extent fitting = prefixes.get(count - 1);
        if (ending.isEmpty() && start + count < renaming.links.size()) {
            Link next = renaming.links.get(start + count);
            ending = next.whyAlone().map(reason -> new Chains.Break(next.name(), reason));
        }
        ChainPlan plan = cut(fitting);
        return new Outcome(count, forced != null || pays(fitting, plan) ? Optional.of(plan) : Optional.empty(), ending);
    }

    /** What the first so many links need together. */
    private final class Extent {
        int count;
        long spread;
        long lag;
        long reach;
        long bandSpread;
        long bandLag;
        double bytes;
        private IdentityHashMap<Storage, Double> touched = new IdentityHashMap<>();

        /** Takes one more. Only the longest may be asked for that. */
        Extent next() {
            Extent next = new Extent();
            next.count = count + 1;
            next.spread = Math.max(spread, sweep.down(count) - sweep.up(count));
            next.lag = Math.max(lag, sweep.lag(count));
            next.bandSpread = Math.max(bandSpread, across.down(count) - across.up(count));
            next.bandLag = Math.max(bandLag, across.lag(count));
            next.reach = reach;
            next.bytes = bytes;
            next.touched = touched;
            for (Access access : calls.get(count).accesses()) {
                double known = touched.getOrDefault(access.storage(), 0.0);
                touched.put(access.storage(), Math.max(known, access.bytes()));
                next.bytes += Math.max(0, access.bytes() - known);
                if (contested.contains(access.storage())) {
                    Skew.Rows span = sweep.rows(count, access);
                    next.reach = Math.max(next.reach, span.most() - span.least());
                }
            }
            return next;
        }

        /** How many whole rows of all grids the caches hold. */
        double rowsInCache() {
            return WAVEFRONT_BYTES / (bytes / (double) rows);
        }

        int height() {
            if (forced != null) {
                return forced.rows();
            }
            double wanted = TILE_BYTES / (bytes / (double) rows);
            int unit = wanted >= CELL_UNIT ? CELL_UNIT : wanted >= 2 ? ROW_UNIT : 2;
            // Each call fetches the rows in its reach into the near cache again for every tile.
            return (int) Math.ceil(Math.max(wanted, (double) Math.min(reach, ROW_UNIT)) / unit) * unit;
        }

        /** The part of each row that the caches hold for the wavefront. */
        double share() {
            return rowsInCache() / (double) (lag + reach + height());
        }
    }

    private Optional<Chains.Break> obstacle(Extent extent) {
        int call = extent.count - 1;
        String name = links.get(call).name();
        if (sweep.index(call) == Reach.NONE
                && !Skew.isSmall(calls.get(call), calls.get(0).space().size())) {
            return Optional.of(new Chains.Break(name, "its elements cannot be taken in the order of the chain's rows"));
        }
        long room = forced != null ? rows : rows / (2L * threads);
        if (extent.spread > room || !hasRoomBetweenEnds(sweep, extent.count, extent.spread)) {
            boolean jumps = call == 0
                    || sweep.down(call) - sweep.up(call) > room / 2 + sweep.down(call - 1) - sweep.up(call - 1);
            return Optional.of(new Chains.Break(
                    name,
                    jumps
                            ? "it depends on far rows through "
                                    + sweep.binding(call).map(Access::name).orElse("an edge that wraps")
                            : "the threads' parts have no room for a greater lag"));
        }
        return forced != null || fitsCaches(extent)
                ? Optional.empty()
                : Optional.of(new Chains.Break(name, "the chain fills the caches"));
    }

    private boolean fitsCaches(Extent extent) {
        if (extent.share() >= 1) {
            return extent.lag <= LAG_OF_ROWS || extent.count <= FEW_LINKS || columns == 1;
        }
        double width = extent.share() * (double) columns;
        return extent.rowsInCache() < ENOUGH_ROWS
                && extent.lag <= LAG_IN_BANDS
                && mayBand(extent)
                && width >= Math.max(LEAST_BAND, 2 * extent.bandLag)
                && extent.share() * extent.bytes / (double) rows >= LEAST_BAND_BYTES;
    }

    private boolean mayBand(Extent extent) {
        return columns > 1
                && extent.bandSpread <= columns / 2
                && hasRoomBetweenEnds(across, extent.count, extent.bandSpread);
    }

    private boolean hasRoomBetweenEnds(Skew skew, int count, long spread) {
        // The seam of all links is the narrowest, and is known without looking at each again.
        return seamsOfAll
                        .computeIfAbsent(skew, all -> all.seam(links.size()))
                        .map(seam -> seam.highStart() - seam.lowEnd() > spread)
                        .orElse(true)
                || skew.seam(count)
                        .map(seam -> seam.highStart() - seam.lowEnd() > spread)
                        .orElse(true);
    }

    /** A little fewer links, if then no temporary lives across the chain's end. */
    private int beforeTemporaries(int most) {
        int end = start + most;
        for (int i = renaming.lives.size() - 1; i >= 0; i--) {
            Renaming.Life life = renaming.lives.get(i);
            end = life.closed && life.storage.isDeferred() && life.first < end && end <= life.last ? life.first : end;
        }
        return end - start >= Math.max(2, most / 2) ? end - start : most;
    }

    private boolean pays(Extent extent, ChainPlan plan) {
        double alone = calls.subList(0, extent.count).stream()
                .flatMap(call -> call.accesses().stream())
                .mapToDouble(Access::bytes)
                .sum();
        return !plan.rings().isEmpty() || (Caches.isOutgrownBy((long) extent.bytes, 1) && alone > 1.1 * extent.bytes);
    }

    private ChainPlan cut(Extent extent) {
        Span span = span(sweep, extent.count);
        Optional<Reach.Seam> seam = sweep.seam(extent.count);
        long from = seam.map(Reach.Seam::lowEnd).orElse(span.min());
        long length = seam.map(Reach.Seam::highStart).orElse(span.max() + 1) - from;
        long wedge = 2 * (extent.spread + extent.reach + 1);
        long wanted = forced != null
                ? Runs.divideUp(length, forced.planes())
                : threads == 1
                        ? 1
                        : threads
                                * Math.max(
                                        1, Math.min(PARTS_PER_THREAD, length / (wedge * threads * PART_PER_WEDGE / 2)));
        long parts = Math.max(1, Math.min(wanted, length / Math.max(1, extent.spread)));
        List<Long> seams = new ArrayList<>();
        for (long part = 0; part <= parts; part++) {
            boolean isEnd = seam.isEmpty() && part % parts == 0;
            seams.add(isEnd ? (part == 0 ? -Zone.FAR : Zone.FAR) : from + length * part / parts);
        }
        List<List<Zone>> bands = bands(extent);
        List<Ring.Shape> rings = bands.size() > 1 || seam.isPresent() || (parts > 1 && length / parts < wedge)
                ? List.of()
                : Ring.shapes(renaming, start, extent.count, contested, sweep);
        return new ChainPlan(
                links.subList(0, extent.count),
                contested,
                sweep,
                seams,
                span,
                extent.height(),
                across,
                bands,
                rings,
                threads);
    }

    private List<List<Zone>> bands(Extent extent) {
        long width = forced != null ? forced.columns() : (long) Math.ceil(extent.share() * (double) columns);
        if (width >= columns || !mayBand(extent)) {
            return List.of(List.of(Zone.ALL));
        }
        Span span = span(across, extent.count);
        Optional<Reach.Seam> seam = across.seam(extent.count);
        Zone between = seam.map(ends -> Zone.trapezoid(ends.lowEnd(), ends.highStart()))
                .orElse(Zone.ALL);
        long count = Runs.divideUp(span.width(), width);
        List<List<Zone>> bands = new ArrayList<>();
        for (long band = 0; band < count; band++) {
            bands.add(List.of(between.tile(
                    span.min() + span.width() * band / count, span.min() + span.width() * (band + 1) / count)));
        }
        seam.ifPresent(ends -> bands.add(Zone.ends(ends)));
        return bands;
    }

    private static Span span(Skew skew, int count) {
        return new Span(
                IntStream.range(0, count)
                        .mapToLong(call -> skew.from(call) + skew.down(call))
                        .min()
                        .orElseThrow(),
                IntStream.range(0, count)
                        .mapToLong(call -> skew.to(call) - 1 + skew.down(call))
                        .max()
                        .orElseThrow(),
                1);
    }

    /** The first that is long enough, as the rows of an image are and its colour planes are not. */
    private int sweptIndex(Footing call) {
        int longest = Reach.NONE;
        for (int index = 0; index < call.space().rank(); index++) {
            if (call.mayCut(index)
                    && call.space().extent(index) >= (forced != null ? 2 : Math.max(LEAST_SWEPT, 4 * threads))) {
                return index;
            } else if (call.mayCut(index)
                    && (longest < 0 || call.space().extent(index) > call.space().extent(longest))) {
                longest = index;
            }
        }
        return longest;
    }
}
