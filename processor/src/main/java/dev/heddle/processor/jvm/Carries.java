package dev.heddle.processor.jvm;

import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Stmt;
import dev.heddle.processor.ir.Tap;
import dev.heddle.processor.ir.Type;
import dev.heddle.processor.lowering.StraightLine;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The values of a stage that the next element along the row need not load or compute, because this one has them: what is
 * {@code u[x]} now is {@code u[x - 1]} next, and so is anything made of taps alike.
 */
final class Carries {
    /** Values of one shape are the same computation, and differ only by an offset along the row. */
    private record Place(int shape, int offset) {}

    private final Map<Object, Integer> shapes = new HashMap<>();
    private final Map<Expr, Place> places = new LinkedHashMap<>();

    private Carries() {}

    /** Each such value with the one that it takes over from, in an order in which they can be assigned one by one. */
    static Map<Expr, Expr> of(Stage stage, StraightLine line, TapLines lines) {
        Carries all = new Carries();
        for (Expr input : stage.inputs()) {
            if (input instanceof Tap tap) {
                all.place(tap, lines.line(tap), TapLines.offset(tap));
            } else if (line.varies(input)) {
                all.place(input, input, 0);
            }
        }
        stage.operations().forEach(all::place);
        Map<Place, Expr> byPlace = new HashMap<>();
        all.places.forEach((value, place) -> byPlace.put(place, value));
        Map<Expr, Expr> carried = new LinkedHashMap<>();
        all.places.entrySet().stream()
                // Masks do not stay in registers round a loop.
                .filter(entry -> entry.getKey().type() != Type.BOOLEAN)
                .sorted(Comparator.comparingInt(entry -> entry.getValue().offset))
                .forEach(entry -> {
                    Expr ahead = byPlace.get(new Place(entry.getValue().shape, entry.getValue().offset + 1));
                    if (ahead != null) {
                        carried.put(entry.getKey(), ahead);
                    }
                });
        return carried;
    }

    private void place(Stmt.Let let) {
        List<Expr> operands = let.value().operands();
        int offset = operands.stream()
                .map(places::get)
                .filter(Objects::nonNull)
                .findFirst()
                .orElseThrow()
                .offset;
        List<Object> shape = new ArrayList<>();
        shape.add(let.value()
                .withOperands(operands.stream()
                        .<Expr>map(operand -> Const.zero(operand.type()))
                        .toList()));
        for (Expr operand : operands) {
            Place place = places.get(operand);
            shape.add(place == null ? operand : new Place(place.shape, place.offset - offset));
        }
        place(let.target(), shape, offset);
    }

    private void place(Expr value, Object shape, int offset) {
        places.put(value, new Place(shapes.computeIfAbsent(shape, key -> shapes.size()), offset));
    }
}
