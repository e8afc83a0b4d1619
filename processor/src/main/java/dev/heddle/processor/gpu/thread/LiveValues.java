package dev.heddle.processor.gpu.thread;

import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Tap;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.Walk;
import dev.heddle.processor.lowering.Words;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** The values that a body keeps at once, if its statements run in their order. */
public final class LiveValues {
    /** The values that wait for their first use, each with the statements that name it. */
    private final Map<Expr, List<Stmt>> waiting = new HashMap<>();

    private final List<Stmt> ordered = new ArrayList<>();

    private LiveValues() {}

    /** The most 32-bit registers that they take between two statements. A tap counts from its first use. */
    public static int registers(Body body) {
        List<Set<Expr>> uses = Stream.concat(body.statements().stream().map(LiveValues::used), Stream.of(used(body)))
                .toList();
        Map<Expr, Integer> first = new HashMap<>();
        Map<Expr, Integer> last = new HashMap<>();
        for (int place = 0; place < uses.size(); place++) {
            for (Expr value : uses.get(place)) {
                first.putIfAbsent(value, place);
                last.put(value, place);
            }
            if (place < body.statements().size()) {
                for (Var value : body.statements().get(place).declared()) {
                    first.put(value, place);
                }
            }
        }
        int[] changes = new int[uses.size()];
        last.forEach((value, place) -> {
            int words = Words.count(List.of(value.type()));
            changes[Objects.requireNonNull(first.get(value))] += words;
            changes[place] -= words;
        });
        Arrays.parallelPrefix(changes, Integer::sum);
        return Arrays.stream(changes).max().orElseThrow();
    }

    /** Puts each operation off until its result is first needed. Whatever can fail or touch memory keeps its order. */
    public static Body computeLate(Body body) {
        LiveValues values = new LiveValues();
        List<Stmt> line = List.of();
        for (Stmt statement : body.statements()) {
            List<Stmt> located =
                    Stream.concat(line.stream(), Stream.of(statement)).toList();
            if (statement instanceof Stmt.Line) {
                line = List.of(statement);
            } else if (statement instanceof Stmt.Let let && isSettled(let)) {
                values.waiting.put(let.target(), located);
            } else {
                values.place(used(statement), located);
            }
        }
        values.place(used(body), List.of());
        return new Body(List.copyOf(values.ordered), body.results());
    }

    /** With a stack of its own, since a long sum is a long chain of values. */
    private void place(Set<Expr> needed, List<Stmt> statements) {
        record Pending(Iterator<Expr> needed, List<Stmt> statements) {}
        Deque<Pending> pending = new ArrayDeque<>(List.of(new Pending(needed.iterator(), statements)));
        while (!pending.isEmpty()) {
            Iterator<Expr> next = pending.getFirst().needed();
            if (!next.hasNext()) {
                ordered.addAll(pending.pop().statements());
                continue;
            }
            List<Stmt> naming = waiting.remove(next.next());
            if (naming != null) {
                pending.push(new Pending(used(naming.get(naming.size() - 1)).iterator(), naming));
            }
        }
    }

    private static boolean isSettled(Stmt.Let let) {
        return Stream.concat(Stream.of(let.target()), used(let).stream())
                .noneMatch(value -> value instanceof Var variable && variable.isMutable());
    }

    private static Set<Expr> used(Stmt statement) {
        return leaves(new Body(List.of(statement), List.of()));
    }

    private static Set<Expr> used(Body body) {
        return leaves(new Body(List.of(), body.results()));
    }

    private static Set<Expr> leaves(Body body) {
        Set<Expr> leaves = new LinkedHashSet<>();
        Walk.expressions(body, part -> {
            if (part instanceof Var || part instanceof Tap) {
                leaves.add(part);
            }
        });
        return leaves;
    }
}
