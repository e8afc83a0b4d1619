package dev.heddle.runtime.mpi.grid;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.View;

/** A half-open range along one axis. */
public record Rows(int from, int to) {
    public static final Rows NONE = new Rows(0, 0);

    public static Rows of(Box box, int axis) {
        return new Rows(box.lower(axis), box.upper(axis));
    }

    public int count() {
        return Math.max(0, to - from);
    }

    public boolean isEmpty() {
        return to <= from;
    }

    public Rows within(Rows other) {
        return new Rows(Math.max(from, other.from), Math.min(to, other.to));
    }

    /** A box with these rows on one axis. */
    public Box in(Box box, int axis) {
        return box.with(axis, from, to);
    }

    public View sliceOf(View view, int axis) {
        return view.slice(axis, from, to, 1);
    }
}
