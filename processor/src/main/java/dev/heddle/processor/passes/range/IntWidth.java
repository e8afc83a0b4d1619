package dev.heddle.processor.passes.range;

import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Walk;
import java.util.List;

/** Finds the {@code int} values that fit a narrower type, of which a vector holds more. */
public final class IntWidth {
    private final Facts facts = new Facts();

    /**
     * Takes straight-line code, in which each value is defined before its uses.
     *
     * @param small operands that are assumed to be from 0 to {@code most}
     */
    public IntWidth(List<Stmt> statements, List<? extends Expr> small, int most) {
        small.forEach(operand -> facts.restrict(operand, Range.of(new Interval(0, most))));
        Walk.all(Stmt.Let.class, statements).forEach(facts::define);
    }

    public boolean fits(Expr value, Type narrow) {
        return value.type() == Type.INT
                && Interval.of(narrow).contains(facts.range(value).values());
    }
}
