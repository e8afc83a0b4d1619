package dev.heddle.processor.jvm;

import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Folding;
import dev.heddle.processor.ir.Operator;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.lowering.StraightLine;
import dev.heddle.runtime.spi.cpu.Ranking;
import dev.heddle.runtime.spi.cpu.Ranking.Ties;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Recognises an operator that picks the operand with the better key, by running it on each order of two keys. */
final class Rankings {
    private Rankings() {}

    static Optional<Ranking> of(Operator operator) {
        return StraightLine.of(operator)
                .filter(line -> line.invariant().isEmpty())
                .flatMap(line -> IntStream.range(0, operator.left().size())
                        .filter(key -> operator.left().get(key).type().hasArithmetic())
                        .mapToObj(key -> by(key, operator, line))
                        .flatMap(Optional::stream)
                        .findFirst());
    }

    private static Optional<Ranking> by(int key, Operator operator, StraightLine line) {
        Ties leftGreater = winner(key, operator, line, 1, 0);
        Ties rightGreater = winner(key, operator, line, 0, 1);
        return leftGreater == rightGreater || leftGreater == Ties.UNKNOWN || rightGreater == Ties.UNKNOWN
                ? Optional.empty()
                : Optional.of(new Ranking(key, leftGreater == Ties.EARLIER, winner(key, operator, line, 0, 0)));
    }

    /** The operand that is returned when the keys compare as these ranks do, whatever else the operands hold. */
    private static Ties winner(int key, Operator operator, StraightLine line, int leftRank, int rightRank) {
        Map<Expr, Const> ranks = Map.of(
                operator.left().get(key), Const.of(leftRank), operator.right().get(key), Const.of(rightRank));
        Map<Expr, Expr> known = new HashMap<>();
        for (Stmt.Let let : line.operations()) {
            List<Expr> operands = let.value().operands().stream()
                    .map(atom -> known.getOrDefault(atom, atom))
                    .toList();
            boolean comparesKeys = let.value() instanceof Expr.Binary binary
                    && binary.op().isComparison()
                    && ranks.keySet().containsAll(operands);
            Expr value = Folding.fold(let.value()
                    .withOperands(
                            comparesKeys
                                    ? operands.stream().<Expr>map(ranks::get).toList()
                                    : operands));
            known.put(let.target(), value.operands().isEmpty() ? value : let.target());
        }
        List<Expr> results = line.results().stream()
                .map(atom -> known.getOrDefault(atom, atom))
                .toList();
        return results.equals(operator.left())
                ? Ties.EARLIER
                : results.equals(operator.right()) ? Ties.LATER : Ties.UNKNOWN;
    }
}
