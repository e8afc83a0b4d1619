package dev.heddle.processor.passes.transform;

import dev.heddle.processor.ir.BinaryOp;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Copier;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Intrinsic;
import dev.heddle.processor.ir.Rewriter;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Replaces a branch by computing both arms and selecting between their results, where neither arm can fail, loop or
 * read memory. Each arm works on its own copies of the variables it assigns.
 */
public final class Selects extends Rewriter {
    private static final int TINY_ARM = 4;
    private static final int CHEAP_ARM = 64;

    private final int maxSmallerArm;
    private final int maxLargerArm;

    private Selects(int maxSmallerArm, int maxLargerArm) {
        this.maxSmallerArm = maxSmallerArm;
        this.maxLargerArm = maxLargerArm;
    }

    /** Removes only branches that cost more than their arms, such as those of {@code &&} and of a clamp. */
    public static Body forTinyBranches(Body body) {
        return new Selects(TINY_ARM, TINY_ARM).rewrite(body);
    }

    /** Removes all branches with one cheap arm, since a body without branches runs on many cells at once. */
    public static Body forLanes(Body body) {
        return new Selects(CHEAP_ARM, Integer.MAX_VALUE).rewrite(body);
    }

    @Override
    protected void statement(Stmt statement, List<Stmt> out) {
        if (!(statement instanceof Stmt.If branch)) {
            super.statement(statement, out);
            return;
        }
        List<Stmt> ifTrue = rewrite(branch.ifTrue());
        List<Stmt> ifFalse = rewrite(branch.ifFalse());
        if (!canRunBoth(ifTrue, ifFalse)) {
            out.add(new Stmt.If(branch.condition(), ifTrue, ifFalse));
            return;
        }
        Var condition = Var.value("", Type.BOOLEAN);
        out.add(new Stmt.Let(condition, branch.condition()));
        Map<Var, Var> whenTrue = runOnCopies(ifTrue, out);
        Map<Var, Var> whenFalse = runOnCopies(ifFalse, out);
        Set<Var> assigned = new LinkedHashSet<>(whenTrue.keySet());
        assigned.addAll(whenFalse.keySet());
        for (Var variable : assigned) {
            Var first = whenTrue.getOrDefault(variable, variable);
            Var second = whenFalse.getOrDefault(variable, variable);
            out.add(new Stmt.Assign(variable, new Expr.Select(condition, first, second)));
        }
    }

    private boolean canRunBoth(List<Stmt> ifTrue, List<Stmt> ifFalse) {
        if (!ifTrue.stream().allMatch(Selects::isHarmless) || !ifFalse.stream().allMatch(Selects::isHarmless)) {
            return false;
        }
        long first = operations(ifTrue);
        long second = operations(ifFalse);
        return Math.min(first, second) <= maxSmallerArm && Math.max(first, second) <= maxLargerArm;
    }

    private static long operations(List<Stmt> arm) {
        return arm.stream()
                .flatMap(statement -> statement.operands().stream())
                .filter(value -> !value.operands().isEmpty())
                .count();
    }

    private static boolean isHarmless(Stmt statement) {
        return statement instanceof Stmt.Line
                || statement instanceof Stmt.Assign
                || (statement instanceof Stmt.Let let && !needsItsGuard(let.value()));
    }

    /** A library routine is slow on any target, and a division may rely on the branch for its divisor. */
    private static boolean needsItsGuard(Expr operation) {
        if (operation instanceof Expr.Call call) {
            return call.function().isTranscendental() || call.function() == Intrinsic.IEEE_REMAINDER;
        } else if (operation instanceof Expr.Binary binary) {
            boolean remainder = binary.op() == BinaryOp.REMAINDER;
            return binary.type().isFloating()
                    ? remainder
                    : (remainder || binary.op() == BinaryOp.DIVIDE) && !(binary.right() instanceof Const);
        }
        return false;
    }

    /** Adds the arm to {@code out}, and gives the copy of each outer variable that it assigns. */
    private static Map<Var, Var> runOnCopies(List<Stmt> arm, List<Stmt> out) {
        Set<Var> own = new HashSet<>();
        Map<Var, Var> copies = new LinkedHashMap<>();
        Copier copier = new Copier();
        for (Stmt statement : arm) {
            own.addAll(statement.declared());
            if (statement instanceof Stmt.Assign assign && own.add(assign.target())) {
                Var copy = assign.target().twin();
                copies.put(assign.target(), copy);
                copier.bind(assign.target(), copy);
                out.add(new Stmt.Let(copy, assign.target()));
            }
        }
        out.addAll(copier.rewrite(arm));
        return copies;
    }
}
