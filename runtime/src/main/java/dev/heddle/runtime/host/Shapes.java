package dev.heddle.runtime.host;

import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Checks that users' arrays are rectangular. */
public final class Shapes {
    private Shapes() {}

    public static ArrayType typeOf(@Nullable Object array) {
        return ArrayType.of(Objects.requireNonNull(array, "array is null").getClass(), "array");
    }

    /** The shape that its first rows have, and that all others must. */
    public static int[] of(Object array) {
        int[] shape = new int[typeOf(array).rank()];
        Object level = array;
        for (int axis = 0; axis < shape.length && level != null; axis++) {
            shape[axis] = Array.getLength(level);
            level = level instanceof Object[] rows && rows.length > 0 ? rows[0] : null;
        }
        check(array, shape, 0, new int[shape.length], "is jagged");
        return shape;
    }

    /** Refuses an array that does not have a grid's type and shape. */
    public static void require(Object array, ArrayType type, int[] shape) {
        ArrayType given = typeOf(array);
        if (given.cell() != type.cell() || given.rank() != type.rank()) {
            throw new IllegalArgumentException("array is a " + given + ", but the grid holds a " + type);
        }
        check(array, shape, 0, new int[shape.length], "does not have the grid's shape " + Arrays.toString(shape));
    }

    private static void check(@Nullable Object level, int[] shape, int axis, int[] path, String fault) {
        if (level == null) {
            throw new NullPointerException(name(path, axis) + " is null");
        }
        if (Array.getLength(level) != shape[axis]) {
            throw new IllegalArgumentException("array " + fault + ": " + name(path, axis) + " has length "
                    + Array.getLength(level) + ", not " + shape[axis]);
        }
        if (axis < shape.length - 1 && level instanceof Object[] rows) {
            for (int i = 0; i < rows.length; i++) {
                path[axis] = i;
                check(rows[i], shape, axis + 1, path, fault);
            }
        }
    }

    /** Such as {@code array[2][0]}. */
    static String name(int[] path, int depth) {
        return Arrays.stream(path, 0, depth).mapToObj(i -> "[" + i + "]").collect(Collectors.joining("", "array", ""));
    }
}
