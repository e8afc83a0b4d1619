package dev.heddle.runtime.cpu.fold;

import dev.heddle.runtime.spi.cpu.Strip;

/** A kernel's operator on two strips that start at cell 0, cell by cell. The target may be either. */
interface Combiner {
    void combine(Strip left, Strip right, Strip target, int count);
}
