package dev.heddle.processor.gpu.steps;

import static dev.heddle.processor.ir.Exprs.and;
import static dev.heddle.processor.ir.Exprs.atLeast;
import static dev.heddle.processor.ir.Exprs.atMost;
import static dev.heddle.processor.ir.Exprs.equal;
import static dev.heddle.processor.ir.Exprs.less;
import static dev.heddle.processor.ir.Exprs.max;
import static dev.heddle.processor.ir.Exprs.min;
import static dev.heddle.processor.ir.Exprs.not;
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
import dev.heddle.processor.ir.loop.LoopExpr;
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
import java.util.IntSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The schedule {@code temporal}: a block marches along the first axis and takes several steps on the way, as in AN5D
 * (Matsumura et al., 2020). In each turn one plane enters from device memory, every time level computes one plane from the
 * queue of the level before, and the last level's plane is stored. Tiles overlap by the reach of all the steps.
 *
 * <p>It departs from the paper in two ways. A thread holds a patch, so most neighbours are its own registers. And threads
 * exchange only planes that were finished in an earlier turn, so several levels share a barrier.
 *
 * <p>Most turns run in a <i>steady</i> loop, whose passes take several so that queues move on by a change of names. It
 * leaves whatever is rare to single turns: the ends of the first axis, a region's rim, rows with gaps, and the first
 * levels of a launch with fewer steps, which pass their planes on unchanged.
 */
public final class TemporalStencil {
    /**
     * A field's part in the march.
     *
     * @param queues per level, what it reads
     * @param arriving the planes that earlier turns have asked for, from the oldest on
     */
    private record Track(
            Field field, List<PlaneQueue> queues, List<HaloExchange> halos, Expr start, List<List<Var>> arriving) {}

    /** Turns, by the planes of their last level. */
    private record Stretch(Expr from, Expr to) {
        Expr contains(Expr plane) {
            return and(atLeast(plane, from), less(plane, to));
        }
    }

    private final Parameters parameters;
    private final StepBody body;
    private final TemporalShape shape;
    private final int levels;
    private final int reach;
    private final boolean periodic;
    private final List<List<Integer>> own;

    /** The levels between two barriers. There is an even number of such stages. */
    private final List<List<Integer>> stages;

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
        int perStage = (shape.sharedLevels() + 1) / 2;
        this.stages = IntStream.iterate(0, first -> first < levels, first -> first + perStage)
                .mapToObj(first -> IntStream.range(first, Math.min(levels, first + perStage))
                        .boxed()
                        .toList())
                .toList();
        List<Window> windows = Window.ofBlock(code, parameters);
        this.run = windows.get(0);
        this.columns = new Columns(code, kernel, shape, windows);
        for (Field field : shape.fields()) {
            Array.Parameter array = field.array();
            List<PlaneQueue> queues = IntStream.range(0, levels)
                    .mapToObj(level -> new PlaneQueue(code, field, level, level == 0 ? field.lead() : shape.lag()))
                    .toList();
            List<HaloExchange> halos = HaloExchange.parts(body, shape.patch(), field).stream()
                    .map(part -> new HaloExchange(code, shape, field, columns, part))
                    .toList();
            List<Const> zeros = Collections.nCopies(own.size(), Const.zero(array.type()));
            List<List<Var>> arriving = Stream.generate(() -> mutables(code, array.name() + " arriving", zeros))
                    .limit(shape.planesInFlight())
                    .toList();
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
        Expr end = code.let("end", periodic ? after : min(after, extent()));
        Expr usual = code.let("usual", and(equal(idleLevels(), ZERO), not(columns.holdsRim())));
        // The counter is the plane of the last level. Further turns at the start fetch the first planes.
        Var counter = code.mutable("plane", plus(first, -levels * shape.lag() - shape.planesInFlight()));
        Stretch calm = calm();
        publish(stages.get(0));
        code.loop("march", march -> {
            if (shape.turns() > 1) {
                // A processor would gain nothing from it, and takes many seconds to compile its barriers.
                code.when(LoopExpr.Place.ON_GPU, () -> steadyLoop(counter, calm, first, end, usual));
            }
            Expr plane = code.let("plane", counter);
            for (Track track : tracks.values()) {
                Expr next = feed(track, plane);
                code.when(within(minus(next, first), minus(end, first)), () -> request(track, next, false));
            }
            turn(plane, code.let("rare", not(and(usual, calm.contains(plane)))), false);
            code.assign(counter, plus(plane, 1));
            code.leaveIf(atLeast(counter, run.to()), march);
        });
        int last = shape.patch().size() - 1;
        Map<Size, Integer> sizes = Map.of(
                Size.THREADS, shape.threads(),
                Size.ROW_THREADS, shape.lanes().get(last),
                Size.VECTOR, shape.patch().get(last),
                Size.MASKS, 1,
                Size.LEVELS, levels,
                Size.RESIDENT_BLOCKS, shape.residentBlocks(),
                Size.LAG, shape.lag(),
                Size.INSTRUCTIONS, shape.instructions());
        return new Scheduled(Schedule.TEMPORAL, sizes, shape.patch(), shape.fusion(), code.statements());
    }

    /** Takes the passes, if any, in which nothing is rare and every plane that is asked for exists. One turn is always left. */
    private void steadyLoop(Var counter, Stretch calm, Expr first, Expr end, Expr usual) {
        IntSummaryStatistics ahead =
                shape.fields().stream().mapToInt(this::ahead).summaryStatistics();
        Expr from = max(calm.from(), plus(first, -ahead.getMin()));
        Expr to = min(min(calm.to(), plus(end, -ahead.getMax())), plus(run.to(), -1));
        Expr steady = all(List.of(
                equal(idleLevels(), ZERO),
                columns.hasAlignedRows(),
                body.hasRim() ? Const.TRUE : columns.hasNoRim(),
                atLeast(counter, from)));
        Expr limit = code.let("limit", select(steady, plus(to, 1 - shape.turns()), counter));
        forRange(code, "pass", counter, limit, Const.of(shape.turns()), pass -> {
            for (int turn = 0; turn < shape.turns(); turn++) {
                Expr plane = code.let("plane", plus(pass, turn));
                tracks.values().forEach(track -> request(track, feed(track, plane), true));
                turn(plane, body.hasRim() ? not(usual) : Const.FALSE, true);
            }
            code.assign(counter, plus(pass, shape.turns()));
        });
    }

    /** How far the plane that a turn asks for lies beyond that of its last level. */
    private int ahead(Field field) {
        return (levels - 1) * shape.lag() + field.lead() + shape.planesInFlight();
    }

    /** Hands the plane that has arrived to the first level, and gives the one to ask for. */
    private Expr feed(Track track, Expr plane) {
        List<List<Var>> arriving = track.arriving();
        assignAll(code, own.stream().map(track.queues().get(0)::newest).toList(), arriving.get(0));
        for (int place = 1; place < arriving.size(); place++) {
            assignAll(code, arriving.get(place - 1), arriving.get(place));
        }
        return code.let("next", plus(plane, ahead(track.field())));
    }

    private void request(Track track, Expr plane, boolean steady) {
        List<Var> targets = track.arriving().get(track.arriving().size() - 1);
        columns.load(track.field().array(), track.start(), index(plane), targets, steady);
    }

    /**
     * While a stage's levels fetch their halos, those of the next are published in the other half of shared memory.
     *
     * @param rare whether this thread may have cells to put back or, unless the turn is steady, queues to mend
     */
    private void turn(Expr plane, Expr rare, boolean steady) {
        Runnable restore = () -> {};
        for (int stage = 0; stage < stages.size(); stage++) {
            if (shape.fields().stream().anyMatch(field -> !field.halo().isEmpty())) {
                barrier(code);
            }
            for (int level : stages.get(stage)) {
                tracks.values()
                        .forEach(track -> track.halos()
                                .forEach(halos ->
                                        halos.fetch(level, track.queues().get(level))));
                if (level == stages.get(stage).get(0)) {
                    publish(stages.get((stage + 1) % stages.size()));
                }
                Runnable restorePrevious = restore;
                if (!steady) {
                    code.when(rare, () -> {
                        restorePrevious.run();
                        tracks.values()
                                .forEach(track -> track.queues().get(level).mend(place(plane, level), extent()));
                    });
                } else if (body.hasRim() && level > 0) {
                    code.when(rare, restorePrevious);
                }
                restore = advance(plane, level, steady);
            }
        }
    }

    private void publish(List<Integer> stage) {
        for (Track track : tracks.values()) {
            for (int level : stage) {
                track.halos()
                        .forEach(halos -> halos.publish(level, track.queues().get(level)));
            }
        }
    }

    /** Computes a level's plane and moves its queues on. The result is that of {@link #passOn}. */
    private Runnable advance(Expr plane, int level, boolean steady) {
        Map<List<Integer>, List<Expr>> results = compute(plane, level);
        Runnable restore = () -> {};
        if (level < levels - 1) {
            Expr index = index(place(plane, level));
            restore = passOn(
                    steady ? Const.TRUE : isStepped(index, level, new LoopExpr.Fresh(idleLevels())), level, results);
        } else {
            code.when(atLeast(plane, run.from()), () -> columns.store(plane, results, steady));
        }
        tracks.values().forEach(track -> track.queues().get(level).shift());
        return restore;
    }

    private Map<List<Integer>, List<Expr>> compute(Expr plane, int level) {
        int remaining = levels - 1 - level;
        Expr index = code.let(parameters.indexName(0), index(place(plane, level)));
        Expr elapsed = minus(Const.of(level), idleLevels());
        Expr planeMatters = and(
                isStepped(index, level, idleLevels()), run.covers(place(plane, level), Const.of(remaining * reach)));
        Map<List<Integer>, List<Expr>> results = new HashMap<>();
        for (List<Integer> column : own) {
            List<Expr> indices = columns.indices(index, column);
            Expr present = body.isPure()
                    ? Const.TRUE
                    : all(List.of(planeMatters, columns.isInSpace(column), columns.matters(column, remaining)));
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
    private Runnable passOn(Expr planeStepped, int level, Map<List<Integer>, List<Expr>> results) {
        List<BiConsumer<Columns, Expr>> restores = new ArrayList<>();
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
                restores.add((here, stepped) ->
                        code.assign(target, select(and(stepped, here.isInSpace(column)), target, old)));
            }
        }));
        return () -> {
            Columns here = columns.afresh();
            Expr stepped = code.share("stepped", planeStepped);
            restores.forEach(restore -> restore.accept(here, stepped));
        };
    }

    /** The turns in which every level's plane is in the index space, and needs no plane beyond an edge. */
    private Stretch calm() {
        Expr lower = parameters.get(Kind.SPACE_LOWER, 0);
        Expr planes = parameters.get(Kind.SPACE_EXTENT, 0);
        Expr endless = periodic ? equal(planes, extent()) : Const.FALSE;
        Expr to = plus(min(plus(lower, planes), plus(extent(), -reach)), -(levels - 1) * shape.lag());
        return new Stretch(
                code.let("calm from", select(endless, Const.of(Integer.MIN_VALUE), max(lower, ONE))),
                code.let("calm to", select(endless, run.to(), to)));
    }

    private Expr isStepped(Expr index, int level, Expr idleLevels) {
        return and(atMost(idleLevels, Const.of(level)), parameters.isInSpace(0, index));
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
