package dev.heddle.runtime.mpi.job;

import dev.heddle.runtime.backend.Settings;
import java.util.List;
import java.util.stream.Stream;

/**
 * What all processes must agree on.
 *
 * @param gatherMebibytes the size of the largest array that every process may get a copy of
 * @param depth the steps between two exchanges, or 0 to choose them by the shape
 * @param blocks the processes along each axis, or none to choose them by the shape
 * @param direct whether a library that takes device pointers is given them
 */
public record MpiSettings(int gatherMebibytes, int depth, List<Integer> blocks, boolean direct) {
    public static final String GATHER_PROPERTY = "heddle.mpi.gather";
    public static final int MAX_DEPTH = 1024;

    private static final String BLOCKS_PROPERTY = "heddle.mpi.blocks";

    public static MpiSettings fromProperties() {
        return new MpiSettings(
                Settings.number(GATHER_PROPERTY, 256, 0, 1 << 20),
                Settings.number("heddle.mpi.depth", 0, 0, MAX_DEPTH),
                blocksProperty(),
                Settings.flag("heddle.mpi.direct", true));
    }

    public long gatherBytes() {
        return (long) gatherMebibytes << 20;
    }

    public void requireFit(int processes) {
        long product = blocks.stream().mapToLong(count -> count).reduce(1, Math::multiplyExact);
        if (!blocks.isEmpty() && product != processes) {
            throw new IllegalArgumentException(BLOCKS_PROPERTY + " is '" + System.getProperty(BLOCKS_PROPERTY)
                    + "', which makes " + product + " blocks, but the number of processes is " + processes);
        }
    }

    private static List<Integer> blocksProperty() {
        String text = System.getProperty(BLOCKS_PROPERTY, "").strip();
        if (text.isEmpty()) {
            return List.of();
        } else if (!text.matches("[1-9][0-9]{0,5}( *[xX,] *[1-9][0-9]{0,5}){0,2}")) {
            throw new IllegalArgumentException(
                    BLOCKS_PROPERTY + " is '" + text + "', not the processes along 1 to 3 axes, as in 4x2");
        }
        return Stream.of(text.split("[xX, ]+")).map(Integer::valueOf).toList();
    }
}
