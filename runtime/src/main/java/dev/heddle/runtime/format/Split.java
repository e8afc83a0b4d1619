package dev.heddle.runtime.format;

import java.util.List;
import java.util.OptionalInt;

/**
 * How a kernel runs on a part of its first index with only the rows of its arrays that this part reads.
 *
 * <p>The arrays that have a {@link Band} are then passed as <i>windows</i>, and the {@link Footprint} says which rows
 * those need. The windows of arrays that are read near the first index all start at one row, the origin, and the first
 * index counts from there too. A kernel that could tell the difference has hidden scalars after its own, from which it
 * works out the true index and lengths. They are zero in a launch on whole arrays.
 *
 * @param whole the arrays that may be read anywhere. One that is neither here nor banded gives only its shape.
 * @param pinned whether the first index is passed as it is, since a tap of a whole array follows it
 * @param origin the scalar that takes the origin
 * @param period the scalar that takes the extent at which the first index wraps, in a window that runs past an end
 */
public record Split(
        List<Band> bands, List<Integer> whole, boolean pinned, Hazard hazard, OptionalInt origin, OptionalInt period) {

    /**
     * An array whose every subscript on one axis moves with the first index.
     *
     * @param origin the scalar that takes the row at which its window starts, unless that is the common origin
     * @param hiddenRows the scalar that takes the array's extent minus its window's
     */
    public record Band(int array, int axis, OptionalInt origin, OptionalInt hiddenRows) {
        /** Whether its window starts at the common origin. */
        public boolean isNear() {
            return origin.isEmpty();
        }
    }

    /** What wrong values in the states can do to an element, besides making it wrong. */
    public enum Hazard {
        NONE,
        /** They decide whether a tap is read, which fails where it crosses a {@code THROW} edge. */
        EDGES,
        /** They can make it fail, or loop for ever. */
        ANY
    }
}
