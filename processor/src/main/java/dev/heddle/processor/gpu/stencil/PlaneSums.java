package dev.heddle.processor.gpu.stencil;

import static dev.heddle.processor.ir.Exprs.add;
import static dev.heddle.processor.ir.Exprs.multiply;

import dev.heddle.processor.ir.BinaryOp;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Exprs;
import dev.heddle.processor.ir.Intrinsic;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Tap;
import dev.heddle.processor.ir.Walk;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/**
 * Regroups a straight body's floating-point sums so that the terms of each plane are added together, and the planes in
 * their order. A factor that reads no plane is carried into the sum that it scales. It needs {@code @FastMath}.
 */
final class PlaneSums {
    /** The key of the terms that read no plane. */
    private static final int NO_PLANE = Integer.MIN_VALUE;

    private final Builder code = new Builder();
    private final Map<Expr, Integer> uses = new HashMap<>();

    /** For each value of the body, the parts by plane whose sum it is. */
    private final Map<Expr, NavigableMap<Integer, Expr>> parts = new HashMap<>();

    private PlaneSums() {}

    static Body regroup(Body body) {
        PlaneSums sums = new PlaneSums();
        Walk.expressions(body, part -> sums.uses.merge(part, 1, Integer::sum));
        for (Stmt statement : body.statements()) {
            if (statement instanceof Stmt.Let let) {
                NavigableMap<Integer, Expr> split = sums.split(let.value());
                boolean shared = sums.uses.getOrDefault(let.target(), 0) > 1;
                sums.parts.put(let.target(), shared ? sums.total(split) : split);
            } else {
                sums.code.add(statement);
            }
        }
        List<Expr> results = body.results().stream()
                .map(result -> sums.whole(result).getValue())
                .toList();
        return new Body(sums.code.statements(), results);
    }

    private NavigableMap<Integer, Expr> split(Expr value) {
        if (value.operands().isEmpty()) {
            int plane = value instanceof Tap tap && Stages.marches(tap) ? Stages.plane(tap) : NO_PLANE;
            return new TreeMap<>(parts.getOrDefault(value, part(plane, value)));
        }
        List<Expr> operands = value.operands();
        if (value.type().isFloating() && value instanceof Expr.Binary binary) {
            if (binary.op() == BinaryOp.ADD || binary.op() == BinaryOp.SUBTRACT) {
                NavigableMap<Integer, Expr> right = split(binary.right());
                return sum(split(binary.left()), binary.op() == BinaryOp.ADD ? right : each(right, Exprs::negate));
            } else if (binary.op() == BinaryOp.MULTIPLY) {
                return product(split(binary.left()), split(binary.right()));
            }
        } else if (value.type().isFloating() && value instanceof Expr.Unary) {
            return each(split(operands.get(0)), Exprs::negate);
        } else if (value instanceof Expr.Call call && call.function() == Intrinsic.FMA) {
            return sum(split(operands.get(2)), product(split(operands.get(0)), split(operands.get(1))));
        }
        List<Map.Entry<Integer, Expr>> wholes =
                operands.stream().map(this::whole).toList();
        return part(
                wholes.stream().mapToInt(Map.Entry::getKey).max().orElseThrow(),
                name(value.withOperands(wholes.stream().map(Map.Entry::getValue).toList())));
    }

    private NavigableMap<Integer, Expr> sum(NavigableMap<Integer, Expr> left, NavigableMap<Integer, Expr> right) {
        right.forEach((plane, term) -> left.merge(plane, term, (first, second) -> name(add(first, second))));
        return left;
    }

    private NavigableMap<Integer, Expr> product(NavigableMap<Integer, Expr> left, NavigableMap<Integer, Expr> right) {
        boolean leftIsFactor = left.lastKey() == NO_PLANE;
        Map.Entry<Integer, Expr> factor = total(leftIsFactor ? left : right).firstEntry();
        NavigableMap<Integer, Expr> scaled = leftIsFactor ? right : left;
        if (factor.getKey() == NO_PLANE) {
            return each(scaled, term -> multiply(factor.getValue(), term));
        }
        Map.Entry<Integer, Expr> other = total(scaled).firstEntry();
        return part(Math.max(factor.getKey(), other.getKey()), name(multiply(other.getValue(), factor.getValue())));
    }

    private NavigableMap<Integer, Expr> each(NavigableMap<Integer, Expr> terms, UnaryOperator<Expr> operation) {
        terms.replaceAll((plane, term) -> name(operation.apply(term)));
        return terms;
    }

    /** The parts added up, as one part at the last of their planes. */
    private NavigableMap<Integer, Expr> total(NavigableMap<Integer, Expr> terms) {
        Expr total = terms.values().stream()
                .reduce((first, second) -> name(add(first, second)))
                .orElseThrow();
        return part(terms.lastKey(), total);
    }

    private Map.Entry<Integer, Expr> whole(Expr value) {
        return total(split(value)).firstEntry();
    }

    private Expr name(Expr value) {
        return code.share("", value);
    }

    private static NavigableMap<Integer, Expr> part(int plane, Expr value) {
        return new TreeMap<>(Map.of(plane, value));
    }
}
