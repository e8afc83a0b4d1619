package dev.heddle.processor.gpu.reuse;

import static dev.heddle.processor.ir.Exprs.add;
import static dev.heddle.processor.ir.Exprs.and;
import static dev.heddle.processor.ir.Exprs.atMost;
import static dev.heddle.processor.ir.Exprs.cast;
import static dev.heddle.processor.ir.Exprs.divide;
import static dev.heddle.processor.ir.Exprs.equal;
import static dev.heddle.processor.ir.Exprs.max;
import static dev.heddle.processor.ir.Exprs.multiply;
import static dev.heddle.processor.ir.Exprs.not;
import static dev.heddle.processor.ir.Exprs.select;
import static dev.heddle.processor.ir.Exprs.subtract;
import static dev.heddle.processor.lowering.Loops.ONE;
import static dev.heddle.processor.lowering.Loops.ZERO;

import dev.heddle.processor.ir.BinaryOp;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Exprs;
import dev.heddle.processor.ir.Failure;
import dev.heddle.processor.ir.Label;
import dev.heddle.processor.ir.Rewriter;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.Walk;
import dev.heddle.processor.ir.loop.LoopStmt;
import dev.heddle.processor.passes.analysis.Definitions;
import dev.heddle.processor.passes.analysis.Offset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A body in which every loop is a {@link LoopStmt.For} that counts its turns from 0, lies in no branch, and holds only what
 * changes from turn to turn. It may fail where Java does not, so it is for {@link Speculation} alone.
 *
 * @param guards by a loop's counter, the condition under which its results are used, if it was in a branch
 */
record LoopNest(Body body, Map<Var, Expr> guards) {
    /** Leaves room to add a run of turns to a turn's number. */
    private static final long MAX_TURNS = 1 << 30;

    private static final Failure TOO_LONG = new Failure(Failure.Kind.OVERFLOW, "loop", "", 0);

    /** Takes a body in normal form, unless it has a local array, or a jump other than the test of a counter. */
    static Optional<LoopNest> of(Body body) {
        Converter converter = new Converter(Definitions.in(body));
        List<Stmt> statements = converter.rewrite(body.statements());
        return Walk.any(statements, LoopNest::isIrregular)
                ? Optional.empty()
                : Optional.of(new LoopNest(new Body(statements, body.results()), converter.guards));
    }

    /** Makes a body without loops the turn of one, in which an index counts up. The results stay inside that loop. */
    LoopNest along(Var index, Expr first, Expr turns) {
        Var turn = Var.value("turn", Type.INT);
        List<Stmt> statements = new ArrayList<>(List.of(new Stmt.Let(index, add(first, turn))));
        statements.addAll(body.statements());
        return new LoopNest(new Body(withInvariantsFirst(turn, turns, statements), body.results()), guards);
    }

    List<LoopStmt.For> loops() {
        return Walk.all(LoopStmt.For.class, body.statements());
    }

    static boolean isInnermost(LoopStmt.For loop) {
        return !Walk.any(loop.body(), LoopStmt.For.class::isInstance);
    }

    /** The variables in these expressions. */
    static List<Var> variables(List<Expr> expressions) {
        List<Var> variables = new ArrayList<>();
        expressions.forEach(expression -> Walk.expressions(expression, part -> {
            if (part instanceof Var variable) {
                variables.add(variable);
            }
        }));
        return variables;
    }

    /** The value that a statement gives a name to for good, if it does. */
    static Optional<Var> defined(Stmt statement) {
        return statement instanceof LoopStmt.For
                ? Optional.empty()
                : statement.declared().stream()
                        .filter(variable -> !variable.isMutable())
                        .findFirst();
    }

    private static boolean isIrregular(Stmt statement) {
        return statement instanceof Stmt.Loop
                || statement instanceof Stmt.Block
                || statement instanceof Stmt.Break
                || statement instanceof Stmt.Declare;
    }

    private static Set<Var> assigned(List<Stmt> statements) {
        return Walk.all(Stmt.Assign.class, statements).stream()
                .map(Stmt.Assign::target)
                .collect(Collectors.toSet());
    }

    private static List<Stmt> withInvariantsFirst(Var turn, Expr turns, List<Stmt> body) {
        Set<Var> changing = new HashSet<>(assigned(body));
        changing.add(turn);
        List<Stmt> out = new ArrayList<>();
        List<Stmt> rest = hoist(body, true, changing, out);
        out.add(new LoopStmt.For(turn, ZERO, turns, ONE, rest));
        return out;
    }

    /** Moves to {@code out} what uses nothing that changes, and gives the rest. A check stays in its branch. */
    private static List<Stmt> hoist(List<Stmt> statements, boolean always, Set<Var> changing, List<Stmt> out) {
        List<Stmt> rest = new ArrayList<>();
        for (Stmt statement : statements) {
            boolean movable = defined(statement).isPresent() || (always && statement instanceof Stmt.Check);
            if (movable && variables(statement.operands()).stream().noneMatch(changing::contains)) {
                out.add(statement);
            } else if (statement instanceof Stmt.If branch) {
                rest.add(new Stmt.If(
                        branch.condition(),
                        hoist(branch.ifTrue(), false, changing, out),
                        hoist(branch.ifFalse(), false, changing, out)));
            } else {
                changing.addAll(statement.declared());
                rest.add(statement);
            }
        }
        return rest;
    }

    /**
     * The test that ends a loop.
     *
     * @param position the counter's value in this turn
     * @param advance the one assignment to the counter
     * @param inclusive whether there is a turn at the bound itself
     */
    private record Count(Var position, Stmt.Assign advance, long step, Expr bound, boolean inclusive) {}

    /** Leaves a loop that it cannot count as it is. */
    private static final class Converter extends Rewriter {
        private final Definitions definitions;
        private final Map<Var, Expr> guards = new HashMap<>();

        Converter(Definitions definitions) {
            this.definitions = definitions;
        }

        @Override
        protected void statement(Stmt statement, List<Stmt> out) {
            if (statement instanceof Stmt.Loop loop) {
                out.addAll(counted(loop.label(), rewrite(loop.body())).orElse(List.of(loop)));
            } else if (statement instanceof Stmt.If branch && Walk.any(List.of(branch), Stmt.Loop.class::isInstance)) {
                runAlways(branch.condition(), branch.ifTrue(), out);
                runAlways(not(branch.condition()), branch.ifFalse(), out);
            } else if (!(statement instanceof Stmt.Line)) {
                super.statement(statement, out);
            }
        }

        /** An arm whose assignments to outer variables have no effect unless it is taken. */
        private void runAlways(Expr condition, List<Stmt> arm, List<Stmt> out) {
            List<Stmt> statements = rewrite(arm);
            Set<Var> own = new HashSet<>();
            Walk.statements(statements, statement -> own.addAll(statement.declared()));
            Walk.all(LoopStmt.For.class, statements)
                    .forEach(loop -> guards.merge(loop.counter(), condition, Exprs::and));
            out.addAll(
                    new Rewriter() {
                        @Override
                        protected void statement(Stmt statement, List<Stmt> masked) {
                            if (statement instanceof Stmt.Assign assign && !own.contains(assign.target())) {
                                masked.add(new Stmt.Assign(
                                        assign.target(), select(condition, assign.value(), assign.target())));
                            } else {
                                super.statement(statement, masked);
                            }
                        }
                    }.rewrite(statements));
        }

        private Optional<List<Stmt>> counted(Label label, List<Stmt> body) {
            int test = 0;
            while (test < body.size()
                    && (defined(body.get(test)).isPresent() || body.get(test) instanceof Stmt.Check)) {
                test++;
            }
            if (test == body.size()
                    || !(body.get(test) instanceof Stmt.If exit)
                    || !exit.nested().equals(List.of(List.of(new Stmt.Break(label)), List.of()))
                    || !(definitions.of(exit.condition()) instanceof Expr.Binary comparison)) {
                return Optional.empty();
            }
            Builder code = new Builder();
            Set<Var> changing = new HashSet<>(assigned(body));
            List<Stmt> invariant = new ArrayList<>();
            List<Stmt> turn = new ArrayList<>(hoist(body.subList(0, test), true, changing, invariant));
            // Java runs these once more than there are turns.
            boolean harmless = turn.stream().allMatch(Stmt.Let.class::isInstance);
            turn.addAll(body.subList(test + 1, body.size()));
            code.addAll(invariant);
            return Stream.of(false, true)
                    .flatMap(mirrored -> count(comparison, mirrored, turn).stream())
                    .filter(count -> harmless
                            && variables(List.of(count.bound())).stream().noneMatch(changing::contains))
                    .findFirst()
                    .map(count -> loop(code, count, turn));
        }

        /** The count, if one side of the comparison is a variable that moves towards the other at each turn's end. */
        private Optional<Count> count(Expr.Binary comparison, boolean mirrored, List<Stmt> turn) {
            Expr.Binary test = mirrored ? comparison.swapped() : comparison;
            boolean endsAbove = test.op() == BinaryOp.GREATER || test.op() == BinaryOp.GREATER_OR_EQUAL;
            boolean endsBelow = test.op() == BinaryOp.LESS || test.op() == BinaryOp.LESS_OR_EQUAL;
            boolean inclusive = test.op() == BinaryOp.GREATER || test.op() == BinaryOp.LESS;
            if (!(endsAbove || endsBelow) || !(test.left() instanceof Var position) || position.type() != Type.INT) {
                return Optional.empty();
            }
            for (int i = 0; i < turn.size(); i++) {
                if (turn.get(i) instanceof Stmt.Assign advance
                        && turn.contains(new Stmt.Let(position, advance.target()))
                        && uses(turn, advance.target()) == 2) {
                    Offset next = definitions.offset(advance.value());
                    if (next.base().equals(position)
                            && Long.signum(next.amount()) == (endsAbove != mirrored ? 1 : -1)) {
                        return Optional.of(new Count(position, advance, next.amount(), test.right(), inclusive));
                    }
                }
            }
            return Optional.empty();
        }

        private static int uses(List<Stmt> statements, Var variable) {
            int[] uses = {0};
            Walk.expressions(statements, part -> uses[0] += part.equals(variable) ? 1 : 0);
            Walk.all(Stmt.Assign.class, statements)
                    .forEach(assign -> uses[0] += assign.target().equals(variable) ? 1 : 0);
            return uses[0];
        }

        private static List<Stmt> loop(Builder code, Count count, List<Stmt> body) {
            Var counter = count.advance().target();
            Var start = code.let("start", counter);
            Expr from = cast(Type.LONG, start);
            Expr to = cast(Type.LONG, count.bound());
            long stride = Math.abs(count.step());
            Expr distance = count.step() > 0 ? subtract(to, from) : subtract(from, to);
            Expr rounded = add(distance, Const.of(count.inclusive() ? stride : stride - 1));
            Expr all = code.let("turns", divide(max(rounded, Const.of(0L)), Const.of(stride)));
            Expr end = code.let("end", add(from, multiply(all, Const.of(count.step()))));
            Expr fits = code.let(
                    "fits", and(atMost(all, Const.of(MAX_TURNS)), equal(end, cast(Type.LONG, cast(Type.INT, end)))));
            code.add(new Stmt.Check(fits, TOO_LONG));
            Expr turns = code.let("turns", select(fits, cast(Type.INT, all), ZERO));

            Var turn = Var.value("turn", Type.INT);
            List<Stmt> statements = new ArrayList<>(body);
            statements.remove(count.advance());
            statements.set(
                    statements.indexOf(new Stmt.Let(count.position(), counter)),
                    new Stmt.Let(count.position(), add(start, multiply(turn, Const.of((int) count.step())))));
            code.addAll(withInvariantsFirst(turn, turns, statements));
            code.assign(counter, cast(Type.INT, end));
            return code.statements();
        }
    }
}
