package dev.heddle.processor.ir;

import dev.heddle.annotations.Op;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An operator on values of one or more components. Only a scatter's need not be associative.
 *
 * @param body reads only {@code left}, {@code right} and tables
 * @param builtIn the operator that the body applies to each component, or null for a user's own
 */
public record Operator(
        List<Var> left,
        List<Var> right,
        Body body,
        List<Const> identity,
        @Nullable Op builtIn) {
    public List<Type> types() {
        return left.stream().map(Var::type).toList();
    }

    /** Whether every order and grouping gives the same bits. */
    public boolean isExact() {
        return builtIn == Op.MIN
                || builtIn == Op.MAX
                || (builtIn != null && types().stream().noneMatch(Type::isFloating));
    }

    public Operator withBody(Body newBody) {
        return new Operator(left, right, newBody, identity, builtIn);
    }
}
