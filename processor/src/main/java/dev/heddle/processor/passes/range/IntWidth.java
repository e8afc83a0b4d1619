package dev.heddle.processor.passes.range;

import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.ir.Walk;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Stream;

/** Finds how few bits the {@code int} arithmetic on narrow cells needs, so that more of it fits a vector. */
public final class IntWidth {
    private IntWidth() {}

    /**
     * The narrowest of byte, short and int in which the operations give the same values.
     *
     * @param before statements that may define their operands
     */
    public static Type of(List<Stmt> before, List<Stmt.Let> operations) {
        return of(new Facts(), before, operations);
    }

    /**
     * The greatest power of two, less one, such that byte cells from 0 up to it need only byte arithmetic and give such
     * cells again, as a cellular automaton's do.
     */
    public static OptionalInt smallBytes(
            List<Stmt> before, List<Stmt.Let> operations, List<? extends Expr> cells, List<Expr> results) {
        boolean allBytes = Stream.concat(cells.stream(), results.stream()).allMatch(value -> value.type() == Type.BYTE);
        for (int most = Byte.MAX_VALUE; allBytes && most > 0; most /= 2) {
            Interval small = new Interval(0, most);
            Facts facts = new Facts();
            cells.forEach(cell -> facts.restrict(cell, Range.of(small)));
            if (of(facts, before, operations) == Type.BYTE
                    && results.stream()
                            .allMatch(
                                    result -> small.contains(facts.range(result).values()))) {
                return OptionalInt.of(most);
            }
        }
        return OptionalInt.empty();
    }

    private static Type of(Facts facts, List<Stmt> before, List<Stmt.Let> operations) {
        Walk.all(Stmt.Let.class, before).forEach(facts::define);
        Interval all = Interval.of(0);
        for (Stmt.Let let : operations) {
            facts.define(let);
            List<Expr> values = new ArrayList<>(let.value().operands());
            values.add(let.target());
            for (Expr value : values) {
                if (value.type() == Type.INT) {
                    all = all.union(facts.range(value).values());
                } else if (value.type().hasArithmetic()) {
                    return Type.INT;
                }
            }
            if (let.value() instanceof Expr.Binary shift && shift.op().isShift()) {
                // A lane takes a count modulo its own width.
                all = all.union(Interval.of(
                        shift.right() instanceof Const count ? (1L << (count.asInt() & 31)) - 1 : Integer.MAX_VALUE));
            }
        }
        return Interval.of(Type.BYTE).contains(all)
                ? Type.BYTE
                : Interval.of(Type.SHORT).contains(all) ? Type.SHORT : Type.INT;
    }
}
