package dev.heddle.runtime.gpu.launch;

import dev.heddle.runtime.backend.Box;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Cuts boxes. */
public final class Boxes {
    private Boxes() {}

    /** A box from the origin. */
    public static Box of(int[] shape) {
        return new Box(new int[shape.length], shape);
    }

    /** The box with another range on one axis. */
    public static Box with(Box box, int axis, int from, int to) {
        int[] lower = new int[box.rank()];
        int[] upper = new int[box.rank()];
        Arrays.setAll(lower, other -> other == axis ? from : box.lower(other));
        Arrays.setAll(upper, other -> other == axis ? to : box.upper(other));
        return new Box(lower, upper);
    }

    /** Slabs that cover the cells of a grid outside a box. They overlap, which keeps each one evenly spaced in memory. */
    public static List<Box> outside(int[] shape, Box inner) {
        return IntStream.range(0, shape.length)
                .boxed()
                .flatMap(axis -> sides(of(shape), inner, axis).stream())
                .toList();
    }

    /** The parts of a box, if any, that lie before and after an inner one along an axis. */
    public static List<Box> sides(Box box, Box inner, int axis) {
        List<Box> sides = new ArrayList<>(2);
        if (box.lower(axis) < inner.lower(axis)) {
            sides.add(with(box, axis, box.lower(axis), inner.lower(axis)));
        }
        if (inner.upper(axis) < box.upper(axis)) {
            sides.add(with(box, axis, inner.upper(axis), box.upper(axis)));
        }
        return sides;
    }
}
