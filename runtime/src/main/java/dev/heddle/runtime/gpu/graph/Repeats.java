package dev.heddle.runtime.gpu.graph;

import dev.heddle.runtime.driver.KernelLaunch;
import java.util.List;

/** Compares sequences of launches by the driver calls that a graph would save. */
final class Repeats {
    /** A graph takes a call for each node to build, and this many already make its one launch negligible. */
    static final int MOST_NODES = 128;

    /** Every period that fits a graph has a multiple from here to the most. */
    static final int LONG_NODES = MOST_NODES / 2 + 1;

    private static final int FEWEST_NODES = 4;

    private Repeats() {}

    /**
     * The calls saved if a graph with these nodes is updated to the first launches and stands in for them. It is 0 where
     * their functions differ, or less than a quarter would be saved.
     */
    static int saving(List<KernelLaunch> nodes, List<KernelLaunch> launches) {
        int count = nodes.size();
        if (count < FEWEST_NODES || count > launches.size()) {
            return 0;
        }
        int saving = count - 1;
        for (int i = 0; i < count; i++) {
            if (!nodes.get(i).hasFunctionOf(launches.get(i))) {
                return 0;
            } else if (!nodes.get(i).repeats(launches.get(i)) && 4 * --saving < count) {
                return 0;
            }
        }
        return saving;
    }

    /**
     * The length of the long sequence at the start that the next one repeats best, or 0. Where grids are swapped, that is a
     * multiple of the steps after which they are back in place.
     */
    static int period(List<KernelLaunch> launches) {
        int best = 0;
        double bestShare = 0;
        for (int length = LONG_NODES; length <= Math.min(MOST_NODES, launches.size() / 2); length++) {
            double share =
                    (double) saving(launches.subList(0, length), launches.subList(length, launches.size())) / length;
            if (share > bestShare) {
                best = length;
                bestShare = share;
            }
        }
        return best;
    }

    /** Whether a long sequence comes again at the start of the launches. Its first few rule most places out cheaply. */
    static boolean recurs(List<KernelLaunch> sequence, List<KernelLaunch> launches) {
        if (sequence.size() < LONG_NODES || sequence.size() > launches.size()) {
            return false;
        }
        for (int i = 0; i < FEWEST_NODES; i++) {
            if (sequence.get(i).repeats(launches.get(i))) {
                return saving(sequence, launches) > 0;
            }
        }
        return false;
    }
}
