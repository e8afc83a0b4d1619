package dev.heddle.it.generated;

import dev.heddle.it.support.Primitive;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Java arrays of any type and rank, with no empty axis. */
final class Cells {
    private Cells() {}

    static Object filled(Primitive type, int[] shape, Function<int[], Object> cell) {
        Object array = Array.newInstance(type.type(), shape);
        forEach(new int[shape.length], shape, at -> set(array, at, cell.apply(at)));
        return array;
    }

    static Object copy(Object array) {
        return filled(type(array), shape(array), at -> get(array, at));
    }

    static Primitive type(Object array) {
        return array instanceof Object[] rows
                ? type(rows[0])
                : Primitive.of(array.getClass().getComponentType());
    }

    static int[] shape(Object array) {
        IntStream inner = array instanceof Object[] rows ? Arrays.stream(shape(rows[0])) : IntStream.empty();
        return IntStream.concat(IntStream.of(Array.getLength(array)), inner).toArray();
    }

    static Object get(Object array, int[] at) {
        return Array.get(row(array, at), at[at.length - 1]);
    }

    static void set(Object array, int[] at, Object value) {
        Array.set(row(array, at), at[at.length - 1], value);
    }

    private static Object row(Object array, int[] at) {
        Object row = array;
        for (int axis = 0; axis < at.length - 1; axis++) {
            row = ((Object[]) row)[at[axis]];
        }
        return row;
    }

    /** Visits a box in row-major order. */
    static void forEach(int[] lower, int[] upper, Consumer<int[]> visitor) {
        forEach(lower, upper, lower.clone(), 0, visitor);
    }

    private static void forEach(int[] lower, int[] upper, int[] at, int axis, Consumer<int[]> visitor) {
        if (axis == at.length) {
            visitor.accept(at);
            return;
        }
        for (at[axis] = lower[axis]; at[axis] < upper[axis]; at[axis]++) {
            forEach(lower, upper, at, axis + 1, visitor);
        }
    }
}
