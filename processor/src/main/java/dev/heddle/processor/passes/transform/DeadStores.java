package dev.heddle.processor.passes.transform;

import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Rewriter;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Walk;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Drops a store to a variable that is stored to again before anything can read it. Unrolled sums leave long runs of
 * these. Where the first store is the declaration, the last takes its place.
 */
final class DeadStores extends Rewriter {
    private DeadStores() {}

    static Body run(Body body) {
        return new DeadStores().rewrite(body);
    }

    @Override
    public List<Stmt> rewrite(List<Stmt> statements) {
        List<Stmt> out = super.rewrite(statements);
        BitSet dead = new BitSet();
        Map<Expr, Integer> unread = new HashMap<>();
        for (int i = 0; i < out.size(); i++) {
            Stmt statement = out.get(i);
            for (Expr operand : statement.operands()) {
                Walk.expressions(operand, unread::remove);
            }
            if (!statement.nested().isEmpty() || statement instanceof Stmt.Break) {
                unread = new HashMap<>();
            } else if (statement instanceof Stmt.Let let && let.target().isMutable()) {
                unread.put(let.target(), i);
            } else if (statement instanceof Stmt.Assign assign) {
                Integer earlier = unread.put(assign.target(), i);
                if (earlier != null) {
                    dead.set(earlier);
                    if (out.get(earlier) instanceof Stmt.Let) {
                        out.set(i, new Stmt.Let(assign.target(), assign.value()));
                    }
                }
            }
        }
        return IntStream.range(0, out.size())
                .filter(i -> !dead.get(i))
                .mapToObj(out::get)
                .toList();
    }
}
