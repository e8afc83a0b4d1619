package dev.heddle.processor.gpu.steps;

import static dev.heddle.processor.ir.Exprs.equal;
import static dev.heddle.processor.lowering.Loops.ZERO;
import static dev.heddle.processor.lowering.Loops.plus;

import dev.heddle.processor.gpu.stencil.Field;
import dev.heddle.processor.ir.Builder;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Var;
import dev.heddle.processor.lowering.Loops;
import dev.heddle.processor.lowering.Offsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** The registers in which a thread keeps one time level of one field. Planes are counted from the one being computed. */
final class PlaneQueue {
    private final Builder code;
    private final Field field;
    private final int lead;
    private final Map<List<Integer>, TreeMap<Integer, Var>> columns = new LinkedHashMap<>();

    /** Declares the registers. New planes of the patch enter at {@code lead}. */
    PlaneQueue(Builder code, Field field, int level, int lead) {
        this.code = code;
        this.field = field;
        this.lead = lead;
        field.own().forEach(column -> declare(column, level, lead));
        field.halo().forEach(column -> declare(column, level, field.haloPlane()));
    }

    Var at(List<Integer> column, int plane) {
        return Objects.requireNonNull(
                Objects.requireNonNull(columns.get(column)).get(plane));
    }

    /** Where a new plane of one of the patch's own columns enters. */
    Var newest(List<Integer> column) {
        return at(column, lead);
    }

    /** Moves on by one plane. */
    void shift() {
        columns.values().forEach(column -> Loops.shift(code, List.copyOf(column.values())));
    }

    /**
     * Applies the boundary rule of the first axis. The planes before the first are made all at once, and those after the
     * last one by one as they come into reach. Both then shift along like any other.
     */
    void mend(Expr plane, Expr extent) {
        int reach = columns.keySet().stream().mapToInt(this::reach).max().orElseThrow();
        if (!field.hasGhostPlanes() || reach == 0) {
            return;
        }
        code.when(
                equal(plane, ZERO),
                () -> columns.keySet().forEach(column -> {
                    for (int beyond = 1; beyond <= reach(column); beyond++) {
                        code.assign(at(column, -beyond), ghost(column, 0, 1, beyond));
                    }
                }));
        for (int i = 0; i < reach; i++) {
            int last = i;
            code.when(
                    equal(plus(plane, last + 1), extent),
                    () -> columns.keySet().stream()
                            .filter(column -> reach(column) > last)
                            .forEach(column -> code.assign(
                                    at(column, reach(column)), ghost(column, last, -1, reach(column) - last))));
        }
    }

    /** The value so many planes beyond the one at an edge, from which {@code inward} leads into the array. */
    private Expr ghost(List<Integer> column, int edge, int inward, int beyond) {
        return switch (field.array().edges().get(0).toward(-inward)) {
            case CONSTANT -> field.array().fill();
            case REFLECT -> at(column, edge + inward * (beyond - 1));
            case REFLECT_ODD -> field.array().flipped(at(column, edge + inward * (beyond - 1)));
            case MIRROR -> at(column, edge + inward * beyond);
            default -> at(column, edge);
        };
    }

    private int reach(List<Integer> column) {
        return field.span(column).high();
    }

    private void declare(List<Integer> column, int level, int newest) {
        TreeMap<Integer, Var> planes = new TreeMap<>();
        for (int plane = field.span(column).low(); plane <= newest; plane++) {
            String name = Offsets.name(Offsets.tap(field.array(), Offsets.with(column, 0, plane)));
            planes.put(
                    plane,
                    code.mutable(name + " t" + level, Const.zero(field.array().type())));
        }
        columns.put(column, planes);
    }
}
