package dev.heddle.runtime.mpi;

import dev.heddle.runtime.backend.Backend;
import dev.heddle.runtime.backend.View;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * The copies that every process keeps of views of one grid, for kernels that read them anywhere. All processes must
 * agree on which there are, so nothing but the calls decides when one goes.
 */
final class Replicas {
    private static final int MAX_KEPT = 4;

    /** Least recently used first. */
    private final Deque<Replica> kept = new ArrayDeque<>();

    private record Replica(View view, View copy) {}

    /** The copy of a view, which is gathered now unless the grid has not changed since it last was. */
    View copyOf(View view, Node node) {
        Replica replica = kept.stream()
                .filter(known -> known.view.sameCells(view))
                .findFirst()
                .orElseGet(() -> gather(view, node));
        kept.remove(replica);
        kept.addLast(replica);
        return replica.copy;
    }

    /** Frees the older copies, once the kernels that use them are queued. */
    void trim(Backend local) {
        while (kept.size() > MAX_KEPT) {
            local.free(kept.removeFirst().copy.storage());
        }
    }

    void drop(Backend local) {
        kept.forEach(replica -> local.free(replica.copy.storage()));
        kept.clear();
    }

    private static Replica gather(View view, Node node) {
        View copy = node.allocate(view.type(), view.shape());
        try {
            Exchange exchange = new Exchange(node);
            for (int process = 0; process < node.processes(); process++) {
                exchange.pull(process, view, copy);
            }
            exchange.run();
            return new Replica(view, copy);
        } catch (RuntimeException | OutOfMemoryError e) {
            node.local().free(copy.storage());
            throw e;
        }
    }
}
