package dev.heddle.it.drivers;

import dev.heddle.annotations.Index;
import dev.heddle.annotations.Stencil;

/** Lends its descriptor to hand-written kernels. */
final class Placeholder {
    private Placeholder() {}

    @Stencil
    static int copy(int[] cells, @Index int i) {
        return cells[i];
    }
}
