package dev.heddle.runtime.backend;

/**
 * The unused cells after each row, each plane and each block of planes of a grid. Everything above a device numbers cells densely, and this turns
 * those numbers into places.
 *
 * @param row the cells of a row
 * @param plane the cells of a plane, without any padding
 * @param block the same for the last three axes
 */
public record Padding(long row, int afterRow, long plane, int afterPlane, long block, int afterBlock) {
    public static final Padding NONE = ofRows(1, 0);

    public static Padding ofRows(long row, int afterRow) {
        return new Padding(row, afterRow, 1, 0, 1, 0);
    }

    public boolean isNone() {
        return afterRow == 0 && afterPlane == 0 && afterBlock == 0;
    }

    /** Where a cell lies. Also how far apart two lie, if no row, plane or block ends between their columns or rows. */
    public long place(long cell) {
        return cell
                + Math.floorDiv(cell, row) * afterRow
                + Math.floorDiv(cell, plane) * afterPlane
                + (afterBlock == 0 ? 0 : Math.floorDiv(cell, block) * afterBlock);
    }

    /** Whether a view's cells are still evenly spaced. Only a reshaped one's may not be. */
    public boolean suits(View view) {
        return (afterRow == 0 || reach(view, row) < row)
                && (afterPlane == 0 || reach(view, plane) < plane)
                && (afterBlock == 0 || reach(view, block) < block);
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

    /** How far into a row, plane or block a view's cells go. */
    private static long reach(View view, long period) {
        long reach = Math.floorMod(view.offset(), period);
        for (int axis = 0; axis < view.rank(); axis++) {
            reach += Math.max(0, view.extent(axis) - 1) * (view.stride(axis) % period);
        }
        return reach;
    }
}
