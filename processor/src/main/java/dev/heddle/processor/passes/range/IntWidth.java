package dev.heddle.processor.passes.range;

import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Walk;
import java.util.List;

/** Finds the {@code int} values that fit a {@code short}, of which a vector holds twice as many. */
public final class IntWidth {
    private final Facts facts = new Facts();

    /** Takes straight-line code, in which each value is defined before its uses. */
    public IntWidth(List<? extends Stmt> statements) {
        Walk.all(Stmt.Let.class, List.copyOf(statements)).forEach(facts::define);
    }

    public boolean fitsShort(Expr value) {
        return value.type() == Type.INT
                && Interval.of(Type.SHORT).contains(facts.range(value).values());
    }
}
