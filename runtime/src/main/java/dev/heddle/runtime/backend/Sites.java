package dev.heddle.runtime.backend;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * Where the elements of a scatter with one index touch one of its grids, the field. Its subscripts come from a table, so its
 * footprint cannot tell. It holds for every call whose first array is that table.
 *
 * <p>The kernel has one output, and a scalar for each axis of the field, which it takes off the subscripts there. They are 0
 * unless it is given only a part of the field. Besides the field it has a row of a series, of which each element reads or
 * writes one column, and tables with a row for each element. It uses its index for nothing but those rows.
 *
 * @param anchors a cell of the field for each element, in row-major order. They leave out leading axes of extent 1.
 * @param reach how far beyond its anchor an element touches the field on any axis
 * @param hull the least box with all anchors
 * @param field the position of that array, or {@link #OUTPUT}
 * @param series the same for the row of the series, or {@link #UNKNOWN}. If that is the output, each of its cells is written
 *     once.
 * @param columns of the series, for each element
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Sites(int[][] anchors, int reach, Box hull, int field, int series, int[] columns) {
    public static final int OUTPUT = -1;

    public static final int UNKNOWN = -2;

    /** What the jars of earlier libraries call. */
    public static Sites writing(int[][] anchors) {
        return writing(anchors, UNKNOWN, new int[0]);
    }

    /** Each element merges into its anchor. */
    public static Sites writing(int[][] anchors, int series, int[] columns) {
        return new Sites(anchors, 0, hullOf(anchors, List.of(all(anchors))), OUTPUT, series, columns);
    }

    public static Sites reading(int[][] anchors, int reach, int field, int[] columns) {
        return new Sites(anchors, reach, hullOf(anchors, List.of(all(anchors))), field, OUTPUT, columns);
    }

    /** For some runs of its elements, on the part of the field that starts at a box's corner. The box has the leading axes. */
    public Sites of(List<Box> runs, Box part) {
        int[] kept = runs.stream()
                .flatMapToInt(run -> IntStream.range(run.lower(0), run.upper(0)))
                .toArray();
        int[][] moved = new int[kept.length][hull.rank()];
        for (int element = 0; element < kept.length; element++) {
            int[] anchor = anchors[kept[element]];
            Arrays.setAll(moved[element], axis -> anchor[axis] - part.lower(part.rank() - anchor.length + axis));
        }
        int[] own = series == UNKNOWN
                ? columns
                : IntStream.of(kept).map(element -> columns[element]).toArray();
        return new Sites(moved, reach, hullOf(moved, List.of(all(moved))), field, series, own);
    }

    public View field(Launch launch) {
        return field == OUTPUT
                ? Objects.requireNonNull(launch.outputs().get(0))
                : launch.arrays().get(field);
    }

    /** Which of the anchors' axes one of a field's is, or less than 0. */
    public int axisOf(View view, int axis) {
        return axis - (view.rank() - hull.rank());
    }

    /** The runs of elements whose anchors lie in a box, each as an index space. The box may have the leading axes. */
    public List<Box> within(Box box) {
        int[] lower = new int[hull.rank()];
        int[] upper = new int[hull.rank()];
        for (int axis = 0; axis < hull.rank(); axis++) {
            lower[axis] = box.lower(box.rank() - hull.rank() + axis);
            upper[axis] = box.upper(box.rank() - hull.rank() + axis);
        }
        Box cells = new Box(lower, upper);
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

    /** The least box of a field that has all that some runs touch. */
    public Box touched(View view, List<Box> runs) {
        Box around = hullOf(anchors, runs);
        Box cells = new Box(new int[view.rank()], view.shape());
        for (int axis = view.rank() - hull.rank(), own = 0; axis < view.rank(); axis++, own++) {
            cells = cells.with(
                    axis, around.lower(own), (int) Math.min(view.extent(axis), (long) around.upper(own) + reach));
        }
        return cells;
    }

    private static Box all(int[][] anchors) {
        return new Box(new int[1], new int[] {anchors.length});
    }

    private static Box hullOf(int[][] anchors, List<Box> runs) {
        int[] lower = anchors[runs.get(0).lower(0)].clone();
        int[] upper = lower.clone();
        for (Box run : runs) {
            for (int element = run.lower(0); element < run.upper(0); element++) {
                for (int axis = 0; axis < lower.length; axis++) {
                    lower[axis] = Math.min(lower[axis], anchors[element][axis]);
                    upper[axis] = Math.max(upper[axis], anchors[element][axis] + 1);
                }
            }
        }
        return new Box(lower, upper);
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
