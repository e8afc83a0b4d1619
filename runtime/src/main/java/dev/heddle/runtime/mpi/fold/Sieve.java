package dev.heddle.runtime.mpi.fold;

import dev.heddle.runtime.backend.Heap;
import dev.heddle.runtime.backend.Launch;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.host.NestedArray;
import dev.heddle.runtime.mpi.grid.Exchange;
import dev.heddle.runtime.mpi.grid.Rows;
import dev.heddle.runtime.mpi.halo.Traversal;
import dev.heddle.runtime.mpi.job.Node;
import dev.heddle.runtime.mpi.job.Scratch;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A filter. Each process finds the indices of its own share, and sends them to the owners of their places in the result. */
public final class Sieve {
    private final Node node;
    private final List<int[]> found = new ArrayList<>();

    /** Where each process's indices start in the result, and last its length. */
    private final int[] starts;

    public Sieve(Node node) {
        this.node = node;
        starts = new int[node.processes() + 1];
    }

    public void test(Traversal traversal) {
        try (Scratch scratch = new Scratch(node)) {
            for (Traversal.Part part : traversal.run(scratch, part -> {})) {
                test(part.launch(traversal.launch().outputs()), part.frame().shift(0));
            }
        }
    }

    /** For a launch on this process's device, whose index is less than the true one by the shift. */
    public void test(Launch launch, int shift) {
        try (Scratch scratch = new Scratch(node)) {
            List<View> passed = new ArrayList<>(1);
            node.local().filter(launch, count -> {
                passed.add(scratch.hold(node.allocate(ElementType.INT, count)));
                return passed.get(0);
            });
            if (!passed.isEmpty() && !passed.get(0).isEmpty()) {
                int[] indices =
                        (int[]) Heap.array(ElementType.INT, passed.get(0).extent(0));
                node.local().download(passed.get(0), NestedArray.of(indices));
                Arrays.setAll(indices, i -> indices[i] + shift);
                found.add(indices);
            }
        }
    }

    /** Tells the other processes how many this one has found. */
    public void count() {
        int own = found.stream().mapToInt(indices -> indices.length).sum();
        int process = 0;
        node.agreement().compare();
        for (byte[] count : node.world()
                .allGatherTotals(ByteBuffer.allocate(Integer.BYTES).putInt(own).array())) {
            starts[process + 1] = starts[process] + ByteBuffer.wrap(count).getInt();
            process++;
        }
    }

    public int length() {
        return starts[node.processes()];
    }

    public void deliver(View result) {
        try (Scratch scratch = new Scratch(node)) {
            Exchange exchange = new Exchange(node);
            for (int process = 0; process < node.processes(); process++) {
                Rows places = new Rows(starts[process], starts[process + 1]);
                if (!places.isEmpty()) {
                    exchange.push(
                            process,
                            process == node.rank() ? joined(scratch, places.count()) : null,
                            places.sliceOf(result, 0));
                }
            }
            exchange.run();
        }
    }

    private View joined(Scratch scratch, int count) {
        View all = scratch.grid(ElementType.INT, count);
        int start = 0;
        for (int[] indices : found) {
            node.local().upload(NestedArray.of(indices), all.slice(0, start, start + indices.length, 1));
            start += indices.length;
        }
        return all;
    }
}
