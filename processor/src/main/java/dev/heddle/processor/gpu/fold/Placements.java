package dev.heddle.processor.gpu.fold;

import static dev.heddle.processor.ir.Exprs.and;
import static dev.heddle.processor.lowering.Loops.invoke;

import dev.heddle.processor.gpu.thread.Atomics;
import dev.heddle.processor.gpu.tile.Tile;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Gathering;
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

    /**
     * A function of an element's results, whose body takes the subscripts of a cell and the values to place there. It leaves
     * out the cells that a listed scatter's outputs do not have.
     */
    static LoopFunction function(
            String name, KernelCode kernel, Builder code, BiConsumer<List<Expr>, List<Expr>> body) {
        Parameters parameters = kernel.parameters();
        List<Var> coordinates = Stream.generate(() -> Var.value("position", Type.INT))
                .limit(kernel.forms().general().gathering().coordinates())
                .toList();
        List<Var> values = parameters.outputTypes().stream()
                .map(type -> Var.value("value", type))
                .toList();
        List<Stmt> statements = code.capture(() -> {
            if (isListed(kernel)) {
                List<Expr> position = parameters.position(code, List.copyOf(coordinates));
                code.when(parameters.isInOutput(position), () -> body.accept(position, List.copyOf(values)));
            } else {
                body.accept(List.copyOf(coordinates), List.copyOf(values));
            }
        });
        return new LoopFunction(
                name, Stream.concat(coordinates.stream(), values.stream()).toList(), new Body(statements, List.of()));
    }

    static boolean isListed(KernelCode kernel) {
        return kernel.forms().general().gathering() instanceof Gathering.Merge;
    }

    static List<Atomics.Cell> outputCells(Builder code, Parameters parameters, List<Expr> position) {
        return IntStream.range(0, parameters.outputTypes().size())
                .mapToObj(output -> new Atomics.Cell(
                        parameters.output(output),
                        code.let("cell", parameters.outputCell(output, position)),
                        parameters.outputTypes().get(output)))
                .toList();
    }

    /** Runs the action while no other thread of the device does so for this position. */
    static void locked(Builder code, Parameters parameters, List<Expr> position, Runnable action) {
        Expr lock = and(parameters.cellNumber(position), Const.of(Argument.LOCK_COUNT - 1));
        Atomics.locked(code, parameters.buffer(Kind.LOCKS), lock, action);
    }

    static void storeAll(Builder code, List<Atomics.Cell> cells, List<Expr> values) {
        for (int i = 0; i < cells.size(); i++) {
            Atomics.store(code, cells.get(i), values.get(i));
        }
    }
}
