package dev.heddle.it.mpi;

import dev.heddle.it.support.Cells;
import dev.heddle.it.support.Devices;
import dev.heddle.it.support.Primitive;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.mpi.link.World;
import java.util.Random;

/** For the tests with the tag {@code mpi}, which every process of a job runs. */
final class Jobs {
    static final String TAG = "mpi";

    private Jobs() {}

    /** A device that refuses to gather anything, so a kernel that passes on it has run on windows alone. */
    static Device withoutGathering(int depth) {
        return open(0, depth);
    }

    static Device open(int gatherMebibytes, int depth) {
        System.setProperty("heddle.mpi.gather", Integer.toString(gatherMebibytes));
        System.setProperty("heddle.mpi.depth", Integer.toString(depth));
        try {
            return Device.open(Devices.names().get(0));
        } finally {
            System.clearProperty("heddle.mpi.gather");
            System.clearProperty("heddle.mpi.depth");
        }
    }

    static boolean isOnTheDouble() {
        return Devices.names().get(0).equals("mpi:cuda");
    }

    /** What this process sends during some calls. */
    static World.Traffic sentDuring(Runnable calls) {
        World.Traffic before = World.join().traffic();
        calls.run();
        return World.join().traffic().minus(before);
    }

    static int[][] ints(int rows, int columns) {
        return (int[][]) Cells.random(Primitive.INT, new int[] {rows, columns}, new Random(rows));
    }

    static float[][] floats(int rows, int columns) {
        return (float[][]) Cells.random(Primitive.FLOAT, new int[] {rows, columns}, new Random(rows));
    }
}
