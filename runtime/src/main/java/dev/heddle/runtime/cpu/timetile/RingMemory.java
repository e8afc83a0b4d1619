package dev.heddle.runtime.cpu.timetile;

import dev.heddle.runtime.backend.Heap;
import dev.heddle.runtime.cpu.machine.Runs;
import dev.heddle.runtime.cpu.storage.CacheLines;
import dev.heddle.runtime.format.ElementType;
import dev.heddle.runtime.spi.cpu.Scratch;
import dev.heddle.runtime.spi.cpu.Strip;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;

/** Lends the rows of one thread's rings, and keeps them from pass to pass. */
public final class RingMemory {
    /** The room before the first cell of a row: whole cache lines, and as much as a row kernel's scratch arrays spare. */
    static final int MAX_MARGIN = Scratch.CAPACITY - Scratch.MAX_RUN;

    private final List<Block> idle = new ArrayList<>();
    private final List<Block> lent = new ArrayList<>();

    /** Cleared by the next collection, which may move the rows out of step with each other. */
    private WeakReference<Object> unmoved = new WeakReference<>(null);

    private record Block(ElementType type, int pitch, Strip rows) {}

    /** Rows with any contents. Each has an array of its own, as the JIT compiler's vectoriser needs. */
    Strip lend(ElementType type, int rows, int pitch) {
        for (int i = 0; i < idle.size(); i++) {
            Block block = idle.get(i);
            if (block.type == type && block.pitch == pitch && block.rows.at.length == rows) {
                lent.add(idle.remove(i));
                return block.rows;
            }
        }
        Strip strip = allocate(type, rows, pitch);
        lent.add(new Block(type, pitch, strip));
        return strip;
    }

    /** Takes back all that was lent, and drops what the last pass had no use for. */
    public void startPass() {
        idle.clear();
        if (unmoved.refersTo(null)) {
            unmoved = new WeakReference<>(new Object());
        } else {
            idle.addAll(lent);
        }
        lent.clear();
    }

    /** Each fills whole cache lines and they are made one straight after another, so that most are aligned alike. */
    private static Strip allocate(ElementType type, int rows, int pitch) {
        Strip strip = new Strip(rows);
        int perLine = CacheLines.cells(type);
        int length = (int) Runs.divideUp(MAX_MARGIN + pitch, perLine) * perLine + CacheLines.lead(type);
        for (int row = 0; row < rows; row++) {
            strip.set(row, Heap.array(type, length), MAX_MARGIN);
        }
        return strip;
    }
}
