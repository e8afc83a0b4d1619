package dev.heddle.runtime.gpu.launch;

import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.gpu.memory.GpuStorage;
import dev.heddle.runtime.tuning.Choice;
import dev.heddle.runtime.tuning.Steering;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Keeps what the planners made of the latest calls on one queue. A plan depends on the kernel, the index space, the layout
 * of the grids and what is forced or tuned, but not on which grids those are or on any scalar.
 */
public final class PlanCache {
    private static final int MOST_PLANS = 256;

    /** Makes a plan of one kind. The cache tells kinds apart by their planner, so that must be a constant. */
    public interface Planner<T> {
        T plan(LoadedKernel kernel, Launch launch, int steps);
    }

    private record Known(Object plan, Steering.Outcome outcome) {}

    private record Key(
            Planner<?> planner,
            LoadedKernel kernel,
            String forced,
            @Nullable Choice wanted,
            Layout layout) {}

    /** Numbers that are compared as a whole. */
    private static final class Layout {
        private long[] words = new long[32];
        private int count;
        private long hash;

        void add(long word) {
            if (count == words.length) {
                words = Arrays.copyOf(words, 2 * count);
            }
            words[count++] = word;
            hash = 31 * hash + word;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Layout its && Arrays.equals(words, 0, count, its.words, 0, its.count);
        }

        @Override
        public int hashCode() {
            return Long.hashCode(hash);
        }
    }

    /** The least recently used first. */
    private final Map<Key, Known> known = new LinkedHashMap<>(16, 0.75f, true);

    /** Reused until a key keeps it. */
    private Layout probe = new Layout();

    @SuppressWarnings("unchecked") // The key holds the planner.
    public <T> T get(Planner<T> planner, LoadedKernel kernel, Launch launch, int steps) {
        if (Strategy.isLogged()) {
            return planner.plan(kernel, launch, steps);
        }
        Steering steering = kernel.steering();
        Key key = new Key(planner, kernel, Strategy.forced(), steering.asked(), layout(launch, steps));
        Known found = known.get(key);
        if (found != null) {
            steering.repeat(found.outcome());
            return (T) found.plan();
        }
        T plan = planner.plan(kernel, launch, steps);
        probe = new Layout();
        known.put(key, new Known(plan, steering.outcome()));
        if (known.size() > MOST_PLANS) {
            known.remove(known.keySet().iterator().next());
        }
        return plan;
    }

    private Layout layout(Launch launch, int steps) {
        probe.count = 0;
        probe.hash = 0;
        probe.add(steps);
        for (int axis = 0; axis < launch.space().rank(); axis++) {
            probe.add(launch.space().lower(axis));
            probe.add(launch.space().upper(axis));
        }
        for (int i = 0; i < launch.arrays().size(); i++) {
            add(launch.arrays().get(i));
        }
        for (int i = 0; i < launch.outputs().size(); i++) {
            add(launch.outputs().get(i));
        }
        return probe;
    }

    private void add(@Nullable View view) {
        if (view == null) {
            probe.add(-1);
            return;
        }
        probe.add(GpuStorage.of(view).buffer().bytes());
        probe.add(view.offset());
        for (int axis = 0; axis < view.rank(); axis++) {
            probe.add(view.extent(axis));
            probe.add(view.stride(axis));
        }
    }
}
