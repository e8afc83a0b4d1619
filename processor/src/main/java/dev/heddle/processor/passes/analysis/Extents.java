package dev.heddle.processor.passes.analysis;

import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.BinaryOp;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Kernel;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.Walk;
import dev.heddle.runtime.format.KernelDescriptor.Dimension;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The array dimensions that an index can take its extent from. They are read off the kernel as it was written, so that
 * no optimisation changes the index space.
 *
 * @param bare the dimensions whose every subscript is this index alone, in parameter order
 * @param offset the first dimension with a subscript of this index, alone or plus or minus something
 */
public record Extents(List<Dimension> bare, Optional<Dimension> offset) {
    /** One for each index. */
    public static List<Extents> of(Kernel written) {
        Subscripts subscripts = new Subscripts(written);
        return IntStream.range(0, written.indices().size())
                .mapToObj(index -> new Extents(
                        subscripts.dimensions(uses -> uses.isExactly(index)).toList(),
                        subscripts.dimensions(uses -> uses.follows(index)).findFirst()))
                .toList();
    }

    /**
     * How a value, or each of several, derives from the indices.
     *
     * @param indices a bit for each index that it may be, give or take something
     * @param alone whether nothing is ever added or subtracted, and it is never anything else
     */
    private record Origin(int indices, boolean alone) {
        static final Origin NONE = new Origin(0, false);

        boolean isExactly(int index) {
            return alone && indices == 1 << index;
        }

        boolean follows(int index) {
            return (indices >> index & 1) != 0;
        }

        Origin or(Origin other) {
            return new Origin(indices | other.indices, alone && other.alone);
        }
    }

    private static final class Subscripts {
        private final Map<Var, Origin> variables = new HashMap<>();
        private final Map<Dimension, Origin> dimensions =
                new TreeMap<>(Comparator.comparingInt(Dimension::array).thenComparingInt(Dimension::axis));
        private final Set<Var> assigned = new HashSet<>();

        Subscripts(Kernel kernel) {
            for (int index = 0; index < kernel.indices().size(); index++) {
                variables.put(kernel.indices().get(index), new Origin(1 << index, true));
            }
            List<Stmt> statements = kernel.body().statements();
            Walk.all(Stmt.Assign.class, statements).forEach(assign -> assigned.add(assign.target()));
            Walk.statements(statements, this::visit);
        }

        Stream<Dimension> dimensions(Predicate<Origin> test) {
            return dimensions.entrySet().stream()
                    .filter(entry -> test.test(entry.getValue()))
                    .map(Map.Entry::getKey);
        }

        private void visit(Stmt statement) {
            if (statement instanceof Stmt.Let let) {
                Origin origin = origin(let.value());
                variables.put(let.target(), assigned.contains(let.target()) ? origin.or(Origin.NONE) : origin);
            } else if (statement instanceof Stmt.Assign assign) {
                variables.merge(assign.target(), origin(assign.value()).or(Origin.NONE), Origin::or);
            } else if (statement instanceof Stmt.Read read && read.array() instanceof Array.Parameter array) {
                for (int axis = 0; axis < array.rank(); axis++) {
                    dimensions.merge(
                            new Dimension(array.shaping().position(), axis),
                            origin(read.subscripts().get(axis)),
                            Origin::or);
                }
            }
        }

        private Origin origin(Expr value) {
            if (value instanceof Var variable) {
                return variables.getOrDefault(variable, Origin.NONE);
            } else if (value instanceof Expr.Select select) {
                return origin(select.ifTrue()).or(origin(select.ifFalse())).or(Origin.NONE);
            } else if (value instanceof Expr.Binary sum && sum.op() == BinaryOp.ADD) {
                return origin(sum.left()).or(origin(sum.right())).or(Origin.NONE);
            } else if (value instanceof Expr.Binary sum && sum.op() == BinaryOp.SUBTRACT) {
                return origin(sum.left()).or(Origin.NONE);
            }
            return Origin.NONE;
        }
    }
}
