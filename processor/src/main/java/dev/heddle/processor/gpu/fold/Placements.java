package dev.heddle.processor.gpu.fold;

import static dev.heddle.processor.ir.Exprs.and;
import static dev.heddle.processor.lowering.Loops.invoke;

import dev.heddle.processor.gpu.thread.Atomics;
import dev.heddle.processor.gpu.tile.Tile;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.loop.LoopFunction;
import dev.heddle.processor.lowering.KernelCode;
import dev.heddle.processor.lowering.Parameters;
import dev.heddle.runtime.format.Argument;
import dev.heddle.runtime.format.Argument.Kind;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What histograms and scatters share: elements that name a cell of the output, visited in no particular order. */
final class Placements {
    private Placements() {}

    /**
     * Calls {@code place} with the results of each element in the tiles of this block.
     *
     * @param partial gives the results that an earlier launch left at these offsets; null if there is no such launch
     */
    static void visit(
            Builder code,
            KernelCode kernel,
            TileShape shape,
            LoopFunction place,
            @Nullable Function<List<Expr>, List<Expr>> partial) {
        TileReader reader = new TileReader(code, kernel, shape);
        Consumer<TileReader.Element> visitor =
                element -> code.when(element.present(), () -> invoke(code, "", place, element.results()));
        Tile.forEach(
                code,
                kernel.parameters(),
                List.of(),
                tile -> reader.bySource(
                        () -> reader.readPatches(tile, (run, elements) -> elements.forEach(visitor)),
                        () -> reader.forSingles(
                                tile,
                                (slot, offsets) -> visitor.accept(reader.readSingle(
                                        offsets, partial == null ? null : () -> partial.apply(offsets))))));
    }

    /** A function of a position and the values to place there. */
    static LoopFunction function(String name, Parameters parameters, Builder code, BiConsumer<Expr, List<Expr>> body) {
        Var position = Var.value("position", Type.INT);
        List<Var> values = parameters.outputTypes().stream()
                .map(type -> Var.value("value", type))
                .toList();
        List<Stmt> statements = code.capture(() -> body.accept(position, List.copyOf(values)));
        return new LoopFunction(
                name, Stream.concat(Stream.of(position), values.stream()).toList(), new Body(statements, List.of()));
    }

    static List<Atomics.Cell> outputCells(Builder code, Parameters parameters, Expr position) {
        return IntStream.range(0, parameters.outputTypes().size())
                .mapToObj(output -> new Atomics.Cell(
                        parameters.output(output),
                        code.let("cell", parameters.outputCell(output, List.of(position))),
                        parameters.outputTypes().get(output)))
                .toList();
    }

    /** Runs the action while no other thread of the device does so for this position. */
    static void locked(Builder code, Parameters parameters, Expr position, Runnable action) {
        Atomics.locked(code, parameters.buffer(Kind.LOCKS), and(position, Const.of(Argument.LOCK_COUNT - 1)), action);
    }

    static void storeAll(Builder code, List<Atomics.Cell> cells, List<Expr> values) {
        for (int i = 0; i < cells.size(); i++) {
            Atomics.store(code, cells.get(i), values.get(i));
        }
    }
}
