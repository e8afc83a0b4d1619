package dev.heddle.runtime.cpu.steps;

import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.cpu.rows.Job;
import dev.heddle.runtime.cpu.storage.HeapStorage;
import dev.heddle.runtime.cpu.timetile.TileSpace;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The states that only take over another's last value, and so can trade memory with it instead of being written. */
final class Followers {
    private final Job job;
    private final List<@Nullable View> computed;

    /** For each result, the one that it follows, or -1. */
    private final int[] leaders;

    /** Finds them, or none unless each step is a pass of its own. */
    Followers(Job job, boolean stepByStep) {
        this.job = job;
        computed = new ArrayList<>(job.launch.outputs());
        leaders = new int[computed.size()];
        for (int result = 0; result < leaders.length; result++) {
            int leader = stepByStep && job.kernel.isOptimised() && isWhollyWritten(result)
                    ? TileSpace.followed(job, result)
                    : -1;
            leaders[result] = leader >= 0 && isWhollyWritten(leader) ? leader : -1;
            if (leaders[result] >= 0) {
                computed.set(result, null);
            }
        }
    }

    /** The outputs, with null for each follower. */
    List<@Nullable View> computed() {
        return computed;
    }

    /** Gives each the cells that a step has just read of its leader, where they would be overwritten next. */
    void takeOver(List<@Nullable View> read) {
        for (int result = 0; result < leaders.length; result++) {
            if (leaders[result] >= 0) {
                storage(job.launch.outputs(), result).swap(storage(read, leaders[result]));
            }
        }
    }

    private boolean isWhollyWritten(int result) {
        View state = job.launch.outputs().get(result);
        return state != null && HeapStorage.isAllOf(state) && state.size() == job.space.size();
    }

    private static HeapStorage storage(List<@Nullable View> views, int result) {
        return (HeapStorage) Objects.requireNonNull(views.get(result)).storage();
    }
}
