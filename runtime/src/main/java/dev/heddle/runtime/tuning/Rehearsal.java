package dev.heddle.runtime.tuning;

import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.KernelDescriptor.Kind;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs a call again and again before it is really made. It runs on the program's own grids, so that their contents and
 * alignment are the real ones, and what it would spoil is put back after every run.
 */
final class Rehearsal implements Search.Bench, AutoCloseable {
    /** A long call is cut down to this many cell updates, but to no fewer steps than the deepest time tile takes. */
    private static final long UPDATES = 1L << 27;

    private static final int LEAST_STEPS = 64;

    private record Saved(View output, View copy) {}

    private final Tunable device;
    private final Invocation call;
    private final List<Saved> saved = new ArrayList<>();

    Rehearsal(Tunable device, Invocation real) {
        this.device = device;
        long enough = Math.max(LEAST_STEPS, UPDATES / real.launch().space().size());
        this.call = new Invocation(real.launch(), (int) Math.min(real.steps(), enough));
    }

    /** Copies the outputs that a run also reads. The real call overwrites the others just as a run does. */
    void save() {
        for (View output : call.launch().outputs()) {
            if (output != null
                    && (call.kernel().kind() == Kind.HISTOGRAM
                            || call.kernel().placing().merges()
                            || call.launch().arrays().stream().anyMatch(output::sameCells))) {
                View copy = View.dense(device.allocate(output.type(), output.shape(), false), output.shape());
                saved.add(new Saved(output, copy));
                device.copy(output, copy);
            }
        }
    }

    int steps() {
        return call.steps();
    }

    @Override
    public Search.Run run(Choice choice) {
        device.await();
        try (Steering.Course course = device.steering().begin(choice)) {
            long start = System.nanoTime();
            call.runOn(device);
            device.await();
            return new Search.Run(course.taken(), System.nanoTime() - start);
        } finally {

            saved.forEach(state -> device.copy(state.copy(), state.output()));
        }
    }

    @Override
    public long now() {
        return System.nanoTime();
    }

    @Override
    public void close() {
        saved.forEach(state -> device.free(state.copy().storage()));
    }
}
