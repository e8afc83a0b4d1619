package dev.heddle.runtime.gpu.stream;

import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.CompiledKernel;
import dev.heddle.runtime.gpu.memory.GpuStorage;
import java.nio.LongBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Hands out the numbers by which the calls on one queue report their failures. They are among a launch's arguments, so a call
 * that a graph may replay gets the numbers of an earlier one that was the same in everything else.
 */
final class SiteNumbers {
    private static final int MOST_KNOWN = 2048;

    /** Numbers come from two ranges in turn. Long before one is taken up again, its last call has left the log. */
    private static final int RANGE = 1 << 29;

    private record Call(CompiledKernel kernel, LongBuffer arguments) {}

    /** The least recently used first. */
    private final Map<Call, Integer> known = new LinkedHashMap<>(16, 0.75f, true);

    private int rangeStart = 1;
    private int next = 1;

    /** The first of so many that no call in the log has. */
    int fresh(int sites) {
        if (next - rangeStart + sites > RANGE) {
            rangeStart = rangeStart == 1 ? 1 + RANGE : 1;
            next = rangeStart;
            known.clear();
        }
        next += sites;
        return next - sites;
    }

    int shared(Launch launch, int sites) {
        Call call = new Call(launch.kernel(), arguments(launch));
        Integer first = known.get(call);
        if (first == null) {
            first = fresh(sites);
            known.put(call, first);
            if (known.size() > MOST_KNOWN) {
                known.remove(known.keySet().iterator().next());
            }
        }
        return first;
    }

    private static LongBuffer arguments(Launch launch) {
        LongStream.Builder words = LongStream.builder();
        for (int axis = 0; axis < launch.space().rank(); axis++) {
            words.add(launch.space().lower(axis)).add(launch.space().upper(axis));
        }
        for (long scalar : launch.scalars()) {
            words.add(scalar);
        }
        launch.arrays().forEach(view -> add(words, view));
        launch.outputs().forEach(view -> add(words, view));
        return LongBuffer.wrap(words.build().toArray());
    }

    /** By its buffer, which a grid that each step makes anew takes over from the last. */
    private static void add(LongStream.Builder words, @Nullable View view) {
        if (view == null) {
            words.add(0);
            return;
        }
        words.add(GpuStorage.of(view).buffer().handle()).add(view.offset());
        for (int axis = 0; axis < view.rank(); axis++) {
            words.add(view.extent(axis)).add(view.stride(axis));
        }
    }
}
