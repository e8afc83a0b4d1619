package dev.heddle.processor.passes.transform;

import dev.heddle.processor.ir.BinaryOp;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Exprs;
import dev.heddle.processor.ir.Intrinsic;
import dev.heddle.processor.ir.Rewriter;
import dev.heddle.processor.ir.Walk;
import dev.heddle.processor.passes.analysis.Definitions;
import java.util.HashMap;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Fuses a product into the one sum that uses it. It rounds once where Java rounds twice, so it needs {@code @FastMath}. */
public final class Contract extends Rewriter {
    private final Definitions definitions;
    private final Map<Expr, Integer> uses = new HashMap<>();

    private Contract(Body body) {
        definitions = Definitions.in(body);
        Walk.expressions(body, node -> uses.merge(node, 1, Integer::sum));
    }

    public static Body run(Body body) {
        return new Contract(body).rewrite(body);
    }

    @Override
    public Expr expression(Expr expression) {
        if (!(expression instanceof Expr.Binary sum)
                || !sum.type().isFloating()
                || (sum.op() != BinaryOp.ADD && sum.op() != BinaryOp.SUBTRACT)) {
            return expression;
        }
        UnaryOperator<Expr> signed = sum.op() == BinaryOp.ADD ? term -> term : Exprs::negate;
        Expr.Binary product = product(sum.right());
        if (product != null) {
            boolean constantFirst = product.left() instanceof Const;
            Expr factor = constantFirst ? product.left() : product.right();
            Expr other = constantFirst ? product.right() : product.left();
            return Exprs.call(Intrinsic.FMA, signed.apply(factor), other, sum.left());
        }
        product = product(sum.left());
        return product == null
                ? sum
                : Exprs.call(Intrinsic.FMA, product.left(), product.right(), signed.apply(sum.right()));
    }

    private Expr.@Nullable Binary product(Expr term) {
        return uses.getOrDefault(term, 0) == 1
                        && definitions.of(term) instanceof Expr.Binary product
                        && product.op() == BinaryOp.MULTIPLY
                ? product
                : null;
    }
}
