package dev.heddle.runtime.cpu;

import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.spi.cpu.CacheLines;
import dev.heddle.runtime.spi.cpu.Primitives;
import dev.heddle.runtime.spi.cpu.Scratch;
import dev.heddle.runtime.spi.cpu.Strip;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;

/** Lends the rows of time tiles' rings, and keeps them from pass to pass. */
final class RingMemory {
    /** At least half a region of the default collector, which then starts the array on a boundary and leaves it there. */
    private static final long SLAB_BYTES =
            Math.max(1 << 20, Math.min(1 << 24, Runtime.getRuntime().maxMemory() / 2048));

    /** Before the first cell of a row and after its last: whole cache lines, and at least a tap's reach. */
    private static final int MARGIN = 64;

    /** As many as most kernels use. */
    private static final int SCRATCH_ARRAYS = 8;

    private final List<Block> idle = new ArrayList<>();
    private final List<Block> lent = new ArrayList<>();
    private ElementType slabType = ElementType.BYTE;
    private Object slab = new byte[0];
    private int slabUsed;

    private record Block(ElementType type, int pitch, Strip rows) {}

    /**
     * Rows in separate arrays, which the JIT compiler's own vectoriser needs, and new scratch arrays to go with them.
     * Each fills whole cache lines and they are made one straight after another, so that most are aligned alike. They
     * are not kept, since a collection would move them apart.
     */
    static Strip separate(ElementType type, int rows, int pitch, Scratch scratch) {
        Strip strip = new Strip(rows);
        Object[] temporaries = new Object[SCRATCH_ARRAYS];
        for (int row = 0; row < rows; row++) {
            for (int slot = 0; row == rows / 2 && slot < temporaries.length; slot++) {
                temporaries[slot] = Primitives.newArray(type, Scratch.CAPACITY + CacheLines.lead(type));
            }
            strip.set(row, Primitives.newArray(type, MARGIN + pitch + CacheLines.lead(type)), MARGIN);
        }
        scratch.replace(type, temporaries);
        return strip;
    }

    /** Rows that follow each other in one array and start on cache lines, which makes vector code a third faster. */
    synchronized Strip adjacent(ElementType type, int rows, int pitch) {
        for (int i = 0; i < idle.size(); i++) {
            Block block = idle.get(i);
            if (block.type == type && block.pitch == pitch && block.rows.at.length == rows) {
                lent.add(idle.remove(i));
                return block.rows;
            }
        }
        Strip strip = new Strip(rows);
        int start = reserve(type, Math.toIntExact((long) rows * pitch + 2 * MARGIN)) + MARGIN;
        for (int row = 0; row < rows; row++) {
            strip.set(row, slab, start + row * pitch);
        }
        lent.add(new Block(type, pitch, strip));
        return strip;
    }

    /** Takes back all that was lent, and drops what the last pass had no use for. */
    synchronized void reset() {
        idle.clear();
        idle.addAll(lent);
        lent.clear();
    }

    synchronized void release() {
        idle.clear();
        lent.clear();
        slab = new byte[0];
    }

    private int reserve(ElementType type, int cells) {
        if (type != slabType || cells > Array.getLength(slab) - slabUsed) {
            slabType = type;
            slabUsed = CacheLines.lead(type);
            slab = Primitives.newArray(type, (int) Math.max(SLAB_BYTES / type.bytes(), slabUsed + cells));
        }
        slabUsed += cells;
        return slabUsed - cells;
    }
}
