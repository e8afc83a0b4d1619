package dev.heddle.processor.gpu.reuse;

import static dev.heddle.processor.ir.Exprs.and;
import static dev.heddle.processor.ir.Exprs.call;
import static dev.heddle.processor.ir.Exprs.not;
import static dev.heddle.processor.ir.Exprs.notEqual;
import static dev.heddle.processor.lowering.Loops.ONE;
import static dev.heddle.processor.lowering.Loops.THREAD;
import static dev.heddle.processor.lowering.Loops.ZERO;
import static dev.heddle.processor.lowering.Loops.assignAll;
import static dev.heddle.processor.lowering.Loops.forRange;
import static dev.heddle.processor.lowering.Loops.mutables;
import static dev.heddle.processor.lowering.Loops.plus;
import static dev.heddle.processor.lowering.Loops.shiftedDown;
import static dev.heddle.processor.lowering.Loops.times;
import static dev.heddle.processor.lowering.Loops.wide;

import dev.heddle.processor.gpu.fold.Partials;
import dev.heddle.processor.gpu.thread.Accumulator;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Intrinsic;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.loop.LoopExpr;
import dev.heddle.processor.lowering.KernelCode;
import dev.heddle.processor.lowering.Parameters;
import dev.heddle.processor.lowering.Words;
import dev.heddle.runtime.format.Argument.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Folds what a thread's elements give, group by group.
 *
 * <p>The promised order is that of a binary counter: each set bit of the number of groups so far stands for the total of an
 * aligned run. The lowest levels, which change most often, are registers. The others are the block's own part of the
 * partial results. Where the order is free, one running total does.
 */
final class Totals implements Rounds.Listener {
    private static final int REGISTERS = 48;
    private static final int MAX_HELD_LEVELS = 4;

    private final Builder code;
    private final Parameters parameters;
    private final Accumulator accumulator;
    private final Partials partials;
    private final TiledShape shape;
    private final List<Expr> results;
    private final boolean anyOrder;
    private final int elements;

    /** By level, element and component. */
    private final List<List<List<Var>>> held = new ArrayList<>();

    /** By element, the total of the last values, if there is one yet. */
    private final List<List<Var>> last;

    private final Var started;

    private Totals(
            Builder code,
            KernelCode kernel,
            Accumulator accumulator,
            TiledShape shape,
            int elements,
            List<Expr> results) {
        this.code = code;
        this.parameters = kernel.parameters();
        this.accumulator = accumulator;
        this.partials = new Partials(code, parameters);
        this.shape = shape;
        this.results = results;
        this.anyOrder = kernel.forms().general().combinesInAnyOrder();
        this.elements = elements;
        this.last = fresh();
        this.started = code.mutable("started", Const.FALSE);
    }

    /** For the results of all a thread's elements. */
    static Totals ofTile(
            Builder code, KernelCode kernel, Accumulator accumulator, TiledShape shape, List<Expr> results) {
        Totals totals = new Totals(code, kernel, accumulator, shape, shape.elements(), results);
        int levels =
                REGISTERS / (shape.elements() * Words.count(kernel.parameters().outputTypes()));
        while (!totals.anyOrder && totals.held.size() < Math.min(MAX_HELD_LEVELS, levels)) {
            totals.held.add(totals.fresh());
        }
        return totals;
    }

    /** For one element, in few instructions. */
    static Totals ofElement(Builder code, KernelCode kernel, Accumulator accumulator, TiledShape shape) {
        return new Totals(code, kernel, accumulator, shape, 1, List.of());
    }

    @Override
    public List<Expr> results() {
        return results;
    }

    @Override
    public void group(Expr number, List<List<List<Expr>>> turns) {
        List<List<Expr>> totals = IntStream.range(0, elements)
                .mapToObj(element ->
                        tree(turns.stream().map(turn -> turn.get(element)).toList()))
                .toList();
        if (anyOrder) {
            straggler(totals);
        } else {
            carry(code.share("group", number), 0, totals);
        }
    }

    /** Up to three values fold from the left in the promised order too. */
    @Override
    public void straggler(List<List<Expr>> values) {
        extend(values, element -> accumulator.apply(code, last.get(element), values.get(element)));
    }

    /** By element, the totals after this many whole groups and the stragglers. */
    List<List<Var>> finish(Expr groups) {
        for (int level = 0; level < held.size(); level++) {
            List<List<Var>> run = held.get(level);
            code.when(isSet(groups, Const.of(level)), () -> prepend(run));
        }
        if (!anyOrder) {
            forRange(
                    code,
                    "level",
                    Const.of(held.size()),
                    parameters.get(Kind.DEPTH),
                    ONE,
                    level -> code.when(isSet(groups, level), () -> prepend(stored(level))));
        }
        return last;
    }

    private List<Expr> tree(List<List<Expr>> values) {
        int half = values.size() / 2;
        return half == 0
                ? values.get(0)
                : accumulator.apply(code, tree(values.subList(0, half)), tree(values.subList(half, 2 * half)));
    }

    private void carry(Expr number, int level, List<List<Expr>> totals) {
        if (level < held.size()) {
            code.when(
                    isSet(number, Const.of(level)),
                    () -> carry(number, level + 1, combined(held.get(level), totals)),
                    () -> assign(held.get(level), totals));
            return;
        }
        List<List<Var>> run =
                totals.stream().map(total -> mutables(code, "run", total)).toList();
        Expr top = code.let("top", call(Intrinsic.TRAILING_ZEROS, not(number)));
        forRange(code, "level", Const.of(level), top, ONE, lower -> assign(run, combined(stored(lower), run)));
        Expr cells = cells(top);
        for (int element = 0; element < elements; element++) {
            partials.store(plus(cells, element * shape.threads()), List.copyOf(run.get(element)));
        }
    }

    private void prepend(List<? extends List<? extends Expr>> run) {
        extend(run, element -> accumulator.apply(code, run.get(element), last.get(element)));
    }

    /** A built-in operator starts from a value that changes no other. A user's is given only real operands. */
    private void extend(List<? extends List<? extends Expr>> alone, IntFunction<List<Expr>> joined) {
        Runnable join =
                () -> assign(last, IntStream.range(0, elements).mapToObj(joined).toList());
        if (accumulator.types().size() == parameters.outputTypes().size()) {
            join.run();
        } else {
            code.when(started, join, () -> assign(last, alone));
            code.assign(started, Const.TRUE);
        }
    }

    private List<List<Expr>> combined(
            List<? extends List<? extends Expr>> left, List<? extends List<? extends Expr>> right) {
        return IntStream.range(0, elements)
                .mapToObj(element -> accumulator.apply(code, left.get(element), right.get(element)))
                .toList();
    }

    private List<List<Expr>> stored(Expr level) {
        Expr cells = cells(level);
        return IntStream.range(0, elements)
                .mapToObj(element -> partials.load(plus(cells, element * shape.threads())))
                .toList();
    }

    /** Where this thread's first element has a level. */
    private Expr cells(Expr level) {
        Expr levels = plus(times(wide(LoopExpr.Place.BLOCK), wide(parameters.get(Kind.DEPTH))), wide(level));
        return code.let("partial", plus(times(levels, shape.elements() * shape.threads()), wide(THREAD)));
    }

    private void assign(List<List<Var>> targets, List<? extends List<? extends Expr>> values) {
        for (int element = 0; element < elements; element++) {
            assignAll(code, targets.get(element), values.get(element));
        }
    }

    private List<List<Var>> fresh() {
        return Stream.generate(() -> mutables(code, "total", accumulator.components(accumulator.absent())))
                .limit(elements)
                .toList();
    }

    private static Expr isSet(Expr number, Expr bit) {
        return notEqual(and(shiftedDown(number, bit), ONE), ZERO);
    }
}
