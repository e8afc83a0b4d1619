package dev.heddle.runtime.cpu.timetile;

import dev.heddle.runtime.backend.CellsRead;
import dev.heddle.runtime.cpu.rows.Job;
import dev.heddle.runtime.format.Footprint;
import dev.heddle.runtime.tuning.Causes;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Says why a call of {@code Steps} went through memory once for each step. */
public final class TileObstacles {
    private static final String EFFECT = "Each step is a pass over memory, since ";

    private TileObstacles() {}

    /** Says nothing where the planner had the choice, and took single steps as the faster. */
    public static void explain(Job job, int steps, Causes causes) {
        if (addFarReads(job, steps, causes) || TileSpace.ofStates(job, steps) != null) {
            return;
        }
        long shapes = IntStream.range(0, job.arrays.length)
                .filter(array -> job.descriptor.resultFor(array) >= 0)
                .mapToObj(array -> Arrays.toString(job.arrays[array].view().shape()))
                .distinct()
                .count();
        if (job.rank() > 3) {
            causes.add(EFFECT + "time tiles have at most three axes.");
        } else if (shapes > 1) {
            causes.add(EFFECT + "the states differ in shape.");
        } else if (job.tapsNothing) {
            causes.add(EFFECT + "an array is empty.");
        } else {
            causes.add(EFFECT + "time tiles need states that all wrap along an axis or all end there, and that are"
                    + " subscripted with the indices in their order.");
        }
    }

    private static boolean addFarReads(Job job, int steps, Causes causes) {
        CellsRead cells = new CellsRead(job.launch, steps);
        boolean found = false;
        for (Footprint.Read read : job.descriptor.footprint().reads()) {
            boolean far = job.descriptor.resultFor(read.array()) >= 0
                    && IntStream.range(0, job.rank())
                            .anyMatch(axis -> cells.offsets(read, axis, axis).magnitude()
                                    > TileSpace.mostReach(axis, job.rank()));
            if (far) {
                found = true;
                causes.add(
                        read.place(),
                        EFFECT + "this read of the state "
                                + job.descriptor.arrays().get(read.array()).name() + " may lie more than "
                                + TileSpace.MAX_ROW_REACH + " rows or " + TileSpace.MAX_COLUMN_REACH
                                + " columns from the element. Time tiles need each subscript near its own index;"
                                + " Math.min and Math.max can bound an offset that is data.");
            }
        }
        return found;
    }
}
