package dev.heddle.runtime.cpu.fold;

import dev.heddle.runtime.spi.cpu.Strip;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;

/**
 * Folds strips that arrive in row-major order over some axes, cell by cell and by the promised tree. It works like a
 * binary counter: a strip is merged with the one below it as soon as both cover equally many.
 */
final class TreeStack {
    private final Combiner operator;
    private final Supplier<Strip> newSlot;
    private final List<Strip> slots = new ArrayList<>();
    private int[] extents = new int[0];
    private int[] seen = new int[0];
    private int width;
    private int size;

    TreeStack(Combiner operator, Supplier<Strip> newSlot) {
        this.operator = operator;
        this.newSlot = newSlot;
    }

    /** Starts a fold of strips of so many cells. The array is kept, and may be changed only before the next start. */
    void start(int[] extents, int width) {
        this.extents = extents;
        this.width = width;
        seen = seen.length == extents.length ? seen : new int[extents.length];
        Arrays.fill(seen, 0);
        size = 0;
    }

    /** Where the next strip goes, before {@link #push}. */
    Strip next() {
        if (size == slots.size()) {
            slots.add(newSlot.get());
        }
        return slots.get(size);
    }

    void push() {
        push(1);
    }

    /** Takes the total of an aligned power of two of strips along the last axis. */
    void push(int strips) {
        size++;
        for (int axis = extents.length - 1; axis >= 0; axis--) {
            int added = axis == extents.length - 1 ? strips : 1;
            seen[axis] += added;
            int count = seen[axis];
            merge(Integer.numberOfTrailingZeros(count) - Integer.numberOfTrailingZeros(added));
            if (count < extents[axis]) {
                return;
            }
            merge(Integer.bitCount(count) - 1);
            seen[axis] = 0;
        }
    }

    /** The number of blocks that are not merged yet. */
    int size() {
        return size;
    }

    /** The last block; once all strips are in, their total. */
    Strip top() {
        return slots.get(size - 1);
    }

    private void merge(int times) {
        for (int i = 0; i < times; i++, size--) {
            operator.combine(slots.get(size - 2), slots.get(size - 1), slots.get(size - 2), width);
        }
    }
}
