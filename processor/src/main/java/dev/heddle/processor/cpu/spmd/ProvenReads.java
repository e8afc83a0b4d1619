package dev.heddle.processor.cpu.spmd;

import static dev.heddle.processor.ir.Exprs.add;
import static dev.heddle.processor.ir.Exprs.and;
import static dev.heddle.processor.ir.Exprs.atLeast;
import static dev.heddle.processor.ir.Exprs.cast;
import static dev.heddle.processor.ir.Exprs.divide;
import static dev.heddle.processor.ir.Exprs.less;
import static dev.heddle.processor.ir.Exprs.like;
import static dev.heddle.processor.ir.Exprs.max;
import static dev.heddle.processor.ir.Exprs.min;
import static dev.heddle.processor.lowering.Loops.ONE;
import static dev.heddle.processor.lowering.Loops.ZERO;
import static dev.heddle.processor.lowering.Loops.all;
import static dev.heddle.processor.lowering.Loops.forRange;
import static dev.heddle.processor.lowering.Loops.loadCell;
import static dev.heddle.processor.lowering.Loops.minus;
import static dev.heddle.processor.lowering.Loops.plus;
import static dev.heddle.processor.lowering.Loops.times;
import static dev.heddle.processor.lowering.Loops.wide;
import static dev.heddle.processor.lowering.Loops.within;

import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.BinaryOp;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Label;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.Walk;
import dev.heddle.processor.ir.loop.LoopStmt;
import dev.heddle.processor.lowering.Parameters;
import dev.heddle.processor.lowering.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Tests once, ahead of some turns of a {@link CountedLoop}, that its linear reads stay inside dense arrays. Those turns then
 * load without a test, from addresses that only advance, and what does not change is loaded before them.
 */
public final class ProvenReads {
    private static final String TURN = "proven turn";

    /** Few enough to run without a pause for the collector. */
    private static final int MOST_TURNS = 1024;

    /** While the first lane's index is nearer to zero than this, no lane's overflows. */
    private static final int SMALL = 1 << 29;

    /** The subscripts of one axis that differ only by constants. */
    private record Track(Array.Parameter array, int axis, Expr base, Expr slope, int row, boolean presentOnly) {}

    private record Offsets(int least, int most) {}

    /** Where a read's first lane is in the first turn, and how far it moves with each. */
    private record Path(Optional<GridReads.Spacing> spacing, Expr start, Expr advance) {
        boolean staysInRow() {
            return advance instanceof Const;
        }
    }

    private record Cursor(Path path, Function<Expr, Expr> load) {}

    private final Builder code;
    private final Parameters parameters;
    private final Gang gang;
    private final Values values;
    private final GridReads grids;
    private final CountedLoop.Count count;
    private final Map<Stmt.Read, List<CountedLoop.Linear>> reads;
    private final Map<Track, Offsets> tracks = new LinkedHashMap<>();

    private ProvenReads(
            Builder code,
            Parameters parameters,
            Gang gang,
            Values values,
            GridReads grids,
            CountedLoop.Count count,
            Map<Stmt.Read, List<CountedLoop.Linear>> reads) {
        this.code = code;
        this.parameters = parameters;
        this.gang = gang;
        this.values = values;
        this.grids = grids;
        this.count = count;
        this.reads = reads;
    }

    /** Whether a loop is that of the proven turns. It counts from 0. */
    public static boolean isTurns(LoopStmt.For loop) {
        return loop.counter().name().equals(TURN);
    }

    /** Nothing unless all lanes have the same number of turns left, and some read can be proven. */
    static Optional<ProvenReads> of(
            Builder code, Parameters parameters, Gang gang, Values values, GridReads grids, Stmt.Loop loop) {
        CountedLoop counted = new CountedLoop(loop);
        Map<Stmt.Read, List<CountedLoop.Linear>> reads = new LinkedHashMap<>();
        for (Stmt.Read read : Walk.all(Stmt.Read.class, loop.body())) {
            List<CountedLoop.Linear> subscripts = read.subscripts().stream()
                    .flatMap(subscript -> counted.linear(subscript).stream())
                    .filter(linear -> !values.shape(linear.base()).isVector()
                            && values.shape(linear.slope()).isUniform())
                    .toList();
            if (read.array() instanceof Array.Parameter array
                    && subscripts.size() == array.rank()
                    && (bases(subscripts).stream()
                                    .allMatch(base -> values.shape(base).isUniform())
                            || grids.spacing(array, bases(subscripts)).isPresent())) {
                reads.put(read, subscripts);
            }
        }
        return counted.count()
                .filter(count -> !reads.isEmpty()
                        && values.shape(new Expr.Binary(BinaryOp.SUBTRACT, count.to(), count.from()))
                                .isUniform()
                        && values.shape(count.from()).pattern().stream().allMatch(GridReads::isModest))
                .map(count -> new ProvenReads(code, parameters, gang, values, grids, count, reads));
    }

    /**
     * Emits the test, and the turns if it holds.
     *
     * @param turn emits a turn without its exit, given the value of each proven read in each row
     * @param otherwise the block to leave after them, whose rest is one turn as it is written
     */
    void emit(BiConsumer<Stmt, Map<Stmt.Read, IntFunction<Expr>>> turn, Label otherwise) {
        Expr from = values.kept(count.from(), 0);
        Expr to = values.kept(count.to(), 0);
        Expr gap = code.let("gap", plus(minus(cast(Type.LONG, to), cast(Type.LONG, from)), count.inclusive() ? 0 : -1));
        code.when(atLeast(gap, Const.of(0L)), () -> {
            Expr lastTurn = code.let("last turn", min(divide(gap, like(gap, count.step())), like(gap, MOST_TURNS - 1)));
            Map<Stmt.Read, List<Cursor>> cursors = new LinkedHashMap<>();
            reads.forEach((read, subscripts) -> cursors.put(
                    read,
                    IntStream.range(0, values.rows(read.target()))
                            .mapToObj(row -> cursor((Array.Parameter) read.array(), subscripts, row))
                            .toList()));
            List<Expr> conditions = new ArrayList<>();
            if (!values.shape(count.from()).isUniform()) {
                Stream.of(from, to)
                        .forEach(end -> conditions.add(within(add(end, Const.of(SMALL)), Const.of(2 * SMALL))));
            }
            tracks.forEach(
                    (track, offsets) -> conditions.add(code.let("inside", staysInside(track, offsets, lastTurn))));
            code.when(all(conditions), () -> {
                turns(cursors, lastTurn, turn);
                code.add(new Stmt.Break(otherwise));
            });
        });
    }

    /** Reads that lie a constant apart share the variable that follows them. */
    private void turns(
            Map<Stmt.Read, List<Cursor>> cursors,
            Expr lastTurn,
            BiConsumer<Stmt, Map<Stmt.Read, IntFunction<Expr>>> turn) {
        Map<Stmt.Read, IntFunction<Expr>> loads = new HashMap<>();
        Map<Path, Var> origins = new LinkedHashMap<>();
        cursors.forEach((read, rows) -> {
            if (rows.get(0).path().advance().equals(Const.of(0L))) {
                List<Expr> loaded = rows.stream()
                        .map(cursor ->
                                code.share("", cursor.load().apply(cursor.path().start())))
                        .toList();
                loads.put(read, loaded::get);
            } else {
                List<Var> followed = rows.stream()
                        .map(cursor ->
                                origins.computeIfAbsent(cursor.path(), path -> code.mutable("cell", path.start())))
                        .toList();
                loads.put(read, row -> rows.get(row).load().apply(followed.get(row)));
            }
        });
        Consumer<Boolean> prefetch = inRow -> origins.forEach((path, origin) -> path.spacing()
                .filter(spacing -> path.staysInRow() == inRow)
                .ifPresent(spacing -> grids.prefetch(spacing, origin)));
        prefetch.accept(true);
        forRange(code, TURN, ZERO, plus(cast(Type.INT, lastTurn), 1), ONE, number -> {
            prefetch.accept(false);
            turn.accept(count.exit(), loads);
            origins.forEach((path, origin) -> code.assign(origin, plus(origin, path.advance())));
        });
    }

    /** Also notes the tracks that it relies on. Its numbers are expressions, which can overflow only if those fail. */
    private Cursor cursor(Array.Parameter array, List<CountedLoop.Linear> subscripts, int row) {
        Optional<GridReads.Spacing> spacing = grids.spacing(array, bases(subscripts));
        Expr start = parameters.offset(array);
        Expr advance = Const.of(0L);
        Expr shift = Const.of(0L);
        for (int axis = 0; axis < array.rank(); axis++) {
            CountedLoop.Linear subscript = subscripts.get(axis);
            boolean resolves =
                    subscript.isInvariant() && values.shape(subscript.base()).isUniform();
            Expr base = resolves ? grids.resolved(array, axis, values.kept(subscript.now(), row)) : subscript.base();
            int offset = resolves ? 0 : subscript.offset();
            tracks.merge(
                    new Track(
                            array,
                            axis,
                            base,
                            subscript.slope(),
                            row,
                            spacing.filter(GridReads.Spacing::isDense).isPresent()),
                    new Offsets(offset, offset),
                    (one, other) ->
                            new Offsets(Math.min(one.least(), other.least()), Math.max(one.most(), other.most())));
            Expr stride = axis == array.rank() - 1 ? Const.of(1L) : parameters.stride(array, axis);
            start = plus(start, times(cast(Type.LONG, values.kept(base, row)), stride));
            shift = plus(shift, times(stride, offset));
            advance = plus(advance, times(cast(Type.LONG, values.kept(subscript.slope(), row)), stride));
        }
        Function<Expr, Expr> cells = origin -> spacing.isPresent()
                ? grids.load(spacing.get(), origin)
                : loadCell(code, parameters.cells(array), origin);
        Expr constant = shift;
        return new Cursor(
                new Path(spacing, start, advance),
                origin -> Words.fromCell(array.type(), cells.apply(plus(origin, constant))));
    }

    private Expr staysInside(Track track, Offsets offsets, Expr lastTurn) {
        int step = values.shape(track.base())
                .pattern()
                .map(pattern -> pattern.get(1))
                .orElse(0);
        Expr base = cast(Type.LONG, values.kept(track.base(), track.row()));
        Expr firstLane = times(cast(Type.LONG, track.presentOnly() ? gang.from() : ZERO), step);
        Expr lastLane =
                times(cast(Type.LONG, plus(track.presentOnly() ? gang.to() : Const.of(gang.lanes()), -1)), step);
        Expr slope = cast(Type.LONG, values.kept(track.slope(), track.row()));
        Expr none = Const.of(0L);
        Expr least = plus(plus(base, step > 0 ? firstLane : lastLane), times(min(slope, none), lastTurn));
        Expr most = plus(plus(base, step > 0 ? lastLane : firstLane), times(max(slope, none), lastTurn));
        Expr extent = track.axis() == track.array().rank() - 1
                ? grids.denseExtent(track.array())
                : parameters.extent(track.array(), track.axis());
        return and(
                atLeast(least, Const.of(-(long) offsets.least())),
                less(plus(most, Const.of((long) offsets.most())), wide(extent)));
    }

    private static List<Expr> bases(List<CountedLoop.Linear> subscripts) {
        return subscripts.stream().map(CountedLoop.Linear::base).toList();
    }
}
