package dev.heddle.runtime.format;

import dev.heddle.runtime.format.KernelDescriptor.Dimension;
import java.util.List;
import java.util.OptionalInt;

/**
 * How a kernel runs on a part of its first index with only the rows of its arrays that this part reads.
 *
 * <p>The arrays that have a {@link Band} are then passed as <i>windows</i>, which all start at one row, the origin, and
 * the first index counts from there too. A kernel that could tell the difference has hidden scalars after its own, from
 * which it works out the true index and lengths. They are zero in a launch on whole arrays.
 *
 * @param whole the arrays that may be read anywhere. One that is neither here nor banded gives only its shape.
 * @param pinned whether the first index is passed as it is, since a tap of a whole array follows it
 * @param inside the bands hold only while the first index is within these dimensions, to which the body clamps it
 * @param origin the scalar that takes the origin
 * @param period the scalar that takes the extent at which the first index wraps, in a window that runs past an end
 */
public record Split(
        List<Band> bands,
        List<Integer> whole,
        boolean pinned,
        List<Dimension> inside,
        Hazard hazard,
        OptionalInt origin,
        OptionalInt period) {

    /** The furthest that a band reaches. */
    public static final int MAX_REACH = 1024;

    /** Bands hold for a first index from 0 to below this, where adding to it does not overflow. */
    public static final int INDEX_LIMIT = Integer.MAX_VALUE - 4 * MAX_REACH;

    /**
     * An array whose every subscript on one axis is near the first index.
     *
     * @param before with {@code after}, how far from the index a subscript can be; neither is negative
     * @param hiddenRows the scalar that takes the array's extent minus its window's
     */
    public record Band(int array, int axis, int before, int after, OptionalInt hiddenRows) {
        public int reach() {
            return Math.max(before, after);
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
