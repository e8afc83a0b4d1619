package dev.heddle.it.support;

import dev.heddle.runtime.Grid;
import java.lang.reflect.Array;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Java arrays of any type and rank. */
public final class Cells {
    private Cells() {}

    public static Object filled(Primitive type, int[] shape, Function<int[], Object> cell) {
        Object array = Array.newInstance(type.type(), shape);
        forEach(new int[shape.length], shape, at -> set(array, at, cell.apply(at)));
        return array;
    }

    /** Integers with every bit in use, or floats whose sums depend on their grouping. */
    public static Object random(Primitive type, int[] shape, Random random) {
        return filled(type, shape, at -> type.isFloating() ? type.ordinary(random) : type.any(random));
    }

    public static Object copy(Object array) {
        return filled(type(array), shape(array), at -> get(array, at));
    }

    public static Primitive type(Object array) {
        return Primitive.of(array.getClass());
    }

    /** What the innermost arrays of a type hold. */
    public static Class<?> cellClass(Class<?> type) {
        return type.isArray() ? cellClass(type.getComponentType()) : type;
    }

    /** A Java array does not know its extents after an empty axis, and they count as 0. */
    public static int[] shape(Object array) {
        int[] shape = new int[array.getClass().getName().lastIndexOf('[') + 1];
        Object level = array;
        for (int axis = 0; level != null; axis++) {
            shape[axis] = Array.getLength(level);
            level = level instanceof Object[] rows && rows.length > 0 ? rows[0] : null;
        }
        return shape;
    }

    /** Reflection is a native call, which would take most of an oracle's time, so the common types go without it. */
    public static Object get(Object array, int[] at) {
        Object row = row(array, at);
        int cell = at[at.length - 1];
        if (row instanceof int[] ints) {
            return ints[cell];
        } else if (row instanceof float[] floats) {
            return floats[cell];
        } else if (row instanceof double[] doubles) {
            return doubles[cell];
        }
        return Array.get(row, cell);
    }

    public static void set(Object array, int[] at, Object value) {
        Object row = row(array, at);
        int cell = at[at.length - 1];
        if (row instanceof int[] ints && value instanceof Integer number) {
            ints[cell] = number;
        } else if (row instanceof float[] floats && value instanceof Float number) {
            floats[cell] = number;
        } else if (row instanceof double[] doubles && value instanceof Double number) {
            doubles[cell] = number;
        } else {
            Array.set(row, cell, value);
        }
    }

    private static Object row(Object array, int[] at) {
        Object row = array;
        for (int axis = 0; axis < at.length - 1; axis++) {
            row = ((Object[]) row)[at[axis]];
        }
        return row;
    }

    /** Visits a box in row-major order. */
    public static void forEach(int[] lower, int[] upper, Consumer<int[]> visitor) {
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

    /** The first difference between two values or arrays. Floats are equal if their bits are, but all NaNs are alike. */
    public static Optional<String> difference(Object expected, Object actual) {
        if (Objects.deepEquals(expected, actual)) {
            return Optional.empty();
        }
        if (!expected.getClass().isArray() || expected.getClass() != actual.getClass()) {
            return Optional.of(" is " + actual + " but should be " + expected);
        }
        if (Array.getLength(actual) != Array.getLength(expected)) {
            return Optional.of(" has length " + Array.getLength(actual) + ", not " + Array.getLength(expected));
        }
        return IntStream.range(0, Array.getLength(expected))
                .mapToObj(i ->
                        difference(Array.get(expected, i), Array.get(actual, i)).map(rest -> "[" + i + "]" + rest))
                .flatMap(Optional::stream)
                .findFirst();
    }

    /** Asserts that a grid holds an array, bit for bit. */
    public static void assertHolds(Grid<?> grid, Object expected, String what) {
        difference(expected, grid.toArray()).ifPresent(difference -> {
            throw new AssertionError(what + ", " + grid + ": " + difference);
        });
    }

    public static void assertHolds(Grid<?> grid, Object expected) {
        assertHolds(grid, expected, "Wrong contents");
    }
}
