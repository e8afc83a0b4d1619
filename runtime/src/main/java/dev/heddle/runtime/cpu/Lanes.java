package dev.heddle.runtime.cpu;

import dev.heddle.runtime.cpu.chain.BatchRunner;
import dev.heddle.runtime.cpu.chain.Engine;
import dev.heddle.runtime.cpu.machine.CpuSettings;
import dev.heddle.runtime.cpu.machine.Helpers;
import dev.heddle.runtime.cpu.machine.Workers;
import dev.heddle.runtime.cpu.steps.Spares;
import dev.heddle.runtime.cpu.steps.Stepper;
import dev.heddle.runtime.tuning.Steering;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** Lends each call that is running the working memory of its threads. */
final class Lanes {
    private static final int KEPT_BEYOND_THREADS = 8;

    private final CpuSettings settings;
    private final Steering steering;
    private final Spares spares;
    private final Helpers helpers;
    private final AtomicReferenceArray<@Nullable Lane> idle;

    /** Closing it leaves it to the next call. */
    final class Lane implements AutoCloseable {
        final Workers workers = new Workers(settings.threads(), steering, helpers);
        final Stepper stepper = new Stepper(settings, workers, steering, spares);

        private @Nullable BatchRunner batches;

        /** A program without batches never loads their classes. */
        BatchRunner batches(Engine engine) {
            if (batches == null) {
                batches = new BatchRunner(settings, engine, spares, workers);
            }
            return batches;
        }

        @Override
        public void close() {
            for (int place = 0; place < idle.length(); place++) {
                if (idle.get(place) == null) {
                    // Where two take one place, the collector gets the loser.
                    idle.setRelease(place, this);
                    return;
                }
            }
        }
    }

    Lanes(CpuSettings settings, Steering steering, Spares spares) {
        this.settings = settings;
        this.steering = steering;
        this.spares = spares;
        helpers = new Helpers(settings.threads());
        idle = new AtomicReferenceArray<>(settings.threads() + KEPT_BEYOND_THREADS);
    }

    Lane take() {
        for (int place = 0; place < idle.length(); place++) {
            Lane lane = idle.get(place);
            if (lane != null && idle.compareAndSet(place, lane, null)) {
                return lane;
            }
        }
        return new Lane();
    }

    void close() {
        helpers.close();
        for (int place = 0; place < idle.length(); place++) {
            idle.set(place, null);
        }
    }
}
