package dev.heddle.processor.gpu.stencil;

import dev.heddle.processor.ir.Body;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Tap;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.ir.Walk;
import dev.heddle.processor.lowering.KernelCode;
import dev.heddle.processor.lowering.UnusedValues;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A body cut up by the planes of the first axis that it reads. A stage runs when its plane arrives, and hands on only the
 * values that later stages need. No operation changes, so neither does a bit of the result.
 *
 * <p>A sum over a box, taken plane by plane, then keeps one partial sum for each plane in reach and no cell at all.
 *
 * @param stages by rising plane; the last gives the body's results
 */
record Stages(List<Stage> stages) {
    /**
     * The work on an element once the plane at this offset from it is there.
     *
     * @param received values of earlier stages
     * @param sent its own values for later ones
     */
    record Stage(int plane, List<Tap> taps, List<Var> received, List<Var> sent, Body body) {}

    /** The whole body at its last plane. */
    static Stages single(Body body, List<Tap> taps) {
        int last = taps.stream().mapToInt(Stages::plane).max().orElse(0);
        return new Stages(List.of(new Stage(last, taps, List.of(), List.of(), body)));
    }

    /** Each operation as early as it can be. Empty unless the body is a straight line. */
    static Optional<Stages> early(Body body) {
        if (!isStraight(body)) {
            return Optional.empty();
        }
        Map<Expr, Integer> planes = planes(body);
        List<Integer> order = planes.values().stream()
                .distinct()
                .sorted(Comparator.reverseOrder())
                .toList();
        List<Stage> stages = new ArrayList<>();
        Set<Var> wanted = new LinkedHashSet<>();
        for (int plane : order) {
            List<Var> sent =
                    wanted.stream().filter(value -> isAt(planes, value, plane)).toList();
            List<Stmt> own = body.statements().stream()
                    .filter(statement ->
                            statement.declared().stream().allMatch(value -> planes.getOrDefault(value, plane) == plane))
                    .toList();
            Body part = UnusedValues.remove(new Body(own, stages.isEmpty() ? body.results() : List.copyOf(sent)));
            Set<Expr> leaves = new LinkedHashSet<>();
            Walk.expressions(part, leaves::add);
            List<Var> received = only(Var.class, leaves)
                    .filter(value -> planes.getOrDefault(value, plane) < plane)
                    .toList();
            wanted.addAll(received);
            if (!part.results().isEmpty()) {
                stages.add(0, new Stage(plane, only(Tap.class, leaves).toList(), received, sent, part));
            }
        }
        return stages.size() > 1 ? Optional.of(new Stages(List.copyOf(stages))) : Optional.empty();
    }

    /** Whether it only names values, and may run on any. */
    static boolean isStraight(Body body) {
        return KernelCode.isPure(body)
                && body.statements().stream()
                        .allMatch(statement -> statement instanceof Stmt.Line
                                || (statement instanceof Stmt.Let let
                                        && !let.target().isMutable()));
    }

    /** The tap's offset along the kernel's first index, or 0 if it does not follow that. */
    static int plane(Tap tap) {
        return marches(tap) ? tap.subscripts().get(0).offset() : 0;
    }

    static boolean marches(Tap tap) {
        return tap.subscripts().get(0).index() == 0;
    }

    Stage last() {
        return stages.get(stages.size() - 1);
    }

    /** For how many turns a value that a stage sends must be kept. */
    int lifetime(Stage sender, Var value) {
        return stages.stream()
                .filter(stage -> stage.received().contains(value))
                .mapToInt(stage -> stage.plane() - sender.plane())
                .max()
                .orElseThrow();
    }

    /** The last plane that each tap and value depends on. Those that depend on none are left out. */
    private static Map<Expr, Integer> planes(Body body) {
        Map<Expr, Integer> planes = new HashMap<>();
        Walk.expressions(body, part -> {
            if (part instanceof Tap tap && marches(tap)) {
                planes.put(tap, plane(tap));
            }
        });
        for (Stmt.Let let : Walk.all(Stmt.Let.class, body.statements())) {
            Walk.expressions(let.value(), part -> {
                Integer plane = planes.get(part);
                if (plane != null) {
                    planes.merge(let.target(), plane, Math::max);
                }
            });
        }
        return planes;
    }

    private static boolean isAt(Map<Expr, Integer> planes, Var value, int plane) {
        return Objects.equals(planes.get(value), plane);
    }

    private static <T> Stream<T> only(Class<T> kind, Set<Expr> expressions) {
        return expressions.stream().filter(kind::isInstance).map(kind::cast);
    }
}
