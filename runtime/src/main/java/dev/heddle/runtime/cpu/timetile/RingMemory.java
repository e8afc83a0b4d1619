package dev.heddle.runtime.cpu.timetile;

import dev.heddle.runtime.cpu.machine.Runs;
import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.spi.cpu.CacheLines;
import dev.heddle.runtime.spi.cpu.Primitives;
import dev.heddle.runtime.spi.cpu.Scratch;
import dev.heddle.runtime.spi.cpu.Strip;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;

/** Lends the rows of time tiles' rings, and keeps them from pass to pass. */
public final class RingMemory {
    /** The room before the first cell of a row: whole cache lines, and as much as a row kernel's scratch arrays spare. */
    static final int MAX_MARGIN = Scratch.CAPACITY - Scratch.MAX_RUN;

    /** At least half a region of the default collector, which then starts the array on a boundary and leaves it there. */
    private static final long SLAB_BYTES =
            Math.max(1 << 20, Math.min(1 << 24, Runtime.getRuntime().maxMemory() / 2048));

    private final List<Block> idle = new ArrayList<>();
    private final List<Block> lent = new ArrayList<>();
    private ElementType slabType = ElementType.BYTE;
    private Object slab = new byte[0];
    private int slabUsed;

    /** Cleared by the next collection, which may move separate rows out of step with each other. */
    private WeakReference<Object> unmoved = new WeakReference<>(null);

    private record Block(ElementType type, int pitch, boolean adjacent, Strip rows) {}

    /**
     * Rows with any contents.
     *
     * @param adjacent whether they follow each other in one array, as suits the Vector API, or each has its own, as the JIT compiler's vectoriser needs
     */
    synchronized Strip lend(ElementType type, int rows, int pitch, boolean adjacent) {
        for (int i = 0; i < idle.size(); i++) {
            Block block = idle.get(i);
            if (block.type == type
                    && block.pitch == pitch
                    && block.adjacent == adjacent
                    && block.rows.at.length == rows) {
                lent.add(idle.remove(i));
                return block.rows;
            }
        }
        Strip strip = adjacent ? adjacent(type, rows, pitch) : separate(type, rows, pitch);
        lent.add(new Block(type, pitch, adjacent, strip));
        return strip;
    }

    /** Takes back all that was lent, and drops what the last pass had no use for. */
    public synchronized void reset() {
        idle.clear();
        boolean moved = unmoved.refersTo(null);
        for (Block block : lent) {
            if (block.adjacent || !moved) {
                idle.add(block);
            }
        }
        lent.clear();
        unmoved = moved ? new WeakReference<>(new Object()) : unmoved;
    }

    public synchronized void release() {
        idle.clear();
        lent.clear();
        slab = new byte[0];
    }

    /** Each fills whole cache lines and they are made one straight after another, so that most are aligned alike. */
    private static Strip separate(ElementType type, int rows, int pitch) {
        Strip strip = new Strip(rows);
        int perLine = CacheLines.cells(type);
        int length = (int) Runs.divideUp(MAX_MARGIN + pitch, perLine) * perLine + CacheLines.lead(type);
        for (int row = 0; row < rows; row++) {
            strip.set(row, Primitives.newArray(type, length), MAX_MARGIN);
        }
        return strip;
    }

    /** These start on cache lines, which makes vector code a third faster. */
    private Strip adjacent(ElementType type, int rows, int pitch) {
        int perLine = CacheLines.cells(type);
        int cells = Math.toIntExact(Runs.divideUp((long) rows * pitch + 2 * MAX_MARGIN, perLine) * perLine);
        if (type != slabType || cells > Array.getLength(slab) - slabUsed) {
            slabType = type;
            slabUsed = CacheLines.lead(type);
            slab = Primitives.newArray(type, (int) Math.max(SLAB_BYTES / type.bytes(), slabUsed + cells));
        }
        Strip strip = new Strip(rows);
        for (int row = 0; row < rows; row++) {
            strip.set(row, slab, slabUsed + MAX_MARGIN + row * pitch);
        }
        slabUsed += cells;
        return strip;
    }
}
