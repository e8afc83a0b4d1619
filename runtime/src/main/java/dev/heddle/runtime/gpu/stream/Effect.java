package dev.heddle.runtime.gpu.stream;

import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.gpu.memory.GpuStorage;
import org.jspecify.annotations.Nullable;

/** What a call does to the cells that it writes, for the sake of {@link Spoilage}. */
sealed interface Effect {
    /** Spoils or mends the cells, given the failure of this call or of one before it that its caller has yet to hear of. */
    void apply(Thread caller, @Nullable RuntimeException failure);

    /** Values from the host, which no failure touches. */
    record FromHost(View target) implements Effect {
        @Override
        public void apply(Thread caller, @Nullable RuntimeException failure) {
            GpuStorage.of(target).spoilage().overwrite(target);
        }
    }

    record Copy(View target) implements Effect {
        @Override
        public void apply(Thread caller, @Nullable RuntimeException failure) {
            if (failure == null) {
                GpuStorage.of(target).spoilage().overwrite(target);
            } else {
                GpuStorage.of(target).spoilage().add(target, caller, failure);
            }
        }
    }

    /** A kernel, which {@code overwrites} unless what it leaves in its outputs depends on what they held. */
    record Run(Launch launch, boolean overwrites) implements Effect {
        @Override
        public void apply(Thread caller, @Nullable RuntimeException failure) {
            for (int i = 0; i < launch.outputs().size(); i++) {
                View output = launch.outputs().get(i);
                if (output != null
                        && (failure != null
                                || (overwrites
                                        && !GpuStorage.of(output).spoilage().isNone()))) {
                    new Copy(launch.cellsWritten(output)).apply(caller, failure);
                }
            }
        }
    }
}
