package dev.heddle.runtime.gpu.launch;

import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.driver.Buffer;
import dev.heddle.runtime.format.Argument;
import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.gpu.memory.GpuStorage;
import dev.heddle.runtime.gpu.memory.Temporaries;
import dev.heddle.runtime.gpu.memory.ViewCopies;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The passes that carry out one call. */
public record Plan(List<Pass> passes, Partials partials) {

    /** Whether it leaves a copy of the failure word, so that nothing has to be fetched after it. */
    public boolean finishes() {
        return passes.get(0).has(Argument.Mode.FINISH);
    }

    /**
     * The memory through which passes hand each other results.
     *
     * @param cells in each component's run
     * @param zeroed whether it must start as zeros
     * @param prepared the buffer, if the planner has one already
     */
    public record Partials(
            long cells,
            long bytes,
            boolean zeroed,
            @Nullable Buffer prepared) {
        public static final Partials NONE = new Partials(0, 0, false, null);

        /** Room for this many results of a kernel. */
        public static Partials of(Launch launch, long count) {
            long cells = count + count % 2;
            return new Partials(cells, cells * resultBytes(launch), false, null);
        }

        /** The same in a buffer that has a copy of some values, one 1-D grid for each result, from each of some cells on. */
        public Partials holding(List<View> before, List<Long> places, Temporaries temporaries, ViewCopies copies) {
            Buffer buffer = temporaries.storage(ElementType.BYTE, bytes).buffer();
            long run = 0;
            for (View totals : before) {
                // A narrow value is taken from the low bytes of its word.
                int cellBytes = totals.type().bytes();
                int perWord = Math.max(1, Integer.BYTES / cellBytes);
                View target = View.dense(new GpuStorage(totals.type(), bytes / cellBytes, buffer), totals.shape());
                long[] strides = Arrays.stream(target.strides())
                        .map(stride -> stride * perWord)
                        .toArray();
                for (long place : places) {
                    copies.copy(totals, target.laidOut(run / cellBytes + place * perWord, strides));
                }
                run += cells * cellBytes * perWord;
            }
            return new Partials(cells, bytes, false, buffer);
        }

        public static int resultBytes(Launch launch) {
            return launch.descriptor().results().stream()
                    .mapToInt(result -> Math.max(Integer.BYTES, result.type().bytes()))
                    .sum();
        }
    }
}
