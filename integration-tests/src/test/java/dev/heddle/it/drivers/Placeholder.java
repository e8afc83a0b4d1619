package dev.heddle.it.drivers;

import dev.heddle.annotations.Index;
import dev.heddle.annotations.Op;
import dev.heddle.annotations.Reduce;
import dev.heddle.annotations.Stencil;

/** {@code copy} lends its descriptor to hand-written kernels. {@code sines} needs shuffles and a library function. */
final class Placeholder {
    private Placeholder() {}

    @Stencil
    static int copy(int[] cells, @Index int i) {
        return cells[i];
    }

    @Reduce(Op.SUM)
    static double sines(double[] angles, @Index int i) {
        return Math.sin(angles[i]);
    }
}
