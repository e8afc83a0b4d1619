package dev.heddle.processor.jvm;

import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Operator;
import dev.heddle.processor.ir.Var;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Applies an operator to values in the IR, and builds the promised trees from that. */
final class Combiner {
    private Combiner() {}

    static List<Expr> apply(Builder code, Operator operator, List<Expr> left, List<Expr> right) {
        List<Var> parameters = Stream.concat(operator.left().stream(), operator.right().stream())
                .toList();
        List<Expr> arguments = Stream.concat(left.stream(), right.stream())
                .map(value -> code.share("", value))
                .toList();
        return code.inline(operator.body(), parameters, arguments).stream()
                .<Expr>map(value -> code.let("", value))
                .toList();
    }

    /** The total of a power of two of values. */
    static List<Expr> tree(Builder code, Operator operator, List<List<Expr>> values) {
        int half = values.size() / 2;
        return half == 0
                ? values.get(0)
                : apply(
                        code,
                        operator,
                        tree(code, operator, values.subList(0, half)),
                        tree(code, operator, values.subList(half, values.size())));
    }

    /** The running totals of values that follow a carry and start an aligned block of which they are only a part. */
    static List<List<Expr>> totals(Builder code, Operator operator, List<Expr> carry, List<List<Expr>> values) {
        List<List<Expr>> totals = new ArrayList<>(List.of(carry));
        for (int count = 1; count <= values.size(); count++) {
            int before = count - Integer.lowestOneBit(count);
            totals.add(apply(code, operator, totals.get(before), tree(code, operator, values.subList(before, count))));
        }
        return totals.subList(1, totals.size());
    }
}
