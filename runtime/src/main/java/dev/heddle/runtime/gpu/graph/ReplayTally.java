package dev.heddle.runtime.gpu.graph;

import dev.heddle.runtime.driver.DriverException;
import dev.heddle.runtime.tuning.Chains;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Counts, for the profiler, what the queues of one device have replayed. */
public final class ReplayTally {
    private long launches;
    private long graphs;
    private @Nullable String refusal;

    synchronized void replayed(int nodes) {
        launches += nodes;
        graphs++;
    }

    synchronized void refused(DriverException failure) {
        refusal = failure.getMessage();
    }

    /** What has happened since this was last called. */
    public synchronized Chains.Replays take() {
        Chains.Replays replays = new Chains.Replays(launches, graphs, Optional.ofNullable(refusal));
        launches = 0;
        graphs = 0;
        refusal = null;
        return replays;
    }
}
