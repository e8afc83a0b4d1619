package dev.heddle.runtime.cpu.storage;

import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.cpu.machine.Runs;
import dev.heddle.runtime.format.ElementType;

/**
 * The unused cells after each row and each plane of a grid. They start rows on cache lines, and keep neighbouring rows
 * and planes an odd number of lines apart, so that those do not compete for the same sets of the caches.
 *
 * <p>Everything above the CPU device numbers cells densely, and this turns those numbers into places.
 *
 * @param row the cells of a row
 * @param plane the cells of a plane, without any padding
 */
record Padding(long row, int afterRow, long plane, int afterPlane) {
    static final Padding NONE = new Padding(1, 0, 1, 0);

    /** Padding adds at most this part to a row or plane. */
    private static final int SHARE = 8;

    /**
     * Large planes lie so many lines apart, modulo the period. Alternating bits spread neighbours over the sets, and keep
     * them apart in the hash of page numbers by which AMD's first-level caches predict a way.
     */
    private static final int PLANE_LINES = 0b1010101;

    private static final int PLANE_PERIOD = 128;

    static Padding of(ElementType type, int[] shape) {
        int rank = shape.length;
        long rows = rank == 1 ? 0 : shape[rank - 2];
        long row = shape[rank - 1];
        if (rows * row == 0) {
            return NONE;
        }
        int afterRow = after(row, type);
        int afterPlane = rank > 2 ? afterPlane(rows * (row + afterRow), type) : 0;
        return afterRow == 0 && afterPlane == 0 ? NONE : new Padding(row, afterRow, rows * row, afterPlane);
    }

    private static int afterPlane(long cells, ElementType type) {
        int perLine = CacheLines.cells(type);
        int scattering = Math.floorMod((long) PLANE_LINES * perLine - cells, PLANE_PERIOD * perLine);
        return scattering <= cells / SHARE ? scattering : after(cells, type);
    }

    private static int after(long cells, ElementType type) {
        int perLine = CacheLines.cells(type);
        long lines = Runs.divideUp(cells, perLine);
        long toOdd = (lines | 1) * perLine - cells;
        long toWhole = lines * perLine - cells;
        return (int) (toOdd <= cells / SHARE ? toOdd : toWhole <= cells / SHARE ? toWhole : 0);
    }

    boolean isNone() {
        return afterRow == 0 && afterPlane == 0;
    }

    /** Where a cell lies. Also how far apart two lie, if no row or plane ends between their columns or rows. */
    long place(long cell) {
        return cell + Math.floorDiv(cell, row) * afterRow + Math.floorDiv(cell, plane) * afterPlane;
    }

    /** Whether a view's cells are still evenly spaced. Only a reshaped one's may not be. */
    boolean suits(View view) {
        return (afterRow == 0 || reach(view, row) < row) && (afterPlane == 0 || reach(view, plane) < plane);
    }

    /** The view with places for its offset and strides. */
    View placed(View view) {
        long[] strides = new long[view.rank()];
        for (int axis = 0; axis < strides.length; axis++) {
            strides[axis] = place(view.stride(axis));
        }
        return view.laidOut(place(view.offset()), strides);
    }

    /** The unused cells straight after every row of a view that this suits. */
    int after(View view) {
        boolean endsRows =
                view.hasDenseRows() && Math.floorMod(view.offset(), row) + view.extent(view.rank() - 1) == row;
        return endsRows ? afterRow : 0;
    }

    /** How far into a row or plane a view's cells go. */
    private static long reach(View view, long period) {
        long reach = Math.floorMod(view.offset(), period);
        for (int axis = 0; axis < view.rank(); axis++) {
            reach += Math.max(0, view.extent(axis) - 1) * (view.stride(axis) % period);
        }
        return reach;
    }
}
