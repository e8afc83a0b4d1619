package dev.heddle.runtime.cpu.chain;

import dev.heddle.runtime.backend.Span;
import dev.heddle.runtime.backend.Storage;
import dev.heddle.runtime.fusion.Skew;
import java.util.List;
import java.util.Set;

/**
 * How some links run together. Each thread sweeps a trapezoid tile by tile, and then the wedges between those run. Where whole
 * rows are too large for the caches, all that happens for one band after another of a second axis.
 *
 * @param seams the positions between which the trapezoids lie. The outer two are far off, unless the axis wraps.
 * @param span the down positions that any element has
 * @param height of a tile
 * @param bands in their order, each with the one or two zones that run together
 * @param rings the temporaries that never exist whole
 */
record ChainPlan(
        List<Link> links,
        Set<Storage> contested,
        Skew sweep,
        List<Long> seams,
        Span span,
        int height,
        Skew across,
        List<List<Zone>> bands,
        List<Ring.Shape> rings,
        int threads) {
    boolean wraps() {
        return seams.get(0) > -Zone.FAR;
    }

    int trapezoids() {
        return seams.size() - 1;
    }
}
