package dev.heddle.runtime.gpu.graph;

import dev.heddle.runtime.driver.DriverException;
import dev.heddle.runtime.driver.GraphQueue;
import dev.heddle.runtime.driver.KernelLaunch;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Decides which launches go to one queue as a graph. A sequence gets one once it is known to come twice. */
final class Replayer {
    /** After the driver has refused a graph, so many launches go singly before it is asked again. */
    private static final int LAUNCHES_AFTER_REFUSAL = 1 << 16;

    /** So many of the first launches go next: as a graph that holds just them, or else singly. */
    record Stretch(int launches, GraphCache.@Nullable Known graph) {}

    private final GraphCache graphs;
    private final ReplayTally tally;

    /** The latest sequences that went singly, newest first. More than the cache holds would have it thrash. */
    private final Deque<List<KernelLaunch>> seen = new ArrayDeque<>();

    private int pause;

    Replayer(GraphQueue queue, ReplayTally tally) {
        this.graphs = new GraphCache(queue);
        this.tally = tally;
    }

    /**
     * Readies the start of some launches.
     *
     * @param goesOn whether more may follow them with nothing between
     */
    Stretch next(List<KernelLaunch> launches, boolean goesOn) {
        if (pause > 0) {
            pause -= launches.size();
            return new Stretch(launches.size(), null);
        }
        GraphCache.Known known = graphs.best(launches);
        if (known != null) {
            return attempt(known.size(), () -> graphs.update(known, launches.subList(0, known.size())));
        }
        int outOfStep = untilKnown(launches);
        int period = outOfStep == 0 && goesOn ? Repeats.period(launches) : 0;
        if (period > 0) {
            return attempt(period, () -> graphs.add(launches.subList(0, period)));
        }
        return once(List.copyOf(launches.subList(0, outOfStep > 0 ? outOfStep : cut(launches))));
    }

    /** How many launches come before those of a known graph, or 0 if that is not soon. */
    private int untilKnown(List<KernelLaunch> launches) {
        for (int skipped = 1;
                skipped <= Math.min(Repeats.MOST_NODES, launches.size() - Repeats.LONG_NODES);
                skipped++) {
            if (graphs.best(launches.subList(skipped, launches.size())) != null) {
                return skipped;
            }
        }
        return 0;
    }

    /** Ends a sequence where an earlier one comes again, so that each round of a long period is cut in the same places. */
    private int cut(List<KernelLaunch> launches) {
        if (launches.size() <= Repeats.MOST_NODES) {
            return launches.size();
        }
        for (int skipped = 0; skipped < Repeats.MOST_NODES; skipped++) {
            List<KernelLaunch> rest = launches.subList(skipped, launches.size());
            for (List<KernelLaunch> earlier : seen) {
                if (Repeats.recurs(earlier, rest)) {
                    return skipped > 0 ? skipped : earlier.size();
                }
            }
        }
        return Repeats.MOST_NODES;
    }

    /** For a sequence that is not followed by its like, but may have come before. */
    private Stretch once(List<KernelLaunch> sequence) {
        GraphCache.Known known = graphs.best(sequence);
        if (known != null) {
            return attempt(known.size(), () -> graphs.update(known, sequence.subList(0, known.size())));
        } else if (seen.removeIf(
                earlier -> earlier.size() == sequence.size() && Repeats.saving(earlier, sequence) > 0)) {
            return attempt(sequence.size(), () -> graphs.add(sequence));
        } else if (Repeats.saving(sequence, sequence) > 0) {
            seen.addFirst(sequence);
            if (seen.size() > GraphCache.MOST_GRAPHS) {
                seen.removeLast();
            }
        }
        return new Stretch(sequence.size(), null);
    }

    /** A graph only saves time, so its refusal fails no call. If the device is at fault, the single launches say so. */
    private Stretch attempt(int launches, Supplier<GraphCache.Known> graph) {
        try {
            return new Stretch(launches, graph.get());
        } catch (DriverException refusal) {
            tally.refused(refusal);
            pause = LAUNCHES_AFTER_REFUSAL;
            return new Stretch(launches, null);
        }
    }
}
