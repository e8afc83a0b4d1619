package dev.heddle.processor.cpu;

import static dev.heddle.processor.ir.Exprs.and;
import static dev.heddle.processor.ir.Exprs.atLeast;
import static dev.heddle.processor.ir.Exprs.atMost;
import static dev.heddle.processor.ir.Exprs.cast;
import static dev.heddle.processor.ir.Exprs.equal;
import static dev.heddle.processor.ir.Exprs.greater;
import static dev.heddle.processor.ir.Exprs.like;
import static dev.heddle.processor.ir.Exprs.max;
import static dev.heddle.processor.ir.Exprs.min;
import static dev.heddle.processor.ir.Exprs.not;
import static dev.heddle.processor.ir.Exprs.notEqual;
import static dev.heddle.processor.ir.Exprs.or;
import static dev.heddle.processor.lowering.Loops.ZERO;
import static dev.heddle.processor.lowering.Loops.log2;
import static dev.heddle.processor.lowering.Loops.minus;
import static dev.heddle.processor.lowering.Loops.plus;
import static dev.heddle.processor.lowering.Loops.shiftedDown;
import static dev.heddle.processor.lowering.Loops.times;
import static dev.heddle.processor.lowering.Loops.wide;

import dev.heddle.processor.cpu.spmd.LaneOperations;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.loop.LoopStmt;
import dev.heddle.processor.ir.loop.Memory;
import dev.heddle.processor.lowering.Parameters;
import dev.heddle.runtime.format.Argument;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/**
 * Stores vectors of results in some {@link Rows}. A row past the box lies on the box's last and is stored before it, so
 * that no store needs a branch of its own.
 */
final class VectorStores {
    private final Builder code;
    private final Parameters parameters;
    private final int lanes;
    private final Scratch scratch;
    private final Spacings spacings;

    /** With more than 1, the results are interleaved and stored through the first output. */
    private final int spacing;

    /** Of each row: the outputs, from column 0. */
    private final List<Run> outputs = new ArrayList<>();

    private final Expr from;
    private final Expr to;
    private final Expr firstVector;
    private final Expr streams;

    VectorStores(Builder code, Rows rows, int lanes, Scratch scratch, Spacings spacings) {
        this.code = code;
        this.parameters = rows.parameters();
        this.lanes = lanes;
        this.scratch = scratch;
        this.spacings = spacings;
        this.spacing = spacings.ofOutputs();
        int last = parameters.rank() - 1;
        from = code.let("from", cast(Type.LONG, parameters.get(Argument.Kind.LOWER, last)));
        to = code.let("to", plus(from, wide(parameters.get(Argument.Kind.EXTENT, last))));
        for (int row = 0; row < rows.count(); row++) {
            List<Expr> offsets = rows.offsets(row);
            outputs.add(Run.of(
                    parameters.outputTypes().subList(0, parameters.outputTypes().size() / spacing),
                    parameters::output,
                    i -> code.let("out row", minus(parameters.outputCell(i, offsets), cell(from)))));
        }
        firstVector = code.let(
                "first vector",
                minus(
                        from,
                        spacing == 1
                                ? misalignment(code, outputs.get(0), 0, from, lanes)
                                : and(from, like(from, lanes - 1))));
        Expr aligned = asked(parameters);
        for (Run row : outputs) {
            for (int i = 0; i < row.types().size(); i++) {
                Expr fits = equal(misalignment(code, row, i, cell(firstVector), lanes), Const.of(0L));
                aligned = code.let("", and(aligned, or(fits, not(parameters.isKept(i)))));
            }
        }
        streams = code.share("streams", aligned);
    }

    /** Whether the runtime asks for stores that bypass the caches. They also need alignment. */
    static Expr asked(Parameters parameters) {
        return notEqual(parameters.get(Argument.Kind.STREAMS), ZERO);
    }

    /** How many cells a position lies after the start of an aligned vector. */
    static Expr misalignment(Builder code, Run run, int component, Expr position, int lanes) {
        Var address = Var.value("address", Type.LONG);
        Memory memory = run.memories().get(component);
        code.add(new LoopStmt.Address(address, memory, run.cell(component, position)));
        return and(shiftedDown(address, Const.of(log2(memory.type().bytes()))), like(address, lanes - 1));
    }

    /** Stores one component of a whole vector, past the caches if that holds and the vector is a cache line. */
    static void store(Builder code, Run run, int component, Expr position, Expr cells, boolean streaming) {
        Memory memory = run.memories().get(component);
        Expr cell = run.cell(component, position);
        boolean fillsLine = cells.lanes() * memory.type().bytes() == Lanewise.VECTOR_BYTES;
        code.add(
                streaming && fillsLine
                        ? new LoopStmt.StreamOut(memory, cell, cells)
                        : new LoopStmt.Store(memory, cell, List.of(cells)));
    }

    /** The box's first column. */
    Expr from() {
        return from;
    }

    Expr to() {
        return to;
    }

    /** Where the vector starts that holds the first column. */
    Expr firstVector() {
        return firstVector;
    }

    /** The last column of the box at which a whole vector may be stored. */
    Expr lastWhole() {
        // Loads of channels would overrun their rows by too much.
        Expr end = spacings.areAllOne() ? plus(to, wide(parameters.get(Argument.Kind.PADDING))) : to;
        return min(plus(to, -1), plus(end, -lanes));
    }

    /** Asks for the same column of a later row. */
    void prefetchBelow(Expr x, int distance) {
        eachKept((row, i) -> code.add(new LoopStmt.Prefetch(
                parameters.output(i),
                outputs.get(row)
                        .cell(i, plus(cell(x), times(parameters.outputStride(i, parameters.rank() - 2), distance))))));
    }

    /** Takes the cells of each vector, row and output. */
    void whole(List<Expr> columns, List<List<List<Expr>>> cells) {
        List<Expr> positions = columns.stream()
                .flatMap(x -> IntStream.range(0, spacing).mapToObj(vector -> plus(cell(x), vector * lanes)))
                .toList();
        List<List<List<Expr>>> stored =
                cells.stream().flatMap(rows -> asStored(rows).stream()).toList();
        code.when(streams, () -> whole(positions, stored, true), () -> whole(positions, stored, false));
    }

    /** The cells of each row and output, for each of the vectors that one vector of elements fills. */
    private List<List<List<Expr>>> asStored(List<List<Expr>> rows) {
        if (spacing == 1) {
            return List.of(rows);
        }
        return IntStream.range(0, spacing)
                .mapToObj(vector -> rows.stream()
                        .map(results -> List.of(LaneOperations.picked(code, results, lane -> {
                            int cell = vector * lanes + lane;
                            return cell % spacing * lanes + cell / spacing;
                        })))
                        .toList())
                .toList();
    }

    private Expr cell(Expr column) {
        return times(column, spacing);
    }

    private void whole(List<Expr> columns, List<List<List<Expr>>> cells, boolean streaming) {
        eachKept((row, i) -> {
            Run run = outputs.get(row);
            for (int vector = 0; vector < columns.size(); vector++) {
                Expr x = columns.get(vector);
                store(code, run, i, x, cells.get(vector).get(row).get(i), streaming);
            }
        });
    }

    /** The same for a vector that may reach out of the box, whose neighbours there another thread may be writing. */
    void clipped(Expr x, List<List<Expr>> cells) {
        code.when(and(atLeast(x, from), atMost(x, lastWhole())), () -> whole(List.of(x), List.of(cells)), () -> {
            List<List<List<Expr>>> stored = asStored(cells);
            for (int vector = 0; vector < spacing; vector++) {
                clippedAt(plus(cell(x), vector * lanes), stored.get(vector));
            }
        });
    }

    /** Of the vectors of interleaved results, some may lie wholly inside the box or outside it. */
    private void clippedAt(Expr position, List<List<Expr>> cells) {
        Expr skipped = code.let("skipped", max(minus(cell(from), position), like(position, 0)));
        Expr count = code.let("count", minus(min(minus(cell(to), position), like(position, lanes)), skipped));
        Runnable inPart = () -> eachKept((row, i) -> part(
                code, scratch, outputs.get(row), i, position, cells.get(row).get(i), skipped, count));
        if (spacing == 1) {
            inPart.run();
            return;
        }
        code.when(
                equal(count, like(count, lanes)),
                () -> whole(List.of(position), List.of(cells), false),
                () -> code.when(greater(count, like(count, 0)), inPart));
    }

    /** Moves fewer than all lanes by way of scratch memory, in pieces of a power of two. */
    static void part(
            Builder code, Scratch scratch, Run output, int component, Expr x, Expr cells, Expr skipped, Expr count) {
        int lanes = cells.lanes();
        Run room = scratch.take(List.of(cells.type()), lanes);
        room.store(code, ZERO, List.of(cells));
        for (int size = lanes / 2; size >= 1; size /= 2) {
            int piece = size;
            Expr lane = plus(skipped, and(count, like(count, -2L * piece)));
            code.when(
                    notEqual(and(count, like(count, piece)), like(count, 0)),
                    () -> store(
                            code,
                            output,
                            component,
                            plus(x, lane),
                            room.load(code, lane, piece).get(0),
                            false));
        }
    }

    private void eachKept(BiConsumer<Integer, Integer> rowAndOutput) {
        for (int i = 0; i < outputs.get(0).types().size(); i++) {
            int output = i;
            code.when(parameters.isKept(output), () -> {
                for (int row = outputs.size() - 1; row >= 0; row--) {
                    rowAndOutput.accept(row, output);
                }
            });
        }
    }
}
