package dev.heddle.runtime.host;

import dev.heddle.runtime.backend.Heap;
import dev.heddle.runtime.backend.HostCells;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.ElementType;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A rectangular Java array as cells in row-major order. */
public final class NestedArray implements HostCells {
    private final Object root;
    private final int[] shape;
    private final ElementType type;

    private NestedArray(Object root, int[] shape, ElementType type) {
        this.root = root;
        this.shape = shape;
        this.type = type;
    }

    /** An array of whatever shape its first rows have. */
    public static NestedArray of(Object array) {
        ArrayType type =
                ArrayType.of(Objects.requireNonNull(array, "array is null").getClass(), "array");
        int[] shape = new int[type.rank()];
        Object level = array;
        for (int axis = 0; axis < shape.length && level != null; axis++) {
            shape[axis] = Array.getLength(level);
            level = level instanceof Object[] rows && rows.length > 0 ? rows[0] : null;
        }
        return new NestedArray(array, shape, type.element()).checked("is jagged");
    }

    /** An array that must have a view's type and shape. */
    public static NestedArray like(View view, Object array) {
        ArrayType type =
                ArrayType.of(Objects.requireNonNull(array, "array is null").getClass(), "array");
        if (!type.matches(view)) {
            throw new IllegalArgumentException("array is a " + type + ", but the grid holds a " + ArrayType.of(view));
        }
        return new NestedArray(array, view.shape(), view.type())
                .checked("does not have the grid's shape " + Arrays.toString(view.shape()));
    }

    public static NestedArray newLike(View view) {
        return new NestedArray(Heap.array(view.type(), view.shape()), view.shape(), view.type());
    }

    public Object array() {
        return root;
    }

    public int[] shape() {
        return shape.clone();
    }

    public ElementType type() {
        return type;
    }

    @Override
    public void get(long start, Object array, int at, int count) {
        forEachRun(start, count, (row, column, done, run) -> System.arraycopy(row, column, array, at + done, run));
    }

    @Override
    public void put(long start, Object array, int at, int count) {
        forEachRun(start, count, (row, column, done, run) -> System.arraycopy(array, at + done, row, column, run));
    }

    @Override
    public void get(long start, ByteBuffer bytes, int count) {
        FlatBuffer flat = FlatBuffer.over(bytes, type);
        forEachRun(start, count, (row, column, done, run) -> flat.put(done, row, column, run));
    }

    @Override
    public void put(long start, ByteBuffer bytes, int count) {
        FlatBuffer flat = FlatBuffer.over(bytes, type);
        forEachRun(start, count, (row, column, done, run) -> flat.get(done, row, column, run));
    }

    private interface Run {
        void copy(Object row, int column, int done, int count);
    }

    private void forEachRun(long start, int count, Run action) {
        int width = shape[shape.length - 1];
        for (int done = 0; done < count; ) {
            int column = (int) ((start + done) % width);
            int run = Math.min(count - done, width - column);
            action.copy(row(shape.length - 1, (start + done) / width), column, done, run);
            done += run;
        }
    }

    /** The array with this number among those at a depth. */
    private Object row(int depth, long number) {
        return depth == 0
                ? root
                : ((Object[]) row(depth - 1, number / shape[depth - 1]))[(int) (number % shape[depth - 1])];
    }

    private NestedArray checked(String fault) {
        check(root, 0, new int[shape.length], fault);
        return this;
    }

    private void check(@Nullable Object level, int axis, int[] path, String fault) {
        if (level == null) {
            throw new NullPointerException(name(path, axis) + " is null");
        }
        if (Array.getLength(level) != shape[axis]) {
            throw new IllegalArgumentException("array " + fault + ": " + name(path, axis) + " has length "
                    + Array.getLength(level) + ", not " + shape[axis]);
        }
        if (level instanceof Object[] rows) {
            for (int i = 0; i < rows.length; i++) {
                path[axis] = i;
                check(rows[i], axis + 1, path, fault);
            }
        }
    }

    private static String name(int[] path, int depth) {
        return Arrays.stream(path, 0, depth).mapToObj(i -> "[" + i + "]").collect(Collectors.joining("", "array", ""));
    }
}
