package dev.heddle.runtime.backend;

/**
 * The unused cells after each row and each plane of a grid. Everything above a device numbers cells densely, and this turns
 * those numbers into places.
 *
 * @param row the cells of a row
 * @param plane the cells of a plane, without any padding
 */
public record Padding(long row, int afterRow, long plane, int afterPlane) {
    public static final Padding NONE = new Padding(1, 0, 1, 0);

    public boolean isNone() {
        return afterRow == 0 && afterPlane == 0;
    }

    /** Where a cell lies. Also how far apart two lie, if no row or plane ends between their columns or rows. */
    public long place(long cell) {
        return cell + Math.floorDiv(cell, row) * afterRow + Math.floorDiv(cell, plane) * afterPlane;
    }

    /** Whether a view's cells are still evenly spaced. Only a reshaped one's may not be. */
    public boolean suits(View view) {
        return (afterRow == 0 || reach(view, row) < row) && (afterPlane == 0 || reach(view, plane) < plane);
    }

    /** The view with places for its offset and strides. */
    public View placed(View view) {
        long[] strides = new long[view.rank()];
        for (int axis = 0; axis < strides.length; axis++) {
            strides[axis] = place(view.stride(axis));
        }
        return view.laidOut(place(view.offset()), strides);
    }

    /** The unused cells straight after every row of a view that this suits. */
    public int after(View view) {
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
