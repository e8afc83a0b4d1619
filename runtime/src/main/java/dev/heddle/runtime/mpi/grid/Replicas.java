package dev.heddle.runtime.mpi.grid;

import dev.heddle.runtime.backend.Backend;
import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.mpi.job.Node;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;

/**
 * The copies that every process keeps of views of one grid, for kernels that read them anywhere. All processes must
 * agree on which there are, so nothing but the calls decides when one goes.
 */
public final class Replicas {
    private static final int MAX_KEPT = 4;
    private static final int MAX_EXCERPTS = 64;

    /** Least recently used first. */
    private final Deque<Replica> kept = new ArrayDeque<>();

    /** What this process has picked out of those, which concerns no other. Least recently used first. */
    private final Map<Object, View> excerpts = new LinkedHashMap<>(MAX_EXCERPTS, 0.75f, true);

    private record Replica(View view, View copy) {}

    /** The copy of a view, which is gathered now unless the grid has not changed since it last was. */
    public View copyOf(View view, Node node) {
        Replica replica = kept.stream()
                .filter(known -> known.view.sameCells(view))
                .findFirst()
                .orElseGet(() -> gather(view, node));
        kept.remove(replica);
        kept.addLast(replica);
        return replica.copy;
    }

    /** A grid that is made from a copy, unless that has been done under the same key since the grid last changed. */
    public View excerpt(Object key, Supplier<View> maker) {
        return excerpts.computeIfAbsent(key, first -> maker.get());
    }

    /** Frees the older copies, once the kernels that use them are queued. */
    public void trim(Backend local) {
        while (kept.size() > MAX_KEPT) {
            local.free(kept.removeFirst().copy.storage());
        }
        for (Iterator<View> oldest = excerpts.values().iterator(); excerpts.size() > MAX_EXCERPTS; oldest.remove()) {
            local.free(oldest.next().storage());
        }
    }

    public void drop(Backend local) {
        kept.forEach(replica -> local.free(replica.copy.storage()));
        kept.clear();
        excerpts.values().forEach(excerpt -> local.free(excerpt.storage()));
        excerpts.clear();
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
