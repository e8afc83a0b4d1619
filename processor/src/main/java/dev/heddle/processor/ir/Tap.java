package dev.heddle.processor.ir;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A cell of an array parameter at a constant offset from the element, after the array's boundary rules. The schedule
 * fetches it, so to the body it is a plain value. Beyond a {@code THROW} edge that value is unspecified, and a
 * {@link Stmt.CheckTap} fails before it matters.
 *
 * <p>The last subscript, and no other, follows the kernel's last index: along a row of elements a tap walks along a row
 * of its array.
 */
public record Tap(Array.Parameter array, List<Subscript> subscripts) implements Expr {
    /** The largest offset from an index. Reads further away stay {@link Stmt.Read}s. */
    public static final int MAX_REACH = 64;

    public Tap {
        subscripts = List.copyOf(subscripts);
    }

    /** Whether a read with these subscripts is a tap in a kernel with this many indices. */
    public static boolean isValid(Array.Parameter array, List<Subscript> subscripts, int indexCount) {
        boolean valid = subscripts.size() == array.rank();
        for (int axis = 0; axis < subscripts.size(); axis++) {
            int index = subscripts.get(axis).index();
            valid &= Math.abs((long) subscripts.get(axis).offset()) <= MAX_REACH
                    && index >= 0
                    && index < indexCount
                    && (index == indexCount - 1) == (axis == array.rank() - 1);
        }
        return valid;
    }

    @Override
    public Type type() {
        return array.type();
    }

    /** Schedules look taps up by the million, and a record's own methods are slow until the JIT compiler is done. */
    @Override
    public int hashCode() {
        int hash = array.hashCode();
        for (int axis = 0; axis < subscripts.size(); axis++) {
            hash = 31 * hash + subscripts.get(axis).offset;
        }
        return hash;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        if (!(other instanceof Tap tap) || !Objects.equals(array, tap.array)) {
            return false;
        }
        boolean same = subscripts.size() == tap.subscripts.size();
        for (int axis = 0; same && axis < subscripts.size(); axis++) {
            Subscript own = subscripts.get(axis);
            Subscript theirs = tap.subscripts.get(axis);
            same = own.offset == theirs.offset && own.index == theirs.index;
        }
        return same;
    }

    /**
     * An index plus a constant.
     *
     * @param index the position of the index among the kernel's indices
     */
    public record Subscript(int index, int offset) {}

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.visit(this);
    }
}
