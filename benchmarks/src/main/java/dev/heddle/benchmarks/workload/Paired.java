package dev.heddle.benchmarks.workload;

import dev.heddle.runtime.Device;
import java.util.List;

/** A workload, and the same one said more plainly: with an array for each of its cells' values, or with a simpler boundary. */
public record Paired(Workload together, Workload separate) implements Workload {
    @Override
    public String name() {
        return together.name();
    }

    @Override
    public int count() {
        return together.count();
    }

    @Override
    public List<Integer> shape() {
        return together.shape();
    }

    @Override
    public long elements() {
        return together.elements();
    }

    @Override
    public long bytes() {
        return together.bytes();
    }

    @Override
    public Trial inJava() {
        return together.inJava();
    }

    @Override
    public Trial on(Device device) {
        return together.on(device);
    }
}
