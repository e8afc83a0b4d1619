package dev.heddle.processor.gpu.fold;

import static dev.heddle.processor.ir.Exprs.and;
import static dev.heddle.processor.lowering.Loops.barrier;
import static dev.heddle.processor.lowering.Loops.forBlock;

import dev.heddle.processor.gpu.thread.Accumulator;
import dev.heddle.processor.gpu.thread.Atomics;
import dev.heddle.processor.gpu.thread.Scheduled;
import dev.heddle.processor.gpu.tile.PatchBudget;
import dev.heddle.processor.gpu.tile.Tile;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Gathering;
import dev.heddle.processor.ir.Operator;
import dev.heddle.processor.lowering.KernelCode;
import dev.heddle.processor.lowering.Parameters;
import dev.heddle.runtime.format.Argument.Mode;
import dev.heddle.runtime.format.GpuModule.Schedule;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Reductions along any set of indices, in one entry.
 *
 * <p>A block folds the segments of its tile by a {@link TileTree}. The tile's shape makes the strategy: short rows share
 * a block, a long row takes one or more, and an outer axis is folded with the threads along the last. The host launches
 * the entry again on the totals until one is left for each result.
 *
 * <p>Where the order is free, a block first gathers many tiles into its slots and merges its totals into the output
 * atomically.
 *
 * <p>Where no index is kept, the {@link LastBlock} takes the place of both later launches and merging.
 */
public final class ReduceSchedule {
    private final Builder code = new Builder();
    private final Parameters parameters;
    private final List<Integer> along;
    private final boolean anyOrder;
    private final boolean sparse;
    private final Accumulator accumulator;
    private final TileShape shape;
    private final TileReader reader;
    private final TileTree tree;
    private final Partials partials;

    private ReduceSchedule(KernelCode kernel, Gathering.Reduce reduce) {
        Operator operator = reduce.operator();
        this.parameters = kernel.parameters();
        this.along = reduce.along();
        this.anyOrder = kernel.forms().general().combinesInAnyOrder();
        this.sparse = TileShape.mayBeSparse(kernel);
        this.accumulator = new Accumulator(kernel, operator);
        this.shape = TileShape.of(
                kernel,
                along.get(along.size() - 1),
                new TileShape.Demands(accumulator.types(), PatchBudget.cost(operator.body())));
        this.reader = new TileReader(code, kernel, shape);
        this.tree = new TileTree(code, kernel, accumulator, shape);
        this.partials = new Partials(code, parameters);
    }

    public static Scheduled build(KernelCode kernel, Gathering.Reduce reduce) {
        return new ReduceSchedule(kernel, reduce).build();
    }

    private Scheduled build() {
        Tile first = new Tile(code, parameters, parameters.block(), along);
        if (anyOrder || sparse) {
            forBlock(
                    code,
                    "slot",
                    Const.of(shape.tileSlots()),
                    shape.threads(),
                    slot -> tree.slots().put(slot, accumulator.absent()));
            barrier(code);
        }
        if (anyOrder) {
            Tile.forEach(code, parameters, along, this::read);
        } else {
            read(first);
        }
        tree.fold(first, this::deliver);
        if (along.size() == parameters.rank()) {
            code.when(
                    parameters.is(Mode.FINISH),
                    new LastBlock(code, parameters, accumulator, tree.slots(), shape.threads())::finish);
        }
        return shape.scheduled(Schedule.REDUCE, Map.of(), code.statements());
    }

    private void read(Tile tile) {
        reader.bySource(
                () -> reader.readPatches(tile, (run, elements) -> gather(tile, run.number(), elements)),
                () -> reader.forSingles(
                        tile,
                        (slot, offsets) -> gather(
                                tile,
                                slot,
                                List.of(reader.readSingle(
                                        offsets, () -> partials.load(partials.ofElement(offsets)))))));
    }

    private void gather(Tile tile, Expr slot, List<TileReader.Element> elements) {
        List<List<Expr>> values = elements.stream()
                .map(element -> accumulator.of(code, element.results(), element.present()))
                .toList();
        List<Expr> total = accumulator.blocks(code, values).get(values.size() - 1);
        Expr rank = tile.rank(code, slot);
        tree.slots().put(rank, anyOrder ? accumulator.fold(code, tree.slots().get(rank), total) : total);
    }

    private void deliver(TileTree.Segment segment) {
        List<Expr> total = accumulator.components(segment.total());
        List<Expr> subscripts = IntStream.range(0, parameters.rank())
                .filter(axis -> !along.contains(axis))
                .mapToObj(axis -> parameters.index(axis, segment.coordinates().get(axis)))
                .toList();
        code.when(parameters.is(Mode.TOTALS), () -> partials.store(partials.ofSegment(segment.coordinates()), total));
        code.when(parameters.is(Mode.FINAL), () -> parameters.storeOutputs(code, subscripts, total));
        for (int i = 0; anyOrder && i < total.size(); i++) {
            int output = i;
            code.when(and(parameters.is(Mode.MERGE), parameters.isKept(output)), () -> {
                Expr cell = code.let("cell", parameters.outputCell(output, subscripts));
                Expr value = total.get(output);
                Atomics.merge(
                        code,
                        accumulator,
                        output,
                        new Atomics.Cell(parameters.output(output), cell, value.type()),
                        value);
            });
        }
    }
}
