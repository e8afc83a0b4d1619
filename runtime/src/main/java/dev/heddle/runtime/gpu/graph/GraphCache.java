package dev.heddle.runtime.gpu.graph;

import dev.heddle.runtime.driver.CommandQueue;
import dev.heddle.runtime.driver.GraphQueue;
import dev.heddle.runtime.driver.KernelLaunch;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The graphs that one queue has used last. */
final class GraphCache {
    static final int MOST_GRAPHS = 16;

    /** ROCm takes new memory for each update, and gives it back only with the graph. */
    private static final int MOST_UPDATES = 8192;

    /** So many wait to be destroyed, by when their last launches are long past. */
    private static final int MOST_RETIRED = 4;

    /** A graph, and what its nodes launch at present. */
    static final class Known {
        private final GraphQueue.Graph graph;
        private final List<KernelLaunch> nodes;
        private int updates;

        private Known(GraphQueue.Graph graph, List<KernelLaunch> nodes) {
            this.graph = graph;
            this.nodes = new ArrayList<>(nodes);
        }

        int size() {
            return nodes.size();
        }

        void launch() {
            graph.launch();
        }
    }

    private record Retired(GraphQueue.Graph graph, CommandQueue.Event finished) {}

    private final GraphQueue queue;

    /** The most recently used first. */
    private final Deque<Known> known = new ArrayDeque<>();

    private final Deque<Retired> retired = new ArrayDeque<>();
    private CommandQueue.@Nullable Event spare;

    GraphCache(GraphQueue queue) {
        this.queue = queue;
    }

    /** The graph that saves most on the first launches. A short one has to take them all, lest it split a longer period. */
    @Nullable
    Known best(List<KernelLaunch> launches) {
        Known best = null;
        int most = 0;
        for (Known graph : known) {
            boolean fits = graph.size() >= Repeats.LONG_NODES || graph.size() == launches.size();
            int saving = fits ? Repeats.saving(graph.nodes, launches) : 0;
            if (saving > most) {
                best = graph;
                most = saving;
            }
        }
        return best;
    }

    Known add(List<KernelLaunch> launches) {
        if (known.size() == MOST_GRAPHS) {
            retire(known.getLast());
        }
        Known graph = new Known(queue.instantiate(launches), launches);
        known.addFirst(graph);
        return graph;
    }

    /** Gives a graph whose nodes are these launches, and returns it or the one that has taken its place. */
    Known update(Known graph, List<KernelLaunch> launches) {
        if (graph.updates >= MOST_UPDATES) {
            retire(graph);
            return add(launches);
        }
        known.remove(graph);
        known.addFirst(graph);
        for (int node = 0; node < graph.size(); node++) {
            if (!graph.nodes.get(node).repeats(launches.get(node))) {
                // After a refused update nobody knows what the node holds, so the graph then counts as worn out.
                int updates = graph.updates;
                graph.updates = MOST_UPDATES;
                graph.graph.update(node, launches.get(node));
                graph.nodes.set(node, launches.get(node));
                graph.updates = updates + 1;
            }
        }
        return graph;
    }

    /** Unlike CUDA, HIP does not promise that a graph may be destroyed while it is queued. */
    private void retire(Known graph) {
        if (retired.size() == MOST_RETIRED) {
            retired.getFirst().finished().await();
            Retired oldest = retired.removeFirst();
            spare = oldest.finished();
            oldest.graph().destroy();
        }
        CommandQueue.Event finished = spare != null ? spare : queue.newEvent();
        spare = finished;
        finished.record();
        spare = null;
        known.remove(graph);
        retired.addLast(new Retired(graph.graph, finished));
    }
}
