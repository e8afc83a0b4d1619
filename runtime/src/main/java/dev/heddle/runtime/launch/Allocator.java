package dev.heddle.runtime.launch;

import dev.heddle.runtime.backend.View;
import dev.heddle.runtime.format.ElementType;

/** Makes dense grids on a device. */
public interface Allocator {
    /**
     * Makes one.
     *
     * @param zeroed whether the cells must be zero, or else may hold anything
     */
    View allocate(ElementType type, int[] shape, boolean zeroed);
}
