package dev.heddle.processor.gpu.thread;

import static dev.heddle.processor.ir.Exprs.xor;
import static dev.heddle.processor.lowering.Loops.THREAD;
import static dev.heddle.processor.lowering.Loops.plus;

import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Folding;
import dev.heddle.processor.ir.Rewriter;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Walk;
import dev.heddle.processor.ir.loop.LoopEntry;
import dev.heddle.processor.ir.loop.LoopExpr;
import dev.heddle.processor.ir.loop.LoopStmt;
import dev.heddle.processor.ir.loop.Memory;
import java.util.List;

/** Fits an entry to a target that promises neither warps nor progress: shuffles use shared memory, and no block waits. */
public final class WithoutWarps extends Rewriter {
    /** The most of a thread's words that pass between one pair of barriers. */
    private static final int EXCHANGED_WORDS = 16;

    private final boolean asksToWait;
    private final int threads;
    private final Memory exchange;

    private WithoutWarps(LoopEntry entry, boolean asksToWait) {
        this.asksToWait = asksToWait;
        int words = Walk.all(LoopStmt.Shuffle.class, entry.statements()).stream()
                .mapToInt(shuffle -> shuffle.values().size())
                .reduce(0, Math::max);
        this.threads = entry.threads();
        this.exchange = Memory.shared("exchange", Type.INT, Math.min(EXCHANGED_WORDS, words) * threads);
    }

    /** {@code asksToWait} says whether it depends on {@link LoopExpr.Place#BLOCKS_MAY_WAIT}. */
    public static LoopEntry lower(LoopEntry entry, boolean asksToWait) {
        return new LoopEntry(
                entry.name(),
                entry.threads(),
                entry.residentBlocks(),
                entry.parameters(),
                new WithoutWarps(entry, asksToWait).rewrite(entry.statements()));
    }

    @Override
    public Expr expression(Expr expression) {
        if (!asksToWait) {
            return expression;
        }
        return expression == LoopExpr.Place.BLOCKS_MAY_WAIT ? Const.FALSE : Folding.fold(super.expression(expression));
    }

    @Override
    protected void statement(Stmt statement, List<Stmt> out) {
        if (statement instanceof Stmt.If branch
                && expression(branch.condition()).equals(Const.FALSE)) {
            out.addAll(rewrite(branch.ifFalse()));
        } else if (statement instanceof LoopStmt.Shuffle shuffle) {
            for (int first = 0; first < shuffle.values().size(); first += EXCHANGED_WORDS) {
                exchange(
                        shuffle,
                        first,
                        Math.min(EXCHANGED_WORDS, shuffle.values().size() - first),
                        out);
            }
        } else {
            super.statement(statement, out);
        }
    }

    private void exchange(LoopStmt.Shuffle shuffle, int first, int count, List<Stmt> out) {
        for (int i = 0; i < count; i++) {
            out.add(new LoopStmt.Store(
                    exchange,
                    plus(THREAD, i * threads),
                    List.of(shuffle.values().get(first + i))));
        }
        out.add(new LoopStmt.Barrier());
        for (int i = 0; i < count; i++) {
            out.add(new LoopStmt.Load(
                    List.of(shuffle.declared().get(first + i)),
                    exchange,
                    plus(xor(THREAD, shuffle.mask()), i * threads)));
        }
        out.add(new LoopStmt.Barrier());
    }
}
