package dev.heddle.runtime.cpu.fold;

import dev.heddle.runtime.cpu.storage.Strips;
import dev.heddle.runtime.spi.cpu.Strip;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The running total of strips, cell by cell and in the promised order: the blocks of a {@link TreeStack}, left to right. */
final class PrefixStack {
    private static final int[] ENDLESS = {Integer.MAX_VALUE};

    private final Combiner operator;
    private final Supplier<Strip> newSlot;
    private final TreeStack blocks;

    /** The total up to the end of each block. */
    private final List<Strip> totals = new ArrayList<>();

    private int width;
    private @Nullable Strip carry;

    PrefixStack(Combiner operator, Supplier<Strip> newSlot) {
        this.operator = operator;
        this.newSlot = newSlot;
        this.blocks = new TreeStack(operator, newSlot);
    }

    /** Starts anew, or else continues from the totals that lie in {@code before} from a cell on. */
    void start(int width, @Nullable Strip before, int cell) {
        this.width = width;
        blocks.start(ENDLESS, width);
        if (before == null) {
            carry = null;
        } else {
            carry = carry == null ? newSlot.get() : carry;
            Strips.copy(before, cell, carry, 0, width);
        }
    }

    boolean continues() {
        return carry != null;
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
        Strip earlier = top == 0 ? carry : totals.get(top - 1);
        if (earlier == null) {
            Strips.copy(blocks.top(), 0, totals.get(0), 0, width);
        } else {
            operator.combine(earlier, blocks.top(), totals.get(top), width);
        }
    }

    /** The total of the strips so far, of which there is at least one unless it continues. */
    Strip total() {
        return blocks.size() == 0 ? Objects.requireNonNull(carry) : totals.get(blocks.size() - 1);
    }
}
