package dev.heddle.processor.passes.transform;

import dev.heddle.annotations.Edge;
import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.BinaryOp;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Exprs;
import dev.heddle.processor.ir.Intrinsic;
import dev.heddle.processor.ir.Rewriter;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.passes.analysis.Definitions;
import dev.heddle.processor.passes.analysis.Jumps;
import dev.heddle.processor.passes.range.Facts;
import dev.heddle.processor.passes.range.Interval;
import dev.heddle.processor.passes.range.Range;
import dev.heddle.runtime.format.Sides;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Removes the checks that cannot fail and the comparisons whose outcome is known, by the ranges in {@link Facts}.
 *
 * <p>A mutable variable has one range for the whole body, the union of all that is stored in it. The walk starts by
 * hoping that this is only what it has seen so far, and repeats until no range grows after it was relied on.
 */
public final class Proofs extends Rewriter {
    private static final int MAX_HOPEFUL_ROUNDS = 6;

    private final Facts facts;
    private final Map<Var, Range> stored = new HashMap<>();
    private final Map<Array.Table, Interval> contents = new HashMap<>();
    private final Set<Var> reliedOn = new HashSet<>();
    private boolean hopeful;
    private boolean settled;

    private Proofs(Facts facts) {
        this.facts = facts;
    }

    /** Takes a body in normal form, and what holds at its start. */
    public static Body run(Body body, Facts facts) {
        Proofs pass = new Proofs(facts);
        for (int round = 0; ; round++) {
            pass.hopeful = round < MAX_HOPEFUL_ROUNDS;
            pass.settled = true;
            pass.reliedOn.clear();
            List<Stmt> proven = pass.rewrite(body.statements());
            if (pass.settled) {
                return new Body(proven, body.results());
            }
        }
    }

    @Override
    public List<Stmt> rewrite(List<Stmt> statements) {
        int mark = facts.mark();
        List<Stmt> out = super.rewrite(statements);
        facts.revert(mark);
        return out;
    }

    @Override
    protected void statement(Stmt statement, List<Stmt> out) {
        if (statement instanceof Stmt.Let let) {
            out.add(let(let));
        } else if (statement instanceof Stmt.Assign assign) {
            store(assign.target(), assign.value());
            out.add(assign);
        } else if (statement instanceof Stmt.If branch) {
            out.add(branch(branch));
        } else if (statement instanceof Stmt.Check check) {
            out.add(new Stmt.Check(decided(check.condition()), check.bound(), check.failure()));
            facts.assume(check.condition(), true);
        } else if (statement instanceof Stmt.Divide divide) {
            out.add(divide(divide));
        } else if (statement instanceof Stmt.Read read) {
            boolean safe = access(read.array(), read.subscripts());
            out.add(safe ? new Stmt.Read(read.target(), read.array(), read.subscripts(), null) : read);
            if (read.array() instanceof Array.Table table && Facts.follows(table.type()) && table.size() > 0) {
                facts.restrict(read.target(), Range.of(contents.computeIfAbsent(table, Proofs::span)));
            }
        } else if (statement instanceof Stmt.Write write) {
            boolean safe = access(write.array(), write.subscripts());
            out.add(safe ? new Stmt.Write(write.array(), write.subscripts(), write.value(), null) : write);
        } else {
            super.statement(statement, out);
        }
    }

    private static Interval span(Array.Table table) {
        return table.values().stream()
                .map(value -> Interval.of(value.bits()))
                .reduce(Interval::union)
                .orElseThrow();
    }

    private Stmt let(Stmt.Let let) {
        Var target = let.target();
        if (target.isMutable()) {
            store(target, let.value());
            return let;
        } else if (let.value() instanceof Var source && source.isMutable()) {
            Range range = stored.get(source);
            if (hopeful && range != null) {
                reliedOn.add(source);
                facts.restrict(target, range);
            }
            return let;
        }
        Stmt.Let simpler = new Stmt.Let(target, simplified(let.value()));
        facts.define(simpler);
        return decided(target) instanceof Const known ? new Stmt.Let(target, known) : simpler;
    }

    private void store(Var variable, Expr operand) {
        if (!Facts.follows(variable.type())) {
            return;
        }
        Range value = facts.range(operand);
        Range before = stored.get(variable);
        if (before == null) {
            stored.put(variable, value);
        } else if (!before.contains(value)) {
            boolean late = reliedOn.contains(variable);
            settled &= !late;
            stored.put(variable, late ? before.merged(value, Interval::widenedBy) : before.union(value));
        }
    }

    /** The operand's value if it can have only one, or else the operand. */
    private Expr decided(Expr operand) {
        if (!Facts.follows(operand.type())) {
            return operand;
        }
        Interval values = facts.range(operand).values();
        return values.min() == values.max() ? new Const(operand.type(), values.min()) : operand;
    }

    private Expr simplified(Expr operation) {
        List<Expr> operands = operation.operands();
        if (operation instanceof Expr.Select select) {
            return Exprs.select(decided(select.condition()), select.ifTrue(), select.ifFalse());
        } else if (operation.type() != Type.INT) {
            return operation;
        } else if (operation instanceof Expr.Binary binary && binary.op() == BinaryOp.REMAINDER) {
            return facts.isInside(binary.left(), binary.right()) ? binary.left() : binary;
        } else if (operation instanceof Expr.Call call
                && (call.function() == Intrinsic.MIN || call.function() == Intrinsic.MAX)) {
            Interval difference = facts.difference(operands.get(0), operands.get(1));
            if (difference.max() <= 0 || difference.min() >= 0) {
                return operands.get((difference.max() <= 0) == (call.function() == Intrinsic.MIN) ? 0 : 1);
            }
        }
        return operation;
    }

    private Stmt branch(Stmt.If branch) {
        Expr condition = decided(branch.condition());
        List<Stmt> ifTrue = arm(branch.condition(), true, branch.ifTrue());
        List<Stmt> ifFalse = arm(branch.condition(), false, branch.ifFalse());
        if (Jumps.alwaysLeave(ifTrue) || Jumps.alwaysLeave(ifFalse)) {
            facts.assume(branch.condition(), !Jumps.alwaysLeave(ifTrue));
        }
        return new Stmt.If(condition, ifTrue, ifFalse);
    }

    private List<Stmt> arm(Expr condition, boolean outcome, List<Stmt> statements) {
        int mark = facts.mark();
        facts.assume(condition, outcome);
        List<Stmt> out = rewrite(statements);
        facts.revert(mark);
        return out;
    }

    private Stmt divide(Stmt.Divide divide) {
        Stmt.Let unchecked = Definitions.unchecked(divide);
        if (facts.isNonzero(divide.divisor())) {
            return let(unchecked);
        }
        facts.assumeNonzero(divide.divisor());
        facts.define(unchecked);
        return divide;
    }

    /** Whether an access is sure to succeed. Either way, the statements after it may assume that it did. */
    private boolean access(Array array, List<Expr> subscripts) {
        List<Sides> edges = array instanceof Array.Parameter parameter
                ? parameter.edges()
                : Collections.nCopies(array.rank(), Sides.THROW);
        boolean safe = true;
        for (int axis = 0; axis < array.rank(); axis++) {
            Expr extent = array instanceof Array.Parameter parameter
                    ? parameter.length(axis)
                    : Const.of(((Array.Fixed) array).shape().get(axis));
            // The other rules need only some cell to give.
            Sides sides = edges.get(axis);
            Expr subscript = sides.include(Edge.THROW) ? subscripts.get(axis) : Const.of(0);
            safe &= sides.areBoth(Edge.CONSTANT) || facts.isInside(subscript, extent);
            if (edges.stream().noneMatch(any -> any.include(Edge.CONSTANT))) {
                facts.assumeInside(sides.areBoth(Edge.THROW) ? subscript : Const.of(0), 0, extent);
            }
        }
        return safe;
    }
}
