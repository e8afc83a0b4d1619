package dev.heddle.runtime.backend;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Where the elements of a kernel with one index touch one of its grids, the field. Its subscripts come from a table, so its
 * footprint cannot tell. It holds for every call whose first array is that table, and the kernel writes no cell of another grid
 * from two elements.
 *
 * @param anchors a cell of the field for each element, in row-major order. One may lie a few cells outside it.
 * @param before how far an element reaches below its anchor on any axis
 * @param field the position of that array, or {@link #OUTPUT}
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Sites(int[][] anchors, int before, int after, int field) {
    public static final int OUTPUT = -1;

    public View field(Launch launch) {
        return field == OUTPUT
                ? Objects.requireNonNull(launch.outputs().get(0))
                : launch.arrays().get(field);
    }

    /** The least box with the anchors of all elements. */
    public Box hull() {
        int[] lower = anchors[0].clone();
        int[] upper = anchors[0].clone();
        for (int[] anchor : anchors) {
            for (int axis = 0; axis < anchor.length; axis++) {
                lower[axis] = Math.min(lower[axis], anchor[axis]);
                upper[axis] = Math.max(upper[axis], anchor[axis] + 1);
            }
        }
        return new Box(lower, upper);
    }

    /** The runs of elements whose anchors lie in a box, each as an index space. */
    public List<Box> within(Box cells) {
        List<Box> runs = new ArrayList<>();
        int end = firstFrom(cells.upper(0));
        for (int first = firstFrom(cells.lower(0)), next; first < end; first = next + 1) {
            next = first;
            while (next < end && cells.contains(anchors[next])) {
                next++;
            }
            if (next > first) {
                runs.add(new Box(new int[] {first}, new int[] {next}));
            }
        }
        return runs;
    }

    private int firstFrom(int row) {
        int low = 0;
        for (int high = anchors.length; low < high; ) {
            int middle = (low + high) >>> 1;
            low = anchors[middle][0] < row ? middle + 1 : low;
            high = anchors[middle][0] < row ? high : middle;
        }
        return low;
    }
}
