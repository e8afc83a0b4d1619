package dev.heddle.it.mpi;

import dev.heddle.it.support.Cells;
import dev.heddle.it.support.Devices;
import dev.heddle.it.support.Primitive;
import dev.heddle.runtime.Device;
import dev.heddle.runtime.mpi.link.World;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Properties;
import java.util.Random;
import java.util.stream.IntStream;

/** For the tests with the tag {@code mpi}, which every process of a job runs. */
final class Jobs {
    static final String TAG = "mpi";

    private Jobs() {}

    /** A device that refuses to gather anything, so a kernel that passes on it has run on windows alone. */
    static Device withoutGathering(int depth) {
        return open(0, depth);
    }

    /** It cuts only the first axis. */
    static Device open(int gatherMebibytes, int depth) {
        return open(gatherMebibytes, depth, Integer.toString(World.join().size()));
    }

    /** Takes what {@code heddle.mpi.blocks} does. At odd depths, halos pass through the host whatever the library takes. */
    static Device open(int gatherMebibytes, int depth, String blocks) {
        Properties before = (Properties) System.getProperties().clone();
        System.setProperty("heddle.mpi.gather", Integer.toString(gatherMebibytes));
        System.setProperty("heddle.mpi.depth", Integer.toString(depth));
        System.setProperty("heddle.mpi.blocks", blocks);
        System.setProperty("heddle.mpi.direct", Boolean.toString(depth % 2 == 0));
        try {
            return Device.open(Devices.names().get(0));
        } finally {
            System.setProperties(before);
        }
    }

    /** All ways to deal the processes out to three axes. The first cuts as many axes as any, and the last ones. */
    static List<String> layouts() {
        int processes = World.join().size();
        List<int[]> all = new ArrayList<>();
        Cells.forEach(new int[] {1, 1, 1}, new int[] {processes + 1, processes + 1, processes + 1}, counts -> {
            if (counts[0] * counts[1] * counts[2] == processes) {
                all.add(counts.clone());
            }
        });
        all.sort(Comparator.comparingInt(counts -> IntStream.of(counts).sum()));
        return all.stream()
                .map(counts -> counts[0] + "x" + counts[1] + "x" + counts[2])
                .toList();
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

    /** The same for all processes together. */
    static World.Traffic sentByAllDuring(Runnable calls) {
        World.Traffic own = sentDuring(calls);
        World world = World.join();
        byte[] counts = ByteBuffer.allocate(2 * Long.BYTES)
                .putLong(own.messages())
                .putLong(own.bytes())
                .array();
        List<ByteBuffer> all = world.call("count", 0, () -> world.allGather(counts)).stream()
                .map(ByteBuffer::wrap)
                .toList();
        return new World.Traffic(
                all.stream().mapToLong(one -> one.getLong(0)).sum(),
                all.stream().mapToLong(one -> one.getLong(Long.BYTES)).sum());
    }

    static int[][] ints(int rows, int columns) {
        return (int[][]) Cells.random(Primitive.INT, new int[] {rows, columns}, new Random(rows));
    }

    static float[][] floats(int rows, int columns) {
        return (float[][]) Cells.random(Primitive.FLOAT, new int[] {rows, columns}, new Random(rows));
    }
}
