package dev.heddle.processor.gpu.steps;

import static dev.heddle.processor.ir.Exprs.and;
import static dev.heddle.processor.ir.Exprs.atLeast;
import static dev.heddle.processor.ir.Exprs.atMost;
import static dev.heddle.processor.ir.Exprs.equal;
import static dev.heddle.processor.ir.Exprs.less;
import static dev.heddle.processor.ir.Exprs.max;
import static dev.heddle.processor.ir.Exprs.min;
import static dev.heddle.processor.ir.Exprs.not;
import static dev.heddle.processor.ir.Exprs.or;
import static dev.heddle.processor.ir.Exprs.select;
import static dev.heddle.processor.lowering.Loops.ONE;
import static dev.heddle.processor.lowering.Loops.ZERO;
import static dev.heddle.processor.lowering.Loops.all;
import static dev.heddle.processor.lowering.Loops.assignAll;
import static dev.heddle.processor.lowering.Loops.barrier;
import static dev.heddle.processor.lowering.Loops.forRange;
import static dev.heddle.processor.lowering.Loops.minus;
import static dev.heddle.processor.lowering.Loops.mutables;
import static dev.heddle.processor.lowering.Loops.plus;
import static dev.heddle.processor.lowering.Loops.within;

import dev.heddle.processor.gpu.stencil.Field;
import dev.heddle.processor.gpu.thread.Offer;
import dev.heddle.processor.gpu.thread.Scheduled;
import dev.heddle.processor.gpu.tile.Patch;
import dev.heddle.processor.gpu.tile.Window;
import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Tap;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.lowering.Boundaries;
import dev.heddle.processor.lowering.KernelCode;
import dev.heddle.processor.lowering.Offsets;
import dev.heddle.processor.lowering.Parameters;
import dev.heddle.runtime.format.Argument.Kind;
import dev.heddle.runtime.format.GpuModule.Schedule;
import dev.heddle.runtime.format.GpuModule.Size;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * The schedule {@code temporal}: a block marches along the first axis and takes several steps on the way, as in AN5D
 * (Matsumura et al., 2020). In each turn one plane enters from device memory, every time level computes one plane from the
 * queue of the level before, and the last level's plane is stored. Tiles overlap by the reach of all the steps.
 *
 * <p>It departs from the paper in two ways. A thread holds a patch, so most neighbours are its own registers. And threads
 * exchange only planes that were finished in an earlier turn, so all levels share one pair of barriers.
 *
 * <p>Whatever is rare lies behind one branch for each level: the ends of the first axis, cells outside the index space,
 * and the first levels of a launch with fewer steps, which pass their planes on unchanged.
 */
public final class TemporalStencil {
    /**
     * A field's part in the march.
     *
     * @param queues per level, what it reads
     * @param arriving the plane that was asked for in the turn before
     */
    private record Track(Field field, List<PlaneQueue> queues, HaloExchange halos, Expr start, List<Var> arriving) {}

    private final Parameters parameters;
    private final StepBody body;
    private final TemporalShape shape;
    private final int levels;
    private final int reach;
    private final boolean periodic;
    private final List<List<Integer>> own;
    private final Builder code = new Builder();
    private final Window run;
    private final Columns columns;
    private final Map<Array.Parameter, Track> tracks = new LinkedHashMap<>();

    private TemporalStencil(KernelCode kernel, TemporalShape shape) {
        this.parameters = kernel.parameters();
        this.body = shape.body();
        this.shape = shape;
        this.levels = shape.levels();
        this.reach = shape.fusion().reach().get(0);
        this.periodic = shape.fusion().periodic().contains(0);
        this.own = Patch.cells(shape.patch());
        List<Window> windows = Window.ofBlock(code, parameters);
        this.run = windows.get(0);
        this.columns = new Columns(code, kernel, shape, windows);
        for (Field field : shape.fields()) {
            Array.Parameter array = field.array();
            List<PlaneQueue> queues = IntStream.range(0, levels)
                    .mapToObj(level -> new PlaneQueue(code, field, level, level == 0 ? field.lead() : shape.lag()))
                    .toList();
            HaloExchange halos = new HaloExchange(code, shape, field, columns);
            List<Var> arriving = mutables(
                    code, array.name() + " arriving", Collections.nCopies(own.size(), Const.zero(array.type())));
            tracks.put(array, new Track(field, queues, halos, columns.start(array), arriving));
        }
    }

    public static Offer build(KernelCode kernel, StepBody body) {
        return TemporalShape.offer(kernel, body, shape -> new TemporalStencil(kernel, shape).march());
    }

    private Scheduled march() {
        Expr before = plus(run.from(), -levels * reach);
        Expr after = plus(run.to(), levels * reach);
        Expr first = code.let("first", periodic ? before : max(before, ZERO));
        Expr count = code.let("count", minus(periodic ? after : min(after, extent()), first));
        Expr usual = code.let("usual", and(equal(idleLevels(), ZERO), not(columns.holdsRim())));
        // The counter is the plane of the last level. One more turn at the start fetches the first plane.
        forRange(code, "plane", plus(first, -levels * shape.lag() - 1), run.to(), ONE, plane -> {
            tracks.values().forEach(track -> feed(track, plane, first, count));
            turn(plane, code.let("rare", not(and(usual, isFarFromEnds(plane)))));
        });
        int last = shape.patch().size() - 1;
        Map<Size, Integer> sizes = Map.of(
                Size.THREADS, shape.threads(),
                Size.ROW_THREADS, shape.lanes().get(last),
                Size.VECTOR, shape.patch().get(last),
                Size.LEVELS, levels,
                Size.RESIDENT_BLOCKS, shape.residentBlocks(),
                Size.LAG, shape.lag(),
                Size.INSTRUCTIONS, shape.instructions());
        return new Scheduled(Schedule.TEMPORAL, sizes, shape.patch(), shape.fusion(), code.statements());
    }

    /** Hands the plane that has arrived to the first level and asks for the next, which has a whole turn to come. */
    private void feed(Track track, Expr plane, Expr first, Expr count) {
        assignAll(code, own.stream().map(track.queues().get(0)::newest).toList(), track.arriving());
        Expr next = code.let("next", plus(place(plane, 0), track.field().lead() + 1));
        code.when(
                within(minus(next, first), count),
                () -> columns.load(track.field().array(), track.start(), index(next), track.arriving()));
    }

    private void turn(Expr plane, Expr rare) {
        boolean exchanges =
                shape.fields().stream().anyMatch(field -> !field.halo().isEmpty());
        for (Track track : tracks.values()) {
            IntStream.range(0, levels)
                    .forEach(
                            level -> track.halos().publish(level, track.queues().get(level)));
        }
        Runnable restore = () -> {};
        for (int i = 0; i < levels; i++) {
            int level = i;
            if (exchanges && level == 0) {
                barrier(code);
            }
            tracks.values()
                    .forEach(track -> track.halos().fetch(level, track.queues().get(level)));
            if (exchanges && level == levels - 1) {
                barrier(code);
            }
            Runnable restorePrevious = restore;
            code.when(rare, () -> {
                restorePrevious.run();
                tracks.values().forEach(track -> track.queues().get(level).mend(place(plane, level), extent()));
            });
            Map<List<Integer>, List<Expr>> results = compute(plane, level);
            if (level < levels - 1) {
                restore = passOn(plane, level, results);
            } else {
                code.when(atLeast(plane, run.from()), () -> columns.store(plane, results));
            }
            tracks.values().forEach(track -> track.queues().get(level).shift());
        }
    }

    private Map<List<Integer>, List<Expr>> compute(Expr plane, int level) {
        int remaining = levels - 1 - level;
        Expr index = code.let(parameters.indexName(0), index(place(plane, level)));
        Expr elapsed = minus(Const.of(level), idleLevels());
        Expr planeMatters = and(isStepped(index, level), run.covers(place(plane, level), Const.of(remaining * reach)));
        Map<List<Integer>, List<Expr>> results = new HashMap<>();
        for (List<Integer> column : own) {
            List<Expr> indices = columns.indices(index, column);
            Expr present = all(List.of(planeMatters, columns.isInSpace(column), columns.matters(column, remaining)));
            results.put(
                    column, body.compute(code, indices, elapsed, tap -> read(tap, level, column, indices), present));
        }
        return results;
    }

    private Expr read(Tap tap, int level, List<Integer> column, List<Expr> indices) {
        Track track = tracks.get(tap.array());
        if (track == null) {
            return body.fetch(code, tap, indices);
        }
        List<Integer> offsets = Offsets.sum(column, Offsets.of(tap));
        return track.queues().get(level).at(Offsets.with(offsets, 0, 0), offsets.get(0));
    }

    /**
     * Hands a level's results, and the coefficients as they are, to the next.
     *
     * @return writes the code that puts back the old values of the cells that this level was not to step
     */
    private Runnable passOn(Expr plane, int level, Map<List<Integer>, List<Expr>> results) {
        Expr planeStepped = isStepped(index(place(plane, level)), level);
        List<Runnable> restores = new ArrayList<>();
        tracks.forEach((array, track) -> own.forEach(column -> {
            Var target = track.queues().get(level + 1).newest(column);
            Expr old = code.let("old", track.queues().get(level).at(column, 0));
            int result = body.states().indexOf(array);
            code.assign(
                    target,
                    result < 0
                            ? old
                            : Objects.requireNonNull(results.get(column)).get(result));
            if (result >= 0) {
                restores.add(() ->
                        code.assign(target, select(and(planeStepped, columns.isInSpace(column)), target, old)));
            }
        }));
        return () -> restores.forEach(Runnable::run);
    }

    /** Whether every level's plane is in the index space, and needs no plane beyond an edge. */
    private Expr isFarFromEnds(Expr plane) {
        Expr lower = parameters.get(Kind.SPACE_LOWER, 0);
        Expr planes = parameters.get(Kind.SPACE_EXTENT, 0);
        Expr far = and(
                atLeast(plane, max(lower, ONE)),
                less(place(plane, 0), min(plus(lower, planes), plus(extent(), -reach))));
        return periodic ? or(equal(planes, extent()), far) : far;
    }

    private Expr isStepped(Expr index, int level) {
        return and(atMost(idleLevels(), Const.of(level)), parameters.isInSpace(0, index));
    }

    private Expr idleLevels() {
        return minus(Const.of(levels), parameters.get(Kind.STEPS));
    }

    /** The plane that a level computes while the last computes {@code plane}. */
    private Expr place(Expr plane, int level) {
        return plus(plane, (levels - 1 - level) * shape.lag());
    }

    private Expr index(Expr place) {
        return periodic ? Boundaries.wrapped(place, extent()) : place;
    }

    private Expr extent() {
        return columns.extent(0);
    }
}
