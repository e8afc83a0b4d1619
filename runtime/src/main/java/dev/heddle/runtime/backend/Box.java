package dev.heddle.runtime.backend;

import java.util.Arrays;

/** A half-open range of indices on each axis. */
public final class Box {
    private final int[] lower;
    private final int[] upper;

    /** Keeps the arrays, which must not change afterwards. */
    public Box(int[] lower, int[] upper) {
        this.lower = lower;
        this.upper = upper;
    }

    public int rank() {
        return lower.length;
    }

    public int lower(int axis) {
        return lower[axis];
    }

    public int upper(int axis) {
        return upper[axis];
    }

    public int extent(int axis) {
        return upper[axis] > lower[axis] ? upper[axis] - lower[axis] : 0;
    }

    public long size() {
        long size = 1;
        for (int axis = 0; axis < rank(); axis++) {
            size *= extent(axis);
        }
        return size;
    }

    /** The same box with another range on one axis. */
    public Box with(int axis, int from, int to) {
        Box box = new Box(lower.clone(), upper.clone());
        box.lower[axis] = from;
        box.upper[axis] = to;
        return box;
    }

    public boolean contains(Box other) {
        for (int axis = 0; axis < rank(); axis++) {
            if (other.lower[axis] < lower[axis] || other.upper[axis] > upper[axis]) {
                return false;
            }
        }
        return true;
    }

    public boolean contains(int[] point) {
        for (int axis = 0; axis < rank(); axis++) {
            if (point[axis] < lower[axis] || point[axis] >= upper[axis]) {
                return false;
            }
        }
        return true;
    }

    public boolean isEmpty() {
        return size() == 0;
    }

    @Override
    public String toString() {
        return Arrays.toString(lower) + " to " + Arrays.toString(upper);
    }
}
