package dev.heddle.runtime.mpi;

import dev.heddle.runtime.backend.Box;
import dev.heddle.runtime.backend.View;
import java.util.List;
import java.util.stream.Stream;

/** A half-open range along one axis. */
record Rows(int from, int to) {
    static Rows of(Box box) {
        return new Rows(box.lower(0), box.upper(0));
    }

    int count() {
        return Math.max(0, to - from);
    }

    boolean isEmpty() {
        return to <= from;
    }

    Rows within(Rows other) {
        return new Rows(Math.max(from, other.from), Math.min(to, other.to));
    }

    /** These rows cut at both ends of some that they hold, without the empty parts. */
    List<Rows> cutAround(Rows middle) {
        return Stream.of(new Rows(from, middle.from), middle, new Rows(middle.to, to))
                .filter(part -> !part.isEmpty())
                .toList();
    }

    /** A box with these rows on its first axis. */
    Box across(Box box) {
        return box.with(0, from, to);
    }

    View sliceOf(View view, int axis) {
        return view.slice(axis, from, to, 1);
    }
}
