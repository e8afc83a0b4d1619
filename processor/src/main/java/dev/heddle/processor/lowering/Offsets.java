package dev.heddle.processor.lowering;

import dev.heddle.processor.ir.Array;
import dev.heddle.processor.ir.Const;
import dev.heddle.processor.ir.Expr;
import dev.heddle.processor.ir.Exprs;
import dev.heddle.processor.ir.Tap;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Distances from an element, with one number for each index. */
public final class Offsets {
    private Offsets() {}

    public static List<Integer> none(int rank) {
        return Collections.nCopies(rank, 0);
    }

    public static List<Integer> of(Tap tap) {
        List<Integer> offsets = new ArrayList<>(tap.subscripts().size());
        for (Tap.Subscript subscript : tap.subscripts()) {
            offsets.add(subscript.offset());
        }
        return offsets;
    }

    /** Whether the tap subscripts its array with all the indices in their order. */
    public static boolean followsIndices(Tap tap, int rank) {
        return tap.array().rank() == rank && tap.equals(tap(tap.array(), of(tap)));
    }

    public static Tap tap(Array.Parameter array, List<Integer> offsets) {
        Tap.Subscript[] subscripts = new Tap.Subscript[offsets.size()];
        for (int axis = 0; axis < subscripts.length; axis++) {
            subscripts[axis] = new Tap.Subscript(axis, offsets.get(axis));
        }
        return new Tap(array, List.of(subscripts));
    }

    /** Those of the cell that a tap reads for the element with these indices. */
    public static List<Expr> subscripts(Tap tap, List<? extends Expr> indices) {
        return tap.subscripts().stream()
                .map(subscript -> Exprs.add(indices.get(subscript.index()), Const.of(subscript.offset())))
                .toList();
    }

    /** Such as {@code u m1 0} for {@code u[y - 1][x]}. */
    public static String name(Tap tap) {
        StringBuilder name = new StringBuilder(tap.array().name());
        for (Tap.Subscript subscript : tap.subscripts()) {
            name.append(subscript.offset() < 0 ? " m" : subscript.offset() > 0 ? " p" : " ")
                    .append(Math.abs(subscript.offset()));
        }
        return name.toString();
    }

    public static List<Integer> sum(List<Integer> first, List<Integer> second) {
        List<Integer> sum = new ArrayList<>(first.size());
        for (int axis = 0; axis < first.size(); axis++) {
            sum.add(first.get(axis) + second.get(axis));
        }
        return sum;
    }

    /** The list with another value on one axis. */
    public static <T> List<T> with(List<T> values, int axis, T value) {
        List<T> changed = new ArrayList<>(values);
        changed.set(axis, value);
        return changed;
    }
}
