package dev.heddle.benchmarks.workload;

import java.util.function.LongSupplier;

/** A trial in this JVM. {@code reset} restores the input and spoils the output; {@code finish} waits for the device. */
public record JavaTrial(Runnable reset, Runnable call, Runnable finish, LongSupplier digest) implements Trial {
    @Override
    public void run(int calls) {
        for (int i = 0; i < calls; i++) {
            call.run();
        }
        finish.run();
    }

    @Override
    public long check() {
        reset.run();
        run(1);
        return digest.getAsLong();
    }
}
