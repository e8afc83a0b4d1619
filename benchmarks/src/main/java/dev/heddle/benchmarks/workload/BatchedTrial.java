package dev.heddle.benchmarks.workload;

import dev.heddle.runtime.Batch;
import dev.heddle.runtime.Device;

/** Each call of another trial in a batch of its own, so that nothing fuses with the next. */
@SuppressWarnings("try") // A batch is only closed.
public record BatchedTrial(Device device, Trial plain) implements Trial {
    public static Trial of(Workload workload, Device device) {
        return new BatchedTrial(device, workload.on(device));
    }

    @Override
    public void run(int calls) {
        for (int i = 0; i < calls; i++) {
            try (Batch batch = device.batch()) {
                plain.run(1);
            }
        }
    }

    @Override
    public long check() {
        try (Batch batch = device.batch()) {
            return plain.check();
        }
    }
}
