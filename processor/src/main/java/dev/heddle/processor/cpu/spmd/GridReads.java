package dev.heddle.processor.cpu.spmd;

import static dev.heddle.processor.ir.Exprs.add;
import static dev.heddle.processor.ir.Exprs.and;
import static dev.heddle.processor.ir.Exprs.cast;
import static dev.heddle.processor.ir.Exprs.equal;
import static dev.heddle.processor.ir.Exprs.like;
import static dev.heddle.processor.ir.Exprs.max;
import static dev.heddle.processor.ir.Exprs.not;
import static dev.heddle.processor.ir.Exprs.select;
import static dev.heddle.processor.lowering.Loops.ONE;
import static dev.heddle.processor.lowering.Loops.ZERO;
import static dev.heddle.processor.lowering.Loops.invoke;
import static dev.heddle.processor.lowering.Loops.joined;
import static dev.heddle.processor.lowering.Loops.loadCell;
import static dev.heddle.processor.lowering.Loops.loadLanes;
import static dev.heddle.processor.lowering.Loops.minus;
import static dev.heddle.processor.lowering.Loops.plus;
import static dev.heddle.processor.lowering.Loops.times;
import static dev.heddle.processor.lowering.Loops.wide;
import static dev.heddle.processor.lowering.Loops.within;

import dev.heddle.annotations.Edge;
import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Failure;
import dev.heddle.processor.ir.Gathering;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.loop.LoopFunction;
import dev.heddle.processor.ir.loop.LoopStmt;
import dev.heddle.processor.lowering.KernelCode;
import dev.heddle.processor.lowering.Parameters;
import dev.heddle.processor.lowering.Words;
import dev.heddle.runtime.format.CpuModule;
import dev.heddle.runtime.format.Sides;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Reads an array parameter for all lanes. Where one subscript follows a pattern and the others are uniform, a test shows
 * that all cells lie in one window of the array, which is loaded whole. Any other read is a {@link Gather}, and so is that of
 * a vector which fails the test, such as one at an edge.
 */
final class GridReads {
    /** A last axis this short, such as a pixel's channels, is stepped over within a window. */
    private static final int MOST_CHANNELS = 4;

    /** Distances up to this size cannot overflow where they are added to a subscript that is in range. */
    private static final int MOST_DISTANCE = 1 << 12;

    private static final int PREFETCH_BYTES = 1024;
    private static final int LINE_BYTES = 64;

    /** The axis along which the lanes' cells lie, and how far each is from the first's. */
    record Spacing(Array.Parameter array, int axis, List<Integer> pattern) {
        /** Whether it takes one window of a row, which may overrun the row, so that only active lanes must be inside. */
        boolean isDense() {
            return axis == array.rank() - 1 && span() < CpuModule.OVERRUN;
        }

        /** Whether it is worth a window at this stride, where all lanes are inside and so half of the window is. */
        boolean hasWindowAt(int stride) {
            return (axis == array.rank() - 2 || (axis == array.rank() - 1 && stride == 1))
                    && span() * stride < 2 * CpuModule.OVERRUN;
        }

        int span() {
            return Collections.max(pattern) - Collections.min(pattern);
        }

        boolean isInOrder(int stride) {
            return IntStream.range(0, pattern.size()).allMatch(lane -> pattern.get(lane) * stride == lane);
        }
    }

    private record Row(Array.Parameter array, List<Expr> subscripts) {}

    private final Set<Row> prefetched = new HashSet<>();
    private final Builder code;
    private final KernelCode kernel;
    private final Parameters parameters;
    private final Gang gang;
    private final Values values;
    private final Var active;
    private final Map<Record, LoopFunction> functions = new HashMap<>();

    GridReads(Builder code, KernelCode kernel, Gang gang, Values values, Var active) {
        this.code = code;
        this.kernel = kernel;
        this.parameters = kernel.parameters();
        this.gang = gang;
        this.values = values;
        this.active = active;
    }

    Optional<Spacing> spacing(Array.Parameter array, List<Expr> subscripts) {
        int[] varying = IntStream.range(0, array.rank())
                .filter(axis -> !values.shape(subscripts.get(axis)).isUniform())
                .toArray();
        return varying.length != 1
                ? Optional.empty()
                : values.shape(subscripts.get(varying[0]))
                        .pattern()
                        .filter(GridReads::isModest)
                        .map(pattern -> new Spacing(array, varying[0], pattern));
    }

    static boolean isModest(List<Integer> pattern) {
        return pattern.stream().allMatch(distance -> Math.abs((long) distance) <= MOST_DISTANCE);
    }

    /** Why a read whose subscripts differ among the lanes loads no whole vectors, if it does not. */
    Optional<String> slowness(Array.Parameter array, List<Expr> subscripts) {
        Optional<Spacing> spacing = spacing(array, subscripts);
        if (spacing.isEmpty()) {
            return Optional.of(
                    array.name()
                            + " is read a cell at a time, since neighbouring elements take cells that follow no pattern. An index plus an offset, or times a small constant, loads whole vectors.");
        }
        return spacing.get().axis() == array.rank() - 1 && spacing.get().hasWindowAt(1)
                ? Optional.empty()
                : Optional.of(array.name()
                        + " is read a cell at a time where neighbouring elements take cells more than " + MOST_CHANNELS
                        + " apart. Lay it out so that its last subscript follows the last index.");
    }

    Expr read(Array.Parameter array, Stmt.Read read, int row) {
        Optional<Spacing> spacing = spacing(array, read.subscripts());
        return Words.fromCell(
                array.type(),
                spacing.isPresent() ? tested(spacing.get(), read, row) : gather(array, read, row, Gather.Use.ALWAYS));
    }

    private Expr tested(Spacing spacing, Stmt.Read read, int row) {
        Array.Parameter array = spacing.array();
        Expr inside = Const.TRUE;
        Expr start = parameters.offset(array);
        for (int axis = 0; axis < array.rank(); axis++) {
            if (axis != spacing.axis()) {
                Expr position =
                        resolved(array, axis, values.kept(read.subscripts().get(axis), row));
                inside = and(inside, within(position, parameters.extent(array, axis)));
                start = plus(start, times(wide(position), parameters.stride(array, axis)));
            }
        }
        Expr subscript = read.subscripts().get(spacing.axis());
        Expr kept = code.share("at", values.kept(subscript, row));
        Optional<FirstLane> known = values.firstLane(subscript, row);
        Expr first = code.share("first", known.map(FirstLane::value).orElseGet(() -> LaneOperations.lane(kept, 0)));
        Expr extent = spacing.isDense() ? denseExtent(array) : parameters.extent(array, spacing.axis());
        Expr follows = known.map(lane -> and(lane.certain(), staysInside(first, spacing, extent, kept.lanes() == 1)))
                .orElse(Const.FALSE);
        if (kept.lanes() > 1) {
            Expr agrees =
                    and(equal(kept, add(first, LaneOperations.constants(spacing.pattern()))), within(kept, extent));
            Var tested = code.mutable("follows", follows);
            code.when(
                    not(tested),
                    () -> code.assign(tested, LaneOperations.holds(agrees, spacing.isDense() ? active : Const.TRUE)));
            follows = tested;
        }
        Expr stride = spacing.isDense() ? Const.of(1L) : parameters.stride(array, spacing.axis());
        Expr origin = plus(start, times(cast(Type.LONG, first), stride));
        Gather.Use use = kept.lanes() == 1 && spacing.isDense() && spacing.isInOrder(1)
                ? Gather.Use.AT_EDGES
                : Gather.Use.SELDOM;
        Var cells = cells(code, array);
        code.when(
                and(inside, follows),
                () -> {
                    if (prefetched.add(new Row(array, read.subscripts().subList(0, array.rank() - 1)))) {
                        prefetch(spacing, origin);
                    }
                    code.assign(cells, load(spacing, origin));
                },
                () -> code.assign(cells, gather(array, read, row, use)));
        return cells;
    }

    /** A uniform subscript after its boundary, which is outside only if the read needs more care. */
    Expr resolved(Array.Parameter array, int axis, Expr subscript) {
        Sides sides = array.edges().get(axis);
        return !sides.arePlain() || sides.include(Edge.THROW) || sides.include(Edge.CONSTANT)
                ? subscript
                : code.share(
                        "at",
                        kernel.boundaries()
                                .resolve(
                                        code,
                                        sides,
                                        code.share("at", subscript),
                                        max(parameters.extent(array, axis), ONE))
                                .position());
    }

    /** The length of an array's rows, or 0 unless they are dense. */
    Expr denseExtent(Array.Parameter array) {
        int last = array.rank() - 1;
        return select(equal(parameters.stride(array, last), Const.of(1L)), parameters.extent(array, last), ZERO);
    }

    /** One comparison, whose other parts are the same in every turn of a loop. */
    private Expr staysInside(Expr first, Spacing spacing, Expr extent, boolean affine) {
        if (!affine || !spacing.isDense()) {
            return within(
                    add(first, Const.of(Collections.min(spacing.pattern()))), max(plus(extent, -spacing.span()), ZERO));
        }
        int step = spacing.pattern().get(1);
        Expr firstLane = gang.from();
        Expr lastLane = plus(gang.to(), -1);
        Expr least = add(first, times(step > 0 ? firstLane : lastLane, step));
        return within(least, max(minus(extent, times(minus(lastLane, firstLane), Math.abs(step))), ZERO));
    }

    /** Asks for the cells of a later gang of the row. With several rows, the next gangs read the same cells. */
    void prefetch(Spacing spacing, Expr origin) {
        int bytes = spacing.array().type().bytes();
        boolean ascends = spacing.pattern().get(gang.lanes() - 1) > 0;
        for (int cell = 0;
                spacing.isDense() && ascends && gang.rows() == 1 && cell <= spacing.span();
                cell += LINE_BYTES / bytes) {
            code.add(new LoopStmt.Prefetch(
                    parameters.cells(spacing.array()), plus(ahead(origin, spacing.array()), cell)));
        }
    }

    /** A sweep down the rows takes only a part of each, and may take them from the last. So it asks for its next row. */
    private Expr ahead(Expr cell, Array.Parameter array) {
        long least = PREFETCH_BYTES / array.type().bytes();
        if (!(kernel.forms().general().gathering() instanceof Gathering.Sweep sweep)
                || sweep.along() != kernel.rank() - 2
                || array.rank() < 2) {
            return plus(cell, Const.of(least));
        }
        Expr row = max(parameters.stride(array, array.rank() - 2), Const.of(least));
        return sweep.reverse() ? minus(cell, row) : plus(cell, row);
    }

    /** Takes the first lane's cell. */
    Expr load(Spacing spacing, Expr origin) {
        return spacing.isDense()
                ? window(code, spacing, origin, 1)
                : invoke(
                                code,
                                "cells",
                                functions.computeIfAbsent(spacing, key -> atAnyStride(spacing)),
                                List.of(origin))
                        .get(0);
    }

    private Expr window(Builder into, Spacing spacing, Expr origin, int stride) {
        List<Integer> pattern = spacing.pattern();
        int least = Collections.min(pattern) * stride;
        int cells = 2 * Integer.highestOneBit(Math.max(1, Collections.max(pattern) * stride - least));
        Expr window = loadLanes(into, parameters.cells(spacing.array()), plus(origin, least), cells);
        return spacing.isInOrder(stride)
                ? window
                : LaneOperations.permute(
                        into, window, window, gang.lanes(), lane -> pattern.get(lane) * stride - least);
    }

    private LoopFunction atAnyStride(Spacing spacing) {
        Builder body = new Builder();
        Array.Parameter array = spacing.array();
        Var origin = Var.value("origin", Type.LONG);
        Expr stride = parameters.stride(array, spacing.axis());
        Var cells = cells(body, array);
        body.block("loaded", loaded -> {
            IntStream.rangeClosed(1, MOST_CHANNELS)
                    .filter(spacing::hasWindowAt)
                    .forEach(channels -> body.when(equal(stride, like(stride, channels)), () -> {
                        body.assign(cells, window(body, spacing, origin, channels));
                        body.add(new Stmt.Break(loaded));
                    }));
            body.assign(
                    cells,
                    LaneOperations.pack(
                            gang.lanes(),
                            lane -> loadCell(
                                    body,
                                    parameters.cells(array),
                                    plus(origin, times(stride, spacing.pattern().get(lane))))));
        });
        return new LoopFunction("spaced " + array.name(), List.of(origin), new Body(body.statements(), List.of(cells)));
    }

    private Var cells(Builder into, Array.Parameter array) {
        Type type = parameters.cells(array).type();
        return into.declare(Var.mutable(array.name(), type).withLanes(gang.lanes()), Const.zero(type));
    }

    private Expr gather(Array.Parameter array, Stmt.Read read, int row, Gather.Use use) {
        List<Expr> subscripts = read.subscripts().stream()
                .map(subscript -> use == Gather.Use.AT_EDGES ? values.kept(subscript, row) : values.all(subscript, row))
                .toList();
        Gather gather = new Gather(array, subscripts.stream().map(Expr::lanes).toList(), gang.lanes(), use);
        List<Expr> results = invoke(
                code,
                "gathered",
                functions.computeIfAbsent(gather, key -> gather.function(kernel)),
                joined(List.of(active), subscripts));
        Failure failure = read.failure();
        if (failure != null) {
            code.add(new Stmt.Check(results.get(1), failure));
        }
        return results.get(0);
    }
}
