package dev.heddle.processor.gpu;

import static dev.heddle.processor.gpu.Threads.THREAD;
import static dev.heddle.processor.gpu.Threads.plus;
import static dev.heddle.processor.ir.Exprs.xor;

import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Folding;
import dev.heddle.processor.ir.Memory;
import dev.heddle.processor.ir.Rewriter;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.ThreadEntry;
import dev.heddle.processor.ir.ThreadExpr;
import dev.heddle.processor.ir.ThreadStmt;
import dev.heddle.processor.ir.Type;
import java.util.List;

/** Fits an entry to a target that promises neither warps nor progress: shuffles use shared memory, and no block waits. */
public final class WithoutWarps extends Rewriter {
    private final int threads;

    private WithoutWarps(int threads) {
        this.threads = threads;
    }

    public static ThreadEntry lower(ThreadEntry entry) {
        return new ThreadEntry(
                entry.name(),
                entry.threads(),
                entry.residentBlocks(),
                entry.parameters(),
                new WithoutWarps(entry.threads()).rewrite(entry.statements()));
    }

    @Override
    public Expr expression(Expr expression) {
        return expression.equals(ThreadExpr.Place.BLOCKS_MAY_WAIT)
                ? Const.FALSE
                : Folding.fold(super.expression(expression));
    }

    @Override
    protected void statement(Stmt statement, List<Stmt> out) {
        if (statement instanceof Stmt.If branch
                && expression(branch.condition()).equals(Const.FALSE)) {
            out.addAll(rewrite(branch.ifFalse()));
        } else if (statement instanceof ThreadStmt.Shuffle shuffle) {
            int count = shuffle.values().size();
            Memory exchange = Memory.shared("exchange", Type.INT, count * threads);
            for (int i = 0; i < count; i++) {
                out.add(new ThreadStmt.Store(
                        exchange,
                        plus(THREAD, i * threads),
                        List.of(shuffle.values().get(i))));
            }
            out.add(new ThreadStmt.Barrier());
            for (int i = 0; i < count; i++) {
                out.add(new ThreadStmt.Load(
                        List.of(shuffle.declared().get(i)), exchange, plus(xor(THREAD, shuffle.mask()), i * threads)));
            }
            out.add(new ThreadStmt.Barrier());
        } else {
            super.statement(statement, out);
        }
    }
}
