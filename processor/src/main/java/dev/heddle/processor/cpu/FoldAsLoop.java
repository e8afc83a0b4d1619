package dev.heddle.processor.cpu;

import static dev.heddle.processor.ir.Exprs.and;
import static dev.heddle.processor.lowering.Loops.ONE;
import static dev.heddle.processor.lowering.Loops.ZERO;
import static dev.heddle.processor.lowering.Loops.assignAll;
import static dev.heddle.processor.lowering.Loops.joined;
import static dev.heddle.processor.lowering.Loops.log2;
import static dev.heddle.processor.lowering.Loops.mutables;
import static dev.heddle.processor.lowering.Loops.plus;
import static dev.heddle.processor.lowering.Loops.shiftedDown;

import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Gathering;
import dev.heddle.processor.ir.Kernel;
import dev.heddle.processor.ir.Operator;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.Walk;
import dev.heddle.processor.lowering.KernelCode;
import dev.heddle.processor.lowering.Offsets;
import dev.heddle.processor.lowering.Parameters;
import dev.heddle.runtime.format.Argument;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A reduction as the body of a stencil over the indices that it keeps, which folds the others in loops and in the promised
 * order. Vectorised across the kept indices, it keeps operands in registers that several totals share, as those of a
 * matrix product do.
 */
final class FoldAsLoop {
    /** A longer body takes so long that pushing each value costs nothing. */
    private static final int MOST_UNROLLED_STATEMENTS = 24;

    private final Builder code = new Builder();
    private final Kernel kernel;
    private final Parameters parameters;
    private final Gathering.Reduce reduce;

    private FoldAsLoop(KernelCode kernel, Gathering.Reduce reduce) {
        this.kernel = kernel.forms().general();
        this.parameters = kernel.parameters();
        this.reduce = reduce;
    }

    /** The folded indices run over the box that the entry is given. */
    static Body of(KernelCode kernel, Gathering.Reduce reduce) {
        FoldAsLoop fold = new FoldAsLoop(kernel, reduce);
        List<Expr> total = fold.total(0, List.copyOf(fold.kernel.indices()));
        return new Body(fold.code.statements(), total);
    }

    /** Folds the folded indices from this one on. */
    private List<Expr> total(int level, List<Expr> indices) {
        if (level == reduce.along().size()) {
            return settled(code.inline(kernel.body(), kernel.indices(), indices));
        }
        int axis = reduce.along().get(level);
        Function<Expr, List<Expr>> valueAt =
                offset -> total(level + 1, Offsets.with(indices, axis, code.let("at", parameters.index(axis, offset))));
        Subtrees subtrees = new Subtrees(code, stack(), this::combine);
        List<Var> total = mutables(code, "total", reduce.operator().identity());
        Expr length = parameters.get(Argument.Kind.EXTENT, axis);
        Expr inBlocks = ZERO;
        if (level == reduce.along().size() - 1 && Walk.size(joinedStatements()) <= MOST_UNROLLED_STATEMENTS) {
            inBlocks = code.let("in blocks", and(length, Const.of(-FoldLoops.BLOCK)));
            code.count("k", ZERO, inBlocks, Const.of(FoldLoops.BLOCK), k -> {
                assignAll(code, total, tree(i -> valueAt.apply(plus(k, i)), 0, FoldLoops.BLOCK));
                subtrees.push(total, shiftedDown(k, Const.of(log2(FoldLoops.BLOCK))));
            });
        }
        code.count("k", inBlocks, length, ONE, k -> {
            assignAll(code, total, valueAt.apply(k));
            subtrees.push(total, k);
        });
        subtrees.finish(total);
        return settled(total);
    }

    private List<Stmt> joinedStatements() {
        return Stream.of(kernel.body(), reduce.operator().body())
                .flatMap(body -> body.statements().stream())
                .toList();
    }

    /** Depth first, so that few values are live. */
    private List<Expr> tree(IntFunction<List<Expr>> value, int first, int count) {
        return count == 1
                ? value.apply(first)
                : combine(tree(value, first, count / 2), tree(value, first + count / 2, count / 2));
    }

    private List<Expr> combine(List<? extends Expr> left, List<? extends Expr> right) {
        Operator operator = reduce.operator();
        return settled(
                code.inline(operator.body(), joined(operator.left(), operator.right()), settled(joined(left, right))));
    }

    private List<Expr> settled(List<? extends Expr> values) {
        return values.stream().map(value -> code.share("", value)).toList();
    }

    /** Its arrays are never declared, since they need no zeros. */
    private Subtrees.Stack stack() {
        List<Array.Local> components = reduce.operator().types().stream()
                .map(type -> new Array.Local("subtrees", type, List.of(Subtrees.MOST)))
                .toList();
        return new Subtrees.Stack(
                place -> components.stream()
                        .<Expr>map(array -> code.read("", array, List.of(place), null))
                        .toList(),
                (place, value) -> IntStream.range(0, components.size())
                        .forEach(i -> code.add(new Stmt.Write(components.get(i), List.of(place), value.get(i), null))));
    }
}
