package dev.heddle.it.batch;

import dev.heddle.annotations.Edge;
import dev.heddle.it.support.Boundaries;
import dev.heddle.it.support.Cells;
import dev.heddle.it.support.Primitive;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.Grid;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToIntFunction;

/**
 * A grid or view of a device, beside the same cells in a plain array.
 *
 * @param place where in that array the cell with some subscripts lies
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Twin<A>(Grid<A> grid, int[] cells, ToIntFunction<int[]> place) {
    static <A> Twin<A> of(Device device, A array) {
        Twin<A> twin = beside(device.copyOf(array));
        twin.set(at -> (int) Cells.get(array, at));
        return twin;
    }

    /** The plain cells start as zeros. */
    static <A> Twin<A> beside(Grid<A> grid) {
        return new Twin<>(grid, new int[(int) grid.size()], rowMajor(grid.shape()));
    }

    int extent(int axis) {
        return grid.shape()[axis];
    }

    Twin<A> slice(int axis, int from, int to, int step) {
        return new Twin<>(grid.slice(axis, from, to, step), cells, at -> {
            int[] outer = at.clone();
            outer[axis] = from + step * at[axis];
            return place.applyAsInt(outer);
        });
    }

    /** Of two axes. */
    Twin<A> transpose() {
        return new Twin<>(grid.transpose(), cells, at -> place.applyAsInt(new int[] {at[1], at[0]}));
    }

    /** Of a whole grid. */
    <B> Twin<B> reshape(Class<B> type, int... shape) {
        return new Twin<>(grid.reshape(type, shape), cells, rowMajor(shape));
    }

    @SuppressWarnings("unchecked") // It has the grid's rank.
    A array() {
        return (A) Cells.filled(Primitive.INT, grid.shape(), at -> cells[place.applyAsInt(at)]);
    }

    /** With so many more cells at both ends of each axis. */
    @SuppressWarnings("unchecked")
    A extended(int reach, Edge... edges) {
        return (A) Boundaries.extended(array(), List.of(edges), 0, reach);
    }

    /** Changes the plain cells alone. */
    void set(ToIntFunction<int[]> value) {
        set(new int[grid.shape().length], grid.shape(), value);
    }

    void set(int[] lower, int[] upper, ToIntFunction<int[]> value) {
        Cells.forEach(lower, upper, at -> cells[place.applyAsInt(at)] = value.applyAsInt(at));
    }

    void assertSame(String what) {
        Cells.assertHolds(grid, array(), what + ", shape " + Arrays.toString(grid.shape()));
    }

    private static ToIntFunction<int[]> rowMajor(int[] shape) {
        return at -> {
            int place = 0;
            for (int axis = 0; axis < shape.length; axis++) {
                place = place * shape[axis] + at[axis];
            }
            return place;
        };
    }
}
