package dev.heddle.processor.ir.tools;

import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Failure;
import dev.heddle.processor.ir.Rewriter;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.Walk;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Leaves of the reads of a record's primitives those whose values are used, or else one. They all fail alike, so any can
 * carry the check, and {@code q[y][x - 1].h()} has the footprint of {@code h[y][x - 1]}.
 */
public final class ComponentReads extends Rewriter {
    private final Set<Expr> used = new HashSet<>();

    private ComponentReads(Body body) {
        Walk.expressions(body, node -> {
            if (node instanceof Var) {
                used.add(node);
            }
        });
    }

    public static Body pruned(Body body) {
        boolean readsRecords = Walk.any(
                body.statements(),
                statement -> statement instanceof Stmt.Read read
                        && read.array() instanceof Array.Parameter array
                        && array.first() != null);
        return readsRecords ? new ComponentReads(body).rewrite(body) : body;
    }

    @Override
    protected void statement(Stmt statement, List<Stmt> out) {
        if (statement instanceof Stmt.Read read
                && !out.isEmpty()
                && out.get(out.size() - 1) instanceof Stmt.Read before
                && ofOneCell(before, read)
                && !(used.contains(before.target()) && used.contains(read.target()))) {
            Stmt.Read kept = used.contains(read.target()) ? read : before;
            Failure failure = before.failure() == null ? read.failure() : before.failure();
            out.set(out.size() - 1, new Stmt.Read(kept.target(), kept.array(), kept.subscripts(), failure));
        } else {
            super.statement(statement, out);
        }
    }

    private static boolean ofOneCell(Stmt.Read first, Stmt.Read second) {
        return first.array() instanceof Array.Parameter one
                && second.array() instanceof Array.Parameter other
                && one.shaping().equals(other.shaping())
                && first.subscripts().equals(second.subscripts());
    }
}
