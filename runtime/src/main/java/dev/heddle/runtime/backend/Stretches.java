package dev.heddle.runtime.backend;

/** Cuts a box into smaller boxes, each of which is an unbroken stretch of its elements in row-major order. */
public final class Stretches {
    private final Box box;

    /** A stretch has one index of each axis before this one, and all of those after it. */
    private final int cutAxis;

    private final int step;
    private final long perLine;
    private final long count;

    /** No stretch has more than so many elements. The box is not empty. */
    public Stretches(Box box, int most) {
        this.box = box;
        int axis = box.rank() - 1;
        long inner = 1;
        while (axis > 0 && inner * box.extent(axis) <= most) {
            inner *= box.extent(axis--);
        }
        cutAxis = axis;
        step = (int) (most / inner);
        perLine = (box.extent(axis) - 1L) / step + 1;
        count = box.size() / inner / box.extent(axis) * perLine;
    }

    public long count() {
        return count;
    }

    public Box get(long number) {
        if (count == 1) {
            return box;
        }
        int[] lower = new int[box.rank()];
        int[] upper = new int[box.rank()];
        long line = number / perLine;
        for (int axis = box.rank() - 1; axis >= 0; axis--) {
            lower[axis] = box.lower(axis);
            upper[axis] = box.upper(axis);
            if (axis == cutAxis) {
                lower[axis] += (int) (number % perLine * step);
                upper[axis] = (int) Math.min(upper[axis], (long) lower[axis] + step);
            } else if (axis < cutAxis) {
                lower[axis] += (int) (line % box.extent(axis));
                upper[axis] = lower[axis] + 1;
                line /= box.extent(axis);
            }
        }
        return new Box(lower, upper);
    }
}
