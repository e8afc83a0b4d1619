package dev.heddle.runtime.cpu;

import dev.heddle.runtime.spi.cpu.Folds;
import dev.heddle.runtime.spi.cpu.Strip;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** The running total of strips, cell by cell and in the promised order: the blocks of a {@link TreeStack}, left to right. */
final class PrefixStack {
    private static final int[] ENDLESS = {Integer.MAX_VALUE};

    private final Folds folds;
    private final Supplier<Strip> newSlot;
    private final TreeStack blocks;

    /** The total up to the end of each block. */
    private final List<Strip> totals = new ArrayList<>();

    private int width;

    PrefixStack(Folds folds, Supplier<Strip> newSlot) {
        this.folds = folds;
        this.newSlot = newSlot;
        this.blocks = new TreeStack(folds, newSlot);
    }

    void start(int width) {
        this.width = width;
        blocks.start(ENDLESS, width);
    }

    /** Where the next strip goes, before {@link #push}. */
    Strip next() {
        return blocks.next();
    }

    void push() {
        blocks.push();
        int top = blocks.size() - 1;
        if (top == totals.size()) {
            totals.add(newSlot.get());
        }
        if (top == 0) {
            Strips.copy(blocks.top(), 0, totals.get(0), 0, width);
        } else {
            folds.combine(totals.get(top - 1), blocks.top(), totals.get(top), width);
        }
    }

    /** The total of the strips so far, of which there is at least one. */
    Strip total() {
        return totals.get(blocks.size() - 1);
    }
}
