package dev.heddle.runtime.gpu.launch;

import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.driver.Buffer;
import dev.heddle.runtime.format.Argument;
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

        public static int resultBytes(Launch launch) {
            return launch.descriptor().results().stream()
                    .mapToInt(result -> Math.max(Integer.BYTES, result.type().bytes()))
                    .sum();
        }
    }
}
