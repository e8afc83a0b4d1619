package dev.heddle.processor.gpu.reuse;

import static dev.heddle.processor.ir.Exprs.min;
import static dev.heddle.processor.lowering.Loops.ONE;
import static dev.heddle.processor.lowering.Loops.ZERO;
import static dev.heddle.processor.lowering.Loops.assignAll;
import static dev.heddle.processor.lowering.Loops.forRange;
import static dev.heddle.processor.lowering.Loops.log2;
import static dev.heddle.processor.lowering.Loops.minus;
import static dev.heddle.processor.lowering.Loops.mutables;
import static dev.heddle.processor.lowering.Loops.plus;
import static dev.heddle.processor.lowering.Loops.shiftedDown;
import static dev.heddle.processor.lowering.Loops.times;

import dev.heddle.processor.gpu.fold.Partials;
import dev.heddle.processor.gpu.thread.Accumulator;
import dev.heddle.processor.gpu.thread.Offer;
import dev.heddle.processor.gpu.thread.Scheduled;
import dev.heddle.processor.gpu.tile.Tile;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Gathering;
import dev.heddle.processor.ir.Kernel;
import dev.heddle.processor.ir.Operator;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.Walk;
import dev.heddle.processor.lowering.KernelCode;
import dev.heddle.processor.lowering.Offsets;
import dev.heddle.processor.lowering.Parameters;
import dev.heddle.runtime.format.Argument.Kind;
import dev.heddle.runtime.format.Argument.Mode;
import dev.heddle.runtime.format.GpuModule.Schedule;
import dev.heddle.runtime.format.GpuModule.Size;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * The schedule {@code tiled}, for a stencil's loops and for a reduction along one index. A block computes a tile of the
 * output. It fetches each operand once into shared memory, and each thread reuses it in registers for a row or a column of
 * its own elements. Every element's operations keep their order.
 */
public final class TiledSchedule {
    /** Larger bodies are not analysed, as they would not fit the budgets. */
    private static final int MAX_STATEMENTS = 600;

    private static final Offer NO_REUSE = new Offer.Declined(
            "Too few of the reads in its turns leave out an index, or elements differ in their number of turns.");
    private static final Offer TOO_LARGE =
            new Offer.Declined("Its turns are too long, or keep too many values for a tile in registers.");

    private final Builder code = new Builder();
    private final KernelCode kernel;
    private final Parameters parameters;
    private final Reuse reuse;
    private final TiledShape shape;

    private TiledSchedule(KernelCode kernel, Reuse reuse, TiledShape shape) {
        this.kernel = kernel;
        this.parameters = kernel.parameters();
        this.reuse = reuse;
        this.shape = shape;
    }

    public static Offer ofStencil(KernelCode kernel) {
        Kernel general = kernel.forms().general();
        if (!hasLoop(general.body())) {
            return new Offer.Declined("The body has no loop whose length is left to the launch.");
        }
        List<Integer> kept = IntStream.range(0, kernel.rank()).boxed().toList();
        return offer(
                kernel, Optional.empty(), nest -> Reuse.best(nest, general.indices(), kept), TiledSchedule::stencil);
    }

    public static Offer ofReduction(KernelCode kernel, Gathering.Reduce reduce) {
        Kernel general = kernel.forms().general();
        if (reduce.along().size() > 1 || kernel.rank() == 1) {
            return new Offer.Declined("It needs one index that is folded, and others that are kept.");
        } else if (hasLoop(general.body())
                || !KernelCode.isPure(reduce.operator().body())) {
            return new Offer.Declined(
                    "The body has a loop of its own, or the operator may fail, loop or read a table.");
        }
        int along = reduce.along().get(0);
        List<Integer> kept = IntStream.range(0, kernel.rank())
                .filter(axis -> axis != along)
                .boxed()
                .toList();
        Var first = Var.value("first " + general.indices().get(along).name(), Type.INT);
        Var turns = Var.value("turns", Type.INT);
        return offer(
                kernel,
                Optional.of(reduce.operator()),
                // The tree reads an element's own row as well as a line of threads would.
                nest -> Reuse.best(nest.along(general.indices().get(along), first, turns), general.indices(), kept)
                        .filter(reuse -> reuse.axes().size() > 1
                                || !reuse.hasOperandAlong(reuse.axes().get(0))),
                schedule -> schedule.reduction(reduce, first, turns));
    }

    private static Offer offer(
            KernelCode kernel,
            Optional<Operator> operator,
            Function<LoopNest, Optional<Reuse>> analysis,
            Consumer<TiledSchedule> writer) {
        Body body = kernel.forms().general().body();
        if (Walk.size(body.statements()) > MAX_STATEMENTS) {
            return TOO_LARGE;
        }
        Optional<LoopNest> nest = LoopNest.of(body);
        if (nest.isEmpty()) {
            return new Offer.Declined(
                    "The body has a local array, or a loop that ends otherwise than by counting an int up to a bound.");
        }
        Reuse reuse = analysis.apply(nest.get()).orElse(null);
        TiledShape shape = reuse == null ? null : TiledShape.of(reuse, operator).orElse(null);
        if (reuse == null || shape == null) {
            return reuse == null ? NO_REUSE : TOO_LARGE;
        }
        TiledSchedule schedule = new TiledSchedule(kernel, reuse, shape);
        writer.accept(schedule);
        return schedule.scheduled();
    }

    private static boolean hasLoop(Body body) {
        return Walk.any(body.statements(), Stmt.Loop.class::isInstance);
    }

    private void stencil() {
        Tile block = new Tile(code, parameters, parameters.block(), List.of());
        RegisterTile tile = new RegisterTile(code, kernel, reuse, shape, corner(block, List.of()));
        Expr doubted = new Rounds(code, kernel, reuse, shape, tile).run(Rounds.Listener.NONE);
        deliver(
                tile,
                doubted,
                offsets -> kernel.general(code, parameters.indices(offsets)),
                tile.values(reuse.nest().body().results()),
                (offsets, values) -> parameters.storeOutputs(code, parameters.indices(offsets), values));
    }

    /** A tile folds an aligned run of the index, which is all of it unless the host wants more tiles. */
    private void reduction(Gathering.Reduce reduce, Var first, Var turns) {
        int along = reduce.along().get(0);
        Accumulator accumulator = new Accumulator(kernel, reduce.operator());
        Tile.forEach(code, parameters, reduce.along(), block -> {
            List<Expr> corner = corner(block, reduce.along());
            Expr left = minus(parameters.get(Kind.EXTENT, along), corner.get(along));
            code.declare(first, parameters.index(along, corner.get(along)));
            code.declare(turns, min(parameters.get(Kind.SPAN, along), left));
            RegisterTile tile = new RegisterTile(code, kernel, reuse, shape, corner);
            Totals totals = Totals.ofTile(
                    code, kernel, accumulator, shape, reuse.nest().body().results());
            Expr doubted = new Rounds(code, kernel, reuse, shape, tile).run(totals);
            deliver(
                    tile,
                    doubted,
                    offsets -> foldAlone(accumulator, offsets, along, turns),
                    totals.finish(shiftedDown(turns, Const.of(log2(shape.group())))),
                    (offsets, total) -> store(Offsets.with(offsets, along, block.position(along)), along, total));
        });
    }

    private List<Expr> foldAlone(Accumulator accumulator, List<Expr> offsets, int along, Expr turns) {
        Totals totals = Totals.ofElement(code, kernel, accumulator, shape);
        forRange(code, "turn", ZERO, turns, ONE, turn -> {
            List<Expr> indices = parameters.indices(Offsets.with(offsets, along, plus(offsets.get(along), turn)));
            totals.group(turn, List.of(List.of(kernel.general(code, indices))));
        });
        return List.copyOf(totals.finish(turns).get(0));
    }

    private void store(List<Expr> segment, int along, List<Expr> total) {
        Partials partials = new Partials(code, parameters);
        List<Expr> subscripts = new ArrayList<>(parameters.indices(segment));
        subscripts.remove(along);
        code.when(
                parameters.is(Mode.TOTALS),
                () -> partials.store(
                        partials.ofSegment(segment, axis -> axis == along ? Kind.TILES : Kind.EXTENT), total),
                () -> parameters.storeOutputs(code, subscripts, total));
    }

    /** Stores the tile's results, or in doubt computes each element again by the general body. */
    private void deliver(
            RegisterTile tile,
            Expr doubted,
            UnaryOperator<List<Expr>> general,
            List<? extends List<? extends Expr>> results,
            BiConsumer<List<Expr>, List<Expr>> store) {
        // A loop keeps one address and one mask alive, where an AMD GPU has too few scalar registers for all.
        List<List<Var>> queue =
                results.stream().map(values -> mutables(code, "result", values)).toList();
        forRange(code, "element", ZERO, Const.of(shape.elements()), ONE, element -> {
            tile.ifPresent(element, offsets -> {
                code.when(doubted, () -> assignAll(code, queue.get(0), general.apply(offsets)));
                store.accept(offsets, List.copyOf(queue.get(0)));
            });
            for (int i = 1; i < queue.size(); i++) {
                assignAll(code, queue.get(i - 1), queue.get(i));
            }
        });
    }

    private List<Expr> corner(Tile block, List<Integer> folded) {
        return IntStream.range(0, kernel.rank())
                .<Expr>mapToObj(axis -> code.let(
                        parameters.indexName(axis) + " corner",
                        times(
                                block.position(axis),
                                folded.contains(axis) ? parameters.get(Kind.SPAN, axis) : Const.of(span(axis)))))
                .toList();
    }

    private int span(int axis) {
        return reuse.axes().contains(axis) ? shape.span() : 1;
    }

    private Scheduled scheduled() {
        Map<Size, Integer> sizes = Map.of(
                Size.THREADS, shape.threads(),
                Size.SLOTS_PER_THREAD, shape.elements(),
                Size.LOADS, reuse.fetchedReads().size(),
                Size.INSTRUCTIONS, shape.instructions());
        List<Integer> tile =
                IntStream.range(0, kernel.rank()).mapToObj(this::span).toList();
        return new Scheduled(Schedule.TILED, sizes, tile, kernel.lowering().rewrite(code.statements()));
    }
}
