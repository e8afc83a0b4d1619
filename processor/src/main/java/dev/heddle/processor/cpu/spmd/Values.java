package dev.heddle.processor.cpu.spmd;

import static dev.heddle.processor.ir.Exprs.add;

import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Var;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * What stands for each variable of a body in its vectorised form. A value that is uniform or affine is a scalar, and one
 * that is the same in all rows of the gang exists once.
 */
final class Values {
    private final Builder code;
    private final Gang gang;
    private final Divergence divergence;
    private final Set<Expr> byRow;
    private final Map<Var, List<? extends Expr>> bound = new HashMap<>();
    private final Map<Expr, List<FirstLane>> firstLanes = new HashMap<>();

    /** Takes the variables that differ from row to row. */
    Values(Builder code, Gang gang, Divergence divergence, Set<Expr> byRow) {
        this.code = code;
        this.gang = gang;
        this.divergence = divergence;
        this.byRow = byRow;
    }

    Shape shape(Expr value) {
        return divergence.of(value);
    }

    /** How many copies of a variable there are. */
    int rows(Var variable) {
        return byRow.contains(variable) ? gang.rows() : 1;
    }

    void bind(Var variable, List<? extends Expr> copies) {
        bound.put(variable, copies);
    }

    /** Declares the copies of a variable, given the value of each. */
    void declare(Var variable, IntFunction<Expr> value) {
        int lanes = shape(variable).isVector() ? gang.lanes() : 1;
        bind(
                variable,
                IntStream.range(0, rows(variable))
                        .mapToObj(row -> code.declare(variable.withLanes(lanes), value.apply(row)))
                        .toList());
    }

    /** Declares a variable as an operation on others. */
    void define(Var variable, Expr value) {
        declare(variable, row -> keptAs(variable, value, row));
        if (!variable.isMutable() && shape(variable).kind() == Shape.Kind.LIKELY) {
            firstLanes.put(
                    variable,
                    IntStream.range(0, rows(variable))
                            .boxed()
                            .flatMap(row -> FirstLane.of(value, this, row).stream())
                            .map(first -> new FirstLane(
                                    code.share("first", first.value()), code.share("certain", first.certain())))
                            .toList());
        }
    }

    Optional<FirstLane> firstLane(Expr value, int row) {
        if (shape(value).kind() == Shape.Kind.AFFINE) {
            return Optional.of(new FirstLane(kept(value, row), Const.TRUE));
        }
        List<FirstLane> known = firstLanes.getOrDefault(value, List.of());
        return known.isEmpty() ? Optional.empty() : Optional.of(known.get(known.size() == 1 ? 0 : row));
    }

    /** The value in the form in which a variable keeps it. */
    Expr keptAs(Var variable, Expr value, int row) {
        return shape(variable).isVector() ? all(value, row) : kept(value, row);
    }

    /** A vector, or else the value of the first lane. */
    Expr kept(Expr value, int row) {
        if (value instanceof Var variable) {
            List<? extends Expr> copies = bound.getOrDefault(variable, List.of(variable));
            return copies.get(copies.size() == 1 ? 0 : row);
        }
        boolean vector = shape(value).isVector();
        return LaneOperations.legalise(
                code,
                value.withOperands(value.operands().stream()
                        .map(operand -> vector ? all(operand, row) : kept(operand, row))
                        .toList()));
    }

    /** The values of all lanes, which is a scalar only if it is uniform. */
    Expr all(Expr value, int row) {
        Shape shape = shape(value);
        return shape.kind() == Shape.Kind.AFFINE
                ? add(kept(value, row), LaneOperations.constants(shape.pattern().orElseThrow()))
                : kept(value, row);
    }
}
