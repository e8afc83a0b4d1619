package dev.heddle.runtime.format;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * How a kernel runs on a box of its index space with only the cells of its arrays that this box reads.
 *
 * <p>Along each index that is cut, the arrays that have a {@link Band} are passed as <i>windows</i>, and the
 * {@link Footprint} says which rows those need. The windows of arrays that are read near the index all start at one row,
 * the origin, and the index counts from there too. A kernel that could tell the difference has hidden scalars after its own,
 * from which it works out the true indices and lengths. They are zero in a launch on whole arrays.
 *
 * @param cuts one for the first index, and then one for each other that can be cut
 * @param whole the arrays that are read, and have no band along the first index. Any other without one gives only its shape.
 */
public record Split(List<Cut> cuts, List<Integer> whole, Hazard hazard) {

    public Optional<Cut> along(int index) {
        for (Cut cut : cuts) {
            if (cut.index == index) {
                return Optional.of(cut);
            }
        }
        return Optional.empty();
    }

    /**
     * What concerns one index. No axis of an array has a band along two.
     *
     * @param pinned whether the index is passed as it is, since a tap of an array without a band follows it
     * @param origin the scalar that takes the origin
     * @param period the scalar that takes the extent at which the index wraps, in a window that runs past an end. Only the first
     *     index may have it, or be pinned.
     */
    public record Cut(int index, List<Band> bands, boolean pinned, OptionalInt origin, OptionalInt period) {
        public Optional<Band> band(int array) {
            return bands.stream().filter(band -> band.array == array).findFirst();
        }
    }

    /**
     * An array whose every subscript on one axis moves with an index.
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
