package dev.heddle.runtime.cpu.timetile;

import dev.heddle.annotations.Edge;
import dev.heddle.runtime.backend.CellsRead;
import dev.heddle.runtime.cpu.rows.Job;
import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.format.KernelDescriptor;
import dev.heddle.runtime.format.KernelDescriptor.Access;
import dev.heddle.runtime.spi.cpu.TapLine;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What a launch offers to time tiles.
 *
 * @param fields the arrays that a tile holds, the states first and in the order of the results
 * @param placeless whether an element needs nothing but the fields, and so need not know where it is
 */
public record TileSpace(TileAxis z, TileAxis y, TileAxis x, List<Field> fields, boolean placeless) {
    /** Beyond these, what a step reads has left the caches before the next step comes to it. */
    static final int MAX_ROW_REACH = 64;

    static final int MAX_COLUMN_REACH = 1024;

    /**
     * An array that a tile holds.
     *
     * @param result the result that replaces it, or -1 for a coefficient
     * @param follows the field whose last value it merely takes over at each step, or -1
     */
    record Field(int array, ElementType type, int result, int follows) {}

    /** Null if each of the steps has to be a pass of its own. */
    public static @Nullable TileSpace ofStates(Job job, int steps) {
        List<Field> fields = new ArrayList<>();
        for (int result = 0; result < job.outputs.length; result++) {
            OptionalInt state = job.descriptor.results().get(result).state();
            if (state.isEmpty()) {
                return null;
            }
            fields.add(
                    new Field(state.getAsInt(), job.resultTypes.get(result), result, followed(job.descriptor, result)));
        }
        return job.rank() > 3 || job.tapsNothing ? null : holding(job, steps, List.copyOf(fields), false);
    }

    /** Whether the body reads the states through taps alone, and no edge changes a value. Rings can supply no more. */
    public static boolean fitsRings(KernelDescriptor kernel) {
        return IntStream.range(0, kernel.arrays().size())
                        .noneMatch(array -> kernel.resultFor(array) >= 0
                                && kernel.arrays().get(array).access() == Access.ANYWHERE)
                && kernel.arrays().stream().noneMatch(array -> array.has(Edge.REFLECT_ODD));
    }

    /** The same with the coefficients too, where the JVM form then needs nothing but its rings. */
    static @Nullable TileSpace of(Job job, int steps) {
        TileSpace ofStates = ofStates(job, steps);
        if (ofStates == null || job.kernel.interior().usesIndices() || !job.safe.contains(job.space)) {
            return ofStates;
        }
        List<Field> fields = new ArrayList<>(ofStates.fields);
        for (TapLine line : job.kernel.lines()) {
            if (position(fields, line.array()) < 0) {
                fields.add(new Field(line.array(), job.arrays[line.array()].type(), -1, -1));
            }
        }
        TileSpace ofAll = holding(job, steps, fields, true);
        return ofAll != null && ofAll.z.hasNoGap() && ofAll.y.hasNoGap() && ofAll.x.hasNoGap() ? ofAll : ofStates;
    }

    /** The position of the field that holds an array, or -1. */
    int fieldOf(int array) {
        return position(fields, array);
    }

    /** The levels of time that a field's ring holds at once. A follower has none: it is a third level of its leader's. */
    int levels(int field) {
        int levels = fields.get(field).follows >= 0 ? 0 : fields.get(field).result >= 0 ? 2 : 1;
        for (Field other : fields) {
            levels += other.follows == field ? 1 : 0;
        }
        return levels;
    }

    private static int position(List<Field> fields, int array) {
        for (int field = 0; field < fields.size(); field++) {
            if (fields.get(field).array == array) {
                return field;
            }
        }
        return -1;
    }

    /** A state that is read only at its own cell may follow one that is computed and that no earlier state follows. */
    public static int followed(KernelDescriptor kernel, int result) {
        OptionalInt number = kernel.results().get(result).tap();
        if (number.isEmpty()
                || kernel.arrays()
                                .get(kernel.results().get(result).state().orElseThrow())
                                .access()
                        != Access.OWN_CELL) {
            return -1;
        }
        KernelDescriptor.Tap tap = kernel.taps().get(number.getAsInt());
        int leader = kernel.resultFor(tap.array());
        boolean follows = leader >= 0 && kernel.results().get(leader).tap().isEmpty();
        for (int axis = 0; axis < tap.subscripts().size(); axis++) {
            follows &= tap.subscripts().get(axis).index() == axis
                    && tap.subscripts().get(axis).offset() == 0;
        }
        for (int earlier = 0; earlier < result; earlier++) {
            follows &= !kernel.results().get(earlier).tap().equals(number);
        }
        return follows ? leader : -1;
    }

    /** Null unless the fields have one shape and are read only near the element, each axis by its own index. */
    private static @Nullable TileSpace holding(Job job, int steps, List<Field> fields, boolean placeless) {
        int[] shape = job.arrays[fields.get(0).array].view().shape();
        for (Field field : fields) {
            if (!Arrays.equals(job.arrays[field.array].view().shape(), shape)) {
                return null;
            }
        }
        int rank = job.rank();
        CellsRead cells = new CellsRead(job.launch, steps);
        TileAxis z = rank >= 2 ? axis(job, cells, fields, 0, shape[0]) : TileAxis.ABSENT;
        TileAxis y = rank == 3 ? axis(job, cells, fields, 1, shape[1]) : TileAxis.ABSENT;
        TileAxis x = axis(job, cells, fields, rank - 1, shape[rank - 1]);
        return z == null || y == null || x == null ? null : new TileSpace(z, y, x, fields, placeless);
    }

    static int mostReach(int index, int rank) {
        return index == rank - 1 ? MAX_COLUMN_REACH : MAX_ROW_REACH;
    }

    /** Null too if one field wraps along it and another ends there, or if halos could overflow its subscripts. */
    private static @Nullable TileAxis axis(Job job, CellsRead cells, List<Field> fields, int index, int extent) {
        for (KernelDescriptor.Tap tap : job.descriptor.taps()) {
            if (position(fields, tap.array()) >= 0
                    && tap.subscripts().get(index).index() != index) {
                return null;
            }
        }
        long reach = 0;
        boolean wraps = false;
        boolean ends = false;
        for (Field field : fields) {
            long furthest = cells.offsets(field.array, index, index).magnitude();
            boolean wrap =
                    job.descriptor.arrays().get(field.array).edges().get(index).areBoth(Edge.WRAP);
            reach = Math.max(reach, furthest);
            wraps |= furthest > 0 && wrap;
            ends |= furthest > 0 && !wrap;
        }
        return (wraps && ends) || reach > mostReach(index, job.rank()) || extent > Integer.MAX_VALUE - (1 << 16)
                ? null
                : new TileAxis(index, extent, job.space.lower(index), job.space.upper(index), (int) reach, wraps);
    }
}
