package dev.heddle.processor.gpu.stencil;

import static dev.heddle.processor.ir.Exprs.max;
import static dev.heddle.processor.ir.Exprs.min;
import static dev.heddle.processor.lowering.Loops.THREAD;
import static dev.heddle.processor.lowering.Loops.ZERO;
import static dev.heddle.processor.lowering.Loops.forRange;
import static dev.heddle.processor.lowering.Loops.invoke;
import static dev.heddle.processor.lowering.Loops.joined;
import static dev.heddle.processor.lowering.Loops.mutables;
import static dev.heddle.processor.lowering.Loops.plus;
import static dev.heddle.processor.lowering.Loops.shift;

import dev.heddle.processor.gpu.stencil.StreamShape.Timing;
import dev.heddle.processor.gpu.thread.Offer;
import dev.heddle.processor.gpu.thread.Scheduled;
import dev.heddle.processor.gpu.thread.Vectors;
import dev.heddle.processor.gpu.tile.CellLayout;
import dev.heddle.processor.gpu.tile.Halo;
import dev.heddle.processor.gpu.tile.Patch;
import dev.heddle.processor.gpu.tile.PatchBudget;
import dev.heddle.processor.gpu.tile.PatchStores;
import dev.heddle.processor.gpu.tile.PatchTaps;
import dev.heddle.processor.gpu.tile.Tile;
import dev.heddle.processor.gpu.tile.Window;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.KernelForms;
import dev.heddle.processor.ir.Tap;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.loop.LoopFunction;
import dev.heddle.processor.lowering.BodyLowering;
import dev.heddle.processor.lowering.Boundaries;
import dev.heddle.processor.lowering.Crossing;
import dev.heddle.processor.lowering.KernelCode;
import dev.heddle.processor.lowering.Offsets;
import dev.heddle.processor.lowering.Parameters;
import dev.heddle.runtime.format.Argument.Kind;
import dev.heddle.runtime.format.GpuModule.Schedule;
import dev.heddle.runtime.format.GpuModule.Size;
import dev.heddle.runtime.format.Sides;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IntSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The schedules {@code stream} and {@code vector-scatter}: a thread marches its patch along the first axis and keeps in
 * registers what later planes need, so it loads each cell once. Threads share nothing but the cache, and meet at no
 * barrier. Rows must be dense and aligned, as for {@code direct}.
 *
 * <p>{@code stream} keeps either the cells or, where that takes fewer registers, the body's partial results.
 * {@code vector-scatter} first regroups the sums by plane, so that each loaded cell is added at once into every element
 * that reads it, as in BrickLib (Zhao et al., 2019).
 */
public final class StreamStencil {
    /** Shorter sums gain nothing by being scattered. */
    private static final int MIN_SCATTERED_TAPS = 4;

    private final KernelCode kernel;
    private final Parameters parameters;
    private final StreamShape shape;
    private final Stages stages;
    private final Builder code = new Builder();

    /** By column, its planes from the lowest on. */
    private final Map<Tap, List<Var>> queues = new LinkedHashMap<>();

    /** By cell of the patch and value that a stage sends, its instances from the oldest to this turn's. */
    private final Map<List<Object>, List<Var>> carried = new LinkedHashMap<>();

    private StreamStencil(KernelCode kernel, StreamShape shape) {
        this.kernel = kernel;
        this.parameters = kernel.parameters();
        this.shape = shape;
        this.stages = shape.stages();
    }

    public static Offer stream(KernelCode kernel) {
        Body body = kernel.forms().interior();
        return build(
                kernel,
                Schedule.STREAM,
                () -> Stream.concat(Stream.of(Stages.single(body, kernel.forms().taps())), Stages.early(body).stream())
                        .toList());
    }

    public static Offer scatter(KernelCode kernel) {
        KernelForms forms = kernel.forms();
        if (!forms.general().fastMath()) {
            return new Offer.Declined("It regroups sums, which needs @FastMath.");
        }
        boolean regroups =
                forms.taps().stream().filter(tap -> tap.type().isFloating()).count() >= MIN_SCATTERED_TAPS
                        && Stages.isStraight(forms.interior());
        return regroups
                ? build(
                        kernel,
                        Schedule.VECTOR_SCATTER,
                        () -> Stages.early(PlaneSums.regroup(forms.interior())).stream()
                                .toList())
                : new Offer.Declined("It needs a body with no branch or failure, and " + MIN_SCATTERED_TAPS
                        + " floating-point taps.");
    }

    /** Takes the largest patch that fits, and the stages with which it needs the fewest registers. */
    private static Offer build(KernelCode kernel, Schedule schedule, Supplier<List<Stages>> options) {
        int rank = kernel.rank();
        int width = PatchStencil.vectorLength(kernel);
        if (rank < 2 || rank > 3) {
            return Offer.WRONG_RANK;
        } else if (!canMarch(kernel.forms().taps())) {
            return new Offer.Declined("The taps do not read several planes along the first axis.");
        } else if (!PatchStencil.allowsCode(kernel, width)) {
            return new Offer.Declined(PatchBudget.BODY_TOO_LARGE);
        }
        List<Stages> stagings = options.get();
        List<Integer> row = Offsets.with(Collections.nCopies(rank, 1), rank - 1, width);
        List<Integer> rows = Offsets.with(row, 1, 2);
        boolean takesRows = rank == 3 && PatchStencil.allowsCode(kernel, 2 * Vectors.BYTES / Integer.BYTES);
        Optional<StreamShape> fitting = Stream.of(
                        leanest(stagings, rows, true).filter(shape -> takesRows && shape.residentBlocks() > 2),
                        leanest(stagings, row, true),
                        leanest(stagings, row, false))
                .flatMap(Optional::stream)
                .findFirst();
        return Offer.orDeclined(
                fitting.map(shape -> new StreamStencil(kernel, shape).build(schedule)),
                "The planes in reach do not fit in a thread's registers.");
    }

    private static Optional<StreamShape> leanest(List<Stages> stagings, List<Integer> patch, boolean haloAhead) {
        return stagings.stream()
                .map(stages -> StreamShape.of(stages, patch, haloAhead))
                .filter(StreamShape::fits)
                .min(Comparator.comparingInt(StreamShape::registers));
    }

    /** Whether the taps read several planes, and have the first index in their first subscript or not at all. */
    private static boolean canMarch(List<Tap> taps) {
        return taps.stream().mapToInt(Stages::plane).distinct().count() > 1
                && taps.stream()
                        .flatMap(tap -> tap.subscripts().stream().skip(1))
                        .noneMatch(subscript -> subscript.index() == 0);
    }

    /** Along the first axis, a slot of the tile is a run of planes. */
    private Scheduled build(Schedule schedule) {
        List<Integer> size = shape.patch();
        List<Expr> offsets = new Tile(code, parameters, parameters.block(), List.of()).offsets(code, THREAD, size);
        code.when(parameters.allBelow(offsets, Kind.EXTENT), () -> {
            Patch patch = Patch.at(code, parameters, offsets, offsets, size, parameters.get(Kind.SKIPPED));
            march(patch, Window.at(code, parameters, 0, offsets.get(0)));
        });
        int width = size.get(size.size() - 1);

        Map<Size, Integer> sizes = Map.of(
                Size.THREADS,
                StreamShape.THREADS,
                Size.RESIDENT_BLOCKS,
                shape.residentBlocks(),
                Size.VECTOR,
                width,
                Size.MASKS,
                1,
                Size.LAG,
                shape.warmUp(),
                Size.LOADS,
                shape.loadsInTurn() * width / Patch.cells(size).size());
        return new Scheduled(schedule, sizes, size, code.statements());
    }

    private void march(Patch patch, Window run) {
        shape.columns()
                .forEach((column, span) ->
                        queues.put(column, zeros(Offsets.name(column), column.type(), span.high() - span.low() + 1)));
        for (Stages.Stage stage : stages.stages()) {
            for (Var value : stage.sent()) {
                patch.cells()
                        .forEach(cell -> carried.put(
                                List.of(cell, value),
                                zeros("partial", value.type(), stages.lifetime(stage, value) + 1)));
            }
        }
        shape.loads(Timing.ONCE)
                .forEach(columns -> request(columns, patch.inPlane(run.from()), Crossing.NONE)
                        .run());
        int turns = shape.turns();
        forRange(code, parameters.indexName(0), plus(run.from(), -shape.warmUp()), run.to(), Const.of(turns), first -> {
            for (int turn = 0; turn < turns; turn++) {
                turn(patch, run, code.let(parameters.indexName(0), plus(first, turn)));
            }
        });
    }

    private void turn(Patch patch, Window run, Expr plane) {
        Expr front = code.let("front", plus(plane, stages.last().plane()));
        List<Runnable> arrivals = request(Timing.AHEAD, patch, run, front);
        request(Timing.AT_USE, patch, run, front).forEach(Runnable::run);
        carried.values().forEach(queue -> shift(code, queue));
        for (Stages.Stage stage : stages.stages().subList(0, stages.stages().size() - 1)) {
            compute(stage, patch.inPlane(plus(front, -stage.plane())));
        }
        // The branch also keeps compilers from putting the loads off until the registers of this turn are free.
        code.when(
                run.covers(plane, ZERO),
                () -> PatchStores.storeInTurn(
                        code,
                        new CellLayout(parameters),
                        patch.inPlane(plane),
                        compute(stages.last(), patch.inPlane(plane))));
        arrivals.forEach(Runnable::run);
    }

    /** Moves some columns on, and asks for their newest planes. */
    private List<Runnable> request(Timing timing, Patch patch, Window run, Expr front) {
        List<Set<Tap>> groups = shape.loads(timing);
        groups.forEach(columns -> columns.forEach(column -> shift(code, Objects.requireNonNull(queues.get(column)))));
        return groups.stream()
                .map(columns -> request(columns, patch, run, front))
                .toList();
    }

    /**
     * Keeps to the planes that the run reads, since an output may be an array that is read at the element's cell.
     * Outside them the nearest is loaded, which the cache has.
     */
    private Runnable request(Set<Tap> columns, Patch patch, Window run, Expr front) {
        Tap any = columns.iterator().next();
        IntSummaryStatistics reach = kernel.forms().taps().stream()
                .filter(tap -> tap.array().equals(any.array()) && Stages.marches(tap))
                .mapToInt(Stages::plane)
                .summaryStatistics();
        Expr wanted = plus(front, shape.span(any).high());
        Expr plane = code.let(
                "plane", min(max(wanted, plus(run.from(), reach.getMin())), plus(run.to(), reach.getMax() - 1)));
        Sides sides = any.array().edges().get(0);
        Expr extent = parameters.extent(any.array(), 0);
        Expr above = reach.getMin() < 0 ? code.let("plane", Boundaries.fromBelow(sides.lower(), plane, extent)) : plane;
        Expr position =
                reach.getMax() > 0 ? code.let("plane", Boundaries.fromAbove(sides.upper(), above, extent)) : above;
        return request(columns, patch.inPlane(position), Crossing.near(sides, plane, extent));
    }

    /**
     * Takes what the first axis's edges do to the plane.
     *
     * @return writes the code that waits for the cells, and puts them into their queues
     */
    private Runnable request(Set<Tap> columns, Patch patch, Crossing crossing) {
        PatchTaps loaded = new PatchTaps(code, kernel, patch, columns, new CellLayout(parameters), Halo.VECTORS);
        loaded.request();
        return () -> {
            loaded.finish(shape.columns().keySet());
            for (Tap column : columns) {
                code.assign(
                        cell(column, shape.span(column).high()),
                        crossing.apply(code, column.array(), loaded.value(column)));
            }
        };
    }

    private Map<List<Integer>, List<Expr>> compute(Stages.Stage stage, Patch patch) {
        LoopFunction function = stages.stages().size() == 1 ? null : function(stage);
        Map<List<Integer>, List<Expr>> results = new HashMap<>();
        for (List<Integer> cell : patch.cells()) {
            List<Expr> inputs = new ArrayList<>();
            for (Tap tap : stage.taps()) {
                inputs.add(cell(StreamShape.column(PatchTaps.shifted(tap, cell)), StreamShape.plane(stage, tap)));
            }
            for (Var value : stage.received()) {
                List<Var> instances = instances(cell, value);
                inputs.add(instances.get(
                        instances.size() - 1 - stage.plane() + sender(value).plane()));
            }
            List<Expr> values = function == null
                    ? kernel.interior(code, patch.indices(cell), inputs, patch.contains(cell))
                    : invoke(code, "value", function, joined(patch.indices(cell), inputs));
            for (int i = 0; i < stage.sent().size(); i++) {
                List<Var> instances = instances(cell, stage.sent().get(i));
                code.assign(instances.get(instances.size() - 1), values.get(i));
            }
            results.put(cell, values);
        }
        return results;
    }

    private LoopFunction function(Stages.Stage stage) {
        BodyLowering lowering = kernel.lowering();
        List<Var> inputs = new ArrayList<>(kernel.forms().general().indices());
        inputs.addAll(lowering.bindTaps(stage.taps()));
        inputs.addAll(stage.received());
        return new LoopFunction("stage", inputs, lowering.lower(stage.body(), List.of()));
    }

    private Stages.Stage sender(Var value) {
        return stages.stages().stream()
                .filter(stage -> stage.sent().contains(value))
                .findFirst()
                .orElseThrow();
    }

    private List<Var> instances(List<Integer> cell, Var value) {
        return Objects.requireNonNull(carried.get(List.of(cell, value)));
    }

    private Var cell(Tap column, int plane) {
        return Objects.requireNonNull(queues.get(column))
                .get(plane - shape.span(column).low());
    }

    private List<Var> zeros(String name, Type type, int count) {
        return mutables(code, name, Collections.nCopies(count, Const.zero(type)));
    }
}
