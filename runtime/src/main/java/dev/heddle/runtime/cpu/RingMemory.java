package dev.heddle.runtime.cpu;

import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.spi.cpu.Primitives;
import dev.heddle.runtime.spi.cpu.Strip;
import java.util.ArrayList;
import java.util.List;

/** Lends the arrays of time tiles' rings, and keeps them from pass to pass. */
final class RingMemory {
    private final List<Block> idle = new ArrayList<>();
    private final List<Block> lent = new ArrayList<>();

    private record Block(ElementType type, int pitch, boolean separate, Strip rows) {}

    /**
     * Rows of at least so many cells. Vector code is fastest on rows that start on cache lines, and the JIT compiler's
     * own vectoriser needs them in separate arrays.
     */
    synchronized Strip take(ElementType type, int rows, int cells, boolean separate) {
        int perLine = 64 / type.bytes();
        // An odd number of cache lines, so that the rows do not compete for the same places in the cache.
        int pitch = (int) (Runs.divideUp(cells, perLine) | 1) * perLine;
        for (int i = 0; i < idle.size(); i++) {
            Block block = idle.get(i);
            if (block.type == type && block.pitch == pitch && block.separate == separate && block.rows.at.length == rows) {
                lent.add(idle.remove(i));
                return block.rows;
            }
        }
        idle.clear();
        Strip strip = new Strip(rows);
        int lead = HeapStorage.LEAD_BYTES / type.bytes();
        Object slab = Primitives.newArray(type, separate ? 0 : Math.max(Integer.getInteger("x.slab", 0), lead + Math.multiplyExact(rows, pitch)));
        for (int row = 0; row < rows; row++) {
            strip.set(row, separate ? Primitives.newArray(type, pitch) : slab, separate ? 0 : lead + row * pitch);
        }
        lent.add(new Block(type, pitch, separate, strip));
        return strip;
    }

    /** Takes back all that was lent. */
    synchronized void reset() {
        idle.addAll(lent);
        lent.clear();
    }

    synchronized void release() {
        idle.clear();
        lent.clear();
    }
}
