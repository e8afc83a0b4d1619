package dev.heddle.benchmarks.problem;

import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** What the Java peers share. Each keeps its own inner loop, so that the JIT compiler sees it whole. */
public final class Loops {
    /** Fewer cells than this cost less than handing them to another thread. */
    private static final int LEAST_SHARED_CELLS = 1 << 15;

    private Loops() {}

    public static void parallel(int from, int to, IntConsumer body) {
        IntStream.range(from, to).parallel().forEach(body);
    }

    /** The inner rows of a square, on one thread if it is small. */
    public static void innerRows(int side, IntConsumer body) {
        IntStream rows = IntStream.range(1, side - 1);
        (side * side < LEAST_SHARED_CELLS ? rows : rows.parallel()).forEach(body);
    }

    public static int clamp(int index, int extent) {
        return Math.max(0, Math.min(index, extent - 1));
    }
}
