package dev.heddle.processor.gpu.reuse;

import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.BinaryOp;
import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Rewriter;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.Walk;
import dev.heddle.processor.ir.loop.LoopStmt;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The values of an innermost loop that a block can fetch once for many elements: reads that leave out an axis of its tile,
 * and whatever is computed from those alone.
 *
 * @param turn what is left of the loop's body
 * @param fetched the statements that were taken out of it, in order
 * @param kept those of their values that the rest needs
 */
record Operands(LoopStmt.For loop, List<Stmt> turn, List<Stmt> fetched, List<Var> kept) {
    /** Stands for a factor that is not known until the launch, such as the length of a row. */
    private static final long LARGE = 1 << 10;

    /** Takes a loop apart for a tile along the indices at these positions. */
    static Operands of(LoopStmt.For loop, List<Expr> results, Dependences dependences, Map<Integer, Var> axes) {
        Finder finder = new Finder(loop, dependences, axes);
        List<Stmt> turn = finder.rewrite(loop.body());
        Set<Expr> used = new HashSet<>();
        Walk.expressions(new Body(turn, results), used::add);
        List<Var> kept = finder.fetched.keySet().stream().filter(used::contains).toList();
        return new Operands(loop, turn, List.copyOf(finder.fetched.values()), kept);
    }

    /** The reads of array parameters among some statements. */
    static List<Stmt.Read> reads(List<Stmt> statements) {
        return Walk.all(Stmt.Read.class, statements).stream()
                .filter(read -> read.array() instanceof Array.Parameter)
                .toList();
    }

    /** Roughly how far each subscript of a read moves when a variable goes up by one. */
    static List<Long> slopes(Stmt.Read read, Var variable, Dependences dependences) {
        Map<Expr, Long> known = new HashMap<>(Map.of(variable, 1L));
        return read.subscripts().stream()
                .map(subscript -> slope(subscript, known, dependences))
                .toList();
    }

    private static long slope(Expr value, Map<Expr, Long> known, Dependences dependences) {
        if (known.containsKey(value)) {
            return known.get(value);
        }
        List<Expr> parts = value instanceof Var variable
                ? dependences.definition(variable).map(Stmt::operands).orElse(List.of())
                : value.operands();
        long slope = 0;
        for (Expr part : parts) {
            slope = Math.max(slope, slope(part, known, dependences));
        }
        if (value instanceof Expr.Binary product
                && (product.op() == BinaryOp.MULTIPLY || product.op() == BinaryOp.SHIFT_LEFT)) {
            slope = Math.min(LARGE, slope * (parts.stream().anyMatch(Const.class::isInstance) ? 2 : LARGE));
        }
        known.put(value, slope);
        return slope;
    }

    private static final class Finder extends Rewriter {
        private final Var counter;
        private final Dependences dependences;
        private final Map<Integer, Var> axes;
        private final int tile;
        private final Set<Var> inside = new HashSet<>();
        private final Map<Var, Boolean> free = new HashMap<>();
        private final Map<Var, Stmt> fetched = new LinkedHashMap<>();

        Finder(LoopStmt.For loop, Dependences dependences, Map<Integer, Var> axes) {
            this.counter = loop.counter();
            this.dependences = dependences;
            this.axes = axes;
            this.tile = axes.keySet().stream().mapToInt(axis -> 1 << axis).sum();
            Walk.statements(loop.body(), statement -> inside.addAll(statement.declared()));
        }

        @Override
        protected void statement(Stmt statement, List<Stmt> out) {
            Optional<Var> value = LoopNest.defined(statement).filter(this::isFree);
            if (value.isPresent() && isWorthFetching(statement)) {
                fetched.put(value.get(), statement);
            } else {
                super.statement(statement, out);
            }
        }

        private boolean isWorthFetching(Stmt statement) {
            boolean shared = (dependences.of(statement) & tile) != tile;
            if (statement instanceof Stmt.Read read && read.array() instanceof Array.Parameter) {
                return shared || (axes.size() == 1 && walksAlongOwnRow(read));
            }
            return shared && LoopNest.variables(statement.operands()).stream().anyMatch(fetched::containsKey);
        }

        /** No other element wants such a cell, but the threads of a warp would each load from another cache line. */
        private boolean walksAlongOwnRow(Stmt.Read read) {
            long turn = distance(read, counter);
            return turn > 0 && turn < distance(read, axes.values().iterator().next());
        }

        private long distance(Stmt.Read read, Var variable) {
            return slopes(read, variable, dependences).stream().reduce(0L, (outer, inner) -> outer * LARGE + inner);
        }

        /** Whether any thread can compute it for any element and turn. */
        private boolean isFree(Var value) {
            Boolean known = free.get(value);
            if (known == null) {
                boolean atHand = !inside.contains(value) && (dependences.of(value) & tile) == 0;
                known = !value.isMutable()
                        && (atHand
                                || dependences.definition(value).stream()
                                        .flatMap(definition -> LoopNest.variables(definition.operands()).stream())
                                        .allMatch(this::isFree));
                free.put(value, known);
            }
            return known;
        }
    }
}
