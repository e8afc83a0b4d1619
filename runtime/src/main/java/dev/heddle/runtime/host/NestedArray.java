package dev.heddle.runtime.host;

import dev.heddle.runtime.backend.Heap;
import dev.heddle.runtime.backend.HostCells;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.ElementType;
import java.nio.ByteBuffer;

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

    /** An array of primitives, of whatever shape its first rows have. */
    public static NestedArray of(Object array) {
        return of(array, ElementType.of(Shapes.typeOf(array).cell()), Shapes.of(array));
    }

    /** One that {@link Shapes} has checked. */
    public static NestedArray of(Object array, ElementType type, int... shape) {
        return new NestedArray(array, shape, type);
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
}
