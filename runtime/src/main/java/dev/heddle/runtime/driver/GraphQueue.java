package dev.heddle.runtime.driver;

import java.util.List;

/** A queue that takes a whole sequence of launches in one call, as CUDA's and HIP's do. */
public interface GraphQueue extends CommandQueue {
    /** A graph with one node for each launch, in which each follows the one before. Nothing is queued. */
    Graph instantiate(List<KernelLaunch> launches);

    /** For the thread that queues work. It lasts until it is destroyed, or the context closes. */
    interface Graph {
        /** Gives a node other sizes and arguments for the same function. Launches that are queued are not affected. */
        void update(int node, KernelLaunch launch);

        void launch();

        /** Takes a graph whose launches have all finished. */
        void destroy();
    }
}
