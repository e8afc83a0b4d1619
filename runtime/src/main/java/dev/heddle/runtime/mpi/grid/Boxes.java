package dev.heddle.runtime.mpi.grid;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.Stretches;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.LongStream;

/** The geometry of boxes. */
public final class Boxes {
    private Boxes() {}

    public static Box all(int... shape) {
        return new Box(new int[shape.length], shape);
    }

    public static Box of(int rank, IntUnaryOperator lower, IntUnaryOperator upper) {
        int[] from = new int[rank];
        int[] to = new int[rank];
        Arrays.setAll(from, lower);
        Arrays.setAll(to, upper);
        return new Box(from, to);
    }

    public static int[] shape(Box box) {
        int[] shape = new int[box.rank()];
        Arrays.setAll(shape, box::extent);
        return shape;
    }

    public static Box common(Box one, Box other) {
        return of(
                one.rank(),
                axis -> Math.max(one.lower(axis), other.lower(axis)),
                axis -> Math.min(one.upper(axis), other.upper(axis)));
    }

    public static Box hull(Box one, Box other) {
        return of(
                one.rank(),
                axis -> Math.min(one.lower(axis), other.lower(axis)),
                axis -> Math.max(one.upper(axis), other.upper(axis)));
    }

    /** A box, counted from the corner of another. */
    public static Box relative(Box box, Box frame) {
        return of(box.rank(), axis -> box.lower(axis) - frame.lower(axis), axis -> box.upper(axis) - frame.lower(axis));
    }

    /** What is left of a box without another, as slabs that are not empty. Those across earlier axes are the wider. */
    public static List<Box> without(Box box, Box hole) {
        Box inner = common(box, hole);
        List<Box> slabs = new ArrayList<>();
        Box rest = box;
        for (int axis = 0; axis < box.rank() && !inner.isEmpty(); axis++) {
            slabs.add(rest.with(axis, box.lower(axis), inner.lower(axis)));
            slabs.add(rest.with(axis, inner.upper(axis), box.upper(axis)));
            rest = rest.with(axis, inner.lower(axis), inner.upper(axis));
        }
        if (inner.isEmpty()) {
            slabs.add(box);
        }
        slabs.removeIf(Box::isEmpty);
        return slabs;
    }

    /** Orders boxes by their corners, in row-major order. */
    public static int compare(Box one, Box other) {
        int order = 0;
        for (int axis = 0; axis < one.rank() && order == 0; axis++) {
            order = Integer.compare(one.lower(axis), other.lower(axis));
        }
        return order;
    }

    /** Cuts a box that is not empty into boxes of at most so many cells, in row-major order. */
    static List<Box> stretches(Box box, int most) {
        Stretches stretches = new Stretches(box, most);
        return LongStream.range(0, stretches.count()).mapToObj(stretches::get).toList();
    }
}
