package dev.heddle.processor.cpu.spmd;

import static dev.heddle.processor.ir.Exprs.add;
import static dev.heddle.processor.ir.Exprs.binary;
import static dev.heddle.processor.ir.Exprs.subtract;
import static dev.heddle.processor.lowering.Loops.ZERO;

import dev.heddle.processor.ir.BinaryOp;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Rewriter;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.Walk;
import dev.heddle.processor.ir.loop.LoopExpr;
import dev.heddle.processor.lowering.KernelCode;
import dev.heddle.processor.passes.analysis.Offset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * An innermost loop that starts by comparing an induction variable with a bound, so that its remaining turns are known, and
 * with them the range of every subscript that is linear.
 */
final class CountedLoop {
    /** Subscripts are short. This stops a long computation from being written out as one tree. */
    private static final int MOST_NODES = 32;

    /**
     * The {@code int} that is {@code base + offset + slope * n} after n more turns, wrapping as Java does. Its parts may be
     * computed at the start of any turn.
     */
    record Linear(Expr base, int offset, Expr slope) {
        boolean isInvariant() {
            return slope.equals(ZERO);
        }

        Expr now() {
            return add(base, Const.of(offset));
        }
    }

    /** The loop goes on while {@code from < to}, or {@code from <= to} if inclusive, and each turn closes the gap by a step. */
    record Count(Stmt exit, Expr from, Expr to, boolean inclusive, int step) {}

    private final Stmt.Loop loop;

    /** The loop's own values, in terms of the variables at the start of a turn. */
    private final Map<Expr, Expr> definitions = new HashMap<>();

    private final Set<Expr> changing = new HashSet<>();
    private final Map<Expr, Integer> steps = new HashMap<>();

    CountedLoop(Stmt.Loop loop) {
        this.loop = loop;
        List<Stmt.Assign> assignments = Walk.all(Stmt.Assign.class, loop.body());
        Set<Expr> unknown = new HashSet<>();
        Walk.statements(loop.body(), statement -> {
            if (statement instanceof Stmt.Let let && !let.target().isMutable()) {
                expanded(let.value(), unknown).ifPresent(value -> definitions.put(let.target(), value));
            } else if (statement instanceof Stmt.Assign assign) {
                boolean alone = assignments.stream()
                                .filter(other -> other.target() == assign.target())
                                .count()
                        == 1;
                expanded(assign.value(), unknown)
                        .flatMap(Offset::of)
                        .filter(sum -> alone
                                && sum.base() == assign.target()
                                && loop.body().contains(assign))
                        .ifPresent(sum -> steps.put(assign.target(), (int) sum.amount()));
                unknown.add(assign.target());
            }
            statement.declared().stream()
                    .filter(value -> !definitions.containsKey(value))
                    .forEach(unknown::add);
        });
        changing.addAll(unknown);
    }

    /** Nothing if it is no such loop. */
    Optional<Count> count() {
        if (Walk.any(loop.body(), Stmt.Loop.class::isInstance)) {
            return Optional.empty();
        }
        return loop.body().stream()
                .filter(statement -> !(statement instanceof Stmt.Let || statement instanceof Stmt.Line))
                .findFirst()
                .flatMap(first -> first instanceof Stmt.If exit ? count(exit) : Optional.empty());
    }

    private Optional<Count> count(Stmt.If exit) {
        List<Stmt> taken = exit.ifTrue().stream()
                .filter(statement -> !(statement instanceof Stmt.Line))
                .toList();
        if (!(exit.ifFalse().isEmpty() && taken.size() == 1 && taken.get(0) instanceof Stmt.Break)
                || !(expanded(exit.condition(), Set.of()).orElse(ZERO) instanceof Expr.Binary test)) {
            return Optional.empty();
        }
        boolean ascends = test.op() == BinaryOp.GREATER || test.op() == BinaryOp.GREATER_OR_EQUAL;
        if (!ascends && test.op() != BinaryOp.LESS && test.op() != BinaryOp.LESS_OR_EQUAL) {
            return Optional.empty();
        }
        boolean inclusive = test.op() == BinaryOp.GREATER || test.op() == BinaryOp.LESS;
        return linear(ascends ? test.left() : test.right())
                .flatMap(from -> linear(ascends ? test.right() : test.left())
                        .filter(to -> from.isInvariant() || to.isInvariant())
                        .flatMap(to -> subtract(from.slope(), to.slope()) instanceof Const step && step.asInt() > 0
                                ? Optional.of(new Count(exit, from.now(), to.now(), inclusive, step.asInt()))
                                : Optional.empty()));
    }

    Optional<Linear> linear(Expr value) {
        Expr tree = definitions.getOrDefault(value, value);
        if (tree.type() != Type.INT) {
            return Optional.empty();
        } else if (tree instanceof Const constant) {
            return Optional.of(new Linear(ZERO, constant.asInt(), ZERO));
        } else if (steps.containsKey(tree)) {
            return Optional.of(new Linear(tree, 0, Const.of(steps.get(tree))));
        }
        BinaryOp op = tree instanceof Expr.Binary binary
                ? binary.op()
                : tree instanceof LoopExpr.Bounded bounded ? bounded.op() : null;
        Optional<Linear> combined = op == null
                ? Optional.empty()
                : linear(tree.operands().get(0))
                        .flatMap(left -> linear(tree.operands().get(1)).flatMap(right -> combined(op, left, right)));
        return combined.or(
                () -> nodes(tree).stream().anyMatch(node -> changing.contains(node) || definitions.containsKey(node))
                        ? Optional.empty()
                        : Optional.of(new Linear(tree, 0, ZERO)));
    }

    private static Optional<Linear> combined(BinaryOp op, Linear left, Linear right) {
        if (op == BinaryOp.ADD || op == BinaryOp.SUBTRACT) {
            int offset = op == BinaryOp.ADD ? left.offset() + right.offset() : left.offset() - right.offset();
            return Optional.of(
                    new Linear(binary(op, left.base(), right.base()), offset, binary(op, left.slope(), right.slope())));
        } else if ((op == BinaryOp.MULTIPLY || op == BinaryOp.SHIFT_LEFT) && right.isInvariant()) {
            return Optional.of(new Linear(
                    binary(op, left.now(), right.now()),
                    0,
                    op == BinaryOp.SHIFT_LEFT && left.isInvariant() ? ZERO : binary(op, left.slope(), right.now())));
        }
        return op == BinaryOp.MULTIPLY && left.isInvariant()
                ? combined(op, /* left= */ right, /* right= */ left)
                : Optional.empty();
    }

    /** A division by a variable may rely on a branch, so it cannot be done ahead. */
    private Optional<Expr> expanded(Expr value, Set<Expr> unknown) {
        Expr tree = new Rewriter() {
            @Override
            public Expr expression(Expr part) {
                return part instanceof Var ? definitions.getOrDefault(part, part) : super.expression(part);
            }
        }.expression(value);
        boolean known = nodes(value).stream().noneMatch(unknown::contains)
                && nodes(tree).size() <= MOST_NODES
                && !KernelCode.dividesByVariable(new Body(List.of(), List.of(value)));
        return known ? Optional.of(tree) : Optional.empty();
    }

    private static List<Expr> nodes(Expr value) {
        List<Expr> nodes = new ArrayList<>();
        Walk.expressions(value, nodes::add);
        return nodes;
    }
}
