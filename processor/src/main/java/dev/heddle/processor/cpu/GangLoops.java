package dev.heddle.processor.cpu;

import static dev.heddle.processor.ir.Exprs.and;
import static dev.heddle.processor.ir.Exprs.cast;
import static dev.heddle.processor.ir.Exprs.equal;
import static dev.heddle.processor.ir.Exprs.greater;
import static dev.heddle.processor.ir.Exprs.less;
import static dev.heddle.processor.ir.Exprs.max;
import static dev.heddle.processor.ir.Exprs.min;
import static dev.heddle.processor.ir.Exprs.negate;
import static dev.heddle.processor.ir.Exprs.not;
import static dev.heddle.processor.ir.Exprs.or;
import static dev.heddle.processor.ir.Exprs.select;
import static dev.heddle.processor.lowering.Loops.ONE;
import static dev.heddle.processor.lowering.Loops.ZERO;
import static dev.heddle.processor.lowering.Loops.all;
import static dev.heddle.processor.lowering.Loops.forRange;
import static dev.heddle.processor.lowering.Loops.invoke;
import static dev.heddle.processor.lowering.Loops.minus;
import static dev.heddle.processor.lowering.Loops.plus;

import dev.heddle.processor.cpu.spmd.Carries;
import dev.heddle.processor.cpu.spmd.LaneOperations;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Gathering;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.loop.LoopStmt;
import dev.heddle.processor.lowering.KernelCode;
import dev.heddle.processor.lowering.Offsets;
import dev.heddle.processor.lowering.Parameters;
import dev.heddle.processor.lowering.SweptAxis;
import dev.heddle.processor.lowering.Words;
import dev.heddle.runtime.format.Argument;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Takes a box a {@link Gang} at a time, for any body, any strides and any kind of kernel. The rows of a gang are innermost,
 * so that what its lanes read stays in cache for the next rows.
 */
final class GangLoops {
    private final Builder code = new Builder();
    private final Parameters parameters;
    private final Scratch scratch;
    private final Delivery delivery;
    private final GangPlan plan;
    private final Carries carries;
    private final int lanes;

    private GangLoops(KernelCode kernel, Scratch scratch, Delivery delivery, GangPlan plan) {
        this.parameters = kernel.parameters();
        this.scratch = scratch;
        this.delivery = delivery;
        this.plan = plan;
        carries = new Carries(code, kernel);
        lanes = plan.lanes();
    }

    static List<Stmt> build(KernelCode kernel, Scratch scratch, Delivery delivery, GangPlan plan) {
        GangLoops loops = new GangLoops(kernel, scratch, delivery, plan);
        List<Integer> order = new ArrayList<>(plan.axes());
        order.sort(Comparator.comparing(axis -> axis == plan.rowAxis()));
        loops.nest(order, Collections.nCopies(kernel.rank(), ZERO));
        loops.code.when(VectorStores.asked(loops.parameters), () -> loops.code.add(new LoopStmt.Fence(false)));
        return loops.code.statements();
    }

    private void nest(List<Integer> order, List<Expr> offsets) {
        if (order.isEmpty()) {
            carries.unlessFailed(() -> gang(offsets));
            return;
        }
        int axis = order.get(0);
        Expr extent = parameters.get(Argument.Kind.EXTENT, axis);
        Consumer<Expr> inner = offset -> nest(order.subList(1, order.size()), Offsets.with(offsets, axis, offset));
        if (delivery.gathering() instanceof Gathering.Sweep sweep && sweep.along() == axis) {
            new SweptAxis(code, parameters, sweep).each(ZERO, extent, inner);
            return;
        }
        // Vectors start at a multiple of their lanes: rows are aligned so, and patterns such as x / 2 are in phase.
        Expr from = axis == plan.laneAxis()
                ? select(
                        greater(extent, Const.of(lanes)),
                        negate(and(parameters.get(Argument.Kind.LOWER, axis), Const.of(lanes - 1))),
                        ZERO)
                : ZERO;
        forRange(
                code,
                parameters.indexName(axis),
                from,
                extent,
                Const.of(axis == plan.laneAxis() ? lanes : axis == plan.rowAxis() ? plan.rows() : 1),
                inner);
    }

    private void gang(List<Expr> offsets) {
        Expr first = offsets.get(plan.laneAxis());
        Expr from = code.let("from", max(negate(first), ZERO));
        Expr to = code.let(
                "to", min(minus(parameters.get(Argument.Kind.EXTENT, plan.laneAxis()), first), Const.of(lanes)));
        List<List<Expr>> rows = IntStream.range(0, plan.rows())
                .mapToObj(row -> ofRow(offsets, row))
                .toList();
        List<Expr> arguments = new ArrayList<>(List.of(from, to));
        for (int axis : plan.axes()) {
            rows.stream()
                    .limit(axis == plan.rowAxis() ? plan.rows() : 1)
                    .forEach(row -> arguments.add(parameters.index(axis, row.get(axis))));
        }
        arguments.addAll(carries.load(parameters.indices(offsets), lanes));
        List<Expr> results = invoke(code, "value", plan.function(), arguments);
        carries.store(parameters.indices(offsets), results, from, to);
        int each = results.size() / plan.rows();
        Consumer<BiConsumer<List<Expr>, List<Expr>>> eachRow = store -> IntStream.range(0, plan.rows())
                .forEach(row -> unlessCountedTwice(
                        offsets,
                        row,
                        () -> store.accept(
                                plan.axes().stream().map(rows.get(row)::get).toList(),
                                results.subList(row * each, (row + 1) * each))));
        Runnable singly = () -> eachRow.accept((place, values) -> singly(place, values, from, to));
        if (lanes == 1) {
            eachRow.accept((place, values) -> delivery.deliver(code, place, values));
        } else if (delivery.placesElements()) {
            singly.run();
        } else {
            code.when(
                    areOutputsDense(), () -> eachRow.accept((place, values) -> dense(place, values, from, to)), singly);
        }
    }

    /** A repeated row may be stored again, but must not reach a histogram's bins again. */
    private void unlessCountedTwice(List<Expr> offsets, int row, Runnable store) {
        if (row == 0 || !delivery.placesElements()) {
            store.run();
        } else {
            int axis = plan.rowAxis();
            code.when(less(plus(offsets.get(axis), row), parameters.get(Argument.Kind.EXTENT, axis)), store);
        }
    }

    /** Rows past the box repeat its last. */
    private List<Expr> ofRow(List<Expr> offsets, int row) {
        int axis = plan.rowAxis();
        return row == 0
                ? offsets
                : Offsets.with(
                        offsets,
                        axis,
                        code.let(
                                "row",
                                min(
                                        plus(offsets.get(axis), row),
                                        plus(parameters.get(Argument.Kind.EXTENT, axis), -1))));
    }

    private int outputAxis() {
        return plan.axes().indexOf(plan.laneAxis());
    }

    private Expr areOutputsDense() {
        return all(IntStream.range(0, parameters.outputTypes().size())
                .mapToObj(i ->
                        or(equal(parameters.outputStride(i, outputAxis()), Const.of(1L)), not(parameters.isKept(i))))
                .toList());
    }

    private void dense(List<Expr> place, List<Expr> values, Expr from, Expr to) {
        Run outputs = Run.of(parameters.outputTypes(), parameters::output, i -> cell(i, place));
        for (int i = 0; i < values.size(); i++) {
            int output = i;
            Expr cells = code.share("cells", Words.toCell(values.get(output)));
            code.when(
                    parameters.isKept(output),
                    () -> code.when(
                            equal(minus(to, from), Const.of(lanes)),
                            () -> whole(outputs, output, cells),
                            () -> VectorStores.part(
                                    code, scratch, outputs, output, ZERO, cells, from, minus(to, from))));
        }
    }

    /** That of the first lane, which may lie before the box. */
    private Expr cell(int output, List<Expr> place) {
        return plus(
                parameters.outputCell(output, Offsets.with(place, outputAxis(), ZERO)),
                cast(Type.LONG, place.get(outputAxis())));
    }

    private void whole(Run outputs, int output, Expr cells) {
        int perLine = Lanewise.VECTOR_BYTES / cells.type().bytes();
        Runnable cached = () -> VectorStores.store(code, outputs, output, ZERO, cells, false);
        if (perLine > lanes) {
            cached.run();
            return;
        }
        Expr aligned = equal(VectorStores.misalignment(code, outputs, output, ZERO, perLine), Const.of(0L));
        code.when(
                and(VectorStores.asked(parameters), aligned),
                () -> IntStream.iterate(0, first -> first < lanes, first -> first + perLine)
                        .forEach(first -> VectorStores.store(
                                code,
                                outputs,
                                output,
                                Const.of(first),
                                LaneOperations.permute(code, cells, cells, perLine, lane -> first + lane),
                                true)),
                cached);
    }

    private void singly(List<Expr> place, List<Expr> values, Expr from, Expr to) {
        Run room = scratch.take(values.stream().map(Expr::type).toList(), lanes);
        room.store(code, ZERO, values);
        forRange(
                code,
                "lane",
                from,
                to,
                ONE,
                lane -> delivery.deliver(
                        code,
                        Offsets.with(place, outputAxis(), plus(place.get(outputAxis()), lane)),
                        room.load(code, lane, 1)));
    }
}
