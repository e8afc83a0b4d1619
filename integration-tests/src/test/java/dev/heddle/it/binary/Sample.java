package dev.heddle.it.binary;

import dev.heddle.annotations.Index;
import dev.heddle.annotations.Stencil;

/** Lends its descriptor to {@link HandWrittenC}. */
final class Sample {
    private Sample() {}

    @Stencil
    static float twice(float[] u, @Index int x) {
        return 2 * u[x];
    }
}
