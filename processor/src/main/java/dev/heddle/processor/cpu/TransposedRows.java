package dev.heddle.processor.cpu;

import static dev.heddle.processor.ir.Exprs.and;
import static dev.heddle.processor.ir.Exprs.atLeast;
import static dev.heddle.processor.ir.Exprs.cast;
import static dev.heddle.processor.ir.Exprs.equal;
import static dev.heddle.processor.ir.Exprs.min;
import static dev.heddle.processor.ir.Exprs.not;
import static dev.heddle.processor.ir.Exprs.or;
import static dev.heddle.processor.lowering.Loops.ONE;
import static dev.heddle.processor.lowering.Loops.ZERO;
import static dev.heddle.processor.lowering.Loops.assignAll;
import static dev.heddle.processor.lowering.Loops.forRange;
import static dev.heddle.processor.lowering.Loops.invoke;
import static dev.heddle.processor.lowering.Loops.joined;
import static dev.heddle.processor.lowering.Loops.loadLanes;
import static dev.heddle.processor.lowering.Loops.log2;
import static dev.heddle.processor.lowering.Loops.minus;
import static dev.heddle.processor.lowering.Loops.mutables;
import static dev.heddle.processor.lowering.Loops.plus;
import static dev.heddle.processor.lowering.Loops.storeCell;
import static dev.heddle.processor.lowering.Loops.times;
import static dev.heddle.processor.lowering.Loops.wide;

import dev.heddle.processor.cpu.spmd.Carries;
import dev.heddle.processor.cpu.spmd.Gang;
import dev.heddle.processor.cpu.spmd.LaneOperations;
import dev.heddle.processor.cpu.spmd.Vectoriser;
import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Copier;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Gathering;
import dev.heddle.processor.ir.Tap;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.loop.LoopFunction;
import dev.heddle.processor.ir.loop.LoopStmt;
import dev.heddle.processor.ir.loop.Memory;
import dev.heddle.processor.lowering.KernelCode;
import dev.heddle.processor.lowering.Loops;
import dev.heddle.processor.lowering.Offsets;
import dev.heddle.processor.lowering.Parameters;
import dev.heddle.processor.lowering.SweptAxis;
import dev.heddle.processor.passes.transform.Taps;
import dev.heddle.runtime.format.Argument;
import dev.heddle.runtime.format.CpuModule;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Sweeps along the rows with a row in each lane, and still moves memory in whole vectors of a row.
 *
 * <p>It takes a tile of a few columns at a time. The rows that the taps read are transposed into scratch memory, where a
 * column is a vector. The interior body goes through the columns with its carry in registers, and its results are transposed
 * back. The runtime gives it only boxes whose taps cross no edge.
 */
final class TransposedRows {
    private static final int LANES = 16;
    private static final int COLUMNS = 16;

    /** The tiles of more would crowd the first-level cache, and each adds to the build time. */
    private static final int MOST_TRANSPOSED = 24;

    private static final int PREFETCH_BYTES = 256;

    /**
     * The taps that differ only in their column, and their tile.
     *
     * @param least the first of their offsets along the row, which is that of the tile's first column
     */
    private record Operand(Tap tap, int least, int columns, Run tile) {}

    /** Where a tile lies in a grid: its first cell, and the distances between its rows and between its columns. */
    private record Cells(Memory memory, Expr first, Expr pitch, Expr step) {
        Expr at(Expr row, Expr column) {
            return plus(plus(first, times(wide(row), pitch)), times(wide(column), step));
        }
    }

    private final Builder code = new Builder();
    private final Parameters parameters;
    private final Gathering.Sweep sweep;
    private final Carries carries;
    private final int last;
    private final int lanes;
    private final List<Tap> taps;
    private final LoopFunction gang;
    private final Map<Tap, Operand> operands = new LinkedHashMap<>();
    private final Run results;

    private TransposedRows(
            KernelCode kernel, Scratch scratch, Gathering.Sweep sweep, List<Tap> taps, LoopFunction gang) {
        this.parameters = kernel.parameters();
        this.sweep = sweep;
        this.taps = taps;
        this.gang = gang;
        carries = new Carries(code, kernel);
        last = kernel.rank() - 1;
        lanes = gang.body().results().get(0).lanes();
        byRow(taps).forEach((row, columns) -> {
            int least = Collections.min(columns);
            int side = side(row.type());
            int count = (COLUMNS + Collections.max(columns) - least + side - 1) / side * side;
            operands.put(row, new Operand(row, least, count, scratch.take(List.of(row.type()), count * lanes)));
        });
        results = scratch.take(parameters.outputTypes(), COLUMNS * lanes);
    }

    static Optional<CpuProgram.Scheduled> build(KernelCode kernel, Scratch scratch, Gathering.Sweep sweep) {
        List<Var> indices = kernel.forms().general().indices();
        int across = indices.size() - 2;
        Builder code = new Builder();
        Copier copier = new Copier();
        List<Tap> taps = new ArrayList<>();
        List<Var> varying = new ArrayList<>(sweep.carried());
        for (Tap tap : Taps.of(kernel.forms().interior())) {
            if (tap.subscripts().stream().anyMatch(subscript -> subscript.index() == across)) {
                Var value = Var.value(Offsets.name(tap), tap.type());
                taps.add(tap);
                varying.add(value);
                copier.bind(tap, value);
            } else {
                // All rows share it.
                copier.bind(tap, code.read(Offsets.name(tap), tap.array(), Offsets.subscripts(tap, indices), null));
            }
        }
        Body interior = copier.rewrite(kernel.forms().interior());
        code.addAll(interior.statements());
        Body body = new Body(code.statements(), interior.results());
        boolean fits = !GangPlan.isTooLarge(body)
                && byRow(taps).size() + sweep.carried().size() <= MOST_TRANSPOSED;
        int lanes = varying.stream().anyMatch(value -> value.type().bytes() == Long.BYTES) ? LANES / 2 : LANES;
        Optional<Vectoriser.Vectorised> made = (fits
                        ? Vectoriser.ofElements(
                                kernel,
                                body,
                                new Gang(lanes, 1),
                                indices.get(across),
                                Optional.empty(),
                                indices,
                                varying)
                        : Optional.<Vectoriser.Vectorised>empty())
                .filter(found -> Estimate.liveBytes(found.function().body()) <= GangPlan.MOST_LIVE_BYTES);
        if (made.isEmpty()) {
            kernel.slowPaths()
                    .ofKernel("Its rows are moved a cell at a time, since transposed tiles allow at most "
                            + MOST_TRANSPOSED + " rows of arrays and outputs, " + GangPlan.LIMITS
                            + ". Move what does not depend on the carry into a stencil.");
            return Optional.empty();
        }
        kernel.slowPaths().addAll(made.get().slowPaths());
        return Optional.of(
                new TransposedRows(kernel, scratch, sweep, taps, made.get().function()).build());
    }

    /** The columns of the taps, by the tap at column 0 of their row. */
    private static Map<Tap, List<Integer>> byRow(List<Tap> taps) {
        Map<Tap, List<Integer>> rows = new LinkedHashMap<>();
        taps.forEach(
                tap -> rows.computeIfAbsent(row(tap), row -> new ArrayList<>()).add(Lines.column(tap)));
        return rows;
    }

    private static Tap row(Tap tap) {
        return Lines.shifted(tap, tap.subscripts().get(tap.array().rank() - 1).index(), -Lines.column(tap));
    }

    private CpuProgram.Scheduled build() {
        Rows.each(code, parameters, last - 1, lanes, rows -> rows(rows.offsets()));
        code.when(VectorStores.asked(parameters), () -> code.add(new LoopStmt.Fence(false)));
        int cost = Estimate.typical(gang.body())
                + Estimate.vectors(
                        (2 + log2(lanes)) * (operands.size() + results.types().size()));
        return new CpuProgram.Scheduled(
                CpuModule.Schedule.TRANSPOSED,
                new CpuModule.Gang(last - 1, lanes, -1, 1),
                new CpuModule.Cost(cost, cost),
                code.statements());
    }

    private void rows(List<Expr> outer) {
        Expr count = code.let(
                "rows",
                min(minus(parameters.get(Argument.Kind.EXTENT, last - 1), outer.get(last - 1)), Const.of(lanes)));
        List<Expr> offsets = joined(outer, List.of(ZERO));
        List<Expr> corner = parameters.indices(offsets);
        List<Var> carry = mutables(code, "carry", carries.load(corner, lanes));
        SweptAxis swept = new SweptAxis(code, parameters, sweep);
        swept.eachStretch(COLUMNS, tile -> {
            List<Cells> inputs = new ArrayList<>();
            for (Operand operand : operands.values()) {
                inputs.add(input(operand, corner, tile.start()));
                load(operand, inputs.get(inputs.size() - 1), count);
            }
            List<Cells> outputs = IntStream.range(0, results.types().size())
                    .mapToObj(output -> output(output, offsets, tile.start()))
                    .toList();
            swept.each(tile.from(), tile.to(), column -> {
                inputs.forEach(cells -> prefetch(cells, column, count));
                code.when(
                        not(VectorStores.asked(parameters)),
                        () -> outputs.forEach(cells -> prefetch(cells, column, count)));
                carries.unlessFailed(() -> advance(
                        Offsets.with(corner, last, parameters.index(last, plus(tile.start(), column))),
                        column,
                        count,
                        carry));
            });
            for (int i = 0; i < outputs.size(); i++) {
                int output = i;
                code.when(parameters.isKept(output), () -> store(output, outputs.get(output), tile, count));
            }
        });
        carries.store(corner, carry, ZERO, count);
    }

    private void advance(List<Expr> indices, Expr column, Expr count, List<Var> carry) {
        List<Expr> arguments = new ArrayList<>(List.of(ZERO, count));
        arguments.addAll(indices);
        arguments.addAll(carry);
        taps.forEach(tap -> arguments.add(value(tap, column)));
        assignAll(code, carry, invoke(code, "value", gang, arguments));
        results.store(code, times(column, lanes), carry);
    }

    private Expr value(Tap tap, Expr column) {
        Operand operand = Objects.requireNonNull(operands.get(row(tap)));
        return operand.tile()
                .load(code, times(plus(column, Lines.column(tap) - operand.least()), lanes), lanes)
                .get(0);
    }

    private Cells input(Operand operand, List<Expr> corner, Expr start) {
        Array.Parameter array = operand.tap().array();
        Expr pitch = IntStream.range(0, array.rank())
                .filter(axis -> operand.tap().subscripts().get(axis).index() == last - 1)
                .mapToObj(axis -> parameters.stride(array, axis))
                .reduce(Loops::plus)
                .orElseThrow();
        Expr row =
                parameters.cell(array, Offsets.subscripts(operand.tap(), corner).subList(0, array.rank() - 1));
        Expr column = plus(plus(cast(Type.LONG, corner.get(last)), cast(Type.LONG, start)), operand.least());
        return new Cells(parameters.cells(array), code.let("first", plus(row, column)), pitch, Const.of(1L));
    }

    private Cells output(int output, List<Expr> offsets, Expr start) {
        Expr step = parameters.outputStride(output, last);
        return new Cells(
                parameters.output(output),
                code.let("first", plus(parameters.outputCell(output, offsets), times(cast(Type.LONG, start), step))),
                parameters.outputStride(output, last - 1),
                step);
    }

    /** Lanes past the box repeat its last row. Columns before and after it are within the room that a load may overrun. */
    private void load(Operand operand, Cells source, Expr count) {
        int side = side(operand.tap().type());
        eachSquare(side, operand.columns(), (lane, column) -> {
            List<Expr> columns = LaneOperations.transpose(
                    code,
                    IntStream.range(0, side)
                            .mapToObj(row -> loadLanes(
                                    code,
                                    source.memory(),
                                    source.at(min(plus(lane, row), plus(count, -1)), column),
                                    side))
                            .toList());
            for (int i = 0; i < side; i++) {
                storeCell(
                        code,
                        operand.tile().memories().get(0),
                        operand.tile().cell(0, inTile(plus(column, i), lane)),
                        columns.get(i));
            }
        });
    }

    /** A tile at a row's end goes out a cell at a time, and so do rows with gaps. */
    private void store(int output, Cells target, SweptAxis.Stretch tile, Expr count) {
        code.when(
                and(equal(minus(tile.to(), tile.from()), Const.of(COLUMNS)), equal(target.step(), Const.of(1L))),
                () -> storeWhole(output, target, count),
                () -> forRange(
                        code,
                        "lane",
                        ZERO,
                        count,
                        ONE,
                        lane -> forRange(
                                code,
                                "column",
                                tile.from(),
                                tile.to(),
                                ONE,
                                column -> storeCell(
                                        code,
                                        target.memory(),
                                        target.at(lane, column),
                                        result(output, column, lane, 1)))));
    }

    private void storeWhole(int output, Cells target, Expr count) {
        Type type = results.types().get(output);
        int side = side(type);
        Run run = new Run(List.of(type), List.of(target.memory()), List.of(target.first()));
        Expr aligned = equal(
                or(VectorStores.misalignment(code, run, 0, ZERO, side), and(target.pitch(), Const.of(side - 1L))),
                Const.of(0L));
        Expr streams = side * type.bytes() == Lanewise.VECTOR_BYTES
                ? code.let("streams", and(VectorStores.asked(parameters), aligned))
                : Const.FALSE;
        eachSquare(side, COLUMNS, (lane, column) -> {
            List<Expr> rows = LaneOperations.transpose(
                    code,
                    IntStream.range(0, side)
                            .mapToObj(i -> result(output, plus(column, i), lane, side))
                            .toList());
            Consumer<Boolean> store = streaming -> code.block("rows", done -> {
                for (int row = 0; row < side; row++) {
                    code.leaveIf(atLeast(plus(lane, row), count), done);
                    Expr position = plus(wide(column), times(wide(plus(lane, row)), target.pitch()));
                    VectorStores.store(code, run, 0, position, rows.get(row), streaming);
                }
            });
            code.when(streams, () -> store.accept(true), () -> store.accept(false));
        });
    }

    private Expr result(int output, Expr column, Expr lane, int count) {
        return loadLanes(code, results.memories().get(output), results.cell(output, inTile(column, lane)), count);
    }

    /**
     * The hardware does not follow so many rows at once. Each column asks for one cache line of a later tile, so that memory is
     * busy while the body waits for its carry.
     */
    private void prefetch(Cells cells, Expr column, Expr count) {
        int ahead = PREFETCH_BYTES / cells.memory().type().bytes();
        Expr cell = cells.at(min(and(column, Const.of(lanes - 1)), plus(count, -1)), and(column, Const.of(-lanes)));
        code.add(new LoopStmt.Prefetch(cells.memory(), plus(cell, sweep.reverse() ? -ahead : ahead)));
    }

    /** Gives the first lane and column of each square of a tile. */
    private void eachSquare(int side, int columns, BiConsumer<Expr, Expr> body) {
        forRange(
                code,
                "lane",
                ZERO,
                Const.of(lanes),
                Const.of(side),
                lane -> forRange(
                        code, "column", ZERO, Const.of(columns), Const.of(side), column -> body.accept(lane, column)));
    }

    /** Of the squares in which cells of a type are transposed. */
    private int side(Type type) {
        return Math.min(lanes, Lanewise.VECTOR_BYTES / type.bytes());
    }

    private Expr inTile(Expr column, Expr lane) {
        return plus(times(column, lanes), lane);
    }
}
