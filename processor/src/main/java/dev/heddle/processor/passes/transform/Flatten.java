package dev.heddle.processor.passes.transform;

import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Label;
import dev.heddle.processor.ir.Rewriter;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.passes.analysis.Jumps;
import java.util.ArrayList;
import java.util.List;

/**
 * Turns early returns, {@code continue} and other breaks from blocks into plain branches, which {@link Selects} can
 * remove. What follows an exit moves into the arm that stays; where both arms may stay, a flag skips it.
 */
public final class Flatten extends Rewriter {
    /** Each exit nests the rest of its block one level deeper. */
    private static final int MAX_EXITS = 32;

    private Flatten() {}

    public static Body run(Body body) {
        return new Flatten().rewrite(body);
    }

    @Override
    protected void statement(Stmt statement, List<Stmt> out) {
        if (!(statement instanceof Stmt.Block block)) {
            super.statement(statement, out);
            return;
        }
        List<Stmt> body = rewrite(block.body());
        if (exits(body, block.label()) > MAX_EXITS) {
            out.add(new Stmt.Block(block.label(), body));
            return;
        }
        Var left = Var.mutable("left", Type.BOOLEAN);
        out.add(new Stmt.Let(left, Const.FALSE));
        out.addAll(new Exits(block.label(), left).removed(body, false));
    }

    /** How many breaks leave the block. One from within a loop or another block counts as too many. */
    private static int exits(List<Stmt> statements, Label label) {
        int count = 0;
        for (Stmt statement : statements) {
            if (statement instanceof Stmt.If branch) {
                count += exits(branch.ifTrue(), label) + exits(branch.ifFalse(), label);
            } else if (Jumps.mayLeave(statement, label)) {
                count += statement instanceof Stmt.Break ? 1 : MAX_EXITS + 1;
            }
        }
        return count;
    }

    private record Exits(Label label, Var left) {
        /** The statements without their exits. If {@code flagged}, what comes after them asks whether they left. */
        List<Stmt> removed(List<Stmt> statements, boolean flagged) {
            List<Stmt> out = new ArrayList<>();
            for (int i = 0; i < statements.size(); i++) {
                Stmt statement = statements.get(i);
                if (!Jumps.mayLeave(statement, label)) {
                    out.add(statement);
                    continue;
                }
                if (statement instanceof Stmt.If branch) {
                    branch(branch, statements.subList(i + 1, statements.size()), flagged, out);
                } else if (flagged) {
                    out.add(new Stmt.Assign(left, Const.TRUE));
                }
                break;
            }
            return out;
        }

        private void branch(Stmt.If branch, List<Stmt> rest, boolean flagged, List<Stmt> out) {
            List<Stmt> ifTrue = new ArrayList<>(branch.ifTrue());
            List<Stmt> ifFalse = new ArrayList<>(branch.ifFalse());
            boolean skips = false;
            if (Jumps.alwaysLeave(ifTrue)) {
                ifFalse.addAll(rest);
            } else if (Jumps.alwaysLeave(ifFalse)) {
                ifTrue.addAll(rest);
            } else {
                skips = !rest.isEmpty();
            }
            out.add(new Stmt.If(
                    branch.condition(), removed(ifTrue, flagged || skips), removed(ifFalse, flagged || skips)));
            if (skips) {
                out.add(new Stmt.If(left, List.of(), removed(rest, flagged)));
            }
        }
    }
}
